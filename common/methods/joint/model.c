#include "methods/joint/model.h"

#include "methods/joint/peers.h"
#include "stats/elementary.h"
#include "stats/normal.h"
#include "stats/special.h"
#include "variable/truncated.h"

enum { CENSORED_ROUNDS = 4 };
/* At the variance of this many steps, a series' own errors count half. */
static const double TRUSTED_STEPS = 2;

static Range transform_range(const Transformation *transformation, Range range) {
    return (Range){transformation_apply(transformation, range.least),
                   transformation_apply(transformation, range.most)};
}

/* `values` and `pairs` have room for one variable. */
static Scaling choose_scaling(const Problem *problem, size_t p, double *values, ValuePair *pairs) {
    const Domain *const domain = &problem->domains[p];
    const size_t count = problem->units * problem->periods;
    Range cut = domain->whole ? RANGE_ALL : domain->range;
    double least = INFINITY;
    size_t pair_count = 0;
    size_t reported = 0;
    for (size_t i = 0, last = SIZE_MAX; i < count; i++) {
        values[i] = problem->value[i * problem->variables + p];
        if (isnan(values[i])) {
            continue;
        }
        if (last != SIZE_MAX && last / problem->periods == i / problem->periods) {
            pairs[pair_count++] = (ValuePair){(uint32_t)last, (uint32_t)i};
        }
        last = i;
        reported++;
        least = fmin(least, values[i]);
        /* An end that is reported is one that values pile up at. */
        cut.least = values[i] <= cut.least ? -INFINITY : cut.least;
        cut.most = values[i] >= cut.most ? INFINITY : cut.most;
    }
    Transformation chosen = transformation_choose(domain, values, count, pairs, pair_count);
    /* The root wins where small units are more volatile, which their volatilities allow for. */
    if (chosen.form == FORM_ROOT && least > domain->range.least) {
        chosen = transformation_of(FORM_LOG, domain, values, count);
    }
    const double ceiling = transformation_ceiling(&chosen, values, count);
    return (Scaling){chosen, ceiling, transform_range(&chosen, cut), reported};
}

Range joint_latent_range(const Model *model, size_t cell) {
    const Problem *const problem = &model->problem;
    const Scaling *const scaling = &model->scalings[cell % problem->variables];
    if (!problem_is_censored(problem, cell)) {
        return scaling->support;
    }
    const Domain *const domain = &problem->domains[cell % problem->variables];
    return transform_range(&scaling->transformation,
                           domain_latent_range(domain, problem_said(problem, cell)));
}

double joint_value(const Model *model, size_t cell, double latent) {
    const size_t p = cell % model->problem.variables;
    const Scaling *const scaling = &model->scalings[p];
    return domain_keep(
        &model->problem.domains[p], problem_said(&model->problem, cell),
        transformation_undo_tamely(&scaling->transformation, scaling->ceiling, latent));
}

double joint_spread(const Model *model, size_t cell) {
    const Grid *const grid = &model->grid;
    const size_t p = cell % grid->variables;
    const size_t series = cell / grid_unit_cells(grid) * grid->variables + p;
    const double volatility = grid->volatility[series];
    const Spread spread = model->spreads[series];
    const double steps =
        model->conditional.own_variance[cell] / (volatility * volatility * grid->step[p]);
    const double trust = 1 / (1 + steps / TRUSTED_STEPS);
    return sqrt(trust * spread.scale * spread.scale + (1 - trust) * spread.usual * spread.usual);
}

Truncated joint_level_within(const Model *model, size_t series, Student level) {
    const Range range = model->level_range[series];
    const double width = isfinite(range.most - range.least) ? range.most - range.least : 0;
    return (Truncated){level.location, sqrt(level.scale * level.scale + width * width / 4), range};
}

