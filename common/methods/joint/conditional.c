#include "methods/joint/posterior.h"

#include "stats/dense.h"

#include <string.h>

typedef struct {
    const Grid *grid;
    const TimeEffects *found;
    Band precision;
    double *pull[MOST_LAYERS]; /* Q P of each group */
    const Conditional *result;
} Conditioning;

double stretch_mean(const double *x, size_t step, Stretch stretch) {
    double sum = 0;
    for (size_t t = stretch.start; t < stretch.start + stretch.length; t++) {
        sum += x[t * step];
    }
    return sum / (double)stretch.length;
}

/* An empty series' z - mean(z) has the variance H_tt - 2 (H a)_t + a'H a, where a takes the mean.
 */
static void centre_variance(const Grid *grid, const Holes *holes, size_t unit, size_t p,
                            double *variance) {
    const Stretch span = grid->span[unit];
    for (size_t a = 0; a < holes->count; a++) {
        const size_t t = holes->cell[a] / grid->variables;
        const bool counted = holes->cell[a] % grid->variables == p && t - span.start < span.length;
        holes->work[a] = counted ? 1 / (double)span.length : 0;
    }
    band_forward(holes->factor, holes->work, 1);
    const double of_mean = dense_dot(holes->work, holes->work, holes->count);
    band_backward(holes->factor, holes->work, 1);
    for (size_t a = 0; a < holes->count; a++) {
        if (holes->cell[a] % grid->variables == p) {
            variance[holes->cell[a]] =
                fmax(variance[holes->cell[a]] - 2 * holes->work[a] + of_mean, 0);
        }
    }
}

/* An error d in the time effects moves the holes by H (Q d)_h. */
static void add_shared_variance(const Conditioning *c, const Holes *holes, size_t unit, size_t l,
                                double *moves, double *means) {
    const Grid *const grid = c->grid;
    const size_t columns = c->found->columns;
    const size_t cells = grid_unit_cells(grid);
    const Stretch span = grid->span[unit];
    const double *const pull = c->pull[l] + grid->layers[l].group[unit] * cells * columns;
    for (size_t a = 0; a < holes->count; a++) {
        memcpy(moves + a * columns, pull + holes->cell[a] * columns, columns * sizeof(double));
    }
    band_solve(holes->factor, moves, columns);
    memset(means, 0, grid->variables * columns * sizeof(double));
    for (size_t a = 0; a < holes->count; a++) {
        const size_t p = holes->cell[a] % grid->variables;
        if (grid_is_empty(grid, unit * grid->variables + p) &&
            holes->cell[a] / grid->variables - span.start < span.length) {
            dense_add_scaled(moves + a * columns, columns, 1 / (double)span.length,
                             means + p * columns);
        }
    }
    for (size_t a = 0; a < holes->count; a++) {
        double *const move = moves + a * columns;
        dense_add_scaled(means + holes->cell[a] % grid->variables * columns, columns, -1, move);
        c->result->shared_variance[unit * cells + holes->cell[a]] += dense_dot(move, move, columns);
    }
}

void remove_own_word(double said, double certainty, double *mean, double *variance) {
    const double kept = fmax(1 - *variance * certainty, 1e-6);
    *mean = said + (*mean - said) / kept;
    *variance /= kept;
}

static void condition_unit(const Conditioning *c, size_t unit, Residual *residual, double *moves) {
    const Grid *const grid = c->grid;
    const size_t variables = grid->variables;
    const size_t cells = grid_unit_cells(grid);
    const Holes *const holes = &residual->holes;
    double *const mean = c->result->mean + unit * cells;
    double *const variance = c->result->own_variance + unit * cells;
    residual_complete(residual, grid, &c->found->effects, unit, (Stretch){0, grid->periods}, true,
                      c->precision);
    holes_invert(holes);
    for (size_t a = 0; a < holes->count; a++) {
        variance[holes->cell[a]] = band_row(holes->covariance, a)[a];
        if (grid->dichotomy != NULL && grid->dichotomy[holes->cell[a] % variables]) {
            c->result->with_next[unit * cells + holes->cell[a]] =
                holes_covariance_with_next(holes, a, variables);
        }
    }
    for (size_t p = 0; p < variables; p++) {
        const size_t series = unit * variables + p;
        const double volatility = grid->volatility[series];
        const double offset = stretch_mean(residual->value + p, variables, grid->span[unit]);
        c->result->offset[series] = volatility * offset;
        if (grid_is_empty(grid, series)) {
            centre_variance(grid, holes, unit, p, variance);
        }
        for (size_t cell = p; cell < cells; cell += variables) {
            mean[cell] =
                volatility * (residual->value[cell] - (grid_is_empty(grid, series) ? offset : 0));
            variance[cell] *= volatility * volatility;
        }
    }
    effects_add(&c->found->effects, grid, unit, (Stretch){0, grid->periods}, 1, mean);
    for (size_t l = 0; l < grid->layer_count; l++) {
        add_shared_variance(c, holes, unit, l, moves, moves + cells * c->found->columns);
    }
    for (size_t a = 0; a < holes->count; a++) {
        const size_t cell = holes->cell[a];
        remove_own_word(grid->value[unit * cells + cell], grid->certainty[unit * cells + cell],
                        &mean[cell], &variance[cell]);
    }
}

static bool condition_units(const Conditioning *c) {
    const size_t cells = grid_unit_cells(c->grid);
    bool failed = false;
#pragma omp parallel reduction(|| : failed)
    {
        Arena arena = {0};
        Residual residual = residual_create(cells, &arena);
        double *const moves =
            ARENA_ARRAY(&arena, double, (cells + c->grid->variables) * c->found->columns);
#pragma omp for schedule(dynamic)
        for (size_t unit = 0; unit < c->grid->units; unit++) {
            if (!arena.failed) {
                condition_unit(c, unit, &residual, moves);
            }
        }
        failed = !residual_free(&residual) || arena.failed;
        arena_free(&arena);
    }
    return !failed;
}

bool conditional_find(const Grid *grid, const Timing *timing, const Fit *fit,
                      const TimeEffects *found, Arena *arena, Conditional *conditional) {
    const size_t cells = grid_unit_cells(grid);
    *conditional = (Conditional){ARENA_ARRAY(arena, double, (grid->units * cells)),
                                 ARENA_ARRAY(arena, double, (grid->units * cells)),
                                 ARENA_ARRAY(arena, double, (grid->units * cells)),
                                 ARENA_ARRAY(arena, double, (grid->units * cells)),
                                 ARENA_ARRAY(arena, double, grid->units * grid->variables)};
    Arena scratch = {0};
    Conditioning c = {grid, found, timing_band(timing, &scratch), .result = conditional};
    bool ok = !arena->failed && !scratch.failed &&
              process_add_precision(&fit->units, timing, c.precision);
    const size_t root_size = cells * found->columns;
    for (size_t l = 0; ok && l < grid->layer_count; l++) {
        c.pull[l] = ARENA_ARRAY(&scratch, double, (grid->layers[l].group_count * root_size));
        ok = !scratch.failed;
        for (size_t group = 0; ok && group < grid->layers[l].group_count; group++) {
            band_times(c.precision, found->root[l] + group * root_size, found->columns,
                       c.pull[l] + group * root_size);
        }
    }
    ok = ok && condition_units(&c);
    arena_free(&scratch);
    return ok;
}
