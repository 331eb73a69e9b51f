/* Censored values, by expectation propagation: each round fits the model with stand-ins for them.
 */
#include "methods/joint/model.h"

#include "variable/truncated.h"

static const double LEAST_SAY = 0.01; /* of a stand-in, beside the precision of its prediction */

/* Gives the value the moments of its prediction cut to its range. A first prediction is only a
   guess, which the model does not share, so the stand-in itself gets those moments. */
static StandIn stand_in(Student prediction, Range range, bool first) {
    const double variance = prediction.scale * prediction.scale;
    const TruncatedMoments cut =
        truncated_moments((Truncated){prediction.location, prediction.scale, range});
    const double precision = 1 / fmax(cut.variance, 1e-8 * variance);
    if (first) {
        return (StandIn){cut.mean, precision};
    }
    const double certainty = fmax(precision - 1 / variance, LEAST_SAY / variance);
    return (StandIn){cut.mean + (cut.mean - prediction.location) / (variance * certainty),
                     certainty};
}

/* The mean and standard deviation of the values, and the ends of the ranges, in `count` cells of
   one variable from `first` on. The deviation is 0 if they are all the same. */
static Student guess(const Model *model, size_t first, size_t count) {
    const Problem *const problem = &model->problem;
    const Transformation *const scale = &model->scalings[first % problem->variables].transformation;
    double seen = 0;
    double mean = 0;
    double squares = 0;
    for (size_t cell = first; count-- > 0; cell += problem->variables) {
        const Range range =
            problem_is_censored(problem, cell) ? joint_latent_range(model, cell) : RANGE_ALL;
        const double points[] = {range.least, range.most,
                                 transformation_apply(scale, problem->value[cell])};
        for (size_t i = 0; i < COUNT_OF(points); i++) {
            if (isfinite(points[i])) {
                const double deviation = points[i] - mean;
                mean += deviation / ++seen;
                squares += deviation * (points[i] - mean);
            }
        }
    }
    return (Student){mean, squares > 0 ? sqrt(squares / seen) : 0, INFINITY};
}

/* What the cells of a series say, if none is reported and all censored ones say the same. */
static Range only_range(const Model *model, size_t first) {
    const Problem *const problem = &model->problem;
    Range range = RANGE_ALL;
    for (size_t t = 0, cell = first; t < problem->periods; t++, cell += problem->variables) {
        if (!isnan(problem->value[cell])) {
            return RANGE_ALL;
        }
        if (problem_is_censored(problem, cell)) {
            const Range own = joint_latent_range(model, cell);
            if (range_is_limited(range) && (own.least != range.least || own.most != range.most)) {
                return RANGE_ALL;
            }
            range = own;
        }
    }
    return range;
}

static void start_series(const Model *model, const Model *earlier, size_t series, Student wide) {
    const Problem *const problem = &model->problem;
    const Grid *const grid = &model->grid;
    const size_t p = series % problem->variables;
    const size_t first = (series - p) * problem->periods + p;
    const Range range = problem->said != NULL ? only_range(model, first) : RANGE_ALL;
    const bool empty = range_is_limited(range);
    model->level_range[series] = range;
    model->level_said[series] = (StandIn){NAN, 0};
    if (empty) {
        model->level_said[series] =
            stand_in(earlier != NULL ? earlier->level[series] : wide, range, earlier == NULL);
    }
    const Student own = problem->said != NULL ? guess(model, first, problem->periods) : wide;
    for (size_t t = 0, cell = first; t < problem->periods; t++, cell += problem->variables) {
        StandIn said = {
            transformation_apply(&model->scalings[p].transformation, problem->value[cell]),
            isnan(problem->value[cell]) ? 0 : INFINITY};
        if (!empty && problem_is_censored(problem, cell)) {
            /* A narrow guess would be learned as a series that stands still at the limit. */
            const Student first_guess = {own.location, fmax(own.scale, wide.scale), INFINITY};
            said = stand_in(earlier != NULL ? joint_predict(earlier, cell) : first_guess,
                            joint_latent_range(model, cell), earlier == NULL);
        }
        grid->value[cell] = said.value;
        grid->certainty[cell] = said.certainty;
    }
}

bool joint_start_round(Model *model, const Model *earlier, Arena *arena) {
    const Problem *const problem = &model->problem;
    const size_t series_count = problem->units * problem->variables;
    bool *const uniform = ARENA_ARRAY(arena, bool, problem->variables);
    model->grid = (Grid){problem->units,
                         problem->periods,
                         problem->variables,
                         problem->season,
                         ARENA_ARRAY(arena, double, series_count * problem->periods),
                         ARENA_ARRAY(arena, double, series_count * problem->periods),
                         uniform};
    model->level_range = ARENA_ARRAY(arena, Range, series_count);
    model->level_said = ARENA_ARRAY(arena, StandIn, series_count);
    for (size_t p = 0; !arena->failed && p < problem->variables; p++) {
        uniform[p] = domain_is_dichotomy(&problem->domains[p]);
        Student wide =
            guess(model, p, problem->said != NULL ? problem->units * problem->periods : 0);
        wide.scale = wide.scale > 0 ? wide.scale : 1 + fabs(wide.location);
        for (size_t series = p; series < series_count; series += problem->variables) {
            start_series(model, earlier, series, wide);
        }
    }
    return !arena->failed;
}
