#include "methods/joint/dichotomy.h"

#include "stats/dense.h"
#include "stats/elementary.h"
#include "stats/normal.h"
#include "stats/special.h"
#include "variable/truncated.h"

#include <string.h>

static const double LARGEST_SHOCK = 10;
static const double LEAST_ROOT = 0.2; /* lets a series' spread be 11 times its scale at most */

/* What all units share in one draw. */
typedef struct {
    const Model *model;
    DrawKey key;
    LevelError *level_errors; /* by variable */
    Effects effects;
    Band precision;
    Band *alone; /* by variable: of a dichotomy, the precision of its series by itself */
    double *value;
} Drawing;

/* One thread's room. */
typedef struct {
    Random random;
    Residual joint;
    Residual *alone; /* by variable */
    double *common;  /* the sum of the unit's time effects */
    double *row;     /* of the levels */
    double *spread;  /* by variable */
    double *work;
} Sketch;

/* The value at a latent one that was drawn at that probability. However sure the model is, a whole
   number may be a step off. */
static double drawn_value(const Model *model, size_t cell, double centre, double latent,
                          double probability) {
    const Problem *const problem = &model->problem;
    const double value = joint_value(model, cell, latent);
    const double tail = joint_least_tail(model, cell % problem->variables);
    if (fmin(probability, 1 - probability) >= tail ||
        domain_is_dichotomy(&problem->domains[cell % problem->variables])) {
        return value;
    }
    return domain_stray(&problem->domains[cell % problem->variables], problem_said(problem, cell),
                        joint_value(model, cell, centre), value, probability, tail);
}

/* Draws a cell, given those drawn before it, and gives its latent value. */
static double draw_cell(const Drawing *drawing, size_t cell, Normal joint, Normal alone,
                        Random *random) {
    const Model *const model = drawing->model;
    const size_t p = cell % model->problem.variables;
    const Domain *const domain = &model->problem.domains[p];
    const Truncated normal = {joint.mean, sqrt(joint.variance), joint_latent_range(model, cell)};
    const double probability = random_uniform(random);
    double latent = 0;
    if (domain_is_dichotomy(domain)) {
        const bool larger = probability > 1 - dichotomy_chance(model, p, alone, joint);
        latent = larger ? domain->range.most : domain->range.least;
    } else if (range_is_limited(normal.range)) {
        latent = truncated_quantile(normal, probability);
    } else {
        latent = normal.mean + normal.sd * normal_quantile(probability);
    }
    drawing->value[cell] = drawn_value(model, cell, normal.mean, latent, probability);
    const double kept =
        transformation_apply(&model->scalings[p].transformation, drawing->value[cell]);
    flat_redraw(model, drawing->key, cell, latent, &drawing->value[cell]);
    return isfinite(kept) ? kept : latent;
}

static void draw_levels(const Drawing *drawing, size_t unit, Sketch *sketch) {
    const Model *const model = drawing->model;
    const Levels *const levels = &model->levels;
    memcpy(sketch->row, levels->value + unit * levels->columns, levels->columns * sizeof(double));
    for (size_t p = levels->targets; p-- > 0;) {
        if (levels->certainty[unit * levels->columns + p] == INFINITY) {
            continue;
        }
        const Student level =
            levels_predict(levels, sketch->row, p, &drawing->level_errors[p], sketch->work);
        if (model->problem.periods == 1) {
            const size_t cell = unit * levels->targets + p;
            const double scale = joint_doubt_top(model, cell, level).scale;
            const Normal joint = {level.location, scale * scale};
            const Student alone = levels_marginal(levels, p);
            const double sd = alone.scale * drawing->level_errors[p].spread;
            sketch->row[p] =
                draw_cell(drawing, cell, joint, (Normal){alone.location, sd * sd}, &sketch->random);
        } else {
            Truncated normal = joint_level_within(model, unit * levels->targets + p, level);
            normal.range = range_within(normal.range, model->scalings[p].support);
            sketch->row[p] = truncated_draw(normal, &sketch->random);
        }
    }
}

/* The unit's series share one rank among the spreads that they may have, so that drawing these does
   not loosen the ties between them. */
static void draw_spreads(const Model *model, size_t unit, Sketch *sketch) {
    const double rank = random_normal(&sketch->random);
    for (size_t p = 0; p < model->grid.variables; p++) {
        const Spread spread = model->spreads[unit * model->grid.variables + p];
        /* Wilson and Hilferty's cube root of a chi-square over its degrees of freedom. */
        const double variance = 2 / (9 * spread.df);
        const double root = fmax(1 - variance + rank * sqrt(variance), LEAST_ROOT);
        sketch->spread[p] = 1 / sqrt(root * root * root);
    }
}

/* Holes are drawn from the last to the first, by back substitution through their factor. This is
   z in the last of the `count` that are left; `work` has how far the later ones were moved. */
