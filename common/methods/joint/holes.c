#include "methods/joint/holes.h"

#include <math.h>

static bool reserve(Holes *holes, size_t cells, size_t room) {
    if (holes->arena.failed) {
        return false;
    }
    if (cells > holes->cell_room) {
        holes->cell = ARENA_ARRAY(&holes->arena, uint32_t, cells);
        holes->work = ARENA_ARRAY(&holes->arena, double, cells);
        holes->cell_room = cells;
    }
    if (room > holes->band_room) {
        holes->band_room = room + room / 2;
        holes->factor.at = ARENA_ARRAY(&holes->arena, double, holes->band_room);
        holes->covariance.at = ARENA_ARRAY(&holes->arena, double, holes->band_room);
    }
    return !holes->arena.failed;
}

/* The most holes that lie within one band of Q. */
static size_t find_width(const Holes *holes, size_t reach) {
    size_t width = 0;
    for (size_t a = 0, b = 0; a < holes->count; a++) {
        while (b < holes->count && holes->cell[b] < holes->cell[a] + reach) {
            b++;
        }
        width = b - a > width ? b - a : width;
    }
    return width;
}

void holes_factor(Holes *holes, Band precision, const double *certainty) {
    holes->count = 0;
    if (reserve(holes, precision.size, 1)) {
        for (uint32_t cell = 0; cell < precision.size; cell++) {
            holes->cell[holes->count] = cell;
            holes->count += certainty[cell] < INFINITY;
        }
    }
    Band shape = band_shape(holes->count, find_width(holes, precision.width));
    if (!reserve(holes, 0, band_room(shape))) {
        holes->count = 0;
        holes->factor = holes->covariance = (Band){0};
        return;
    }
    shape.at = holes->covariance.at;
    holes->covariance = shape;
    shape.at = holes->factor.at;
    holes->factor = shape;
    band_clear(shape);
    for (size_t a = 0; a < holes->count; a++) {
        const double *const from = band_row(precision, holes->cell[a]);
        const size_t end = band_end(precision, holes->cell[a]);
        double *const to = band_row(shape, a);
        for (size_t b = a; b < holes->count && holes->cell[b] < end; b++) {
            to[b] = from[holes->cell[b]];
        }
        to[a] += certainty[holes->cell[a]];
    }
    band_factor(shape);
}

void holes_fill(const Holes *holes, Band precision, double *x) {
    for (size_t a = 0; a < holes->count; a++) {
        holes->work[a] = band_row_times(precision, holes->cell[a], x);
    }
    band_solve(holes->factor, holes->work, 1);
    for (size_t a = 0; a < holes->count; a++) {
        x[holes->cell[a]] -= holes->work[a];
    }
}

void holes_invert(const Holes *holes) {
    if (holes->count > 0) {
        band_invert(holes->factor, holes->covariance);
    }
}

double holes_covariance_with_next(const Holes *holes, size_t a, size_t variables) {
    for (size_t b = a + 1; b < band_end(holes->covariance, a); b++) {
        if ((holes->cell[b] - holes->cell[a]) % variables == 0) {
            return band_row(holes->covariance, a)[b];
        }
    }
    return 0;
}

void holes_add_covariance(const Holes *holes, double scale, Band sum) {
    for (size_t a = 0; a < holes->count; a++) {
        const double *const from = band_row(holes->covariance, a);
        double *const to = band_row(sum, holes->cell[a]);
        for (size_t b = 0; b < holes->count; b++) {
            to[holes->cell[b]] += scale * from[b];
        }
    }
}
