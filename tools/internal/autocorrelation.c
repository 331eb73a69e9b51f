#include "frame/column.h"
#include "frame/number.h"
#include "io/cli/cli.h"
#include "io/stream/driver.h"
#include "weights/map.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

static const char *weights_path;
static const char *variables;

static const OldOption OPTIONS[] = {
    {"weights", OPTION_STRING, &weights_path, "FILE", "the map: a GAL file", .required = true},
    {"variables", OPTION_STRING, &variables, "COLS",
     "the outcome, and then the columns to correlate with it", .required = true},
    {0}};

enum { MORAN, CORRELATION, SD, STATISTICS };

typedef struct {
    Map map;
    Arena arena;
    const Header *header;
    size_t id;
    ColumnList columns;
    double *sums; /* by column, then statistic */
    size_t replicates;
} State;

static bool begin(void *shared, const Header *header, Buffer *out, Error *error) {
    State *const state = shared;
    state->header = header;
    buffer_add_string(out, "variable\tmoran\tcorrelation\tsd\treplicates\n");
    if (!header_require(header, "id", &state->id, error) ||
        !header_require_list(header, variables, &state->arena, &state->columns, error)) {
        return false;
    }
    state->sums = ARENA_ARRAY(&state->arena, double, state->columns.count *STATISTICS);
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

static bool work(void *shared, TextPart *part, Error *error) {
    const State *const state = shared;
    const Weights *const weights = &state->map.weights;
    const double *outcome = NULL;
    for (size_t i = 0; i < state->columns.count; i++) {
        const double *const x = read_by_unit(state, &part->table, state->columns.index[i], error);
        if (x == NULL) {
            return false;
        }
        outcome = i == 0 ? x : outcome;
        const double statistics[STATISTICS] = {
            [MORAN] = weights_moran(weights, x),
            [CORRELATION] = gsl_stats_correlation(outcome, 1, x, 1, weights->units),
            [SD] = gsl_stats_sd(x, 1, weights->units)};
        buffer_add(&part->out, (Text){(const char *)statistics, sizeof statistics});
    }
    return true;
}

static bool collect(void *shared, Buffer *result, Error *error) {
    (void)error;
    State *const state = shared;
    for (size_t i = 0; i < result->length / sizeof(double); i++) {
        state->sums[i] += ((const double *)result->bytes)[i];
    }
    state->replicates++;
    return true;
}

static bool end(void *shared, Buffer *out, Error *error) {
    (void)error;
    const State *const state = shared;
    for (size_t i = 0; i < state->columns.count; i++) {
        buffer_add_string(out, state->header->names[state->columns.index[i]]);
        for (size_t statistic = 0; statistic < STATISTICS; statistic++) {
            buffer_add_byte(out, '\t');
            buffer_add_number(out,
                              state->sums[i * STATISTICS + statistic] / (double)state->replicates);
        }
        buffer_printf(out, "\t%zu\n", state->replicates);
    }
    return true;
}

static bool run(const Run *settings, Error *error) {
    static const TextFilter filter = {begin, work, collect, end};
    State state = {0};
    const bool ok = map_read(weights_path, LINKS_UNSTATED, &state.map, error) &&
                    stream_filter(settings, &filter, &state, error);
    arena_free(&state.arena);
    map_free(&state.map);
    return ok;
}

int main(int argc, char **argv) {
    static const OldTool tool = {
        .name = "autocorrelation",
        .summary = "Give each variable's Moran's I, correlation with the outcome and SD, as means "
                   "over the replicates.",
        .examples = "autocorrelation --weights map.gal --variables tfr,anc,unmet survey.tsv",
        .options = OPTIONS,
        .takes = TAKES_STREAM,
        .run = run};
    return old_cli_main(&tool, argc, argv);
}
