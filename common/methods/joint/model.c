#include "methods/joint/model.h"

#include "methods/joint/peers.h"
#include "variable/truncated.h"

enum { SWEEPS = 4, MOST_LEVEL_ROUNDS = 30 };
static const double SETTLED = 0.002; /* a stand-in's move, in its standard deviations */
/* Nothing shows that a scale holds where cells are censored, so errors grow by this times their
   share. */
static const double CENSORED_DOUBT = 0.5;
static const double TOP_DOUBT = 1.2; /* real upper tails are longer than a fitted normal's */
static const double IN_REACH = 3;    /* the width of a range, in spans of the known numbers */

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

bool joint_is_enclosed(const Model *model, size_t p, Range said) {
    const Range range = domain_cell_range(&model->problem.domains[p], said);
    return range.most - range.least <= IN_REACH * model->scalings[p].span;
}

double joint_least_tail(const Model *model, size_t p) {
    const Problem *const problem = &model->problem;
    const bool pooled = problem->periods == 1 || domain_is_dichotomy(&problem->domains[p]);
    return unseen_chance((double)(pooled ? model->scalings[p].reported : problem->periods));
}

double joint_value(const Model *model, size_t cell, double latent) {
    const size_t p = cell % model->problem.variables;
    const Scaling *const scaling = &model->scalings[p];
    /* A range with two ends needs no other rein. */
    const double ceiling = flat_weight(model, cell) > 0 ? INFINITY : scaling->ceiling;
    if (transformation_is_high(ceiling, latent)) {
        latent = transformation_rein(ceiling, joint_predict(model, cell).location, latent);
    }
    return domain_keep(&model->problem.domains[p], problem_said(&model->problem, cell),
                       transformation_undo_tamely(&scaling->transformation, ceiling, latent));
}

static double doubt_of(const Scaling *scaling) {
    return 1 + CENSORED_DOUBT * scaling->censored;
}

double joint_spread(const Model *model, size_t cell) {
    const Grid *const grid = &model->grid;
    const size_t p = cell % grid->variables;
    if (grid->dichotomy[p]) {
        return 1;
    }
    const size_t series = grid_series_of(grid, cell);
    const double volatility = grid->volatility[series];
    const double steps =
        model->conditional.own_variance[cell] / (volatility * volatility * grid->step[p]);
    return spread_at(model->spreads[series], steps) * horizon_widening(model, cell);
}

Truncated joint_level_within(const Model *model, size_t series, Student level) {
    const Scaling *const scaling = &model->scalings[series % model->problem.variables];
    const Range range = model->level_range[series];
    const ScaleForm form = scaling->transformation.form;
    const Range values = {transformation_undo(&scaling->transformation, range.least),
                          transformation_undo(&scaling->transformation, range.most)};
    const double half = (range.most - range.least) / 2;
    /* Values that are spread evenly up to an end have the variance 1 on a log or logit scale. */
    double even = form == FORM_LOGIT && range_is_limited(range) ? scaling->censored : 0;
    if (isfinite(half)) {
        even = joint_is_enclosed(model, series % model->problem.variables, values) * half * half;
        even = form == FORM_LOG ? fmin(even, scaling->censored) : even;
    }
    const double sd = doubt_of(scaling) * level.scale;
    return (Truncated){level.location, sqrt(sd * sd + even), range};
}

Student joint_doubt_top(const Model *model, size_t cell, Student level) {
    if (problem_is_censored(&model->problem, cell) &&
        isinf(problem_said(&model->problem, cell).most)) {
        level.scale *= TOP_DOUBT;
    }
    return level;
}

