#include "methods/lasso/fill.h"

#include "methods/interp/interp.h"
#include "methods/lasso/guard.h"
#include "methods/lasso/select.h"
#include "stats/random.h"
#include "variable/domain.h"

#include <stdatomic.h>

enum { LEAST_DISTINCT = 3, FOLDS = 10 };

/* A few observed values cannot pick from thousands of predictors, so the guarded rules offer only
   this many for each. That also keeps the cost linear in the number of series. */
enum { PREDICTORS_A_VALUE = 25 };

/* Periods times predictors in one regression, at up to 24 bytes each. */
static const double LIMIT_CELLS = 5e7;
/* That product times the smaller of the two, over all regressions: some hours on one thread. */
static const double LIMIT_EFFORT = 1e13;

typedef struct {
    ImputeJob *job;
    LassoRule rule;
    bool guarded;
    Range range; /* of the whole column, under the guarded rules */
    LassoSources sources;
    size_t count;
    uint32_t *targets; /* the series to regress */
    size_t longest;
} Plan;

/* One thread's memory. */
typedef struct {
    Arena arena;
    Text *key;
    uint32_t *fold;
    double *predicted;
    double *fitted;
    Buffer coefficients; /* of the whole path */
    LassoSelection selection;
    LassoWork *lasso;
    size_t isolated; /* series that had no predictor */
} Worker;

bool lasso_prepare(void *state, const Panel *context, Arena *arena, Error *error) {
    LassoImputer *const imputer = state;
    return context == NULL || lasso_pool_build(context, (PredictorRule)imputer->options->predictors,
                                               arena, &imputer->context, error);
}

static bool has_gap(const Panel *panel, size_t series) {
    for (size_t cell = panel->first[series]; cell < panel->first[series + 1]; cell++) {
        if (panel_is_gap(panel, cell)) {
            return true;
        }
    }
    return false;
}

static size_t most_predictors(const Plan *plan, size_t series) {
    const Panel *const panel = plan->job->panel;
    size_t observed = 0;
    for (size_t cell = panel->first[series]; cell < panel->first[series + 1]; cell++) {
        observed += isnan(panel->observed[cell]) ? 0 : 1;
    }
    return plan->guarded ? PREDICTORS_A_VALUE * observed : SIZE_MAX;
}

static bool find_targets(Plan *plan, Error *error) {
    const Panel *const panel = plan->job->panel;
    Arena *const arena = plan->job->arena;
    plan->targets = ARENA_ARRAY(arena, uint32_t, panel->series_count);
    Text *const key = ARENA_ARRAY(arena, Text, panel->unit.columns.count);
    if (arena->failed) {
        return error_memory(error);
    }
    double effort = 0;
    for (uint32_t series = 0; series < panel->series_count; series++) {
        if (panel_distinct_values(panel, series, LEAST_DISTINCT) < LEAST_DISTINCT ||
            !has_gap(panel, series)) {
            continue;
        }
        const size_t rows = panel_series_length(panel, series);
        const size_t predictors =
            lasso_select_bound(&plan->sources, series, most_predictors(plan, series), key);
        const double cells = (double)rows * (double)predictors;
        effort += cells * (double)(rows < predictors ? rows : predictors);
        if (cells > LIMIT_CELLS || effort > LIMIT_EFFORT) {
            return table_error(panel->unit.table, panel->unit.first_row[series], NO_COLUMN, error,
                               "series of %zu periods with about %zu predictors are too much for "
                               "the LASSO; narrow the predictors with a group, as in --unit "
                               "region,id, or use impute-interp",
                               rows, predictors);
        }
        plan->targets[plan->count++] = series;
        plan->longest = rows > plan->longest ? rows : plan->longest;
    }
    return true;
}

/* Gives the number of folds. Their sizes differ by at most 1. */
static size_t draw_folds(const ImputeJob *job, size_t series, const LassoProblem *problem,
                         uint32_t *fold) {
    uint32_t observed = 0;
    for (size_t i = 0; i < problem->rows; i++) {
        fold[observed] = observed % FOLDS;
        observed += isnan(problem->y[i]) ? 0 : 1;
    }
    if (observed <= FOLDS) {
        return observed;
    }
    Random random = random_start(job->seed, "impute-lasso", job->replicate, job->draw,
                                 factor_hash(&job->panel->unit, series));
    random_shuffle(&random, fold, observed);
    return FOLDS;
}

/* Before the first observed value and after the last, no prediction exceeds that value. */
static void cap_ends(const double *y, size_t rows, double *predicted) {
    size_t first = 0;
    size_t last = rows - 1;
    while (isnan(y[first])) {
        first++;
    }
    while (isnan(y[last])) {
        last--;
    }
    for (size_t i = 0; i < first; i++) {
        predicted[i] = fmin(predicted[i], y[first]);
    }
    for (size_t i = last + 1; i < rows; i++) {
        predicted[i] = fmin(predicted[i], y[last]);
    }
}

/* In a series that is never negative, such as a share or a price, a negative prediction has failed.
   Nor is 0 a likely value, unless they are counts. So the cell stays interpolated. */
static void withdraw_negatives(const double *y, size_t rows, double *predicted) {
    for (size_t i = 0; i < rows; i++) {
        if (y[i] < 0) {
            return;
        }
    }
    for (size_t i = 0; i < rows; i++) {
        predicted[i] = predicted[i] < 0 ? NAN : predicted[i];
    }
}

static Range range_of(const Panel *panel, size_t first, size_t count) {
    const Cells *const cells = &panel->cells;
    return domain_find(&(Observations){.values = panel->observed + first,
                                       .count = count,
                                       .counts = cells->columns.counts,
                                       .name = cells->table->header->names[cells->columns.value]})
        .range;
}

