#include "call/parts.h"
#include "frame/number.h"
#include "methods/spatial/simulate/nesting.h"
#include "methods/spatial/spatial.h"
#include "weights/map.h"

#include <math.h>

typedef struct {
    const Run *run;
    NestingModel model;
    Map map;
    Simulator simulator;
    uint64_t *keys;
    Table shape; /* the result's columns, with no rows */
    Column ids;
} Simulation;

static bool parse_list(const char *name, const char *list, double *values, size_t *count,
                       Error *error) {
    Text rest = text_of(list);
    *count = 0;
    for (Text item; text_split(&rest, ',', &item); ++*count) {
        if (*count == MOST_COVARIATES || !number_parse(text_trim(item), &values[*count]) ||
            fabs(values[*count]) > 1e12) {
            return error_usage(error,
                               "--%s wants up to %d numbers between -1e12 and 1e12, such as "
                               "0.5,-1; not '%s'",
                               name, MOST_COVARIATES, list);
        }
    }
    return true;
}

static bool parse_for_each_x(const char *name, const char *list, size_t covariates, double *values,
                             Error *error) {
    size_t count = 0;
    if (!parse_list(name, list, values, &count, error)) {
        return false;
    }
    for (size_t k = 1; count == 1 && k < covariates; k++) {
        values[k] = values[0];
    }
    return count == 1 || count == covariates ||
           error_usage(error,
                       "--beta has %zu values and --%s has %zu (%s); give as many, or one "
                       "for all",
                       covariates, name, count, list);
}

static bool check_stationary(const char *name, const double *values, size_t count, Error *error) {
    for (size_t i = 0; i < count; i++) {
        if (fabs(values[i]) >= 1) {
            return error_usage(error, "--%s must lie strictly between -1 and 1, not %g", name,
                               values[i]);
        }
    }
    return true;
}

static bool read_model(const SimulateOptions *options, NestingModel *model, Error *error) {
    *model = (NestingModel){.rho = options->rho,
                            .lambda = options->lambda,
                            .sd_v = options->sd_v,
                            .sd_e = options->sd_e};
    return parse_list("beta", options->beta, model->beta, &model->covariates, error) &&
           parse_for_each_x("theta", options->theta, model->covariates, model->theta, error) &&
           parse_for_each_x("gamma", options->gamma, model->covariates, model->gamma, error) &&
           parse_for_each_x("delta", options->delta, model->covariates, model->delta, error) &&
           check_stationary("delta", model->delta, model->covariates, error) &&
           check_stationary("rho", &model->rho, 1, error) &&
           check_stationary("lambda", &model->lambda, 1, error);
}

static bool begin(void *state, const Header *header, Error *error) {
    (void)header;
    Simulation *const simulation = state;
    Table *const shape = &simulation->shape;
    const Map *const map = &simulation->map;
    if (!table_start_named(shape, "replicate,id,y", error)) {
        return false;
    }
    for (size_t k = 1; k <= simulation->model.covariates; k++) {
        const char *const name = arena_printf(&shape->arena, "x%zu", k);
        table_insert_column(shape, shape->columns, name != NULL ? name : "");
    }
    simulation->keys = ARENA_ARRAY(&shape->arena, uint64_t, map->weights.units);
    for (size_t unit = 0; simulation->keys != NULL && unit < map->weights.units; unit++) {
        simulation->keys[unit] = factor_hash(&map->ids, unit);
        column_add(&simulation->ids, column_enter(&simulation->ids, map_id(map, unit)), 1);
    }
    return (!(shape->arena.failed || column_failed(&simulation->ids)) || error_memory(error)) &&
           output_write(simulation->run->out, shape, error);
}

