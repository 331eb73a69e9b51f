/* Pivot multidimensional scaling (Brandes and Pich 2007) of each connected part of a map. */
#include "methods/spatial/field/places.h"

#include "stats/dense.h"

#include <math.h>
#include <string.h>

enum { PIVOTS = 24 };

typedef struct {
    const Weights *out;
    Weights in;
    uint32_t *member; /* of the part in hand */
    size_t count;
    uint32_t *queue;
    uint32_t *steps;  /* by unit, from 1; 0 if not reached */
    double *distance; /* squared steps, by pivot and then by member */
    double *nearest;  /* the least of them, by member */
} Layout;

/* Breadth first, along links in either direction. Gives the number of units reached. */
static size_t walk(const Layout *layout, uint32_t start, uint32_t *queue) {
    const Weights *const sides[] = {layout->out, &layout->in};
    size_t count = 0;
    queue[count++] = start;
    layout->steps[start] = 1;
    for (size_t at = 0; at < count; at++) {
        for (size_t side = 0; side < 2; side++) {
            const Weights *const links = sides[side];
            for (size_t p = links->first[queue[at]]; p < links->first[queue[at] + 1]; p++) {
                if (layout->steps[links->neighbor[p]] == 0) {
                    layout->steps[links->neighbor[p]] = layout->steps[queue[at]] + 1;
                    queue[count++] = links->neighbor[p];
                }
            }
        }
    }
    return count;
}

/* Each pivot is the unit farthest from those before it. */
static void measure(const Layout *layout, size_t pivots) {
    size_t pivot = layout->count - 1;
    for (size_t j = 0; j < pivots; j++) {
        for (size_t i = 0; i < layout->count; i++) {
            layout->steps[layout->member[i]] = 0;
        }
        walk(layout, layout->member[pivot], layout->queue);
        pivot = 0;
        for (size_t i = 0; i < layout->count; i++) {
            const double steps = layout->steps[layout->member[i]] - 1;
            layout->distance[j * layout->count + i] = steps * steps;
            layout->nearest[i] = j == 0 ? steps : fmin(steps, layout->nearest[i]);
            pivot = layout->nearest[i] > layout->nearest[pivot] ? i : pivot;
        }
    }
}

static void centre_both_ways(double *matrix, size_t rows, size_t columns, double *row_means) {
    memset(row_means, 0, rows * sizeof *row_means);
    for (double *column = matrix; column < matrix + rows * columns; column += rows) {
        const double mean = dense_sum(column, rows) / (double)rows;
        for (size_t i = 0; i < rows; i++) {
            column[i] -= mean;
        }
        dense_add_scaled(column, rows, 1 / (double)columns, row_means);
    }
    for (size_t j = 0; j < columns; j++) {
        dense_add_scaled(row_means, rows, -1, matrix + j * rows);
    }
}

/* An axis of the singular value s has the length sqrt(s). The factor makes a link about 1 long. */
static void place_part(const Layout *layout, Place *places) {
    const size_t count = layout->count;
    const size_t pivots = count < PIVOTS ? count : PIVOTS;
    measure(layout, pivots);
    centre_both_ways(layout->distance, count, pivots, layout->nearest);
    double gram[PIVOTS * PIVOTS];
    double vectors[PIVOTS * PIVOTS];
    double values[PIVOTS];
    for (size_t j = 0; j < pivots * pivots; j++) {
        gram[j] = dense_dot(layout->distance + j / pivots * count,
                            layout->distance + j % pivots * count, count);
    }
    dense_eigen(gram, pivots, values, vectors);
    for (size_t axis = 0; axis < AXES && axis < pivots; axis++) {
        const size_t j = pivots - 1 - axis;
        if (!(values[j] > 1e-9)) {
            break;
        }
        const double scale = sqrt(sqrt((double)count / (double)pivots / values[j]) / 2);
        memset(layout->nearest, 0, count * sizeof(double));
        dense_add_product(layout->distance, count, pivots, vectors + j * pivots, scale,
                          layout->nearest);
        for (size_t i = 0; i < count; i++) {
            places[layout->member[i]].at[axis] = layout->nearest[i];
        }
    }
}

bool places_from_links(const Weights *weights, Place *places, Error *error) {
    const size_t units = weights->units;
    Arena scratch = {0};
    Layout layout = {.out = weights,
                     .member = ARENA_ARRAY(&scratch, uint32_t, units),
                     .queue = ARENA_ARRAY(&scratch, uint32_t, units),
                     .steps = ARENA_ARRAY(&scratch, uint32_t, units),
                     .distance = ARENA_ARRAY(&scratch, double, (PIVOTS * units)),
                     .nearest = ARENA_ARRAY(&scratch, double, units)};
    const bool ok = (!scratch.failed || error_memory(error)) &&
                    weights_transpose(weights, &scratch, &layout.in, error);
    memset(places, 0, units * sizeof *places);
    /* The parts stand in a row, about a map's width apart. */
    const double gap = sqrt((double)units);
    double edge = 0;
    for (uint32_t unit = 0; ok && unit < units; unit++) {
        if (layout.steps[unit] == 0) {
            layout.count = walk(&layout, unit, layout.member);
            const double radius = layout.steps[layout.member[layout.count - 1]] - 1;
            place_part(&layout, places);
            for (size_t i = 0; i < layout.count; i++) {
                places[layout.member[i]].at[0] += edge + radius;
            }
            edge += 2 * radius + gap;
        }
    }
    arena_free(&scratch);
    return ok;
}
