#include "methods/spatial/group.h"

#include "methods/spatial/fit_table.h"
#include "methods/spatial/predict.h"
#include "model/design.h"

#include <stdlib.h>

/* A fit to the rows of a group, or to some of them. */
typedef struct {
    const GroupJob *job;
    size_t index;
    Rows rows;
    PreparedMap *map;
    PreparedMap *own_map;
    Scale scale;
    SpatialFit fit;
    bool islands_only; /* the fit is for their gaps alone */
    Arena arena;
} Group;

static Rows rows_of(const GroupJob *job, size_t group) {
    const Grouping *const rows = &job->placement.rows;
    return (Rows){rows->member + rows->first[group], rows->first[group + 1] - rows->first[group]};
}

static bool is_gap(const GroupJob *job, size_t row) {
    return job->placement.cells.kind[row] == CELL_MISSING;
}

/* A hole's covariates enter its neighbours' equations, so every row needs them. */
static bool check_covariates(const Group *group, Error *error) {
    const Frame *const frame = &group->job->frame;
    for (size_t v = 1; v < frame->formula->variable_count; v++) {
        const FrameVariable *const variable = &frame->variables[v];
        for (size_t i = 0; i < group->rows.count; i++) {
            const uint32_t row = group->rows.index[i];
            if (variable->values != NULL ? isnan(variable->values[row])
                                         : variable->category.level[row] == NO_LEVEL) {
                const size_t id = group->job->rules->unit.index[0];
                return table_error(
                    frame->table, row, variable->column, error,
                    "this covariate is missing for '%.*s'; fill it first and then give --after %s, "
                    "or leave it out of the formula ('%s ~ 1' needs none)",
                    TEXT_ARGS(table_field(frame->table, row, id)),
                    frame->formula->variables[v].column, frame->formula->variables[0].column);
            }
        }
    }
    return true;
}

/* Only reported values are observations: one that was filled before is a hole that stays. */
static void read_outcome(Group *group, double *y) {
    const GroupJob *const job = group->job;
    const Cells *const cells = &job->placement.cells;
    for (size_t i = 0; i < group->rows.count; i++) {
        const uint32_t row = group->rows.index[i];
        y[i] = cells->kind[row] == CELL_REPORTED ? cells->value[row] : NAN;
    }
    const bool add_one =
        cells->columns.counts || job->frame.formula->variables[0].kind == VARIABLE_LOG1P;
    group->scale = scale_choose(job->transform, add_one, job->top, y, group->rows.count);
    for (size_t i = 0; job->transform != TRANSFORM_NONE && i < group->rows.count; i++) {
        y[i] = scale_apply(group->scale, y[i]);
    }
}

static bool find_map(Group *group, Error *error) {
    const GroupJob *const job = group->job;
    uint32_t *const units = ARENA_ARRAY(&group->arena, uint32_t, group->rows.count);
    if (units == NULL) {
        return error_memory(error);
    }
    for (size_t i = 0; i < group->rows.count; i++) {
        units[i] = job->placement.unit[group->rows.index[i]];
    }
    return atlas_find(job->atlas, units, group->rows.count, &group->map, &group->own_map, error);
}

static bool fit_group(Group *group, SpatialModel model, Error *error) {
    const GroupJob *const job = group->job;
    Design design;
    if (!check_covariates(group, error) ||
        !design_build(&job->frame, group->rows, &group->arena, &design, error)) {
        return false;
    }
    read_outcome(group, design.y);
    const Observations observations = {design.y, design.x, design.columns,
                                       job->frame.formula->constant ? 0 : SIZE_MAX, design.names};
    spatial_fit_free(&group->fit);
    if (spatial_fit(group->map, &observations, model, &group->fit, error)) {
        return true;
    }
    placement_blame(&job->placement, group->index, error);
    if (job->rules->cells.replicate != NO_COLUMN) {
        error_prefix(error, "replicate %llu", (unsigned long long)job->part->replicate);
    }
    error_prefix(error, "%s", job->part->table.header->source);
    return false;
}

static bool has_no_links(const Weights *weights, size_t unit) {
    return weights->first[unit] == weights->first[unit + 1];
}

/* Whether the fit in hand is to fill this one of its rows. */
static bool is_due(const Group *group, size_t unit) {
    return is_gap(group->job, group->rows.index[unit]) &&
           (!group->islands_only || has_no_links(&group->map->weights, unit));
}

