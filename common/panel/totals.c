#include "panel/totals.h"
#include "io/stream/driver.h"

#include "frame/number.h"
#include "panel/groups.h"
#include "panel/panel.h"
#include "stats/order.h"

#include <stdatomic.h>

typedef enum {
    SUM_VALUE,
    SUM_REPORTED,
    SUM_IMPUTED,
    SUM_MISSING,
    SUM_RESIDUAL,
    SUM_BENCHMARK,
    SUM_COUNT
} Sum;
static const char *const SUM_NAMES[SUM_COUNT] = {"value",   "reported", "imputed",
                                                 "missing", "residual", "benchmark"};

/* By CellKind; gaps are counted. Long doubles keep the order of rows out of the printed digits. */
typedef struct {
    long double of_kind[CELL_RESIDUAL + 1];
} Tally;

typedef struct {
    const Run *run;
    const TotalsOptions *options;
    Arena arena;
    PanelColumns columns; /* its unit is empty if the table has no known key */
    Keys keys;
    bool writes_replicate; /* as a key that --by does not name */
    bool writes_draw;
    Header draw_header; /* of the rows that wait to be pooled */
    atomic_bool any_row;
    atomic_size_t undecided; /* rows in which --where met a missing value */
    size_t fewest_draws;     /* in any pooled replicate */
} Totalling;

static bool lacks(ColumnList list, size_t column) {
    return column != NO_COLUMN && !column_list_has(list, column);
}

/* Any table can be summed, but where its key is known a doubled row is not counted twice. */
static bool find_columns(const Header *header, Totalling *totalling, Error *error) {
    ColumnNames names = totalling->run->columns;
    names.counts = names.counts == COUNTS_IF_PAIRS && header_find(header, "status") != NO_COLUMN
                       ? COUNTS_NO
                       : names.counts;
    const bool keyed =
        names.unit != NULL || names.time != NULL ||
        (header_find(header, "host") != NO_COLUMN && header_find(header, "origin") != NO_COLUMN &&
         header_find(header, "year") != NO_COLUMN);
    return keyed ? panel_columns_find(header, &names, &totalling->arena, &totalling->columns, error)
                 : cell_columns_find(header, names.value, names.counts == COUNTS_YES,
                                     &totalling->columns.cells, error);
}

/* Their `value` has no status, so the imputed people in it would count as reported. */
static bool refuse_totals(const Header *header, const CellColumns *cells, Error *error) {
    return cells->status != NO_COLUMN || cells->value != header_find(header, "value") ||
           header_find(header, SUM_NAMES[SUM_REPORTED]) == NO_COLUMN ||
           header_find(header, SUM_NAMES[SUM_IMPUTED]) == NO_COLUMN ||
           error_set(error,
                     "%s: holds totals already; give aggregate the cells that they were summed "
                     "from, with this --by",
                     header->source);
}

static bool begin(void *state, const Header *header, Buffer *out, Error *error) {
    Totalling *const totalling = state;
    const TotalsOptions *const options = totalling->options;
    const CellColumns *const cells = &totalling->columns.cells;
    const Keys *const keys = &totalling->keys;
    if (!find_columns(header, totalling, error) || !refuse_totals(header, cells, error) ||
        !keys_plan(header, options->by, options->groups, &totalling->arena, &totalling->keys,
                   error)) {
        return false;
    }
    if (options->pool && !lacks(keys->by, cells->draw)) {
        return error_usage(
            error, "--pool needs a stream with draws, as --draws writes it, and no draw in --by");
    }
    totalling->writes_replicate = lacks(keys->by, cells->replicate);
    totalling->writes_draw = lacks(keys->by, cells->draw);
    totalling->draw_header =
        (Header){.source = header->source,
                 .columns = totalling->writes_replicate + 1 + keys->by.count + SUM_COUNT};
    buffer_add_string(out, totalling->writes_replicate ? "replicate\t" : "");
    buffer_add_string(out, totalling->writes_draw && !options->pool ? "draw\t" : "");
    header_write(&keys->header, out);
    for (size_t sum = 0; sum < SUM_COUNT; sum++) {
        if (header_find(&keys->header, SUM_NAMES[sum]) != NO_COLUMN) {
            return error_usage(error, "cannot sum --by %s, which is a column of the result",
                               SUM_NAMES[sum]);
        }
        buffer_printf(out, "%s%s", sum + keys->by.count > 0 ? "\t" : "", SUM_NAMES[sum]);
    }
    buffer_add_string(out, options->pool ? "\tlower\tupper\n" : "\n");
    return true;
}

