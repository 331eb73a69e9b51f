#include "methods/spatial/simulate.h"
#include "frame/number.h"
#include "io/cli/cli.h"
#include "io/stream/driver.h"
#include "weights/map.h"

#include <math.h>

static const char *weights_path;
static int link_values = LINKS_UNSTATED;
static NestingModel model = {.lambda = 0.05, .sd_v = 1, .sd_e = 1};
static const char *beta = "-3,3.5,-3";
static const char *theta = "-1,1,-1";
static const char *confounding = "0";
static const char *delta;
static size_t replicates = 1;
static Shard shard;

static const OldOption OPTIONS[] = {
    {"weights", OPTION_STRING, &weights_path, "FILE", "the map: a GAL or GWT file",
     .required = true},
    {"link-values", OPTION_CHOICE, &link_values, LINK_VALUES_CHOICES, LINK_VALUES_HELP},
    {"rho", OPTION_NUMBER, &model.rho, "R", "the autocorrelation of y", .required = true},
    {"delta", OPTION_STRING, &delta, "D[,D]...", "the autocorrelation of each x", .required = true},
    {"lambda", OPTION_NUMBER, &model.lambda, "L", "the autocorrelation of u (default 0.05)"},
    {"beta", OPTION_STRING, &beta, "B[,B]...",
     "the effect of each x, which sets their number (default -3,3.5,-3)"},
    {"theta", OPTION_STRING, &theta, "T[,T]...", "the effect of each lagged x (default -1,1,-1)"},
    {"gamma", OPTION_STRING, &confounding, "G[,G]...",
     "the effect of each x on u, as of an omitted variable (default 0)"},
    {"sd-v", OPTION_NUMBER, &model.sd_v, "S", "the standard deviation of v (default 1)", 0, 1e12},
    {"sd-e", OPTION_NUMBER, &model.sd_e, "S", "the standard deviation of e (default 1)", 0, 1e12},
    {"replicates", OPTION_COUNT, &replicates, "N", "how many data sets (default 1)", 1, 1e9},
    {"shard", OPTION_SHARD, &shard, "K/N", "write only every Nth replicate, from the Kth"},
    {0}};

typedef struct {
    Map map;
    Simulator simulator;
    uint64_t *keys;
    uint64_t seed;
} State;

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

static bool parse_for_each_x(const char *name, const char *list, double *values, Error *error) {
    size_t count = 0;
    if (!parse_list(name, list, values, &count, error)) {
        return false;
    }
    for (size_t k = 1; count == 1 && k < model.covariates; k++) {
        values[k] = values[0];
    }
    return count == 1 || count == model.covariates ||
           error_usage(error,
                       "--beta has %zu values and --%s has %zu (%s); give as many, or one "
                       "for all",
                       model.covariates, name, count, list);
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

static bool read_model(Error *error) {
    return parse_list("beta", beta, model.beta, &model.covariates, error) &&
           parse_for_each_x("theta", theta, model.theta, error) &&
           parse_for_each_x("gamma", confounding, model.gamma, error) &&
           parse_for_each_x("delta", delta, model.delta, error) &&
           check_stationary("delta", model.delta, model.covariates, error) &&
           check_stationary("rho", &model.rho, 1, error) &&
           check_stationary("lambda", &model.lambda, 1, error);
}

static bool begin(void *shared, const Header *header, Buffer *out, Error *error) {
    (void)header;
    State *const state = shared;
    Map *const map = &state->map;
    state->keys = ARENA_ARRAY(&map->mentions.arena, uint64_t, map->weights.units);
    if (state->keys == NULL) {
        return error_memory(error);
    }
    for (size_t unit = 0; unit < map->weights.units; unit++) {
        state->keys[unit] = factor_hash(&map->ids, unit);
    }
    buffer_add_string(out, "replicate\tid\ty");
    for (size_t k = 1; k <= model.covariates; k++) {
        buffer_printf(out, "\tx%zu", k);
    }
    buffer_add_byte(out, '\n');
    return true;
}

static bool work(void *shared, TextPart *part, Error *error) {
    const State *const state = shared;
    const size_t units = state->map.weights.units;
    const double *const columns = simulator_draw(&state->simulator, state->seed, part->replicate,
                                                 state->keys, &part->table.arena, error);
    bool ok = columns != NULL;
    for (size_t unit = 0; ok && unit < units; unit++) {
        buffer_add_integer(&part->out, (int64_t)part->replicate);
        buffer_add_byte(&part->out, '\t');
        buffer_add(&part->out, map_id(&state->map, unit));
        for (size_t column = 0; column <= model.covariates; column++) {
            buffer_add_byte(&part->out, '\t');
            buffer_add_number(&part->out, columns[column * units + unit]);
        }
        buffer_add_byte(&part->out, '\n');
        ok = part_spill(part, error);
    }
    return ok;
}

static bool run(const Run *settings, Error *error) {
    static const TextFilter filter = {.begin = begin, .work = work};
    State state = {.seed = settings->seed};
    const bool ok = read_model(error) && map_read(weights_path, link_values, &state.map, error) &&
                    simulator_create(&model, &state.map.weights, &state.simulator, error) &&
                    stream_generate(settings, replicates, shard, &filter, &state, error);
    if (ok && state.map.unnamed > 0) {
        observer_note(settings->observer, "%s gives no id to %zu islands, so they have no rows",
                      weights_path, state.map.unnamed);
    }
    simulator_free(&state.simulator);
    map_free(&state.map);
    return ok;
}

int main(int argc, char **argv) {
    static const OldTool tool = {
        .name = "simulate",
        .summary = "Draw spatially autocorrelated data on a map, to test an imputer with.",
        .examples =
            "simulate --weights map.gal --rho 0.8 --delta 0.6 --replicates 1000 -o y.tsv.gz\n"
            "simulate --weights map.gal --rho 0.5 --delta 0 --beta 2 --theta 0 -o slm.tsv",
        .description = "It writes the columns replicate, id, y, x1, x2... With W the "
                       "row-standardised weights and v and e normal, x = (I - delta W)^-1 v, "
                       "u = (I - lambda W)^-1 (X gamma + e) and y = (I - rho W)^-1 (X beta + "
                       "W X theta + u). The defaults are those of Puranik et al. (2021). One value "
                       "of --delta, --theta or --gamma serves for every x.",
        .options = OPTIONS,
        .takes = TAKES_STREAM | TAKES_SEED,
        .files = FILES_NONE,
        .run = run};
    return old_cli_main(&tool, argc, argv);
}
