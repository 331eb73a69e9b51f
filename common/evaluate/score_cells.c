#include "evaluate/score_cells.h"

#include "evaluate/score_summary.h"
#include "frame/column.h"
#include "frame/factor.h"
#include "panel/draws.h"
#include "stats/order.h"

bool scores_start(const ScorePlan *plan, const Header *input, Table *scores, Error *error) {
    if (!table_start_named(scores, "replicate,metric,value", error)) {
        return false;
    }
    size_t at = 0;
    if (plan->label != NULL) {
        table_insert_column(scores, at++, "method");
    }
    if (plan->values.count > 1) {
        table_insert_column(scores, at++, "variable");
    }
    for (size_t i = 0; i < plan->by.count; i++) {
        table_insert_column(scores, at++, input->names[plan->by.index[i]]);
    }
    return table_check(scores, error);
}

/* The rows that have a truth; NULL if memory ran out. */
static uint32_t *list_masked(const ScorePlan *plan, Table *table, size_t *masked) {
    uint32_t *const rows = ARENA_ARRAY(&table->arena, uint32_t, table->rows + 1);
    for (size_t i = 0; i < plan->values.count; i++) {
        const Column truth = table->column[plan->truth[i]];
        bool *const known = ARENA_ARRAY(&table->arena, bool, truth.entries);
        if (rows == NULL || known == NULL) {
            return NULL;
        }
        for (size_t code = 0; code < truth.entries; code++) {
            known[code] = !field_is_missing(column_entry(&truth, code));
        }
        for (size_t row = 0; row < table->rows; row++) {
            rows[row] |= known[column_code(&truth, row)];
        }
    }
    size_t count = 0;
    for (uint32_t row = 0; row < table->rows; row++) {
        const uint32_t has_truth = rows[row];
        rows[count] = row;
        count += has_truth;
    }
    *masked = count;
    return rows;
}

bool score_select_masked(const ScorePlan *plan, Table *table, Table *masked, Error *error) {
    size_t count = 0;
    const uint32_t *const rows = list_masked(plan, table, &count);
    return rows != NULL ? table_select(table, rows, count, masked, error) : error_memory(error);
}

/* The rows of each cell: rows[cell * draws + draw]. */
typedef struct {
    uint32_t *rows;
    size_t cells;
    size_t draws;
} Matching;

/* Rows that agree in the columns must fall evenly among the draws. Those that agree within a draw
   are matched in their order. */
static bool try_matching(Table *table, ColumnList columns, const Factor *draws, Matching *matching,
                         bool *matched, Error *error) {
    Factor identity;
    Grouping rows;
    if (!factor_build(table, columns, &table->arena, &identity, error) ||
        !grouping_build(identity.level, table->rows, identity.levels, &table->arena, &rows,
                        error)) {
        return false;
    }
    for (size_t level = 0; level < identity.levels; level++) {
        const uint32_t *const member = rows.member + rows.first[level];
        const size_t size = rows.first[level + 1] - rows.first[level];
        const size_t per_draw = size / matching->draws;
        for (size_t i = 0; i < size; i++) {
            const bool new_draw = i == 0 || draws->level[member[i]] != draws->level[member[i - 1]];
            if (size % matching->draws != 0 || new_draw != (i % per_draw == 0)) {
                return true;
            }
            matching->rows[rows.first[level] + i % per_draw * matching->draws + i / per_draw] =
                member[i];
        }
    }
    *matched = true;
    return true;
}

static bool is_set_by_imputer(const ScorePlan *plan, size_t column) {
    for (size_t i = 0; i < plan->values.count; i++) {
        const CellColumns *const cells = &plan->values.of[i].cells;
        if (column == cells->value || column == cells->status || column == cells->lower ||
            column == cells->upper || column == cells->draw) {
            return true;
        }
    }
    return false;
}

/* A cell is known across draws by all its columns that an imputer does not set or, if one of those
   changes with the draw, by its truth and its place. */
static bool match_draws(const ScorePlan *plan, Table *table, Matching *matching, Error *error) {
    if (matching->draws == 1) {
        matching->rows = list_masked(plan, table, &matching->cells);
        return matching->rows != NULL || error_memory(error);
    }
    ColumnList steady = {ARENA_ARRAY(&table->arena, size_t, table->columns), 0};
    matching->rows = ARENA_ARRAY(&table->arena, uint32_t, table->rows);
    if (table->arena.failed) {
        return error_memory(error);
    }
    matching->cells = table->rows / matching->draws;
    for (size_t column = 0; column < table->columns; column++) {
        if (!is_set_by_imputer(plan, column)) {
            steady.index[steady.count++] = column;
        }
    }
    const ColumnList truths = {plan->truth, plan->values.count};
    Factor draws;
    bool matched = false;
    return factor_build_column(table, plan->values.of->cells.draw, &table->arena, &draws, error) &&
           try_matching(table, steady, &draws, matching, &matched, error) &&
           (matched || try_matching(table, truths, &draws, matching, &matched, error)) &&
           (matched ||
            error_set(error, "%s: the draws of a replicate do not hold the same masked cells",
                      table->header->source));
}

/* One value column's numbers, by row. The limits are NULL without intervals. */
typedef struct {
    const double *truth;
    const double *value;
    const double *lower;
    const double *upper;
} Estimates;