Student joint_predict(const Model *model, size_t cell) {
    const Grid *const grid = &model->grid;
    const size_t series = grid_series_of(grid, cell);
    if (grid->periods == 1) {
        return joint_doubt_top(model, cell, model->level[series]);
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
    const Student level = model->level[series];
    return (Student){level.location + deviation, sqrt(variance + level.scale * level.scale),
                     level.df};
}

Truncated joint_truncated(const Model *model, size_t cell) {
    const Student prediction = joint_predict(model, cell);
    return (Truncated){prediction.location, prediction.scale, joint_latent_range(model, cell)};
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

static bool start_grid(Model *model, Arena *arena) {
    const Problem *const problem = &model->problem;
    const size_t cells = problem->units * problem->periods * problem->variables;
    bool *const dichotomy = ARENA_ARRAY(arena, bool, problem->variables);
    bool *const uniform = ARENA_ARRAY(arena, bool, problem->variables);
    const Grid *const grid = &model->grid;
    model->grid = (Grid){problem->units,
                         problem->periods,
                         problem->variables,
                         problem->season,
                         ARENA_ARRAY(arena, double, cells),
                         ARENA_ARRAY(arena, double, cells),
                         dichotomy,
                         uniform};
    for (size_t p = 0; !arena->failed && p < problem->variables; p++) {
        dichotomy[p] = domain_is_dichotomy(&problem->domains[p]);
        /* A curve has one slope in all units, which sizes of their own would undo. */
        uniform[p] = dichotomy[p] || model->scalings[p].curved;
        for (size_t cell = p; cell < cells; cell += problem->variables) {
            const double value = problem->value[cell];
            StandIn said = {transformation_apply(&model->scalings[p].transformation, value),
                            isnan(value) ? 0 : INFINITY};
            if (model->stand_ins != NULL && model->stand_ins[cell].certainty > 0) {
                said = model->stand_ins[cell];
            }
            grid->value[cell] = said.value;
            grid->certainty[cell] = said.certainty;
        }
    }
    return !arena->failed;
}

static bool fit_time(Model *model, const Observer *observer, Arena *arena, Error *error) {
    if (!start_grid(model, arena)) {
        return error_memory(error);
    }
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
    return arena->failed ? error_memory(error)
                         : fit_processes(grid, &model->timing, observer, arena, &model->fit, error);
}

/* False if memory ran out. */
static bool find_posterior(Model *model, bool last, Arena *arena) {
    const Grid *const grid = &model->grid;
    const Timing *const timing = &model->timing;
    Effects *const effects = &model->time_effects.effects;
    if (!time_effects_find(grid, timing, &model->fit, arena, &model->time_effects)) {
        return false;
    }
    time_effects_add_doubt(&model->time_effects, grid, timing, &model->fit);
    /* Before the peers, whose regression has seen the very cells that the spreads leave out. */
    model->spreads = spreads_find(grid, timing, &model->fit, effects, arena);
    return model->spreads != NULL && (!last || horizons_fit(model)) &&
           peers_find(grid, timing, &model->fit, effects, arena) &&
           conditional_find(grid, timing, &model->fit, &model->time_effects, arena,
                            &model->conditional) &&
           find_overshoots(model, arena);
}

/* A fit, and sweeps of expectation propagation under it, of which only the stand-ins are kept. */
static bool improve_stand_ins(Model model, const Observer *observer, Error *error) {
    Arena arena = {0};
    bool ok = fit_time(&model, observer, &arena, error);
    for (size_t sweep = 0; ok && sweep < SWEEPS; sweep++) {
        Arena scratch = {0};
        ok = find_posterior(&model, false, &scratch) || error_memory(error);
        if (ok) {
            censoring_update_cells(&model);
        }
        arena_free(&scratch);
    }
    arena_free(&arena);
    return ok;
}

static bool fit_paths(Model *model, const Observer *observer, Arena *arena, Error *error) {
    const size_t variables = model->problem.variables;
    double censored = 0;
    for (size_t p = 0; p < variables; p++) {
        censored = fmax(censored, model->scalings[p].censored);
    }
    const size_t rounds = censored > MANY_CENSORED ? 3 : censored > 0;
    bool ok = true;
    for (size_t round = 0; ok && round < rounds; round++) {
        ok = improve_stand_ins(*model, observer, error);
    }
    if (!ok || !fit_time(model, observer, arena, error)) {
        return false;
    }
    if (!find_posterior(model, true, arena)) {
        return error_memory(error);
    }
    censoring_narrow_levels(model);
    for (size_t series = 0; series < model->grid.units * variables; series++) {
        model->spreads[series].scale *= doubt_of(&model->scalings[series % variables]);
        model->spreads[series].usual *= doubt_of(&model->scalings[series % variables]);
    }
    return true;
}

static bool fit_levels(Model *model, Arena *arena, Error *error) {
    bool ok = true;
    double moved = model->stand_ins != NULL ? INFINITY : 0;
    for (size_t round = 0; ok && round < MOST_LEVEL_ROUNDS && moved > SETTLED; round++) {
        Arena scratch = {0};
        ok = joint_fit_levels(model, &scratch, error);
        moved = ok ? censoring_update_levels(model) : 0;
        arena_free(&scratch);
    }
    ok = ok && joint_fit_levels(model, arena, error);
    const Grid *const grid = &model->grid;
    for (size_t series = 0; ok && grid->periods > 1 && series < grid->units * grid->variables;
         series++) {
        if (range_is_limited(model->level_range[series])) {
            Student *const level = &model->level[series];
            const TruncatedMoments cut =
                truncated_moments(joint_level_within(model, series, *level));
            *level = (Student){cut.mean, sqrt(cut.variance), level->df};
        }
    }
    return ok;
}

bool joint_fit(const Problem *problem, const Observer *observer, Arena *arena, Model *model,
               Error *error) {
    *model = (Model){*problem, problem->scalings != NULL ? problem->scalings
                                                         : joint_choose_scalings(problem, arena)};
    if (model->scalings == NULL || !censoring_start(model, arena)) {
        return error_memory(error);
    }
    return (problem->periods > 1 ? fit_paths(model, observer, arena, error)
                                 : start_grid(model, arena) || error_memory(error)) &&
           fit_levels(model, arena, error) &&
           ((flat_find_weights(model, arena) && dichotomies_fit(model, arena)) ||
            error_memory(error));
}
