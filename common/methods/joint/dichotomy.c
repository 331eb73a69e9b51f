#include "methods/joint/dichotomy.h"

#include "stats/elementary.h"
#include "stats/normal.h"

#include <string.h>

static const double LEAST_CHANCE = 0.01;

static double keep_open(const Model *model, size_t p, double chance) {
    const double tail = joint_least_tail(model, p);
    return math_clamp(chance, tail, 1 - tail);
}

/* The mean's share of the way to the larger value, as far as such means proved reliable. A mean
   near an end or past it leaves the other value the mass that the normal has beyond the middle. */
static double chance_of_mean(const Model *model, size_t p, Normal normal) {
    if (model->spreads != NULL) {
        const Spread spread = model->spreads[p];
        normal.mean = spread.mean + spread.reliability * (normal.mean - spread.mean);
        normal.variance *= fmax(spread.reliability, 1e-9);
    }
    const double share = normal.mean - model->problem.domains[p].range.least;
    const double past_middle = normal_cdf((share - 0.5) / sqrt(normal.variance));
    return share < 0.5 ? fmax(share, past_middle) : fmin(share, past_middle);
}

/* A Gaussian is a poor guide to how often a dichotomy changes, but a good one to what the other
   variables say of it. So its chance comes from its own mean, and the odds are multiplied by the
   others' likelihood ratio, as in discriminant analysis. Rounding would weaken its relations. */
double dichotomy_chance(const Model *model, size_t p, Normal alone, Normal joint) {
    const double middle = model->problem.domains[p].range.least + 0.5;
    const double least = fmin(LEAST_CHANCE, alone.variance / 4); /* less for a rare event */
    const double own = math_clamp(chance_of_mean(model, p, alone), least, 1 - least);
    const double evidence =
        (joint.mean - middle) / joint.variance - (alone.mean - middle) / alone.variance;
    return keep_open(model, p, math_logistic(math_log(own / (1 - own)) + evidence));
}

Band *dichotomy_precisions(const Model *model, const Process *process, Arena *arena) {
    Band *const alone = ARENA_ARRAY(arena, Band, model->grid.variables);
    Timing timing = model->timing;
    timing.variables = 1;
    for (size_t p = 0; alone != NULL && p < model->grid.variables; p++) {
        if (!model->grid.dichotomy[p]) {
            continue;
        }
        Process own = {0};
        for (size_t k = 0; k < timing.kernel_count; k++) {
            own.component[k] = band_over(band_row(process->component[k], p) + p, 1);
        }
        alone[p] = timing_band(&timing, arena);
        if (arena->failed || !process_add_precision(&own, &timing, alone[p])) {
            return NULL;
        }
    }
    return alone;
}

void dichotomy_complete_alone(const Grid *grid, const Residual *joint, size_t p, Band precision,
                              Residual *alone) {
    for (size_t t = 0; t < grid->periods; t++) {
        alone->value[t] = joint->value[t * grid->variables + p];
        alone->certainty[t] = joint->certainty[t * grid->variables + p] == INFINITY ? INFINITY : 0;
    }
    holes_factor(&alone->holes, precision, alone->certainty);
    holes_fill(&alone->holes, precision, alone->value);
}

/* A hole, on its variable's scale. */
typedef struct {
    Normal normal;
    double with_next; /* its covariance with the series' next hole */
} Link;

static Normal given_next(Link link, Normal next, double value) {
    const double slope = link.with_next / next.variance;
    return (Normal){
        link.normal.mean + slope * (value - next.mean),
        fmax(link.normal.variance - slope * link.with_next, NUGGET * link.normal.variance)};
}