static bool read_estimates(Table *table, const CellColumns *cells, size_t truth,
                           Estimates *estimates, Error *error) {
    const size_t columns[] = {truth, cells->value, cells->lower, cells->upper};
    const bool intervals = cells->lower != NO_COLUMN && cells->upper != NO_COLUMN;
    const double *numbers[COUNT_OF(columns)] = {0};
    for (size_t i = 0; i < (intervals ? 4U : 2U); i++) {
        NumberStyle style = {.censored = true};
        numbers[i] = table_number_array(table, columns[i], &style, &table->arena, error);
        if (numbers[i] == NULL) {
            return false;
        }
    }
    *estimates = (Estimates){numbers[0], numbers[1], numbers[2], numbers[3]};
    for (size_t row = 0; row < table->rows; row++) {
        if (!isnan(estimates->truth[row]) && isnan(estimates->value[row])) {
            return table_error(table, row, cells->value, error,
                               "a masked cell is unfilled, and leaving it out would flatter the "
                               "method; fill every gap before scoring");
        }
    }
    return true;
}

/* Summed as deviations from the first draw, so that equal draws give back exactly their value. */
static double mean_over_draws(const double *numbers, const uint32_t *rows, size_t draws) {
    if (numbers == NULL) {
        return NAN;
    }
    double deviations = 0;
    for (size_t draw = 1; draw < draws; draw++) {
        deviations += numbers[rows[draw]] - numbers[rows[0]];
    }
    return numbers[rows[0]] + deviations / (double)draws;
}

static bool draws_cover(const Estimates *estimates, const uint32_t *rows, size_t draws,
                        double level, double *work) {
    for (size_t draw = 0; draw < draws; draw++) {
        work[draw] = estimates->value[rows[draw]];
    }
    const double truth = estimates->truth[rows[0]];
    return truth >= order_quantile(work, draws, (1 - level) / 2) &&
           truth <= order_quantile(work, draws, (1 + level) / 2);
}

typedef struct {
    const ScorePlan *plan;
    Table *table;
    uint64_t replicate;
    Matching matching;
    Factor groups;
    Grouping cells; /* of each group */
    ScoredCell *members;
    double *work;
} Sheet;

static void put_score(const Sheet *sheet, size_t variable, size_t group, size_t metric,
                      double value, Table *scores) {
    const ScorePlan *const plan = sheet->plan;
    if (plan->label != NULL) {
        table_put(scores, text_of(plan->label));
    }
    if (plan->values.count > 1) {
        table_put(scores, text_of(sheet->table->header->names[plan->values.list.index[variable]]));
    }
    factor_put(&sheet->groups, group, scores);
    table_put_number(scores, (double)sheet->replicate);
    table_put(scores, text_of(score_name(metric)));
    table_put_exact(scores, value);
}

static void score_group(const Sheet *sheet, const Estimates *estimates, size_t variable,
                        size_t group, Table *scores) {
    const size_t draws = sheet->matching.draws;
    const double level = sheet->plan->level;
    const bool enough_draws = draws >= draws_for_level(level);
    size_t count = 0;
    size_t covered = 0;
    for (size_t at = sheet->cells.first[group]; at < sheet->cells.first[group + 1]; at++) {
        const uint32_t *const rows = sheet->matching.rows + sheet->cells.member[at] * draws;
        if (!isnan(estimates->truth[rows[0]])) {
            sheet->members[count++] = (ScoredCell){estimates->truth[rows[0]],
                                                   mean_over_draws(estimates->value, rows, draws),
                                                   mean_over_draws(estimates->lower, rows, draws),
                                                   mean_over_draws(estimates->upper, rows, draws)};
            covered += enough_draws && draws_cover(estimates, rows, draws, level, sheet->work);
        }
    }
    if (count == 0) {
        return;
    }
    double metrics[METRIC_COUNT];
    metrics_compute(sheet->members, count, level, metrics, sheet->work);
    const size_t computed = estimates->lower != NULL ? METRIC_COUNT : METRIC_COVERAGE;
    for (size_t metric = 0; metric < computed; metric++) {
        put_score(sheet, variable, group, metric, metrics[metric], scores);
    }
    if (enough_draws) {
        put_score(sheet, variable, group, SCORE_DRAW_COVERAGE, (double)covered / (double)count,
                  scores);
    }
}

static bool group_cells(Sheet *sheet, Error *error) {
    Arena *const arena = &sheet->table->arena;
    const Matching *const matching = &sheet->matching;
    uint32_t *const group = ARENA_ARRAY(arena, uint32_t, matching->cells);
    sheet->members = ARENA_ARRAY(arena, ScoredCell, matching->cells);
    sheet->work = ARENA_ARRAY(arena, double, matching->cells + matching->draws);
    if (!factor_build(sheet->table, sheet->plan->by, arena, &sheet->groups, error)) {
        return false;
    }
    for (size_t cell = 0; cell < matching->cells; cell++) {
        group[cell] = sheet->groups.level[matching->rows[cell * matching->draws]];
    }
    return grouping_build(group, matching->cells, sheet->groups.levels, arena, &sheet->cells,
                          error);
}

bool score_cells(const ScorePlan *plan, Table *masked, size_t draws, uint64_t replicate,
                 Table *scores, Error *error) {
    Sheet sheet = {.plan = plan, .table = masked, .replicate = replicate, .matching.draws = draws};
    if (!match_draws(plan, masked, &sheet.matching, error) || !group_cells(&sheet, error)) {
        return false;
    }
    for (size_t variable = 0; variable < plan->values.count; variable++) {
        Estimates estimates;
        if (!read_estimates(masked, &plan->values.of[variable].cells, plan->truth[variable],
                            &estimates, error)) {
            return false;
        }
        for (size_t group = 0; group < sheet.groups.levels; group++) {
            score_group(&sheet, &estimates, variable, group, scores);
        }
    }
    return table_check(scores, error);
}