/* Of a share or a scale. Under several key columns, it may be one variable among others. */
static void keep_to_top(const Plan *plan, size_t series, double *predicted) {
    const Panel *const panel = plan->job->panel;
    const size_t rows = panel_series_length(panel, series);
    const Range range = isinf(plan->range.most) && panel->unit.columns.count > 1
                            ? range_of(panel, panel->first[series], rows)
                            : plan->range;
    for (size_t i = 0; isfinite(range.most) && i < rows; i++) {
        predicted[i] = range_clamp(range, predicted[i]);
    }
}

/* False if memory is short. A series without predictors stays interpolated. */
static bool regress(const Plan *plan, size_t series, Worker *worker) {
    LassoProblem problem;
    LassoCurve curve;
    if (!lasso_select(&plan->sources, series, most_predictors(plan, series), worker->key, &problem,
                      &worker->selection)) {
        return false;
    }
    if (problem.predictors == 0) {
        worker->isolated++;
        return true;
    }
    const size_t path_bytes = LASSO_PENALTIES * problem.predictors * sizeof(double);
    if (plan->guarded && !buffer_reserve(&worker->coefficients, path_bytes)) {
        return false;
    }
    double *const coefficients = (void *)worker->coefficients.bytes;
    if (!lasso_fit(&problem, &curve, coefficients, worker->lasso)) {
        return false;
    }
    size_t place = 0;
    if (curve.length > 0) {
        const size_t folds = draw_folds(plan->job, series, &problem, worker->fold);
        lasso_validate(worker->fold, folds, &curve, worker->lasso);
        place = lasso_choose(&curve, plan->rule);
    }
    if (plan->guarded) {
        const GuardedFit fit = {&problem,
                                worker->selection.times,
                                coefficients + place * problem.predictors,
                                curve.length > 0 ? curve.error[place] + curve.error_se[place]
                                                 : INFINITY,
                                worker->fitted,
                                worker->fold};
        guard_predict(&fit, worker->predicted);
    } else {
        lasso_predict(place, worker->predicted, worker->lasso);
        cap_ends(problem.y, problem.rows, worker->predicted);
    }
    if (!plan->job->panel->cells.columns.counts) {
        withdraw_negatives(problem.y, problem.rows, worker->predicted);
    }
    if (plan->guarded) {
        keep_to_top(plan, series, worker->predicted);
    }
    for (size_t i = 0; i < problem.rows; i++) {
        impute_cell(plan->job, plan->job->panel->first[series] + i, worker->predicted[i], "lasso");
    }
    return true;
}

static bool worker_create(const Plan *plan, Worker *worker) {
    *worker = (Worker){.lasso = lasso_work_create()};
    worker->key = ARENA_ARRAY(&worker->arena, Text, plan->job->panel->unit.columns.count);
    worker->fold = ARENA_ARRAY(&worker->arena, uint32_t, plan->longest);
    worker->fitted = ARENA_ARRAY(&worker->arena, double, plan->longest);
    worker->predicted = ARENA_ARRAY(&worker->arena, double, plan->longest);
    return worker->lasso != NULL && !worker->arena.failed;
}

static void worker_free(Worker *worker) {
    lasso_work_free(worker->lasso);
    buffer_free(&worker->coefficients);
    arena_free(&worker->selection.arena);
    arena_free(&worker->arena);
}

static bool regress_all(const Plan *plan, Error *error) {
    atomic_size_t done = 0;
    atomic_size_t isolated = 0;
    bool enough_memory = true;
#pragma omp parallel reduction(&& : enough_memory) if (plan->count > 1)
    {
        Worker worker;
        enough_memory = worker_create(plan, &worker);
#pragma omp for schedule(dynamic)
        for (size_t i = 0; i < plan->count; i++) {
            if (observer_progress(plan->job->observer, "series", ++done, plan->count)) {
                enough_memory = enough_memory && regress(plan, plan->targets[i], &worker);
            }
        }
        isolated += worker.isolated;
        worker_free(&worker);
    }
    if (isolated > 0) {
        observer_note(
            plan->job->notes,
            "interpolated %zu series for want of a predictor; see --predictors and --context",
            (size_t)isolated);
    }
    return (enough_memory || error_memory(error)) &&
           (observer_progress(plan->job->observer, "series", plan->count, plan->count) ||
            error_cancelled(error));
}

static bool is_guarded(const LassoOptions *options, const Panel *panel) {
    const bool pairs =
        panel_host_part(panel->cells.table->header, panel->unit.columns) != NO_COLUMN;
    return options->rules == RULES_BY_KEY ? !(pairs && panel->cells.columns.counts)
                                          : options->rules == RULES_GUARDED;
}

bool lasso_fill(void *state, ImputeJob *job, Error *error) {
    const LassoImputer *const imputer = state;
    Plan plan = {.job = job,
                 .rule = (LassoRule)imputer->options->lambda,
                 .guarded = is_guarded(imputer->options, job->panel)};
    plan.range = plan.guarded ? range_of(job->panel, 0, job->panel->cell_count) : RANGE_ALL;
    LassoPool stream;
    const bool filled = lasso_pool_build(job->panel, (PredictorRule)imputer->options->predictors,
                                         job->arena, &stream, error) &&
                        lasso_sources_join(&stream, &imputer->context, job->shadowed, job->arena,
                                           &plan.sources, error) &&
                        find_targets(&plan, error) &&
                        interp_fill(&(InterpOptions){0}, job, error) && regress_all(&plan, error);
    lasso_pool_free(&stream);
    return filled;
}
