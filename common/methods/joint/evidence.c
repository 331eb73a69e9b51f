#include "methods/joint/evidence.h"

#include "methods/joint/product.h"
#include "stats/dense.h"

#include <string.h>

enum { THREADED_WORK = 2000000 }; /* units times squared cells */

Effects effects_create(const Grid *grid, Stretch stretch, Arena *arena) {
    Effects effects = {stretch};
    for (size_t l = 0; l < grid->layer_count; l++) {
        const size_t cells = grid->layers[l].group_count * stretch.length * grid->variables;
        effects.mean[l] = ARENA_ARRAY(arena, double, cells);
    }
    return effects;
}

double *effects_of_group(const Effects *effects, const Grid *grid, size_t layer, size_t group) {
    return effects->mean[layer] + group * effects->stretch.length * grid->variables;
}

void effects_add(const Effects *effects, const Grid *grid, size_t unit, Stretch stretch,
                 double sign, double *x) {
    const size_t skipped = (stretch.start - effects->stretch.start) * grid->variables;
    for (size_t l = 0; l < grid->layer_count; l++) {
        const double *const mean = effects_of_group(effects, grid, l, grid->layers[l].group[unit]);
        dense_add_scaled(mean + skipped, stretch.length * grid->variables, sign, x);
    }
    if (effects->peers != NULL) {
        dense_add_scaled(effects->peers + unit * grid_unit_cells(grid) + skipped,
                         stretch.length * grid->variables, sign, x);
    }
}

Residual residual_create(size_t cells, Arena *arena) {
    return (Residual){ARENA_ARRAY(arena, double, cells), ARENA_ARRAY(arena, double, cells)};
}

bool residual_free(Residual *residual) {
    const bool ok = !residual->holes.arena.failed;
    arena_free(&residual->holes.arena);
    return ok;
}

void residual_read(Residual *residual, const Grid *grid, const Effects *effects, size_t unit,
                   Stretch stretch, bool scaled) {
    const size_t variables = grid->variables;
    const size_t cells = stretch.length * variables;
    const size_t first = (unit * grid->periods + stretch.start) * variables;
    memcpy(residual->value, grid->value + first, cells * sizeof(double));
    memcpy(residual->certainty, grid->certainty + first, cells * sizeof(double));
    effects_add(effects, grid, unit, stretch, -1, residual->value);
    const double *const volatility = grid->volatility + unit * variables;
    for (size_t row = 0; scaled && row < cells; row += variables) {
        for (size_t p = 0; p < variables; p++) {
            residual->value[row + p] /= volatility[p];
            residual->certainty[row + p] *= volatility[p] * volatility[p];
        }
    }
}

void residual_complete(Residual *residual, const Grid *grid, const Effects *effects, size_t unit,
                       Stretch stretch, bool scaled, Band precision) {
    residual_read(residual, grid, effects, unit, stretch, scaled);
    holes_factor(&residual->holes, precision, residual->certainty);
    holes_fill(&residual->holes, precision, residual->value);
}

bool grid_has_data(const Grid *grid, size_t unit, Stretch stretch) {
    const size_t first = (unit * grid->periods + stretch.start) * grid->variables;
    for (size_t i = 0; i < stretch.length * grid->variables; i++) {
        if (grid->certainty[first + i] > 0) {
            return true;
        }
    }
    return false;
}

Batch *batch_create(size_t cells, Arena *arena) {
    Batch *const batch = ARENA_ARRAY(arena, Batch, 1);
    double *const values = ARENA_ARRAY(arena, double, (BATCH * cells));
    double *const certainties = ARENA_ARRAY(arena, double, (BATCH * cells));
    if (arena->failed) {
        return NULL;
    }
    batch->values = values;
    for (size_t i = 0; i < BATCH; i++) {
        batch->unit[i] = (Residual){values + i * cells, certainties + i * cells};
    }
    return batch;
}

bool batch_free(Batch *batch) {
    bool ok = batch != NULL;
    for (size_t i = 0; batch != NULL && i < BATCH; i++) {
        ok = residual_free(&batch->unit[i]) && ok;
    }
    return ok;
}

