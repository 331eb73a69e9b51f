#include "methods/joint/block.h"

#include "methods/joint/curves.h"
#include "methods/joint/unseen.h"
#include "variable/codes.h"

enum {
    BLOCK_VARIABLES = 20, /* of a long table's indicators */
    MOST_VARIABLES = 150,
    MOST_UNIT_PAIRS = 4000000, /* periods times squared variables, on which a band's size rests */
};

typedef struct {
    const Given *given;
    const Bounds *bounds;
    const Observer *notes;
    const Observer *progress;
} Request;

/* The rows of one indicator. */
typedef struct {
    const uint32_t *row;
    size_t count;
} RowList;

static RowList rows_of(const Blocks *blocks, uint32_t indicator) {
    const Grouping rows = blocks->rows;
    return (RowList){rows.member + rows.first[indicator],
                     rows.first[indicator + 1] - rows.first[indicator]};
}

static size_t cell_of(const Layout *layout, size_t row, size_t variables, size_t p) {
    return ((size_t)layout->unit[row] * layout->periods + layout->period[row]) * variables + p;
}

static const char *name_of(const Layout *layout, const Measure *measure, const char *column,
                           Arena *arena) {
    if (layout->indicator.columns.count == 0) {
        return column;
    }
    const Text indicator = factor_key(&layout->indicator, measure->indicator, 0);
    return layout->value_count > 1 ? arena_printf(arena, "%s of %.*s", column, TEXT_ARGS(indicator))
                                   : arena_string(arena, indicator.start, indicator.length);
}

/* The cells of a measure that say something, by unit and period, and the row of each. */
static Observations observe(const Blocks *blocks, const Measure *measure, uint32_t **row_of,
                            Arena *arena) {
    const Layout *const layout = blocks->layout;
    const Cells *const cells = &layout->cells[measure->value];
    const RowList rows = rows_of(blocks, measure->indicator);
    uint32_t *const place = ARENA_ARRAY(arena, uint32_t, layout->units * layout->periods);
    double *const values = ARENA_ARRAY(arena, double, 3 * rows.count);
    ValuePair *const pairs = ARENA_ARRAY(arena, ValuePair, rows.count);
    Observations seen = {.counts = cells->columns.counts, .pairs = pairs};
    if (arena->failed) {
        return seen;
    }
    for (size_t i = 0; i < rows.count; i++) {
        const uint32_t row = rows.row[i];
        if (cells->kind[row] == CELL_REPORTED || range_is_limited(cells_said(cells, row))) {
            place[cell_of(layout, row, 1, 0)] = row + 1;
        }
    }
    for (size_t cell = 0; cell < layout->units * layout->periods; cell++) {
        if (place[cell] == 0) {
            continue;
        }
        const uint32_t row = place[cell] - 1;
        const uint32_t i = (uint32_t)seen.count++;
        if (i > 0 && layout->unit[place[i - 1]] == layout->unit[row]) {
            pairs[seen.pair_count++] = (ValuePair){i - 1, i};
        }
        place[i] = row;
        const Range said = cells_said(cells, row);
        values[i] = cells->kind[row] == CELL_REPORTED ? cells->value[row] : NAN;
        values[rows.count + i] = said.least;
        values[2 * rows.count + i] = said.most;
    }
    seen.values = values;
    seen.least = values + rows.count;
    seen.most = values + 2 * rows.count;
    *row_of = place;
    return seen;
}

/* Adds a value column's measure for one indicator, unless nothing is known of it. */
static bool add_measure(Blocks *blocks, const Request *request, Measure measure, Block *block,
                        Error *error) {
    const Layout *const layout = blocks->layout;
    const size_t at = layout->cells[measure.value].columns.value;
    const char *const column = layout->table->header->names[at];
    Arena arena = {0};
    uint32_t *row_of = NULL;
    Observations seen = observe(blocks, &measure, &row_of, &arena);
    seen.bounds = request->bounds[measure.value];
    seen.name = name_of(layout, &measure, column, &arena);
    const char *const option =
        layout->value_count > 1 ? arena_printf(&arena, "--bounds %s=", column) : "--bounds ";
    const size_t outside = domain_first_outside(&seen);
    bool ok = !arena.failed || error_memory(error);
    if (ok && outside < seen.count) {
        ok = table_error(layout->table, row_of[outside], at, error, DOMAIN_OUTSIDE_MESSAGE,
                         TEXT_ARGS(table_field(layout->table, row_of[outside], at)),
                         seen.bounds.range.least, seen.bounds.range.most);
    } else if (ok && seen.count > 0) {
        measure.domain = domain_find(&seen);
        domain_note(&measure.domain, seen.name, option, false, request->notes);
        block->measures[block->count++] = measure;
    }
    blocks->unobserved += seen.count == 0;
    arena_free(&arena);
    return ok;
}

