#include "methods/spatial/fill/plan.h"

#include "frame/column.h"
#include "methods/spatial/lag/predict.h"

static bool parse_formula(Plan *plan, Error *error) {
    const SpatialOptions *const options = plan->options;
    const char *const value = plan->run->columns.value;
    if (!formula_parse_with_offset(options->formula != NULL ? options->formula : "value ~ 1",
                                   &plan->arena, &plan->formula, error)) {
        return false;
    }
    Variable *const outcome = &plan->formula.variables[0];
    if (value != NULL && options->formula != NULL && strcmp(value, outcome->column) != 0) {
        return error_usage(error,
                           "--value names '%s', but the formula fills '%s'; leave --value out",
                           value, outcome->column);
    }
    outcome->column = value != NULL ? value : outcome->column;
    const bool logarithm = outcome->kind == VARIABLE_LOG || outcome->kind == VARIABLE_LOG1P;
    if (logarithm && options->transform != TRANSFORM_NONE) {
        return error_usage(error, "write '%s' before the ~, not '%s'", outcome->column,
                           outcome->label);
    }
    plan->transform = logarithm ? TRANSFORM_LOG : (Transform)options->transform;
    return true;
}

/* Trials, or the logarithm of an exposure beside an outcome that is not logged, mean counts. */
static bool settle_family(Plan *plan, Error *error) {
    const SpatialOptions *const options = plan->options;
    const Formula *const formula = &plan->formula;
    const bool exposure = formula->offset > 0 && plan->transform == TRANSFORM_NONE &&
                          formula->variables[formula->offset].kind != VARIABLE_PLAIN;
    plan->family = (Family)options->family;
    if (plan->family == FAMILY_UNSTATED) {
        plan->family = exposure ? FAMILY_POISSON : FAMILY_GAUSSIAN;
        plan->family = options->trials != NULL ? FAMILY_BINOMIAL : plan->family;
    }
    if ((plan->family == FAMILY_BINOMIAL) != (options->trials != NULL)) {
        return error_usage(error, "--family binomial and --trials go together: the value counts "
                                  "the successes, and --trials names the column of attempts");
    }
    if (plan->family != FAMILY_GAUSSIAN &&
        (plan->transform != TRANSFORM_NONE || options->precision != NULL)) {
        return error_usage(error, "a count has its own scale and precision; leave out --transform, "
                                  "--precision and any log() before the ~");
    }
    return true;
}

/* The first thing asked for that the lag models cannot do, or NULL. */
static const char *beyond_lag_models(const Plan *plan) {
    const SpatialOptions *const options = plan->options;
    const struct {
        bool asked;
        const char *name;
    } extras[] = {{plan->formula.offset > 0, "offset()"},
                  {plan->family != FAMILY_GAUSSIAN, "--family"},
                  {options->precision != NULL, "--precision"},
                  {range_is_limited(plan->bounds.range) && plan->bounds.given, "--bounds"},
                  {options->totals != NULL, "--totals"},
                  {options->time != NULL, "--time"}};
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        if (extras[i].asked) {
            return extras[i].name;
        }
    }
    return NULL;
}

static bool settle_model(Plan *plan, Error *error) {
    const SpatialOptions *const options = plan->options;
    const bool papers = options->predict == PREDICT_TREND || options->noise == NOISE_RESIDUAL;
    plan->named = options->model >= CHOICE_LAG || papers;
    plan->model =
        options->model >= CHOICE_LAG ? (SpatialModel)(options->model - CHOICE_LAG) : MODEL_AICC;
    if (options->model == CHOICE_GP && (papers || options->time != NULL)) {
        return error_usage(error, "--model gp takes no --predict trend, --noise or --time");
    }
    if (plan->named && beyond_lag_models(plan) != NULL) {
        return error_usage(error, "%s needs the default model; leave out %s",
                           beyond_lag_models(plan),
                           papers ? "--model, --predict and --noise" : "--model");
    }
    if (plan->named && options->weights == NULL) {
        return error_usage(error, "this model needs the map's neighbours: give --weights or --map");
    }
    if (options->coords != NULL && options->map != NULL) {
        return error_usage(error, "give --coords or --map, not both");
    }
    return options->weights != NULL || options->map != NULL || options->coords != NULL ||
           error_usage(error, "say where the units are, with --map, --coords or --weights");
}

/* Centroids alone are a map of islands. */
static bool map_of_centroids(const Table *centroids, size_t id, Map *map, Error *error) {
    const char *names[] = {"from", "to"};
    const Header header = {.source = centroids->header->source, .names = names, .columns = 2};
    Table links;
    bool ok = table_start(&links, &header, error);
    for (size_t row = 0; ok && row < centroids->rows; row++) {
        table_put_field(&links, centroids, row, id);
        table_put(&links, text_of(""));
    }
    ok = ok && table_check(&links, error) && map_from_links(&links, map, error);
    table_free(&links);
    return ok;
}

static bool read_centroids(Plan *plan, size_t id, Error *error) {
    const Table *const centroids = plan->options->map;
    plan->degrees = header_find(centroids->header, "longitude") != NO_COLUMN;
    ColumnList columns;
    if (!header_require_list(centroids->header, plan->degrees ? "longitude,latitude" : "x,y",
                             &plan->arena, &columns, error)) {
        return false;
    }
    for (size_t axis = 0; axis < 2; axis++) {
        double *const by_unit = ARENA_ARRAY(&plan->arena, double, plan->map.weights.units);
        const double *const by_row =
            table_number_array(centroids, columns.index[axis], NULL, &plan->arena, error);
        if (by_row == NULL) {
            return false;
        }
        for (size_t unit = 0; unit < plan->map.weights.units; unit++) {
            by_unit[unit] = NAN;
        }
        for (size_t row = 0; row < centroids->rows; row++) {
            const uint32_t unit = map_find(&plan->map, table_field(centroids, row, id));
            if (unit != NO_UNIT) {
                by_unit[unit] = by_row[row];
            }
        }
        plan->centroid[axis] = by_unit;
    }
    return true;
}

static bool read_map(Plan *plan, Error *error) {
    const SpatialOptions *const options = plan->options;
    plan->has_map = options->weights != NULL || options->map != NULL;
    if (options->weights != NULL && !map_from_links(options->weights, &plan->map, error)) {
        return false;
    }
    size_t id = 0;
    return options->map == NULL ||
           (header_require(options->map->header, "id", &id, error) &&
            (options->weights != NULL || map_of_centroids(options->map, id, &plan->map, error)) &&
            read_centroids(plan, id, error));
}

bool plan_make(const Run *run, const SpatialOptions *options, Plan *plan, Error *error) {
    *plan = (Plan){.run = run, .options = options, .atlas.weights = &plan->map.weights};
    if (options->unit != NULL && options->unit[0] == '\0') {
        return error_usage(error, "--unit needs a column's name");
    }
    return parse_formula(plan, error) && bounds_parse(options->bounds, &plan->bounds, error) &&
           settle_family(plan, error) && settle_model(plan, error) && read_map(plan, error);
}

void plan_free(Plan *plan) {
    atlas_free(&plan->atlas);
    map_free(&plan->map);
    arena_free(&plan->arena);
}
