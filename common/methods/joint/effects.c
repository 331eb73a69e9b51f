#include "methods/joint/posterior.h"

#include "stats/dense.h"

#include <string.h>

enum { MOST_COLUMNS = 96, FEW_COLUMNS = 16, MANY_ROWS = 200000, SWEEPS = 4 };
static const double PATH_PARAMETERS = 6; /* about how many the fit of one layer uses up */

typedef struct {
    const Grid *grid;
    const Timing *timing;
    const Fit *fit;
    Window window;
    Evidence evidence;
    Band prior;
    Band information;
    double *score;
} Solving;

/* Sums a group's evidence over the terms of the timing. */
static void gather(Solving *solving, const Layer *layer, size_t group) {
    const Timing *const timing = solving->timing;
    Window *const window = &solving->window;
    memset(solving->score, 0, solving->prior.size * sizeof(double));
    memcpy(solving->information.at, solving->prior.at, band_room(solving->prior) * sizeof(double));
    for (size_t parity = 0; parity < 2; parity++) {
        const double sign = parity == 0 ? 1 : -1;
        for (size_t i = parity; i < timing_term_count(timing); i += 2) {
            const Stretch term = timing_term(timing, i);
            if (term.length != window->stretch.length) {
                window->precision = process_precision(&solving->fit->units, timing, term.length,
                                                      window->precision.at, window->work[0]);
            }
            window->stretch = term;
            evidence_of_group(window, layer, group, &solving->evidence);
            const size_t offset = term.start * timing->variables;
            band_add(solving->information, offset, solving->evidence.information, sign);
            dense_add_scaled(solving->evidence.score, window->precision.size, sign,
                             solving->score + offset);
        }
    }
}

static void solve_group(Solving *solving, const TimeEffects *found, size_t l, size_t group) {
    const size_t cells = solving->prior.size;
    gather(solving, &solving->grid->layers[l], group);
    double *const mean = effects_of_group(&found->effects, solving->grid, l, group);
    for (size_t cell = 0; cell < cells; cell++) {
        solving->score[cell] -= band_row_times(solving->prior, cell, mean);
    }
    band_factor(solving->information);
    band_solve(solving->information, solving->score, 1);
    dense_add_scaled(solving->score, cells, 1, mean);

    double *const root = found->root[l] + group * cells * found->columns;
    memset(root, 0, cells * found->columns * sizeof(double));
    Random signs = random_start(0, "joint signs", 0, l, group);
    for (size_t cell = 0; cell < cells; cell++) {
        root[cell * found->columns + cell % found->columns] = random_bits(&signs) % 2 == 0 ? 1 : -1;
    }
    band_backward(solving->information, root, found->columns);
}

static size_t root_columns(const Grid *grid) {
    size_t rows = 0;
    for (size_t l = 0; l < grid->layer_count; l++) {
        rows += grid->layers[l].group_count * grid_unit_cells(grid);
    }
    const size_t most = rows > MANY_ROWS ? FEW_COLUMNS : MOST_COLUMNS;
    return grid_unit_cells(grid) < most ? grid_unit_cells(grid) : most;
}

bool time_effects_find(const Grid *grid, const Timing *timing, const Fit *fit, Arena *arena,
                       TimeEffects *found) {
    const size_t cells = grid_unit_cells(grid);
    *found =
        (TimeEffects){effects_create(grid, (Stretch){0, grid->periods}, arena), root_columns(grid)};
    if (grid->layer_count == 0) {
        return true;
    }
    for (size_t l = 0; l < grid->layer_count; l++) {
        found->root[l] =
            ARENA_ARRAY(arena, double, grid->layers[l].group_count *cells * found->columns);
    }
    Arena scratch = {0};
    Solving solving = {grid,
                       timing,
                       fit,
                       .prior = timing_band(timing, &scratch),
                       .information = timing_band(timing, &scratch),
                       .score = ARENA_ARRAY(&scratch, double, cells)};
    solving.window = window_create(grid, timing, &solving.evidence, &scratch);
    solving.window.effects = &found->effects;
    bool ok = !scratch.failed && !arena->failed;
    /* Each layer is solved given the others. */
    const size_t turns = grid->layer_count > 1 ? SWEEPS * grid->layer_count : 1;
    for (size_t turn = 0; ok && turn < turns; turn++) {
        const size_t l = turn % grid->layer_count;
        band_clear(solving.prior);
        ok = process_add_precision(&fit->layers[l], timing, solving.prior);
        for (size_t group = 0; ok && group < grid->layers[l].group_count; group++) {
            solve_group(&solving, found, l, group);
        }
    }
    ok = batch_free(solving.window.batch) && ok;
    arena_free(&scratch);
    return ok;
}

/* The periods in which some unit has a value of the variable. */
static double count_periods_seen(const Grid *grid, size_t p) {
    size_t count = 0;
    for (size_t own = p; own < grid_unit_cells(grid); own += grid->variables) {
        size_t unit = 0;
        while (unit < grid->units && grid->certainty[unit * grid_unit_cells(grid) + own] == 0) {
            unit++;
        }
        count += unit < grid->units;
    }
    return (double)count;
}

/* Half the variance of a variable's change from one period to the next. */
static double semivariance(const Process *process, const Timing *timing, size_t p) {
    double sum = 0;
    for (size_t k = 0; k < timing->kernel_count; k++) {
        sum +=
            band_row(process->component[k], p)[p] * (timing->kernel[k][0] - timing->kernel[k][1]);
    }
    return sum;
}

/* As in Satterthwaite's degrees of freedom, the doubt about one part of a variance counts by that
   part's share of the whole. */
void time_effects_add_doubt(const TimeEffects *found, const Grid *grid, const Timing *timing,
                            const Fit *fit) {
    for (size_t p = 0; p < grid->variables; p++) {
        const double periods = count_periods_seen(grid, p);
        double whole = semivariance(&fit->units, timing, p);
        for (size_t l = 0; l < grid->layer_count; l++) {
            whole += semivariance(&fit->layers[l], timing, p);
        }
        for (size_t l = 0; l < grid->layer_count; l++) {
            const size_t groups = grid->layers[l].group_count;
            const double share = semivariance(&fit->layers[l], timing, p) / whole;
            const double doubt = sqrt(1 + PATH_PARAMETERS * share / ((double)groups * periods + 2));
            for (size_t row = p; row < groups * grid_unit_cells(grid); row += grid->variables) {
                for (size_t column = 0; column < found->columns; column++) {
                    found->root[l][row * found->columns + column] *= doubt;
                }
            }
        }
    }
}

void time_effects_draw(const TimeEffects *found, const Grid *grid, Random *random,
                       const Effects *drawn, double *work) {
    const size_t cells = grid_unit_cells(grid);
    for (size_t l = 0; l < grid->layer_count; l++) {
        for (size_t first = 0; first < grid->layers[l].group_count * cells; first += cells) {
            for (size_t column = 0; column < found->columns; column++) {
                work[column] = random_normal(random);
            }
            for (size_t cell = first; cell < first + cells; cell++) {
                const double *const root = found->root[l] + cell * found->columns;
                drawn->mean[l][cell] =
                    found->effects.mean[l][cell] + dense_dot(root, work, found->columns);
            }
        }
    }
}