static Normal next_hole(const Residual *residual) {
    const Holes *const holes = &residual->holes;
    const size_t a = holes->count - 1;
    const double *const row = band_row(holes->factor, a);
    const double pull =
        dense_dot(row + a + 1, holes->work + a + 1, band_end(holes->factor, a) - a - 1);
    return (Normal){residual->value[holes->cell[a]] - pull / row[a], 1 / (row[a] * row[a])};
}

/* Rounding or a bound may move a cell by many standard deviations, which the rest must not echo. */
static void settle_hole(Residual *residual, double z) {
    const Normal next = next_hole(residual);
    const double reach = LARGEST_SHOCK * sqrt(next.variance);
    z = math_clamp(z, next.mean - reach, next.mean + reach);
    const size_t a = --residual->holes.count;
    residual->holes.work[a] = z - residual->value[residual->holes.cell[a]];
    residual->value[residual->holes.cell[a]] = z;
}

static void draw_next_hole(const Drawing *drawing, size_t unit, Sketch *sketch) {
    const Grid *const grid = &drawing->model->grid;
    const size_t own = sketch->joint.holes.cell[sketch->joint.holes.count - 1];
    const size_t cell = unit * grid_unit_cells(grid) + own;
    const size_t p = own % grid->variables;
    const size_t series = unit * grid->variables + p;
    const double spread =
        (grid->dichotomy[p] ? 1 : sketch->spread[p]) * joint_spread(drawing->model, cell);
    Normal z = next_hole(&sketch->joint);
    if (grid_is_empty(grid, series)) {
        settle_hole(&sketch->joint,
                    z.mean + spread * sqrt(z.variance) * random_normal(&sketch->random));
        return;
    }
    const double origin = grid->centre[series] + grid->size[series] * sketch->common[own] -
                          drawing->model->overshoot[cell];
    const double slope = grid->size[series] * grid->volatility[series];
    const double said = (grid->value[cell] - sketch->common[own]) / grid->volatility[series];
    remove_own_word(said, sketch->joint.certainty[own], &z.mean, &z.variance);
    const Normal alone = grid->dichotomy[p] ? next_hole(&sketch->alone[p]) : z;
    const double latent = draw_cell(
        drawing, cell,
        (Normal){origin + slope * z.mean, slope * slope * spread * spread * z.variance},
        (Normal){origin + slope * alone.mean, slope * slope * alone.variance}, &sketch->random);
    settle_hole(&sketch->joint, (latent - origin) / slope);
    if (grid->dichotomy[p]) {
        settle_hole(&sketch->alone[p], (latent - origin) / slope);
    }
}

/* The level was drawn as the series' mean less the estimated time effects, so the rest of the draw,
   the error in those effects included, has the mean 0. */
static void place_empty_series(const Drawing *drawing, size_t unit, size_t p, Sketch *sketch) {
    const Model *const model = drawing->model;
    const Grid *const grid = &model->grid;
    const size_t series = unit * grid->variables + p;
    const size_t first = unit * grid_unit_cells(grid);
    double *const path = sketch->joint.value;
    for (size_t own = p; own < grid_unit_cells(grid); own += grid->variables) {
        path[own] = sketch->common[own] + grid->volatility[series] * path[own];
    }
    const double offset =
        stretch_mean(path + p, grid->variables, grid->span[unit]) -
        stretch_mean(model->conditional.mean + first + p, grid->variables, grid->span[unit]);
    for (size_t own = p; own < grid_unit_cells(grid); own += grid->variables) {
        const double probability = random_uniform(&sketch->random);
        double latent = sketch->row[p] + grid->size[series] * (path[own] - offset);
        if (grid->dichotomy[p]) {
            /* The path gives only the rank, since rounding it would lose rare events. */
            const Student all = joint_predict(model, first + own);
            const double rank = student_cdf((latent - all.location) / all.scale, all.df);
            latent =
                model->problem.domains[p].range.least + (rank > 1 - model->chance[first + own]);
        }
        /* A path that leaves a censored cell's range is drawn again, lest it pile up at the end. */
        if (problem_is_censored(&model->problem, first + own) &&
            range_clamp(joint_latent_range(model, first + own), latent) != latent) {
            latent = truncated_draw(joint_truncated(model, first + own), &sketch->random);
        }
        drawing->value[first + own] = drawn_value(model, first + own, latent, latent, probability);
        flat_redraw(model, drawing->key, first + own, latent, &drawing->value[first + own]);
    }
}

