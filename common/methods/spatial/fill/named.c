/* One group of rows under a lag model: from its cells to a fit, and back to its gaps. */
#include "methods/spatial/fill/fit_table.h"
#include "methods/spatial/lag/predict.h"

/* A fit to the rows of a group, or to some of them. */
typedef struct {
    const Job *job;
    size_t index;
    GroupMap land;
    Scale scale;
    SpatialFit fit;
    bool islands_only; /* the fit is for their gaps alone */
    Arena arena;
} Group;

/* A hole's covariates enter its neighbours' equations, so every row needs them. */
static bool check_covariates(const Group *group, Error *error) {
    const Frame *const frame = &group->job->frame;
    for (size_t v = 1; v < frame->formula->variable_count; v++) {
        const FrameVariable *const variable = &frame->variables[v];
        for (size_t i = 0; i < group->land.rows.count; i++) {
            const uint32_t row = group->land.rows.index[i];
            if (frame_is_missing(variable, row)) {
                const size_t id = group->job->rules.unit.index[0];
                return table_error(
                    frame->table, row, variable->column, error,
                    "this covariate is missing for '%.*s'; leave out --model, so that the default "
                    "fills it too, or fill it first and then give --after %s",
                    TEXT_ARGS(table_field(frame->table, row, id)),
                    frame->formula->variables[v].column);
            }
        }
    }
    return true;
}

static void scale_outcome(Group *group, double *y) {
    const Job *const job = group->job;
    const bool add_one =
        job->rules.cells.counts || job->frame.formula->variables[0].kind == VARIABLE_LOG1P;
    group->scale = scale_choose(job->plan->transform, add_one, job->top, y, group->land.rows.count);
    for (size_t i = 0; job->plan->transform != TRANSFORM_NONE && i < group->land.rows.count; i++) {
        y[i] = scale_apply(group->scale, y[i]);
    }
}

static bool fit_group(Group *group, SpatialModel model, Error *error) {
    const Job *const job = group->job;
    Design design;
    if (!check_covariates(group, error) ||
        !design_build(&job->frame, group->land.rows, &group->arena, &design, error)) {
        return false;
    }
    scale_outcome(group, design.y);
    const Regressors observations = {design.y, design.x, design.columns,
                                     job->frame.formula->constant ? 0 : SIZE_MAX, design.names};
    spatial_fit_free(&group->fit);
    return spatial_fit(group->land.map, &observations, model, &group->fit, error) ||
           job_blame(job, group->index, error);
}

/* Whether the fit in hand is to fill this one of its rows. */
static bool is_due(const Group *group, size_t unit) {
    return job_is_gap(group->job, group->land.rows.index[unit]) &&
           (!group->islands_only || weights_is_island(&group->land.map->weights, unit));
}

/* Keyed by the id, so that models and masks that are compared meet the same noise. */
static double residual_noise(const Group *group, size_t row, size_t draw) {
    const Job *const job = group->job;
    uint64_t id = 0;
    for (size_t i = 0; i < job->rules.unit.count; i++) {
        id = text_hash(table_field(&job->part->table, row, job->rules.unit.index[i]), id);
    }
    Random random = job_random(job, group->index, draw, id);
    return sqrt(group->fit.sse / (double)group->fit.sample.observed) * random_normal(&random);
}