/* Codes that are to be filled are modelled by their ranks, since their distances may mean nothing.
 */
static bool is_ranked(const Measure *measure) {
    return measure->value != NOT_FILLED && measure->domain.kind == KIND_CODES;
}

static Domain modelled_domain(const Measure *measure) {
    const Domain ranks = {KIND_ORDINAL, {0, (double)measure->domain.code_count - 1}, true};
    return is_ranked(measure) ? ranks : measure->domain;
}

static double to_model(const Measure *measure, double value) {
    return is_ranked(measure) ? (double)codes_nearest(&measure->domain, value) : value;
}

static double from_model(const Measure *measure, double value) {
    return is_ranked(measure) ? measure->domain.codes[(size_t)value] : value;
}

static void put_dichotomies_last(Block *block) {
    size_t end = block->count;
    for (size_t p = block->count; p-- > 0;) {
        const Measure measure = block->measures[p];
        const Domain domain = modelled_domain(&measure);
        if (domain_is_dichotomy(&domain)) {
            memmove(&block->measures[p], &block->measures[p + 1], (--end - p) * sizeof measure);
            block->measures[end] = measure;
        }
    }
}

static bool is_within_limits(const Problem *problem) {
    const double variables = (double)problem->variables;
    return problem->variables + problem->trait_count <= MOST_VARIABLES &&
           (double)problem->units * (double)problem->periods * variables <= JOINT_MOST_CELLS &&
           (double)problem->periods * variables * variables <= MOST_UNIT_PAIRS;
}

static bool check_size(const Layout *layout, const Problem *problem, Error *error) {
    const char *const source = layout->table->header->source;
    if (problem->variables + problem->trait_count > MOST_VARIABLES) {
        return error_usage(error, "%s: --value and --given make %zu variables, and the limit is %d",
                           source, problem->variables + problem->trait_count, MOST_VARIABLES);
    }
    if (!is_within_limits(problem)) {
        return error_set(
            error,
            "%s: %zu units by %zu periods by %zu variables is too large; the limits are %d cells, "
            "and %d for the periods times the square of the variables",
            source, problem->units, problem->periods, problem->variables, JOINT_MOST_CELLS,
            MOST_UNIT_PAIRS);
    }
    return true;
}

/* Copies a variable from the table's rows. Says whether any cell is censored. */
static bool copy_measure(const Blocks *blocks, const Block *block, size_t p, double *value,
                         Range *said) {
    const Layout *const layout = blocks->layout;
    const Measure *const measure = &block->measures[p];
    if (measure->value == NOT_FILLED) {
        /* Of a long table's rows for one unit and period, that of the last indicator counts. */
        for (size_t i = 0; i < blocks->rows.first[layout->indicator.levels]; i++) {
            const size_t row = blocks->rows.member[i];
            if (!isnan(measure->given[row])) {
                value[cell_of(layout, row, block->count, p)] = measure->given[row];
            }
        }
        return false;
    }
    const Cells *const cells = &layout->cells[measure->value];
    const RowList rows = rows_of(blocks, measure->indicator);
    bool censored = false;
    for (size_t i = 0; i < rows.count; i++) {
        const size_t row = rows.row[i];
        const size_t cell = cell_of(layout, row, block->count, p);
        value[cell] =
            cells->kind[row] == CELL_REPORTED ? to_model(measure, cells->value[row]) : NAN;
        censored = censored || range_is_limited(cells_said(cells, row));
        if (said != NULL) {
            said[cell] = cells_said(cells, row);
        }
    }
    return censored;
}