/* False if memory ran out. */
static bool draw_unit(const Drawing *drawing, size_t unit, Sketch *sketch) {
    const Grid *const grid = &drawing->model->grid;
    const DrawKey key = drawing->key;
    sketch->random =
        random_start(key.seed, "joint unit", key.replicate, key.draw, key.part << 32 | unit);
    draw_levels(drawing, unit, sketch);
    if (drawing->alone == NULL) { /* a cross-section */
        return true;
    }
    const Stretch all = {0, grid->periods};
    memset(sketch->common, 0, grid_unit_cells(grid) * sizeof(double));
    effects_add(&drawing->effects, grid, unit, all, 1, sketch->common);
    residual_complete(&sketch->joint, grid, &drawing->effects, unit, all, true, drawing->precision);
    bool ok = !sketch->joint.holes.arena.failed;
    for (size_t p = 0; ok && p < grid->variables; p++) {
        if (grid->dichotomy[p]) {
            dichotomy_complete_alone(grid, &sketch->joint, p, drawing->alone[p], &sketch->alone[p]);
            ok = !sketch->alone[p].holes.arena.failed;
        }
    }
    draw_spreads(drawing->model, unit, sketch);
    while (ok && sketch->joint.holes.count > 0) {
        draw_next_hole(drawing, unit, sketch);
    }
    for (size_t p = 0; p < grid->variables; p++) {
        if (grid_is_empty(grid, unit * grid->variables + p)) {
            place_empty_series(drawing, unit, p, sketch);
        }
    }
    return ok;
}

static Sketch sketch_create(const Model *model, Arena *arena) {
    const Grid *const grid = &model->grid;
    const Sketch sketch = {.joint = residual_create(grid_unit_cells(grid), arena),
                           .alone = ARENA_ARRAY(arena, Residual, grid->variables),
                           .common = ARENA_ARRAY(arena, double, grid_unit_cells(grid)),
                           .row = ARENA_ARRAY(arena, double, model->levels.columns),
                           .spread = ARENA_ARRAY(arena, double, grid->variables),
                           .work = ARENA_ARRAY(arena, double, levels_room(&model->levels))};
    for (size_t p = 0; !arena->failed && p < grid->variables; p++) {
        sketch.alone[p] = residual_create(grid->dichotomy[p] ? grid->periods : 0, arena);
    }
    return sketch;
}

static bool draw_units(const Drawing *drawing) {
    const Grid *const grid = &drawing->model->grid;
    bool ok = true;
#pragma omp parallel reduction(&& : ok)
    {
        Arena arena = {0};
        Sketch sketch = sketch_create(drawing->model, &arena);
        ok = !arena.failed;
#pragma omp for schedule(dynamic, 4)
        for (size_t unit = 0; unit < grid->units; unit++) {
            ok = ok && draw_unit(drawing, unit, &sketch);
        }
        for (size_t p = 0; sketch.alone != NULL && p < grid->variables; p++) {
            residual_free(&sketch.alone[p]);
        }
        residual_free(&sketch.joint);
        arena_free(&arena);
    }
    return ok;
}

static bool draw_time(Drawing *drawing, Random *random, Arena *arena) {
    const Model *const model = drawing->model;
    drawing->effects = effects_create(&model->grid, (Stretch){0, model->grid.periods}, arena);
    drawing->effects.peers = model->time_effects.effects.peers;
    drawing->precision = timing_band(&model->timing, arena);
    Process process = process_create(&model->timing, arena);
    double *const work = ARENA_ARRAY(arena, double, model->time_effects.columns);
    if (arena->failed) {
        return false;
    }
    time_effects_draw(&model->time_effects, &model->grid, random, &drawing->effects, work);
    if (!fit_perturb(&model->fit, &model->timing, random, &process)) {
        return false;
    }
    drawing->alone = dichotomy_precisions(model, &process, arena);
    return drawing->alone != NULL &&
           process_add_precision(&process, &model->timing, drawing->precision);
}

static bool draw_shared(Drawing *drawing, Arena *arena) {
    const Model *const model = drawing->model;
    const DrawKey key = drawing->key;
    Random random = random_start(key.seed, "joint", key.replicate, key.draw, key.part);
    const size_t columns = model->levels.columns;
    drawing->level_errors = ARENA_ARRAY(arena, LevelError, model->grid.variables);
    double *const slopes = ARENA_ARRAY(arena, double, (model->grid.variables * columns));
    for (size_t p = 0; !arena->failed && p < model->grid.variables; p++) {
        drawing->level_errors[p].slopes = slopes + p * columns;
        levels_draw_error(&model->levels, p, &random, &drawing->level_errors[p]);
    }
    return !arena->failed && (model->grid.periods == 1 || draw_time(drawing, &random, arena));
}

bool joint_draw(const Model *model, DrawKey key, double *value, Error *error) {
    Arena arena = {0};
    Drawing drawing = {model, key};
    drawing.value = value;
    const bool ok = draw_shared(&drawing, &arena) && draw_units(&drawing);
    arena_free(&arena);
    return ok || error_memory(error);
}