/* Draws go from a series' last hole to its first, so P(1) = sum over x of P(next = x) P(1 | x). */
static void follow_draws(const Model *model, size_t series, const Residual *residual,
                         const double *common) {
    const Grid *const grid = &model->grid;
    const Conditional *const conditional = &model->conditional;
    const Holes *const holes = &residual->holes;
    const size_t p = series % grid->variables;
    const Range values = model->problem.domains[p].range;
    const double centre = grid->centre[series];
    const double size = grid->size[series];
    Normal next_alone = {0, 1};
    Normal next_joint = {0, 1};
    double chance = 0;
    double next_shared = 0;
    for (size_t a = holes->count; a-- > 0;) {
        const size_t t = holes->cell[a];
        const size_t cell = (series - p) * grid->periods + t * grid->variables + p;
        /* The error in the time effects is taken to persist, as in a random walk. */
        const double shared = conditional->shared_variance[cell];
        const double lasting = fmin(shared, next_shared);
        const Link alone = {{centre + size * (common[t * grid->variables + p] + residual->value[t]),
                             size * size * (band_row(holes->covariance, a)[a] + shared)},
                            size * size * (holes_covariance_with_next(holes, a, 1) + lasting)};
        const Link joint = {{centre + size * conditional->mean[cell],
                             size * size * (conditional->own_variance[cell] + shared)},
                            size * size * (conditional->with_next[cell] + lasting)};
        next_shared = shared;
        chance =
            chance * dichotomy_chance(model, p, given_next(alone, next_alone, values.most),
                                      given_next(joint, next_joint, values.most)) +
            (1 - chance) * dichotomy_chance(model, p, given_next(alone, next_alone, values.least),
                                            given_next(joint, next_joint, values.least));
        model->chance[cell] = chance;
        next_alone = alone.normal;
        next_joint = joint.normal;
    }
}

static bool follow_all_draws(const Model *model) {
    const Grid *const grid = &model->grid;
    const Effects *const effects = &model->time_effects.effects;
    const Stretch all = {0, grid->periods};
    Arena arena = {0};
    Residual joint = residual_create(grid_unit_cells(grid), &arena);
    Residual alone = residual_create(grid->periods, &arena);
    double *const common = ARENA_ARRAY(&arena, double, grid_unit_cells(grid));
    const Band *const precisions = dichotomy_precisions(model, &model->fit.units, &arena);
    bool ok = precisions != NULL && !arena.failed;
    for (size_t unit = 0; ok && unit < grid->units; unit++) {
        residual_read(&joint, grid, effects, unit, all, true);
        memset(common, 0, grid_unit_cells(grid) * sizeof(double));
        effects_add(effects, grid, unit, all, 1, common);
        for (size_t p = 0, series = unit * grid->variables; p < grid->variables; p++, series++) {
            if (grid->dichotomy[p] && !grid_is_empty(grid, series)) {
                dichotomy_complete_alone(grid, &joint, p, precisions[p], &alone);
                holes_invert(&alone.holes);
                follow_draws(model, series, &alone, common);
            }
        }
    }
    ok = residual_free(&alone) && ok;
    residual_free(&joint);
    arena_free(&arena);
    return ok;
}

/* Of a cell in a cross-section, or in an empty series. */
static double chance_of_level(const Model *model, size_t cell) {
    const size_t p = cell % model->grid.variables;
    const Student level = joint_predict(model, cell);
    const Normal joint = {level.location, level.scale * level.scale};
    if (model->grid.periods > 1) {
        return keep_open(model, p, chance_of_mean(model, p, joint));
    }
    const Student alone = levels_marginal(&model->levels, p);
    return dichotomy_chance(model, p, (Normal){alone.location, alone.scale * alone.scale}, joint);
}

bool dichotomies_fit(Model *model, Arena *arena) {
    const Grid *const grid = &model->grid;
    const size_t cells = grid->units * grid_unit_cells(grid);
    for (size_t p = 0; p < grid->variables; p++) {
        if (grid->dichotomy[p] && model->chance == NULL) {
            model->chance = ARENA_ARRAY(arena, double, cells);
        }
        for (size_t cell = p; grid->dichotomy[p] && !arena->failed && cell < cells;
             cell += grid->variables) {
            if (isnan(model->problem.value[cell]) &&
                (grid->periods == 1 || grid_is_empty(grid, grid_series_of(grid, cell)))) {
                model->chance[cell] = chance_of_level(model, cell);
            }
        }
    }
    return !arena->failed &&
           (model->chance == NULL || grid->periods == 1 || follow_all_draws(model));
}