static bool pose_problem(const Blocks *blocks, const Request *request, Block *block, Problem *posed,
                         Error *error) {
    const Layout *const layout = blocks->layout;
    Arena *const arena = &layout->table->arena;
    Problem problem = {layout->units,
                       layout->periods,
                       block->count,
                       layout->season > 0 ? layout->season : 1,
                       .partitions = layout->partitions,
                       .partition_count = layout->partition_count,
                       .traits = request->given->traits,
                       .trait_count = request->given->trait_count};
    if (!check_size(layout, &problem, error)) {
        return false;
    }
    const size_t cells = layout->units * layout->periods * block->count;
    double *const value = ARENA_ARRAY(arena, double, cells);
    Domain *const domains = ARENA_ARRAY(arena, Domain, block->count);
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t cell = 0; cell < cells; cell++) {
        value[cell] = NAN;
    }
    put_dichotomies_last(block);
    bool censored = false;
    for (size_t p = 0; p < block->count; p++) {
        domains[p] = modelled_domain(&block->measures[p]);
        censored = copy_measure(blocks, block, p, value, NULL) || censored;
    }
    Range *const said = censored ? ARENA_ARRAY(arena, Range, cells) : NULL;
    for (size_t cell = 0; said != NULL && cell < cells; cell++) {
        said[cell] = RANGE_ALL;
    }
    for (size_t p = 0; said != NULL && p < block->count; p++) {
        copy_measure(blocks, block, p, value, said);
    }
    problem.value = value;
    problem.said = said;
    problem.domains = domains;
    problem.scalings = arena->failed ? NULL : joint_choose_scalings(&problem, arena);
    for (size_t p = 0; problem.scalings != NULL && p < block->count; p++) {
        problem.scalings[p].curved = block->measures[p].curved;
    }
    *posed = problem;
    return problem.scalings != NULL || error_memory(error);
}

/* Each curve becomes one more variable that is given. False if memory ran out. */
static bool add_curves(const Layout *layout, const Problem *problem, Block *block) {
    Arena arena = {0};
    Curves *const curves = curves_create(problem, &arena);
    for (size_t p = 0; curves != NULL && !arena.failed && p < problem->variables; p++) {
        if (block->measures[p].value == NOT_FILLED || !curves_fit(curves, p)) {
            continue;
        }
        double *const given = ARENA_ARRAY(&layout->table->arena, double, layout->table->rows);
        for (size_t row = 0; given != NULL && row < layout->table->rows; row++) {
            given[row] =
                layout->unit[row] != NO_LEVEL ? curves_at(curves, cell_of(layout, row, 1, 0)) : NAN;
        }
        block->measures[p].curved = true;
        block->measures[block->count++] =
            (Measure){NOT_FILLED, 0, given, {KIND_REAL, RANGE_ALL}, true};
    }
    const bool ok = !arena.failed && !layout->table->arena.failed;
    arena_free(&arena);
    return ok;
}

static bool fit_block(const Blocks *blocks, const Request *request, Block *block, Error *error) {
    Problem problem = {0};
    if (!pose_problem(blocks, request, block, &problem, error)) {
        return false;
    }
    /* There must be room for a curve to each variable. */
    Problem doubled = problem;
    doubled.variables *= 2;
    if (is_within_limits(&doubled) && !add_curves(blocks->layout, &problem, block)) {
        return error_memory(error);
    }
    return (block->count == problem.variables ||
            pose_problem(blocks, request, block, &problem, error)) &&
           joint_fit(&problem, request->progress, &blocks->layout->table->arena, &block->model,
                     error);
}

/* The measures of the indicators first to end - 1, and of --given. */
static bool add_block(Blocks *blocks, const Request *request, size_t first, size_t end,
                      Error *error) {
    const Layout *const layout = blocks->layout;
    const Given *const given = request->given;
    Block block = {ARENA_ARRAY(&layout->table->arena, Measure,
                               2 * (end - first) * layout->value_count + given->variable_count)};
    if (block.measures == NULL) {
        return error_memory(error);
    }
    for (size_t i = first * layout->value_count; i < end * layout->value_count; i++) {
        const Measure measure = {i % layout->value_count, (uint32_t)(i / layout->value_count)};
        if (!add_measure(blocks, request, measure, &block, error)) {
            return false;
        }
    }
    if (block.count == 0) {
        return true;
    }
    for (size_t i = 0; i < given->variable_count; i++) {
        const Observations seen = {.values = given->variables[i], .count = layout->table->rows};
        block.measures[block.count++] = (Measure){NOT_FILLED, 0, seen.values, domain_find(&seen)};
    }
    blocks->blocks[blocks->count] = block;
    return fit_block(blocks, request, &blocks->blocks[blocks->count++], error);
}