static bool work(void *state, Part *part, Error *error) {
    enum { REPLICATE, ID, VALUES };
    const Simulation *const simulation = state;
    const size_t units = simulation->map.weights.units;
    const double *values =
        simulator_draw(&simulation->simulator, simulation->run->seed, part->replicate,
                       simulation->keys, &part->table.arena, error);
    Table *const out = &part->result;
    if (values == NULL || !table_start(out, simulation->shape.header, error)) {
        return false;
    }
    out->rows = units;
    column_add(&out->column[REPLICATE],
               column_enter_number(&out->column[REPLICATE], (double)part->replicate), units);
    out->column[ID] = simulation->ids;
    out->column[ID].borrowed = true;
    for (Column *column = out->column + VALUES; column < out->column + out->columns; column++) {
        column->type = COLUMN_NUMBER;
        column->repeats = true;
        for (size_t unit = 0; unit < units; unit++) {
            column_add(column, column_enter_number(column, *values++), 1);
        }
    }
    return true;
}

static bool simulate(const Run *run, const void *given, Error *error) {
    static const Steps steps = {.begin = begin, .work = work};
    const SimulateOptions *const options = given;
    Simulation simulation = {.run = run};
    Map *const map = &simulation.map;
    const bool ok =
        read_model(options, &simulation.model, error) &&
        map_from_links(options->weights, map, error) &&
        simulator_create(&simulation.model, &map->weights, &simulation.simulator, error) &&
        parts_generate(run, options->replicates, options->shard, &steps, &simulation, error);
    if (ok && map->unnamed > 0) {
        observer_note(run->observer, "%s gives no id to %zu islands, so they have no rows",
                      map->header.source, map->unnamed);
    }
    simulator_free(&simulation.simulator);
    column_free(&simulation.ids);
    table_free(&simulation.shape);
    map_free(map);
    return ok;
}

#define AT(field) offsetof(SimulateOptions, field)

static const SimulateOptions DEFAULTS = {.lambda = 0.05,
                                         .beta = "-3,3.5,-3",
                                         .theta = "-1,1,-1",
                                         .gamma = "0",
                                         .sd_v = 1,
                                         .sd_e = 1,
                                         .replicates = 1};

static const Option OPTIONS[] = {
    {"weights", OPTION_TABLE, AT(weights), "FILE",
     "the map's neighbours: GAL, GWT, or a table with the columns from and to", .required = true},
    {"rho", OPTION_NUMBER, AT(rho), "R", "the autocorrelation of y", .required = true},
    {"delta", OPTION_STRING, AT(delta), "D[,D]...", "the autocorrelation of each x",
     .required = true},
    {"lambda", OPTION_NUMBER, AT(lambda), "L", "the autocorrelation of u (default 0.05)"},
    {"beta", OPTION_STRING, AT(beta), "B[,B]...",
     "the effect of each x, which sets their number (default -3,3.5,-3)"},
    {"theta", OPTION_STRING, AT(theta), "T[,T]...",
     "the effect of each lagged x (default -1,1,-1)"},
    {"gamma", OPTION_STRING, AT(gamma), "G[,G]...",
     "the effect of each x on u, as of an omitted variable (default 0)"},
    {"sd-v", OPTION_NUMBER, AT(sd_v), "S", "the standard deviation of v (default 1)", 0, 1e12},
    {"sd-e", OPTION_NUMBER, AT(sd_e), "S", "the standard deviation of e (default 1)", 0, 1e12},
    {"replicates", OPTION_COUNT, AT(replicates), "N", "how many data sets (default 1)", 1, 1e9},
    {"shard", OPTION_SHARD, AT(shard), "K/N", "write only every Nth replicate, from the Kth"},
    {0}};

const Operation SIMULATE = {
    .name = "simulate",
    .summary = "Draw spatially autocorrelated data on a map, to test an imputer with.",
    .description = "It writes the columns replicate, id, y, x1, x2... With W the "
                   "row-standardised weights and v and e normal, x = (I - delta W)^-1 v, "
                   "u = (I - lambda W)^-1 (X gamma + e) and y = (I - rho W)^-1 (X beta + "
                   "W X theta + u). The defaults are those of Puranik et al. (2021). One value "
                   "of --delta, --theta or --gamma serves for every x.",
    .options = OPTIONS,
    OPTION_DEFAULTS(DEFAULTS),
    .takes = TAKES_STREAM | TAKES_SEED,
    .files = FILES_NONE,
    .run = simulate};