static Random start_random(const Group *group, uint64_t draw, uint64_t series) {
    const GroupJob *const job = group->job;
    return random_start(job->seed, "impute-spatial", job->part->replicate, draw,
                        factor_hash(&job->placement.by, group->index) ^ series);
}

/* Keyed by the id, so that models and masks that are compared meet the same noise. */
static double residual_noise(const Group *group, size_t row, uint64_t draw) {
    const GroupJob *const job = group->job;
    uint64_t id = 0;
    for (size_t i = 0; i < job->rules->unit.count; i++) {
        id = text_hash(table_field(&job->part->table, row, job->rules->unit.index[i]), id);
    }
    Random random = start_random(group, draw, id);
    return sqrt(group->fit.sse / (double)group->fit.sample.observed) * random_normal(&random);
}

static bool fill_gaps(Group *group, Error *error) {
    const GroupJob *const job = group->job;
    const Sample *const sample = &group->fit.sample;
    const Forecast forecast = {.mean = ARENA_ARRAY(&group->arena, double, sample->holes),
                               .half_width = job->fill.lower != NULL
                                                 ? ARENA_ARRAY(&group->arena, double, sample->holes)
                                                 : NULL};
    if (group->arena.failed) {
        return error_memory(error);
    }
    if (!spatial_predict(&group->fit, (Prediction)job->options->predict, job->options->level,
                         forecast, error)) {
        return false;
    }
    for (size_t h = 0; h < sample->holes; h++) {
        const uint32_t row = group->rows.index[sample->hole[h]];
        if (!is_due(group, sample->hole[h])) {
            continue;
        }
        const double mean = forecast.mean[h];
        const double noise =
            job->options->noise == NOISE_RESIDUAL ? residual_noise(group, row, job->part->draw) : 0;
        job->fill.status[row] = "spatial";
        job->fill.value[row] = scale_undo(group->scale, mean + noise);
        if (forecast.half_width != NULL) {
            job->fill.lower[row] = scale_undo(group->scale, mean - forecast.half_width[h]);
            job->fill.upper[row] = scale_undo(group->scale, mean + forecast.half_width[h]);
        }
    }
    return true;
}

/* With the paper's noise, all draws are about one prediction. */
static bool draw_gaps(Group *group, GroupResult *result, Error *error) {
    const GroupJob *const job = group->job;
    const SpatialOptions *const options = job->options;
    const Sample *const sample = &group->fit.sample;
    const Prediction kind = (Prediction)options->predict;
    /* Two columns of one table must not share their draws. */
    const uint64_t column =
        text_hash(text_of(job->part->table.header->names[job->rules->cells.value]), 0);
    const bool proper = options->noise == NOISE_NONE;
    double *const values = ARENA_ARRAY(&group->arena, double, sample->holes);
    if (result->draws == NULL) {
        result->draws = calloc(result->gaps, options->draws * sizeof *result->draws);
    }
    if (values == NULL || result->draws == NULL) {
        return error_memory(error);
    }
    bool ok =
        proper || spatial_predict(&group->fit, kind, options->level, (Forecast){values}, error);
    for (size_t draw = 0; ok && draw < options->draws; draw++) {
        const uint64_t key = job->rules->cells.draw != NO_COLUMN ? job->part->draw : draw + 1;
        Random random = start_random(group, key, column + group->islands_only);
        ok = !proper || spatial_draw(&group->fit, kind, &random, values, error);
        for (size_t h = 0; ok && h < sample->holes; h++) {
            const uint32_t row = group->rows.index[sample->hole[h]];
            if (is_due(group, sample->hole[h])) {
                result->draws[draw * result->gaps + job->slot[row]] = scale_undo(
                    group->scale, values[h] + (proper ? 0 : residual_noise(group, row, key)));
            }
        }
    }
    return ok;
}

static size_t count_due(const Group *group) {
    size_t due = 0;
    for (size_t unit = 0; unit < group->rows.count; unit++) {
        due += is_due(group, unit);
    }
    return due;
}

static bool impute_gaps(Group *group, GroupResult *result, Error *error) {
    return count_due(group) == 0 ||
           (group->job->options->draws > 0 ? draw_gaps(group, result, error)
                                           : fill_gaps(group, error));
}