bool blocks_fit(const Layout *layout, const Given *given, const Bounds *bounds,
                const Observer *notes, const Observer *progress, Blocks *blocks, Error *error) {
    Table *const table = layout->table;
    const Request request = {given, bounds, notes, progress};
    const size_t indicators = layout->indicator.levels;
    const size_t wanted =
        (indicators * layout->value_count + BLOCK_VARIABLES - 1) / BLOCK_VARIABLES;
    const size_t count = wanted < indicators ? wanted : indicators;
    *blocks = (Blocks){layout, .blocks = ARENA_ARRAY(&table->arena, Block, count)};
    uint32_t *const indicator = ARENA_ARRAY(&table->arena, uint32_t, table->rows);
    if (table->arena.failed) {
        return error_memory(error);
    }
    for (size_t row = 0; row < table->rows; row++) {
        indicator[row] = layout->unit[row] != NO_LEVEL ? layout->indicator.level[row] : NO_LEVEL;
    }
    bool ok =
        grouping_build(indicator, table->rows, indicators, &table->arena, &blocks->rows, error);
    for (size_t i = 0; ok && i < count; i++) {
        ok = add_block(blocks, &request, i * indicators / count, (i + 1) * indicators / count,
                       error);
    }
    return ok;
}

/* From the model's cells to the gaps' rows. The limits may be NULL. */
static void copy_gaps(const Blocks *blocks, const Block *block, const double *value,
                      const double *lower, const double *upper, Fill *fills) {
    const Layout *const layout = blocks->layout;
    for (size_t p = 0; p < block->count; p++) {
        const Measure *const measure = &block->measures[p];
        const RowList rows = rows_of(blocks, measure->indicator);
        for (size_t i = 0; measure->value != NOT_FILLED && i < rows.count; i++) {
            const size_t row = rows.row[i];
            const size_t cell = cell_of(layout, row, block->count, p);
            const Fill *const fill = &fills[measure->value];
            if (layout->cells[measure->value].kind[row] != CELL_MISSING) {
                continue;
            }
            fill->status[row] = JOINT_STATUS;
            fill->value[row] = from_model(measure, value[cell]);
            if (lower != NULL) {
                fill->lower[row] = from_model(measure, lower[cell]);
                fill->upper[row] = from_model(measure, upper[cell]);
            }
        }
    }
}

bool blocks_summarize(const Blocks *blocks, Fill *fills, Error *error) {
    const Layout *const layout = blocks->layout;
    for (const Block *block = blocks->blocks; block < blocks->blocks + blocks->count; block++) {
        const size_t cells = layout->units * layout->periods * block->count;
        Arena arena = {0};
        double *const value = ARENA_ARRAY(&arena, double, 3 * cells);
        if (value == NULL) {
            return error_memory(error);
        }
        joint_summarize(&block->model, fills->level, value, value + cells, value + 2 * cells);
        copy_gaps(blocks, block, value, value + cells, value + 2 * cells, fills);
        arena_free(&arena);
    }
    unseen_summarize(layout, fills);
    return true;
}

bool blocks_draw(const Blocks *blocks, DrawKey key, Fill *fills, Error *error) {
    const Layout *const layout = blocks->layout;
    unseen_draw(layout, key, fills);
    bool ok = true;
    for (key.part = 0; ok && key.part < blocks->count; key.part++) {
        const Block *const block = &blocks->blocks[key.part];
        Arena arena = {0};
        double *const value =
            ARENA_ARRAY(&arena, double, layout->units * layout->periods * block->count);
        ok = value != NULL ? joint_draw(&block->model, key, value, error) : error_memory(error);
        if (ok) {
            copy_gaps(blocks, block, value, NULL, NULL, fills);
        }
        arena_free(&arena);
    }
    return ok;
}