static bool fill_gaps(Group *group, Error *error) {
    const Job *const job = group->job;
    const Sample *const sample = &group->fit.sample;
    const Forecast forecast = {.mean = ARENA_ARRAY(&group->arena, double, sample->holes),
                               .half_width = job->fill.lower != NULL
                                                 ? ARENA_ARRAY(&group->arena, double, sample->holes)
                                                 : NULL};
    if (group->arena.failed) {
        return error_memory(error);
    }
    if (!spatial_predict(&group->fit, (Prediction)job->plan->options->predict,
                         job->plan->options->level, forecast, error)) {
        return false;
    }
    for (size_t h = 0; h < sample->holes; h++) {
        const uint32_t row = group->land.rows.index[sample->hole[h]];
        if (!is_due(group, sample->hole[h])) {
            continue;
        }
        const double mean = forecast.mean[h];
        const double noise =
            job->plan->options->noise == NOISE_RESIDUAL ? residual_noise(group, row, 0) : 0;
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
    const Job *const job = group->job;
    const SpatialOptions *const options = job->plan->options;
    const Sample *const sample = &group->fit.sample;
    const Prediction kind = (Prediction)options->predict;
    const bool proper = options->noise == NOISE_NONE;
    double *const values = ARENA_ARRAY(&group->arena, double, sample->holes);
    if (values == NULL) {
        return error_memory(error);
    }
    bool ok =
        proper || spatial_predict(&group->fit, kind, options->level, (Forecast){values}, error);
    for (size_t draw = 0; ok && draw < job->draws; draw++) {
        Random random =
            job_random(job, group->index, draw, job_column_key(job) + group->islands_only);
        ok = !proper || spatial_draw(&group->fit, kind, &random, values, error);
        for (size_t h = 0; ok && h < sample->holes; h++) {
            const uint32_t row = group->land.rows.index[sample->hole[h]];
            if (is_due(group, sample->hole[h])) {
                result->draws[draw * result->gaps + job->slot[row]] = scale_undo(
                    group->scale, values[h] + (proper ? 0 : residual_noise(group, row, draw)));
            }
        }
    }
    return ok;
}

static size_t count_due(const Group *group) {
    size_t due = 0;
    for (size_t unit = 0; unit < group->land.rows.count; unit++) {
        due += is_due(group, unit);
    }
    return due;
}

static bool impute_gaps(Group *group, GroupResult *result, Error *error) {
    return count_due(group) == 0 ||
           (group->job->draws > 0 ? draw_gaps(group, result, error) : fill_gaps(group, error));
}

static bool use_fit(Group *group, GroupResult *result, Error *error) {
    const Job *const job = group->job;
    const Sample *const sample = &group->fit.sample;
    result->model = group->fit.model;
    result->at_limit = fabs(group->fit.t) == T_LIMIT;
    for (size_t j = 0; MODEL_TRAITS[result->model].lags && j < sample->omitted; j++) {
        buffer_printf(&result->omitted, "%s%s", j > 0 ? ", " : "",
                      sample->names[sample->lagged + j]);
    }
    return (job->plan->options->fit == NULL ||
            fit_table_add_lag(&group->fit, &result->fit, error)) &&
           impute_gaps(group, result, error);
}

/* An island's lag is 0, so a model with lags puts it where a unit would be whose neighbours were
   all 0: far from any real value. An observed island would drag the fit, and a missing one be
   filled badly. So the spatial models compete on the mainland, and islands are filled by OLS. */
static bool impute_by_choice(Group *whole, Group *mainland, GroupResult *result, Error *error) {
    /* What the mainland alone cannot be fitted for, the whole may be, or says why not. */
    result->mainland = mainland->land.map != NULL && mainland->land.map != whole->land.map &&
                       fit_group(mainland, MODEL_AICC, error);
    if (result->mainland && mainland->fit.model == MODEL_OLS) {
        result->mainland = false;
        return fit_group(whole, MODEL_OLS, error) && use_fit(whole, result, error);
    }
    if (!(result->mainland
              ? use_fit(mainland, result, error)
              : fit_group(whole, MODEL_AICC, error) && use_fit(whole, result, error))) {
        return false;
    }
    whole->islands_only = true;
    result->islands = result->model == MODEL_OLS ? 0 : count_due(whole);
    return result->islands == 0 ||
           (fit_group(whole, MODEL_OLS, error) && impute_gaps(whole, result, error));
}

static void free_group(Group *group) {
    spatial_fit_free(&group->fit);
    prepared_free(group->land.own);
    arena_free(&group->arena);
}

bool group_fill_named(const Job *job, size_t index, GroupResult *result, Error *error) {
    const SpatialModel model = job->plan->model;
    Group whole = {.job = job, .index = index};
    Group mainland = whole;
    const uint32_t *places = NULL;
    const bool ok =
        job_find_maps(job, job_rows(job, index), &whole.arena, &whole.land,
                      model == MODEL_AICC ? &mainland.land : NULL, &places, error) &&
        (model == MODEL_AICC ? impute_by_choice(&whole, &mainland, result, error)
                             : fit_group(&whole, model, error) && use_fit(&whole, result, error));
    free_group(&mainland);
    free_group(&whole);
    return ok;
}