static bool use_fit(Group *group, GroupResult *result, Error *error) {
    const GroupJob *const job = group->job;
    const Sample *const sample = &group->fit.sample;
    result->model = group->fit.model;
    result->at_limit = fabs(group->fit.t) == T_LIMIT;
    for (size_t j = 0; MODEL_TRAITS[result->model].lags && j < sample->omitted; j++) {
        buffer_printf(&result->omitted, "%s%s", j > 0 ? ", " : "",
                      sample->names[sample->lagged + j]);
    }
    return (job->options->fit == NULL ||
            fit_table_add(&group->fit, job->rules, &job->part->table, group->rows.index[0],
                          &result->fit, error)) &&
           impute_gaps(group, result, error);
}

/* The rows that have a link either way. */
static bool find_mainland(const Group *whole, Group *mainland, Error *error) {
    uint32_t *const rows = ARENA_ARRAY(&mainland->arena, uint32_t, whole->rows.count);
    mainland->rows.index = rows;
    for (size_t i = 0; rows != NULL && i < whole->rows.count; i++) {
        if (!has_no_links(&whole->map->weights, i) || !has_no_links(&whole->map->transpose, i)) {
            rows[mainland->rows.count++] = whole->rows.index[i];
        }
    }
    return rows != NULL || error_memory(error);
}

/* An island's lag is 0, so a model with lags puts it where a unit would be whose neighbours were
   all 0: far from any real value. An observed island would drag the fit, and a missing one be
   filled badly. So the spatial models compete on the mainland, and islands are filled by OLS. */
static bool impute_by_choice(Group *whole, Group *mainland, GroupResult *result, Error *error) {
    if (!find_mainland(whole, mainland, error)) {
        return false;
    }
    /* What the mainland alone cannot be fitted for, the whole may be, or says why not. */
    result->mainland = mainland->rows.count > 0 && mainland->rows.count < whole->rows.count &&
                       find_map(mainland, error) && fit_group(mainland, MODEL_AUTO, error);
    if (result->mainland && mainland->fit.model == MODEL_OLS) {
        result->mainland = false;
        return fit_group(whole, MODEL_OLS, error) && use_fit(whole, result, error);
    }
    if (!(result->mainland
              ? use_fit(mainland, result, error)
              : fit_group(whole, MODEL_AUTO, error) && use_fit(whole, result, error))) {
        return false;
    }
    whole->islands_only = true;
    result->islands = result->model == MODEL_OLS ? 0 : count_due(whole);
    return result->islands == 0 ||
           (fit_group(whole, MODEL_OLS, error) && impute_gaps(whole, result, error));
}

void group_take_draw(const GroupJob *job, size_t group, const GroupResult *result, size_t draw) {
    const Rows rows = rows_of(job, group);
    for (size_t i = 0, at = (draw - 1) * result->gaps; i < rows.count; i++) {
        if (is_gap(job, rows.index[i])) {
            job->fill.status[rows.index[i]] = "spatial";
            job->fill.value[rows.index[i]] = result->draws[at++];
        }
    }
}

static void free_group(Group *group) {
    spatial_fit_free(&group->fit);
    prepared_free(group->own_map);
    arena_free(&group->arena);
}

bool group_impute(const GroupJob *job, size_t index, GroupResult *result, Error *error) {
    const SpatialModel model = (SpatialModel)job->options->model;
    Group whole = {.job = job, .index = index, .rows = rows_of(job, index)};
    Group mainland = {.job = job, .index = index};
    for (size_t i = 0; i < whole.rows.count; i++) {
        job->slot[whole.rows.index[i]] = (uint32_t)result->gaps;
        result->gaps += is_gap(job, whole.rows.index[i]);
    }
    if (whole.rows.count == 0 || (result->gaps == 0 && job->options->fit == NULL)) {
        return true;
    }
    const bool ok =
        find_map(&whole, error) &&
        (model == MODEL_AUTO ? impute_by_choice(&whole, &mainland, result, error)
                             : fit_group(&whole, model, error) && use_fit(&whole, result, error));
    free_group(&mainland);
    free_group(&whole);
    return ok;
}

void group_result_free(GroupResult *result) {
    free(result->draws);
    buffer_free(&result->omitted);
    buffer_free(&result->fit);
}
