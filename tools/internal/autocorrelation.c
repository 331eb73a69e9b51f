#include "call/parts.h"
#include "frame/column.h"
#include "io/cli/cli.h"
#include "io/geometry/geometry.h"
#include "stats/dense.h"

#include <math.h>

typedef struct {
    const Table *weights;
    const char *variables;
} Options;

enum { MORAN, CORRELATION, SD, STATISTICS };

typedef struct {
    const char *variables;
    Output *out;
    Map map;
    Arena arena;
    const Header *header;
    size_t id;
    ColumnList columns;
    double *sums; /* by column, then statistic */
    size_t replicates;
} State;

static bool begin(void *shared, const Header *header, Error *error) {
    State *const state = shared;
    state->header = header;
    if (!header_require(header, "id", &state->id, error) ||
        !header_require_list(header, state->variables, &state->arena, &state->columns, error)) {
        return false;
    }
    state->sums = ARENA_ARRAY(&state->arena, double, (state->columns.count * STATISTICS));
    return state->sums != NULL || error_memory(error);
}

/* A column's numbers in the order of the map's units, each of which must have one. */
static double *read_by_unit(const State *state, Table *table, size_t column, Error *error) {
    const size_t units = state->map.weights.units;
    double *const by_row = ARENA_ARRAY(&table->arena, double, table->rows);
    double *const by_unit = ARENA_ARRAY(&table->arena, double, units);
    bool *const seen = ARENA_ARRAY(&table->arena, bool, units);
    bool ok =
        (!table->arena.failed || error_memory(error)) &&
        (table->rows == units || error_set(error, "%zu rows for %zu units", table->rows, units)) &&
        table_numbers(table, column, NULL, by_row, error);
    for (size_t row = 0; ok && row < units; row++) {
        const uint32_t unit = map_find(&state->map, table_field(table, row, state->id));
        ok = (unit != NO_UNIT && !seen[unit] && !isnan(by_row[row])) ||
             table_error(table, row, column, error, "each unit of the map needs one value");
        if (ok) {
            seen[unit] = true;
            by_unit[unit] = by_row[row];
        }
    }
    return ok ? by_unit : NULL;
}

static bool work(void *shared, Part *part, Error *error) {
    const State *const state = shared;
    const size_t units = state->map.weights.units;
    double *statistics = part->kept =
        ARENA_ARRAY(&part->table.arena, double, (state->columns.count * STATISTICS));
    const double *outcome = NULL;
    for (size_t i = 0; i < state->columns.count; i++, statistics += STATISTICS) {
        double *const x = read_by_unit(state, &part->table, state->columns.index[i], error);
        if (x == NULL) {
            return false;
        }
        const double mean = dense_sum(x, units) / (double)units;
        for (size_t unit = 0; unit < units; unit++) {
            x[unit] -= mean;
        }
        outcome = i == 0 ? x : outcome;
        const double squares = dense_dot(x, x, units);
        statistics[MORAN] = weights_moran(&state->map.weights, x);
        statistics[CORRELATION] =
            dense_dot(outcome, x, units) / sqrt(squares * dense_dot(outcome, outcome, units));
        statistics[SD] = sqrt(squares / (double)(units - 1));
    }
    return true;
}

static bool collect(void *shared, Part *part, Error *error) {
    (void)error;
    State *const state = shared;
    dense_add_scaled(part->kept, state->columns.count * STATISTICS, 1, state->sums);
    state->replicates++;
    return true;
}

static bool end(void *shared, Error *error) {
    const State *const state = shared;
    Table out;
    bool ok = table_start_named(&out, "variable,moran,correlation,sd,replicates", error);
    for (size_t i = 0; ok && i < state->columns.count; i++) {
        table_put(&out, text_of(state->header->names[state->columns.index[i]]));
        for (size_t statistic = 0; statistic < STATISTICS; statistic++) {
            table_put_number(&out,
                             state->sums[i * STATISTICS + statistic] / (double)state->replicates);
        }
        table_put_number(&out, (double)state->replicates);
    }
    ok = ok && output_write(state->out, &out, error);
    table_free(&out);
    return ok;
}

static bool describe(const Run *run, const void *given, Error *error) {
    static const Steps steps = {begin, work, collect, end};
    const Options *const options = given;
    State state = {options->variables, run->out};
    const bool ok = map_from_links(options->weights, &state.map, error) &&
                    parts_filter(run, &steps, &state, error);
    arena_free(&state.arena);
    map_free(&state.map);
    return ok;
}

static bool read_weights(const char *path, void *options, const Run *run, Table *links,
                         Error *error) {
    (void)options;
    (void)run;
    return links_read(path, LINKS_UNSTATED, links, error);
}

int main(int argc, char **argv) {
    static const Options defaults = {0};
    static const Option options[] = {
        {"weights", OPTION_TABLE, offsetof(Options, weights), "FILE", "the map: a GAL file",
         .required = true},
        {"variables", OPTION_STRING, offsetof(Options, variables), "COLS",
         "the outcome, and then the columns to correlate with it", .required = true},
        {0}};
    static const Operation operation = {
        .name = "autocorrelation",
        .summary = "Give each variable's Moran's I, correlation with the outcome and SD, as means "
                   "over the replicates.",
        .options = options,
        OPTION_DEFAULTS(defaults),
        .takes = TAKES_STREAM,
        .run = describe};
    static const OptionReader readers[] = {{"weights", read_weights}, {0}};
    static const Tool tool = {
        &operation, "autocorrelation --weights map.gal --variables tfr,anc,unmet survey.tsv",
        .readers = readers};
    return cli_main(&tool, argc, argv);
}