Student joint_predict(const Model *model, size_t cell) {
    const Grid *const grid = &model->grid;
    const size_t series = cell / grid_unit_cells(grid) * grid->variables + cell % grid->variables;
    if (grid->periods == 1) {
        return model->level[series];
    }
    const Conditional *const conditional = &model->conditional;
    const Spread spread = model->spreads[series];
    const double widening = joint_spread(model, cell);
    const double size = grid->size[series];
    const double variance = size * size *
                            (widening * widening * conditional->own_variance[cell] +
                             conditional->shared_variance[cell]);
    const double deviation = size * conditional->mean[cell] - model->overshoot[cell];
    if (!grid_is_empty(grid, series)) {
        return (Student){grid->centre[series] + deviation, sqrt(variance), spread.df};
    }
    Student level = model->level[series];
    if (range_is_limited(model->level_range[series])) {
        const TruncatedMoments cut = truncated_moments(joint_level_within(model, series, level));
        level = (Student){cut.mean, sqrt(cut.variance), level.df};
    }
    return (Student){level.location + deviation, sqrt(variance + level.scale * level.scale),
                     level.df};
}

/* A Gaussian process takes a leap, as from 0 to thousands, for the start of a trend, which a
   logarithm turns into millions. So a rise past the series' peak is believed only as far as it is
   known to within a factor of about e. */
static void find_overshoot(const Model *model, size_t series) {
    const Grid *const grid = &model->grid;
    const size_t p = series % grid->variables;
    const size_t first = (series - p) * grid->periods + p;
    const size_t end = first + grid_unit_cells(grid);
    const double size = grid->size[series];
    double peak = -INFINITY;
    for (size_t cell = first; cell < end; cell += grid->variables) {
        peak = grid->certainty[cell] > 0 ? fmax(peak, grid->value[cell]) : peak;
    }
    for (size_t cell = first; isfinite(peak) && cell < end; cell += grid->variables) {
        const double widening = size * joint_spread(model, cell);
        const double variance = widening * widening * model->conditional.own_variance[cell];
        const double doubt = variance * variance / (variance * variance + 1);
        model->overshoot[cell] = doubt * size * fmax(model->conditional.mean[cell] - peak, 0);
    }
}

static bool find_overshoots(Model *model, Arena *arena) {
    const Grid *const grid = &model->grid;
    model->overshoot = ARENA_ARRAY(arena, double, grid->units *grid_unit_cells(grid));
    for (size_t series = 0; !arena->failed && series < grid->units * grid->variables; series++) {
        if (model->scalings[series % grid->variables].transformation.form == FORM_LOG) {
            find_overshoot(model, series);
        }
    }
    return !arena->failed;
}

static bool fit_time(Model *model, const Observer *observer, Arena *arena, Error *error) {
    Grid *const grid = &model->grid;
    grid_standardize(grid, arena);
    const uint32_t *const together = ARENA_ARRAY(arena, uint32_t, grid->units);
    bool ok = arena->failed ? error_memory(error) : grid_add_layer(grid, together, 1, arena, error);
    for (size_t i = 0; ok && i < model->problem.partition_count; i++) {
        const Partition *const partition = &model->problem.partitions[i];
        ok = partition->count == 1 ||
             grid_add_layer(grid, partition->group, partition->count, arena, error);
    }
    if (!ok) {
        return false;
    }
    model->timing = timing_create(grid, arena);
    if (arena->failed) {
        return error_memory(error);
    }
    const Timing *const timing = &model->timing;
    if (!fit_processes(grid, timing, observer, arena, &model->fit, error)) {
        return false;
    }
    Effects *const effects = &model->time_effects.effects;
    if (!time_effects_find(grid, timing, &model->fit, arena, &model->time_effects)) {
        return error_memory(error);
    }
    /* Before the peers, whose regression has seen the very cells that the spreads leave out. */
    model->spreads = spreads_find(grid, timing, &model->fit, effects, arena);
    return (model->spreads != NULL && peers_find(grid, timing, &model->fit, effects, arena) &&
            conditional_find(grid, timing, &model->fit, &model->time_effects, arena,
                             &model->conditional) &&
            find_overshoots(model, arena)) ||
           error_memory(error);
}

