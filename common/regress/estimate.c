#include "regress/estimate.h"

#include "regress/fit/binary.h"
#include "regress/margins.h"
#include "regress/separation.h"

#include <math.h>

enum { BLOCK_ROWS = 1024, FEW_CLUSTERS = 20 };

typedef struct {
    const Estimator *estimator;
    EstimationSample *sample;
    Arena *arena;
    Rows rows;
    Design design;
    Doubt doubt;
    Dependence dependence;
    Regression fit;
    Covariance covariance;
    double events; /* NAN unless the outcome is binary */
} Model;

static Matrix matrix_of(const Design *design) {
    return (Matrix){design->x, design->rows, design->columns};
}

static bool check_outcome(Model *model, bool narrowed, Error *error) {
    const Design *const design = &model->design;
    const Frame *const frame = design->frame;
    const char *const source = frame->table->header->source;
    const bool binary = link_is_binary(model->estimator->link);
    size_t odd = SIZE_MAX;
    bool varies = false;
    model->events = 0;
    for (size_t i = 0; i < design->rows; i++) {
        if (design->y[i] != 0 && design->y[i] != 1 && model->rows.index[i] < odd) {
            odd = model->rows.index[i];
        }
        varies |= design->y[i] != design->y[0];
        model->events += design->y[i];
    }
    if (odd != SIZE_MAX && binary) {
        return table_error(frame->table, odd, frame->variables[0].column, error,
                           "a %s's outcome must be 0 or 1, not '%.*s'; recode it, or give "
                           "--link linear",
                           model->estimator->link->name,
                           TEXT_ARGS(table_field(frame->table, odd, frame->variables[0].column)));
    }
    model->events = odd == SIZE_MAX ? model->events : NAN;
    if (varies) {
        return true;
    }
    return narrowed ? error_set(error,
                                "%s: the terms named above predict the outcome perfectly, so the "
                                "likelihood has no maximum; leave them out",
                                source)
           : design->rows == 0
               ? error_set(error, "%s: every row lacks one of the model's variables", source)
               : error_set(error, "%s: %s is %g in all %zu rows, so there is nothing to explain",
                           source, frame->formula->variables[0].label, design->y[0], design->rows);
}

static bool design_rows(Model *model, const Frame *frame, Separation *search, Arena *arena,
                        Error *error) {
    arena_free(arena);
    const bool ok = sample_rows(model->sample, arena, &model->rows, error) &&
                    design_build(frame, model->rows, arena, &model->design, error) &&
                    check_outcome(model, search->dropped > 0, error);
    search->rows = model->rows;
    return ok;
}

/* Comes before the full design, which it can make far smaller. */
static bool drop_levels(Model *model, Separation *search, Arena *arena, Error *error) {
    const Frame *const frame = &model->sample->frame;
    const Formula bare = {frame->formula->variables, .variable_count = 1, .constant = true};
    const Frame outcome = {&bare, frame->table, frame->variables};
    size_t before = 0;
    do {
        before = search->dropped;
        if (!design_rows(model, &outcome, search, arena, error) ||
            !separation_drop_levels(search, frame->formula, error)) {
            return false;
        }
    } while (search->dropped > before);
    return true;
}

/* Dropping the rows that one column predicts can leave another to predict the rest. */
static bool build_design(Model *model, Arena *arena, Error *error) {
    EstimationSample *const sample = model->sample;
    const bool binary = link_is_binary(model->estimator->link);
    const bool levels = binary && separation_has_levels(sample->frame.formula);
    Separation search = {&model->design, .keep = sample->keep,
                         .observer = model->estimator->observer};
    bool ok = true;
    for (size_t before = SIZE_MAX; ok && search.dropped != before;) {
        ok = !levels || drop_levels(model, &search, arena, error);
        before = search.dropped;
        ok = ok && design_rows(model, &sample->frame, &search, arena, error) &&
             doubt_build(&model->design, model->rows, sample->swap, arena, &model->doubt, error) &&
             (!binary || separation_drop_columns(&search, error));
    }
    separation_summarise(&search);
    return ok;
}

static bool fit_model(Model *model, Error *error) {
    const Design *const design = &model->design;
    const Uncertainty *const uncertainty = &model->doubt.uncertainty;
    sample_note_sides(model->sample, model->estimator->observer);
    return sample_dependence(model->sample, model->rows, model->arena, &model->dependence, error) &&
           (link_is_binary(model->estimator->link)
                ? binary_fit(model->estimator->link, matrix_of(design), design->y, uncertainty,
                             design->names, model->arena, &model->fit, error)
                : regression_fit_linear(matrix_of(design), design->y, uncertainty, model->arena,
                                        &model->fit, error)) &&
           covariance_estimate(&model->fit, &model->dependence, uncertainty, model->arena,
                               &model->covariance, error);
}

static void note_dropped(const Model *model, size_t column) {
    const Design *const design = &model->design;
    const double *const x = design->x + column * design->rows;
    size_t same = 1;
    while (same < design->rows && x[same] == x[0]) {
        same++;
    }
    observer_note(model->estimator->observer, "%s is omitted: %s", design->names[column],
                  same == design->rows ? "it never varies in these rows, and so is collinear"
                                       : "it is collinear with earlier columns");
}