/* The units that are still to be gathered: those listed, or with no list the numbers themselves. */
typedef struct {
    const uint32_t *list;
    size_t next;
    size_t end;
} Queue;

/* Completes the next units that have data in the window, and says how many. */
static size_t complete_batch(const Window *window, Queue *queue, bool scaled, size_t *units) {
    size_t count = 0;
    for (; count < BATCH && queue->next < queue->end; queue->next++) {
        units[count] = queue->list != NULL ? queue->list[queue->next] : queue->next;
        count += grid_has_data(window->grid, units[count], window->stretch);
    }
#pragma omp parallel for schedule(dynamic) if (count * band_room(window->precision) >=             \
                                               THREADED_WORK)
    for (size_t i = 0; i < count; i++) {
        Residual *const residual = &window->batch->unit[i];
        residual->value = window->batch->values + i * window->precision.size;
        residual_complete(residual, window->grid, window->effects, units[i], window->stretch,
                          scaled, window->precision);
        holes_invert(&residual->holes);
    }
    return count;
}

static Band empty_like(Band shape, double *room) {
    shape.at = room;
    band_clear(shape);
    return shape;
}

static void finish_information(const Window *window, Band covariances, Evidence *evidence) {
    const Band precision = window->precision;
    evidence->information = empty_like(precision, evidence->information.at);
    if (evidence->units > 0) {
        band_add(evidence->information, 0, precision, evidence->weight);
        band_add_sandwich(evidence->information, precision, covariances, -1,
                          empty_like(precision, window->work[1]));
    }
}

void evidence_of_group(const Window *window, const Layer *layer, size_t group, Evidence *evidence) {
    const size_t cells = window->precision.size;
    const Band covariances = empty_like(window->precision, window->work[0]);
    double *const total = memset(window->work[1], 0, cells * sizeof(double));
    Queue queue = {layer->units.member, layer->units.first[group], layer->units.first[group + 1]};
    evidence->weight = 0;
    evidence->units = 0;
    size_t units[BATCH];
    for (size_t count; (count = complete_batch(window, &queue, false, units)) > 0;) {
        for (size_t i = 0; i < count; i++) {
            const double weight = window->grid->weight[units[i]];
            holes_add_covariance(&window->batch->unit[i].holes, weight, covariances);
            dense_add_scaled(window->batch->unit[i].value, cells, weight, total);
            evidence->weight += weight;
        }
        evidence->units += count;
    }
    for (size_t cell = 0; cell < cells; cell++) {
        evidence->score[cell] = band_row_times(window->precision, cell, total);
    }
    finish_information(window, covariances, evidence);
}

void evidence_of_units(const Window *window, Evidence *evidence) {
    const size_t cells = window->precision.size;
    const Band covariances = empty_like(window->precision, window->work[0]);
    evidence->scatter = empty_like(window->precision, evidence->scatter.at);
    evidence->units = 0;
    Queue queue = {NULL, 0, window->grid->units};
    size_t units[BATCH];
    for (size_t count; (count = complete_batch(window, &queue, true, units)) > 0;) {
        for (size_t i = 0; i < count; i++) {
            holes_add_covariance(&window->batch->unit[i].holes, 1, covariances);
        }
        double *const scores = memset(window->work[1], 0, count * cells * sizeof(double));
        product_add((Product){count, cells, cells, 1, window->batch->values, cells, 1,
                              window->precision.at, cells, scores, cells});
        band_add_gram(evidence->scatter, scores, count, 1);
        evidence->units += count;
    }
    evidence->weight = (double)evidence->units;
    finish_information(window, covariances, evidence);
}

Window window_create(const Grid *grid, const Timing *timing, Evidence *evidence, Arena *arena) {
    const size_t cells = timing->window * grid->variables;
    const size_t room = cells * (cells > BATCH ? cells : BATCH);
    evidence->information = band_create(cells, cells, arena);
    evidence->scatter = band_create(cells, cells, arena);
    evidence->score = ARENA_ARRAY(arena, double, cells);
    return (Window){.grid = grid,
                    .precision = band_create(cells, cells, arena),
                    .work = {ARENA_ARRAY(arena, double, room), ARENA_ARRAY(arena, double, room)},
                    .batch = batch_create(cells, arena)};
}