static bool fit_round(Model *model, const Model *earlier, const Observer *observer, Arena *arena,
                      Error *error) {
    if (!joint_start_round(model, earlier, arena)) {
        return error_memory(error);
    }
    return (model->problem.periods == 1 || fit_time(model, observer, arena, error)) &&
           joint_fit_levels(model, arena, error);
}

bool joint_fit(const Problem *problem, const Observer *observer, Arena *arena, Model *model,
               Error *error) {
    Arena scratch = {0};
    const Model start = {*problem, ARENA_ARRAY(arena, Scaling, problem->variables)};
    double *const values = ARENA_ARRAY(&scratch, double, problem->units * problem->periods);
    ValuePair *const pairs = ARENA_ARRAY(&scratch, ValuePair, problem->units * problem->periods);
    bool ok = (!scratch.failed && !arena->failed) || error_memory(error);
    for (size_t p = 0; ok && p < problem->variables; p++) {
        start.scalings[p] = choose_scaling(problem, p, values, pairs);
    }
    const size_t rounds = problem->said != NULL ? CENSORED_ROUNDS : 1;
    Model earlier = start;
    for (size_t round = 0; ok && round < rounds; round++) {
        *model = start;
        ok = fit_round(model, round > 0 ? &earlier : NULL, observer,
                       round + 1 < rounds ? &scratch : arena, error);
        earlier = *model;
    }
    arena_free(&scratch);
    return ok;
}

double dichotomy_chance(const Domain *domain, double mean, double sd) {
    const double share = mean - domain->range.least;
    const double past_middle = normal_cdf((share - 0.5) / sd);
    return share < 0.5 ? fmax(share, past_middle) : fmin(share, past_middle);
}

double joint_least_tail(const Model *model, size_t p) {
    const Problem *const problem = &model->problem;
    const bool pooled = problem->periods == 1 || domain_is_dichotomy(&problem->domains[p]);
    return unseen_chance((double)(pooled ? model->scalings[p].reported : problem->periods));
}

static double dichotomy_quantile(const Model *model, size_t p, Truncated normal,
                                 double probability) {
    const Domain *const domain = &model->problem.domains[p];
    const double tail = joint_least_tail(model, p);
    const double chance =
        math_clamp(dichotomy_chance(domain, normal.mean, normal.sd), tail, 1 - tail);
    return probability > 1 - chance ? domain->range.most : domain->range.least;
}

static void summarize_series(const Model *model, size_t series, double level, double *const *out) {
    const Problem *const problem = &model->problem;
    const size_t p = series % problem->variables;
    const double probabilities[] = {0.5, (1 - level) / 2, (1 + level) / 2};
    double widening = 0; /* gives a normal the interval of the series' Student */
    for (size_t t = 0; t < problem->periods; t++) {
        const size_t cell = (series - p) * problem->periods + t * problem->variables + p;
        if (!isnan(problem->value[cell])) {
            continue;
        }
        const Student prediction = joint_predict(model, cell);
        if (widening == 0) {
            widening = student_quantile(probabilities[2], prediction.df) /
                       normal_quantile(probabilities[2]);
        }
        const Truncated normal = {prediction.location, widening * prediction.scale,
                                  joint_latent_range(model, cell)};
        for (size_t i = 0; i < COUNT_OF(probabilities); i++) {
            const double latent = domain_is_dichotomy(&problem->domains[p])
                                      ? dichotomy_quantile(model, p, normal, probabilities[i])
                                      : truncated_quantile(normal, probabilities[i]);
            out[i][cell] = joint_value(model, cell, latent);
        }
        const Range limits = domain_open(&problem->domains[p], problem_said(problem, cell),
                                         (Range){out[1][cell], out[2][cell]});
        out[1][cell] = limits.least;
        out[2][cell] = limits.most;
    }
}

void joint_summarize(const Model *model, double level, double *value, double *lower,
                     double *upper) {
    double *const out[] = {value, lower, upper};
#pragma omp parallel for schedule(dynamic, 64)
    for (size_t series = 0; series < model->problem.units * model->problem.variables; series++) {
        summarize_series(model, series, level, out);
    }
}