/* The constant comes last, as in Stata. */
static bool add_coefficients(const Model *model, Results *results, Error *error) {
    const Design *const design = &model->design;
    double *const unit = ARENA_ARRAY(model->arena, double, design->columns);
    if (unit == NULL) {
        return error_memory(error);
    }
    for (size_t place = 0; place < design->columns; place++) {
        const size_t j = (place + design->frame->formula->constant) % design->columns;
        if (model->fit.qr.dropped[j]) {
            note_dropped(model, j);
            results_add_omitted(results, RESULT_COEF, design->names[j]);
            continue;
        }
        unit[j] = 1;
        const Spread spread = covariance_along(&model->covariance, unit);
        unit[j] = 0;
        if (!isfinite(model->fit.coefficient[j]) || !isfinite(spread.variance)) {
            return error_set(error, "the numbers overflow at %s; rescale the largest columns",
                             design->names[j]);
        }
        results_add(results, RESULT_COEF, design->names[j], model->fit.coefficient[j], spread);
    }
    return true;
}

/* In the order of the coefficients' rows. */
static bool add_covariances(const Model *model, Results *results, Error *error) {
    const size_t count = model->design.columns;
    const size_t shift = model->design.frame->formula->constant;
    double *const matrix = ARENA_ARRAY(model->arena, double, (count * count));
    results->covariance = ARENA_ARRAY(&results->arena, double, (count * count));
    results->coefficients = count;
    if (!covariance_matrix(&model->covariance, matrix, model->arena, error) ||
        !results_check(results, error)) {
        return false;
    }
    for (size_t i = 0; i < count * count; i++) {
        results->covariance[i] = matrix[(i / count + shift) % count * count + (i + shift) % count];
    }
    return true;
}

static bool build_roc(const Model *model, Roc *roc, Error *error) {
    const Design *const design = &model->design;
    double *const index = ARENA_ARRAY(model->arena, double, design->rows);
    if (index == NULL) {
        return error_memory(error);
    }
    for (size_t first = 0; first < design->rows; first += BLOCK_ROWS) {
        linear_predictor(matrix_of(design), model->fit.coefficient, first,
                         design->rows - first < BLOCK_ROWS ? design->rows - first : BLOCK_ROWS,
                         index + first);
    }
    if (!roc_build(index, design->y, design->rows, model->arena, roc, error)) {
        return false;
    }
    for (size_t i = 0; i < roc->count; i++) {
        const double at = roc->points[i].threshold;
        double slope = 0;
        double bend = 0;
        model->fit.link->predict(&at, 1, &roc->points[i].threshold, &slope, &bend);
    }
    return true;
}

/* About the mean, unless the formula has no constant. */
static double total_squares(const Design *design) {
    double mean = 0;
    double squares = 0;
    for (size_t i = 0; design->frame->formula->constant && i < design->rows; i++) {
        mean += design->y[i] / (double)design->rows;
    }
    for (size_t i = 0; i < design->rows; i++) {
        squares += (design->y[i] - mean) * (design->y[i] - mean);
    }
    return squares;
}

static void add_measures(const Model *model, const Roc *roc, Results *results) {
    const Regression *const fit = &model->fit;
    const Dependence *const dependence = &model->dependence;
    results_add_fit(results, "n", (double)fit->rows);
    if (roc->count > 0) {
        results_add_fit(results, "events", model->events);
    }
    const size_t clusters = dependence_units(dependence);
    if (clusters > 0) {
        results_add_fit(results, "clusters", (double)clusters);
    }
    if (clusters > 0 && clusters < FEW_CLUSTERS) {
        observer_note(model->estimator->observer,
                      "there are only %zu clusters; with so few, clustered errors are often too "
                      "small",
                      clusters);
    }
    results_add_fit(results, "loglik", fit->loglik);
    if (roc->count > 0) {
        results_add_fit(results, "auc", roc->area);
    }
    if (!link_is_binary(fit->link)) {
        const double sse = fit->dispersion * (double)(fit->rows - fit->qr.rank);
        results_add_fit(results, "rmse", sqrt(fit->dispersion));
        results_add_fit(results, "r2", 1 - sse / total_squares(&model->design));
    }
    if (model->sample->swap->draws > 1) {
        results_add_fit(results, "stock_draws", (double)model->sample->swap->draws);
        results_add_fit(results, "uncertain_rows", (double)model->doubt.rows.count);
    }
}

/* A sum over pairs of rows need not be positive. */
static void blank_negative_variances(const Results *results, const Observer *observer) {
    for (size_t i = 0; i < results_count(results); i++) {
        Result *const result = results_at(results, i);
        if (result->variance < 0) {
            observer_note(observer,
                          "%s has a negative variance, and so no standard error; the "
                          "clusters or members are too few",
                          result->term);
            result->variance = NAN;
        }
    }
}

static bool report(const Model *model, Results *results, Roc *roc, Error *error) {
    const Estimator *const estimator = model->estimator;
    *roc = (Roc){0};
    if (!add_coefficients(model, results, error) ||
        (estimator->covariances && !add_covariances(model, results, error)) ||
        !(isnan(model->events) || build_roc(model, roc, error)) ||
        !margins_add(&model->doubt, model->rows, estimator->margins, &model->covariance,
                     estimator->observer, results, error)) {
        return false;
    }
    add_measures(model, roc, results);
    if (!results_check(results, error)) {
        return false;
    }
    blank_negative_variances(results, estimator->observer);
    return true;
}

bool estimate_model(const Estimator *estimator, EstimationSample *sample, Arena *arena,
                    Results *results, Roc *roc, Error *error) {
    Model model = {.estimator = estimator, .sample = sample, .arena = arena};
    Arena design_arena = {0};
    const bool ok = build_design(&model, &design_arena, error) && fit_model(&model, error) &&
                    report(&model, results, roc, error);
    arena_free(&design_arena);
    return ok;
}
