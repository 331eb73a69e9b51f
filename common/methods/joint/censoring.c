/* Censored values, by expectation propagation: each round fits the model with stand-ins for them.
 */
#include "methods/joint/model.h"

#include "variable/truncated.h"

static const double LEAST_SAY = 1e-4; /* of a stand-in, beside the precision of its prediction */
/* All stand-ins move at once, and neighbours say much the same, so each goes part of the way. */
static const double DAMPING = 0.5;
/* How far a series swings about its expected path, in standard deviations. */
static const double SWING = 0.5;

/* A first stand-in: a rough prediction cut to the range, with one of `shares` of its precision. */
static StandIn first_stand_in(Student guess, Range range, double shares) {
    const TruncatedMoments cut = truncated_moments((Truncated){guess.location, guess.scale, range});
    return (StandIn){cut.mean, 1 / (shares * fmax(cut.variance, 1e-8 * guess.scale * guess.scale))};
}

/* Moves a stand-in towards the one that gives a value the moments of its prediction cut to its
   range. */
static StandIn next_stand_in(StandIn last, Student prediction, Range range, double step) {
    const double variance = prediction.scale * prediction.scale;
    const TruncatedMoments cut =
        truncated_moments((Truncated){prediction.location, prediction.scale, range});
    const double precision = 1 / fmax(cut.variance, 1e-8 * variance);
    const double certainty = fmax(precision - 1 / variance, LEAST_SAY / variance);
    const double pull = certainty * cut.mean + (cut.mean - prediction.location) / variance;
    const double kept = (1 - step) * last.certainty;
    const double total = kept + step * certainty;
    return (StandIn){(kept * last.value + step * pull) / total, total};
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

static void start_series(const Model *model, size_t series, Student wide) {
    const Problem *const problem = &model->problem;
    const size_t p = series % problem->variables;
    const size_t first = (series - p) * problem->periods + p;
    const Range range = only_range(model, first);
    model->level_range[series] = range;
    if (range_is_limited(range)) {
        model->level_said[series] = first_stand_in(wide, range, 1);
        return;
    }
    /* A narrow guess would be learned as a series that stands still at the limit. */
    const Student own = guess(model, first, problem->periods);
    const Student rough = {own.location, fmax(own.scale, wide.scale), INFINITY};
    for (size_t t = 0, cell = first; t < problem->periods; t++, cell += problem->variables) {
        if (problem_is_censored(problem, cell)) {
            model->stand_ins[cell] =
                first_stand_in(rough, joint_latent_range(model, cell), (double)problem->periods);
        }
    }
}

bool censoring_start(Model *model, Arena *arena) {
    const Problem *const problem = &model->problem;
    const size_t series_count = problem->units * problem->variables;
    model->level_range = ARENA_ARRAY(arena, Range, series_count);
    model->level_said = ARENA_ARRAY(arena, StandIn, series_count);
    if (problem->said != NULL) {
        model->stand_ins = ARENA_ARRAY(arena, StandIn, series_count * problem->periods);
    }
    for (size_t series = 0; !arena->failed && series < series_count; series++) {
        model->level_range[series] = RANGE_ALL;
        model->level_said[series] = (StandIn){NAN, 0};
    }
    for (size_t p = 0; !arena->failed && problem->said != NULL && p < problem->variables; p++) {
        Student wide = guess(model, p, problem->units * problem->periods);
        wide.scale = wide.scale > 0 ? wide.scale : 1 + fabs(wide.location);
        for (size_t series = p; series < series_count; series += problem->variables) {
            start_series(model, series, wide);
        }
    }
    return !arena->failed;
}

void censoring_update_cells(const Model *model) {
    const Grid *const grid = &model->grid;
    for (size_t cell = 0; cell < grid->units * grid_unit_cells(grid); cell++) {
        StandIn *const said = &model->stand_ins[cell];
        if (said->certainty > 0) {
            *said = next_stand_in(*said, joint_predict(model, cell),
                                  joint_latent_range(model, cell), DAMPING);
            grid_set(grid, cell, said->value, said->certainty);
        }
    }
}

/* All of a series' cells lie in the range, so its level keeps further inside, by the series' own
   swings. It is left at least the middle half of a closed range. */
static Range range_of_level(const Model *model, size_t first, Range range) {
    const Grid *const grid = &model->grid;
    const double size = grid->size[grid_series_of(grid, first)];
    Range swings = {INFINITY, -INFINITY};
    for (size_t t = 0, cell = first; t < grid->periods; t++, cell += grid->variables) {
        if (problem_is_censored(&model->problem, cell)) {
            const double mean = size * model->conditional.mean[cell];
            const double reach = SWING * size * sqrt(model->conditional.own_variance[cell]);
            swings = (Range){fmin(swings.least, mean - reach), fmax(swings.most, mean + reach)};
        }
    }
    const double width = range.most - range.least;
    const double excess = fmax(swings.most - swings.least - width / 2, 0);
    return (Range){range.least - swings.least - excess / 2, range.most - swings.most + excess / 2};
}

void censoring_narrow_levels(const Model *model) {
    const Grid *const grid = &model->grid;
    for (size_t series = 0; series < grid->units * grid->variables; series++) {
        if (model->level_said[series].certainty > 0) {
            const size_t p = series % grid->variables;
            const size_t first = (series - p) * grid->periods + p;
            model->level_range[series] = range_of_level(model, first, only_range(model, first));
        }
    }
}

double censoring_update_levels(const Model *model) {
    double largest = 0;
    for (size_t series = 0; series < model->problem.units * model->problem.variables; series++) {
        StandIn *const said = &model->level_said[series];
        if (said->certainty > 0) {
            const StandIn next =
                next_stand_in(*said, model->level[series], model->level_range[series], 1);
            largest = fmax(largest, fabs(next.value - said->value) * sqrt(next.certainty));
            *said = next;
        }
    }
    return largest;
}
