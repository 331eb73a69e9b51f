#include "panel/totals/sums.h"

#include "frame/column.h"
#include "panel/totals/subtotals.h"
#include "stats/elementary.h"

/* By CellKind, where gaps are counted; then the unplaced. */
enum { TALLY_UNPLACED = CELL_RESIDUAL + 1, TALLY_COUNT };

typedef struct {
    TwoPart of[TALLY_COUNT];
} Tally;

static void settle(const Tally *tally, double *sums) {
    double of[TALLY_COUNT];
    for (size_t i = 0; i < TALLY_COUNT; i++) {
        of[i] = math_total(tally->of[i]);
    }
    sums[SUM_VALUE] =
        of[CELL_MISSING] > 0 ? NAN : of[CELL_REPORTED] + of[CELL_FILLED] + of[TALLY_UNPLACED];
    sums[SUM_REPORTED] = of[CELL_REPORTED];
    sums[SUM_IMPUTED] = of[CELL_FILLED];
    sums[SUM_MISSING] = of[CELL_MISSING];
    sums[SUM_RESIDUAL] = of[CELL_RESIDUAL];
    sums[SUM_BENCHMARK] = of[CELL_REPORTED] + of[CELL_RESIDUAL];
    sums[SUM_UNPLACED] = of[TALLY_UNPLACED];
}

/* Which total each row goes to. */
typedef struct {
    Factor levels;          /* of the data's columns */
    uint32_t *total;        /* of each level; NO_LEVEL if it has none */
    const bool *keep;       /* of each row: it is summed; NULL for all */
    const bool *shown;      /* of each row: its level has a total, if only of 0; NULL for all */
    const double *unplaced; /* of each row, or NULL */
} Routing;

static bool note_strangers(const TotalsPlan *plan, const Summands *summands, const Routing *routing,
                           const uint8_t *verdict, const Observer *observer, Error *error) {
    Table *const table = summands->table;
    double *const people = ARENA_ARRAY(&table->arena, double, table->rows);
    if (people == NULL) {
        return error_memory(error);
    }
    for (size_t row = 0; row < table->rows; row++) {
        const bool placed =
            routing->unplaced != NULL && summands->cells->kind[row] == CELL_RESIDUAL;
        if (summands->keep == NULL || summands->keep[row]) {
            people[row] = placed ? routing->unplaced[row] : summands->cells->value[row];
        }
    }
    return pairs_note_strangers(&plan->pairs, table, verdict, people, observer, error);
}

/* A host with no listed pair has a total of 0. An unlisted pair itself has none, nor has a year of
   which the list says nothing. */
static bool keep_listed(const TotalsPlan *plan, const Summands *summands, const Observer *observer,
                        Routing *routing, Error *error) {
    Table *const table = summands->table;
    uint8_t *const verdict = ARENA_ARRAY(&table->arena, uint8_t, table->rows);
    bool *const keep = ARENA_ARRAY(&table->arena, bool, table->rows);
    bool *const shown = ARENA_ARRAY(&table->arena, bool, table->rows);
    if (!(table->arena.failed ? error_memory(error)
                              : pairs_judge(&plan->pairs, table, verdict, error))) {
        return false;
    }
    const bool by_pair = column_list_has(plan->keys.by, plan->pairs.data[PAIR_HOST]) &&
                         column_list_has(plan->keys.by, plan->pairs.data[PAIR_ORIGIN]);
    for (size_t row = 0; row < table->rows; row++) {
        const bool wanted = summands->keep == NULL || summands->keep[row];
        const bool has_zero = !by_pair && verdict[row] == PAIR_UNLISTED &&
                              summands->cells->kind[row] != CELL_RESIDUAL;
        keep[row] = wanted && verdict[row] == PAIR_LISTED;
        shown[row] = keep[row] || (wanted && has_zero);
    }
    routing->keep = keep;
    routing->shown = shown;
    if (memchr(verdict, PAIR_LISTED, table->rows) == NULL) {
        return error_set(error, "%s: none of its pairs is in %s; do both use one system of codes?",
                         plan->options->pairs->header->source, table->header->source);
    }
    return observer == NULL || note_strangers(plan, summands, routing, verdict, observer, error);
}

/* Several levels become one total where they fall into one group. */
static bool merge_groups(Routing *routing, Table *keys, Error *error) {
    Table listed = *keys;
    Factor groups;
    *keys = (Table){0};
    const bool ok = factor_build(&listed, columns_from(0, listed.columns, &listed.arena),
                                 &listed.arena, &groups, error) &&
                    table_select(&listed, groups.first_row, groups.levels, keys, error);
    for (size_t level = 0; ok && level < routing->levels.levels; level++) {
        if (routing->total[level] != NO_LEVEL) {
            routing->total[level] = groups.level[routing->total[level]];
        }
    }
    table_free(&listed);
    return ok;
}