static void add_total(const Totalling *totalling, const Factor *keys, size_t level,
                      const Tally *tally, TextPart *part) {
    const long double *const of = tally->of_kind;
    const double sums[SUM_COUNT] = {
        [SUM_VALUE] = of[CELL_MISSING] > 0 ? NAN : (double)(of[CELL_REPORTED] + of[CELL_FILLED]),
        [SUM_REPORTED] = (double)of[CELL_REPORTED],
        [SUM_IMPUTED] = (double)of[CELL_FILLED],
        [SUM_MISSING] = (double)of[CELL_MISSING],
        [SUM_RESIDUAL] = (double)of[CELL_RESIDUAL],
        [SUM_BENCHMARK] = (double)(of[CELL_REPORTED] + of[CELL_RESIDUAL])};
    Buffer *const out = &part->out;
    if (totalling->writes_replicate) {
        buffer_add_integer(out, (int64_t)part->replicate);
        buffer_add_byte(out, '\t');
    }
    if (totalling->writes_draw) {
        buffer_add_integer(out, (int64_t)part->draw);
        buffer_add_byte(out, '\t');
    }
    factor_write(keys, level, out);
    for (size_t sum = 0; sum < SUM_COUNT; sum++) {
        buffer_add_number(out, sums[sum]);
        buffer_add_byte(out, sum + 1 < SUM_COUNT ? '\t' : '\n');
    }
}

static bool add_totals(Totalling *totalling, const Cells *cells, const Factor *keys,
                       const uint32_t *merged, const Factor *levels, TextPart *part, Error *error) {
    Tally *const tallies = ARENA_ARRAY(&part->table.arena, Tally, keys->levels);
    if (tallies == NULL) {
        return error_memory(error);
    }
    for (size_t row = 0; row < cells->table->rows; row++) {
        const CellKind kind = cells->kind[row];
        const double value = kind == CELL_MISSING ? 1 : cells->value[row];
        /* Long doubles are slow, and most cells hold nobody. */
        if (value < 0 || value > 0) {
            const uint32_t level = levels->level[row];
            tallies[merged != NULL ? merged[level] : level].of_kind[kind] += value;
        }
    }

    for (size_t level = 0; level < keys->levels; level++) {
        add_total(totalling, keys, level, &tallies[level], part);
        if (level % SPILL_ROWS == 0 && !part_spill(part, error)) {
            return false;
        }
    }
    totalling->any_row = true;
    return true;
}

static bool sum_table(Totalling *totalling, const Table *table, TextPart *part, Error *error) {
    Arena *const arena = &part->table.arena;
    Panel panel;
    Factor levels;
    if (!(totalling->columns.unit.count > 0
              ? panel_read(table, &totalling->columns, arena, &panel, error)
              : cells_read(table, totalling->columns.cells, arena, &panel.cells, error)) ||
        !factor_build(table, totalling->keys.by, arena, &levels, error)) {
        return false;
    }
    if (totalling->options->groups == NULL) {
        return add_totals(totalling, &panel.cells, &levels, NULL, &levels, part, error);
    }
    Table translated;
    Factor groups;
    const bool ok =
        keys_translate(&totalling->keys, &levels, &translated, error) &&
        factor_build(&translated, columns_from(0, translated.columns, arena), arena, &groups,
                     error) &&
        add_totals(totalling, &panel.cells, &groups, groups.level, &levels, part, error);
    table_free(&translated);
    return ok;
}

