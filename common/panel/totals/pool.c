#include "panel/totals/pool.h"

#include "panel/totals/sums.h"
#include "stats/order.h"

#include <inttypes.h>

static uint64_t mix(uint64_t hash, uint64_t more) {
    hash = (hash ^ more) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32U;
}

static bool hash_keys(Table *table, ColumnList key, uint64_t *hashes) {
    for (size_t part = 0; part < key.count; part++) {
        const Column column = table->column[key.index[part]];
        uint64_t *const of_entry = ARENA_ARRAY(&table->arena, uint64_t, column.entries);
        if (of_entry == NULL) {
            return false;
        }
        for (size_t code = 0; code < column.entries; code++) {
            of_entry[code] = text_hash(column_entry(&column, code), part);
        }
        for (size_t row = 0; row < table->rows; row++) {
            hashes[row] = mix(hashes[row], of_entry[column_code(&column, row)]);
        }
    }
    return true;
}

static bool refuse_guesses(const Cells *cells, Error *error) {
    static const char *const WITHOUT_DRAWS[] = {"zero", "interp", "lasso"};
    if (cells->columns.status == NO_COLUMN) {
        return true;
    }
    const Column *const statuses = &cells->table->column[cells->columns.status];
    for (size_t code = 0; code < statuses->entries; code++) {
        Text status = column_entry(statuses, code);
        Text method = status;
        text_split(&status, '+', &method);
        for (size_t i = 0; i < COUNT_OF(WITHOUT_DRAWS); i++) {
            if (text_is(method, WITHOUT_DRAWS[i]) &&
                column_first_row(statuses, code) < statuses->rows) {
                return table_error(cells->table, column_first_row(statuses, code),
                                   cells->columns.status, error,
                                   "'%s' makes no draws, so the interval would take its guess as "
                                   "known; fill every gap with a method that makes draws",
                                   WITHOUT_DRAWS[i]);
            }
        }
    }
    return true;
}

bool fingerprint_take(const TotalsPlan *plan, const Summands *summands, Fingerprint *print,
                      Error *error) {
    Table *const table = summands->table;
    uint64_t *const hashes = ARENA_ARRAY(&table->arena, uint64_t, table->rows);
    if (hashes == NULL ||
        !hash_keys(table, summands->key.count > 0 ? summands->key : plan->keys.by, hashes)) {
        return error_memory(error);
    }
    *print = (Fingerprint){.rows = table->rows - summands->absent};
    for (size_t row = 0; row < table->rows; row++) {
        print->rows += hashes[row];
    }
    for (size_t i = 0; table->rows > 0 && i < plan->values.count; i++) {
        const Cells *const cells = &summands->cells[i];
        if (!refuse_guesses(cells, error)) {
            return false;
        }
        for (size_t row = 0; row < table->rows; row++) {
            if (cells->kind[row] == CELL_FILLED && cells->value[row] != 0) {
                uint64_t bits = 0;
                memcpy(&bits, &cells->value[row], sizeof bits);
                print->imputed += mix(mix(hashes[row], i + 1), bits);
            }
        }
    }
    return true;
}

bool draw_pool_add(DrawPool *pool, const TotalsPlan *plan, const Totals *totals, uint64_t draw,
                   Fingerprint print, Error *error) {
    if (pool->draws++ == 0) {
        pool->keys.header = &plan->keys.header;
        pool->first = print;
        pool->first_draw = draw;
    }
    if (print.rows != pool->first.rows) {
        return error_set(
            error,
            "%s: draw %" PRIu64 " does not have the same rows as draw %" PRIu64
            ", so they cannot be pooled; give every draw whole, and filter with --where",
            plan->keys.header.source, draw, pool->first_draw);
    }
    pool->varies |= print.imputed != pool->first.imputed;
    const size_t numbers = totals->keys->rows * plan->values.count * SUM_COUNT;
    buffer_add(&pool->sums, (Text){(const char *)totals->sums, numbers * sizeof(double)});
    return (!pool->sums.failed || error_memory(error)) &&
           table_append(&pool->keys, totals->keys, error);
}

static bool check_draws(const DrawPool *pool, const char *source, Error *error) {
    /* A few draws of a few whole numbers may agree by chance. */
    enum { DRAWS_THAT_TELL = 5 };
    if (pool->draws < 2) {
        return error_set(error, "%s: one draw gives no interval; make more, as with --draws 20",
                         source);
    }
    return pool->varies || pool->first.imputed == 0 || pool->draws < DRAWS_THAT_TELL ||
           error_set(error,
                     "%s: all %zu draws are the same, so the interval would take the imputed "
                     "values as known; make the draws from the table with its gaps",
                     source, pool->draws);
}

/* One total of one value column. In a draw where --where left all its rows out, it is 0. */
static void pool_total(const double *sums, size_t step, const uint32_t *rows, size_t count,
                       size_t draws, double level, double *work, double *means, double *limits) {
    memset(work, 0, draws * sizeof *work);
    for (size_t sum = 0; sum < SUM_COUNT; sum++) {
        double total = 0;
        for (size_t i = 0; i < count; i++) {
            total += sums[rows[i] * step + sum];
        }
        means[sum] = total / (double)draws;
    }
    for (size_t i = 0; i < count; i++) {
        work[i] = sums[rows[i] * step + SUM_VALUE];
    }
    const bool known = !isnan(means[SUM_VALUE]);
    limits[0] = known ? order_quantile(work, draws, (1 - level) / 2) : NAN;
    limits[1] = known ? order_quantile(work, draws, (1 + level) / 2) : NAN;
}

bool draw_pool_finish(DrawPool *pool, const TotalsPlan *plan, const Header *input, double level,
                      Table *out, Error *error) {
    Table *const all = &pool->keys;
    Factor keys;
    Grouping rows;
    if (!check_draws(pool, input->source, error) ||
        !factor_build(all, columns_from(0, all->columns, &all->arena), &all->arena, &keys, error) ||
        !grouping_build(keys.level, all->rows, keys.levels, &all->arena, &rows, error) ||
        !table_select(all, keys.first_row, keys.levels, out, error)) {
        return false;
    }
    const size_t values = plan->values.count;
    const double *const sums = (const void *)pool->sums.bytes;
    const Totals means = {out,
                          ARENA_ARRAY(&all->arena, double, (keys.levels * values * SUM_COUNT))};
    double *const limits = ARENA_ARRAY(&all->arena, double, (keys.levels * values * 2));
    double *const work = ARENA_ARRAY(&all->arena, double, pool->draws);
    if (all->arena.failed) {
        return error_memory(error);
    }
    for (size_t at = 0; at < keys.levels * values; at++) {
        const uint32_t *const first = rows.first + at / values;
        pool_total(sums + at % values * SUM_COUNT, values * SUM_COUNT, rows.member + first[0],
                   first[1] - first[0], pool->draws, level, work, means.sums + at * SUM_COUNT,
                   limits + at * 2);
    }
    bool ok = totals_add_columns(plan, input, &means, error);
    for (size_t value = 0; ok && value < values; value++) {
        ok = totals_add_column(plan, input, value, "lower", limits + 2 * value, 2 * values, out,
                               error) &&
             totals_add_column(plan, input, value, "upper", limits + 2 * value + 1, 2 * values, out,
                               error);
    }
    return ok;
}

void draw_pool_free(DrawPool *pool) {
    table_free(&pool->keys);
    buffer_free(&pool->sums);
    *pool = (DrawPool){0};
}