static bool find_totals(const TotalsPlan *plan, Table *table, Routing *routing, Table *keys,
                        Error *error) {
    Factor *const levels = &routing->levels;
    if (!factor_build(table, plan->keys.by, &table->arena, levels, error)) {
        return false;
    }
    bool *const shown = ARENA_ARRAY(&table->arena, bool, levels->levels);
    uint32_t *const rows = ARENA_ARRAY(&table->arena, uint32_t, levels->levels);
    routing->total = ARENA_ARRAY(&table->arena, uint32_t, levels->levels);
    if (table->arena.failed) {
        return error_memory(error);
    }
    for (size_t row = 0; routing->shown != NULL && row < table->rows; row++) {
        shown[levels->level[row]] |= routing->shown[row];
    }
    uint32_t count = 0;
    for (size_t level = 0; level < levels->levels; level++) {
        routing->total[level] = NO_LEVEL;
        if (routing->shown == NULL || shown[level]) {
            rows[count] = levels->first_row[level];
            routing->total[level] = count++;
        }
    }
    return keys_translate(&plan->keys, table, rows, count, keys, error) &&
           (plan->options->groups == NULL || merge_groups(routing, keys, error));
}

static void tally_cells(const Cells *cells, const Routing *routing, Tally *tallies) {
    for (size_t row = 0; row < cells->table->rows; row++) {
        const CellKind kind = cells->kind[row];
        const double value = kind == CELL_MISSING ? 1 : cells->value[row];
        const bool somebody = value < 0 || value > 0;
        if (!somebody || (routing->keep != NULL && !routing->keep[row])) {
            continue;
        }
        Tally *const tally = &tallies[routing->total[routing->levels.level[row]]];
        math_add(&tally->of[kind], value);
        if (kind == CELL_RESIDUAL && routing->unplaced != NULL && !isnan(routing->unplaced[row])) {
            math_add(&tally->of[TALLY_UNPLACED], routing->unplaced[row]);
        }
    }
}

bool totals_sum(const TotalsPlan *plan, const Summands *summands, Arena *arena,
                const Observer *observer, Totals *totals, Error *error) {
    Table *const table = summands->table;
    Routing routing = {.keep = summands->keep, .shown = summands->keep};
    if (plan->unplaced != NO_COLUMN) {
        routing.unplaced = table_number_array(table, plan->unplaced, NULL, &table->arena, error);
    }
    if ((plan->unplaced != NO_COLUMN && routing.unplaced == NULL) ||
        (plan->options->pairs != NULL && table->rows > 0 &&
         !keep_listed(plan, summands, observer, &routing, error)) ||
        !subtotals_refuse(plan, summands, routing.keep, error) ||
        !find_totals(plan, table, &routing, totals->keys, error)) {
        return false;
    }
    const size_t count = totals->keys->rows;
    const size_t values = plan->values.count;
    Tally *const tallies = ARENA_ARRAY(&table->arena, Tally, count);
    totals->sums = ARENA_ARRAY(arena, double, (count * values * SUM_COUNT));
    if (tallies == NULL || totals->sums == NULL) {
        return error_memory(error);
    }
    for (size_t value = 0; count > 0 && value < values; value++) {
        tally_cells(&summands->cells[value], &routing, tallies);
        for (size_t total = 0; total < count; total++) {
            settle(&tallies[total], totals->sums + (total * values + value) * SUM_COUNT);
            tallies[total] = (Tally){0};
        }
    }
    return true;
}

bool totals_add_column(const TotalsPlan *plan, const Header *input, size_t value, const char *role,
                       const double *numbers, size_t step, Table *out, Error *error) {
    const char *name = role;
    if (plan->values.count > 1) {
        name = input->names[plan->values.list.index[value]];
        name = strcmp(role, "value") == 0 ? name : arena_printf(&out->arena, "%s_%s", name, role);
    }
    if (name != NULL && header_find(out->header, name) != NO_COLUMN) {
        return error_usage(error, "cannot sum --by %s, which is a column of the result", name);
    }
    Column *const column = table_insert_column(out, out->columns, name);
    for (size_t row = 0; row < out->rows; row++) {
        column_add(column, column_enter_number(column, numbers[row * step]), 1);
    }
    column->type = COLUMN_NUMBER;
    return true;
}

bool totals_add_columns(const TotalsPlan *plan, const Header *input, const Totals *totals,
                        Error *error) {
    static const char *const NAMES[SUM_COUNT] = {"value",    "reported",  "imputed", "missing",
                                                 "residual", "benchmark", "unplaced"};
    const size_t written = plan->unplaced != NO_COLUMN ? SUM_COUNT : SUM_UNPLACED;
    bool ok = true;
    for (size_t value = 0; value < plan->values.count; value++) {
        for (size_t sum = 0; ok && sum < written; sum++) {
            ok = totals_add_column(plan, input, value, NAMES[sum],
                                   totals->sums + value * SUM_COUNT + sum,
                                   plan->values.count * SUM_COUNT, totals->keys, error);
        }
    }
    return ok;
}