static bool work(void *state, TextPart *part, Error *error) {
    Totalling *const totalling = state;
    const Where where = totalling->options->where;
    if (where.expression == NULL) {
        return sum_table(totalling, &part->table, part, error);
    }
    Selection selection = {0};
    Table kept = {0};
    const bool ok =
        where.select(where.expression, &part->table, &part->table.arena, &selection, error) &&
        (selection.count == 0 ||
         (table_select(&part->table, selection.rows, selection.count, &kept, error) &&
          sum_table(totalling, &kept, part, error)));
    totalling->undecided += selection.missing;

    table_free(&kept);
    return ok;
}

/* A total that some draw does not have, since --where left all its rows out there, is 0 in it. */
static void add_pooled(const Table *table, const uint32_t *rows, size_t count, size_t draws,
                       double level, double *values, Buffer *out) {
    bool complete = true;
    for (size_t sum = SUM_COUNT; sum-- > 0;) {
        memset(values + sum * draws, 0, draws * sizeof *values);
        for (size_t i = 0; i < count; i++) {
            complete &= number_parse(table_field(table, rows[i], table->columns - SUM_COUNT + sum),
                                     &values[sum * draws + i]);
        }
    }
    for (size_t sum = 0; sum < SUM_COUNT; sum++) {
        long double total = 0;
        for (size_t i = 0; i < draws; i++) {
            total += values[sum * draws + i];
        }
        buffer_add_number(out, complete || sum != SUM_VALUE ? (double)(total / draws) : NAN);
        buffer_add_byte(out, '\t');
    }
    buffer_add_number(out, complete ? order_quantile(values, draws, (1 - level) / 2) : NAN);
    buffer_add_byte(out, '\t');
    buffer_add_number(out, complete ? order_quantile(values, draws, (1 + level) / 2) : NAN);
    buffer_add_byte(out, '\n');
}

static bool pool(void *state, Buffer *draw_rows, size_t draws, Buffer *out, Error *error) {
    Totalling *const totalling = state;
    totalling->fewest_draws = draws < totalling->fewest_draws ? draws : totalling->fewest_draws;
    const size_t draw_column = totalling->writes_replicate;
    Table table;
    Factor keys;
    Grouping rows;
    bool ok =
        table_from_rows(draw_rows, &totalling->draw_header, &table, error) &&
        factor_build(&table, columns_from(draw_column + 1, totalling->keys.by.count, &table.arena),
                     &table.arena, &keys, error) &&
        grouping_build(keys.level, table.rows, keys.levels, &table.arena, &rows, error);
    double *const values = ok ? ARENA_ARRAY(&table.arena, double, (draws * SUM_COUNT)) : NULL;
    ok = ok && (values != NULL || error_memory(error));
    for (size_t level = 0; ok && level < keys.levels; level++) {
        if (totalling->writes_replicate) {
            buffer_add(out, table_field(&table, 0, 0));
            buffer_add_byte(out, '\t');
        }
        factor_write(&keys, level, out);
        add_pooled(&table, rows.member + rows.first[level],
                   rows.first[level + 1] - rows.first[level], draws, totalling->options->level,
                   values, out);
    }
    table_free(&table);
    return ok;
}

static bool end(void *state, Buffer *out, Error *error) {
    (void)out;
    const Totalling *const totalling = state;
    /* A further draw falls within the range of M with chance (M - 1) / (M + 1). */
    const double level = totalling->options->level;
    const double needed = ceil((1 + level) / (1 - level) - 1e-9);
    const double draws = (double)totalling->fewest_draws;
    if (draws < needed) {
        observer_note(totalling->run->observer,
                      "lower and upper are the range of the draws, a %.0f%% interval; one of "
                      "%.10g%% needs %.0f draws, not %.0f",
                      100 * (draws - 1) / (draws + 1), 100 * level, needed, draws);
    }
    selection_note_missing(totalling->run->observer, totalling->undecided);
    return totalling->any_row ||
           error_set(error, "--where keeps no row; check its codes and spelling");
}

bool totals_stream(const Run *run, const TotalsOptions *options, Error *error) {
    const TextFilter filter = {
        .begin = begin, .work = work, .end = end, .combine = options->pool ? pool : NULL};
    Totalling totalling = {.run = run, .options = options, .fewest_draws = SIZE_MAX};
    const bool ok = stream_filter(run, &filter, &totalling, error);
    arena_free(&totalling.arena);
    return ok;
}
