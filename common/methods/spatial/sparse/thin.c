#include "methods/spatial/sparse/thin.h"

#include "stats/elementary.h"

#include <string.h>

/* Entries in a column, on average, and in all. */
enum { THIN_COLUMN = 8, MOST_ENTRIES = 1000000 };

typedef double Lanes[THIN_LANES];

bool pattern_is_thin(const Pattern *pattern) {
    const size_t entries = pattern->first[pattern->size];
    return entries <= THIN_COLUMN * pattern->size && entries <= MOST_ENTRIES;
}

/* Gaussian elimination: takes a column's products off the later columns that are its rows. */
ALWAYS_INLINE void eliminate(const Pattern *pattern, size_t j, Lanes *value) {
    const uint32_t *const rows = pattern->rows[j];
    const size_t length = pattern_length(pattern, j);
    Lanes *const column = value + pattern->first[j];
    for (size_t k = 1; k < length; k++) {
        Lanes ratio;
        for (size_t lane = 0; lane < THIN_LANES; lane++) {
            ratio[lane] = column[k][lane] / column[0][lane];
        }
        const uint32_t *const places = pattern->rows[rows[k]];
        Lanes *const target = value + pattern->first[rows[k]];
        /* Each of the rows from k on is among the target's. */
        for (size_t i = k, at = 0; i < length; i++, at++) {
            while (places[at] != rows[i]) {
                at++;
            }
#pragma omp simd
            for (size_t lane = 0; lane < THIN_LANES; lane++) {
                target[at][lane] -= ratio[lane] * column[i][lane];
            }
        }
    }
}

VECTOR_CLONES void thin_log_determinants(const Pencil *pencil, const Pattern *pattern,
                                         const double *a, double *room, double *logarithms) {
    /* A product of this many pivots stays within range, and spares as many logarithms. */
    const size_t run = 16;
    Lanes *const value = memset(room, 0, pattern->first[pattern->size] * sizeof(Lanes));
    for (size_t p = 0; p < pencil->count; p++) {
        const PencilEntry entry = pencil_entries(pencil)[p];
        const double identity = entry.row == entry.column;
        double *const own = value[pattern->entry[p]];
#pragma omp simd
        for (size_t lane = 0; lane < THIN_LANES; lane++) {
            own[lane] = identity + a[lane] * (entry.linear + a[lane] * entry.quadratic);
        }
    }
    memset(logarithms, 0, sizeof(Lanes));
    for (size_t first = 0; first < pattern->size; first += run) {
        Lanes product = {1, 1, 1, 1, 1, 1, 1, 1};
        for (size_t j = first; j < first + run && j < pattern->size; j++) {
            const double *const pivot = value[pattern->first[j]];
#pragma omp simd
            for (size_t lane = 0; lane < THIN_LANES; lane++) {
                product[lane] *= pivot[lane] > 0 ? pivot[lane] : NAN;
            }
            eliminate(pattern, j, value);
        }
#pragma omp simd
        for (size_t lane = 0; lane < THIN_LANES; lane++) {
            logarithms[lane] += math_log(product[lane]);
        }
    }
}
