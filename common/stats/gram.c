#include "stats/gram.h"

#include "base/vector.h"

/* Twelve sums fill the registers of AVX2, and each loaded number serves three or four of them.
   Each sum is split four ways on every machine, which fixes its order. */
enum { TILE_DOWN = 4, TILE_ACROSS = 3, PARTS = 4 };

typedef double Parts __attribute__((vector_size(PARTS * sizeof(double)), aligned(8), may_alias));

/* A tile that overhangs the matrix repeats its last column. */
ALWAYS_INLINE const double *column_at(Matrix x, size_t column) {
    return x.cell + (column < x.columns ? column : x.columns - 1) * x.rows;
}

ALWAYS_INLINE void add_tile(Matrix x, double (*weighted)[GRAM_ROWS], size_t down, size_t across,
                            double *gram) {
    const size_t whole = x.rows - x.rows % PARTS;
    const double *column[TILE_DOWN];
    for (size_t i = 0; i < TILE_DOWN; i++) {
        column[i] = column_at(x, down + i);
    }
    Parts parts[TILE_ACROSS][TILE_DOWN] = {0};
    for (size_t row = 0; row < whole; row += PARTS) {
        for (size_t j = 0; j < TILE_ACROSS; j++) {
            for (size_t i = 0; i < TILE_DOWN; i++) {
                parts[j][i] += *(const Parts *)&column[i][row] * *(const Parts *)&weighted[j][row];
            }
        }
    }
    for (size_t j = 0; j < TILE_ACROSS; j++) {
        for (size_t i = 0; i < TILE_DOWN; i++) {
            double sum = (parts[j][i][0] + parts[j][i][2]) + (parts[j][i][1] + parts[j][i][3]);
            for (size_t row = whole; row < x.rows; row++) {
                sum += column[i][row] * weighted[j][row];
            }
            if (across + j < x.columns && down + i <= across + j) {
                gram[(across + j) * x.columns + down + i] += sum;
            }
        }
    }
}

VECTOR_CLONES static void add_tiles(Matrix x, const double *weight, double *gram) {
    _Alignas(64) double weighted[TILE_ACROSS][GRAM_ROWS];
    for (size_t across = 0; across < x.columns; across += TILE_ACROSS) {
        for (size_t k = 0; k < TILE_ACROSS; k++) {
            const double *const column = column_at(x, across + k);
            for (size_t i = 0; i < x.rows; i++) {
                weighted[k][i] = weight[i] * column[i];
            }
        }
        for (size_t down = 0; down < across + TILE_ACROSS && down < x.columns; down += TILE_DOWN) {
            add_tile(x, weighted, down, across, gram);
        }
    }
}

void gram_add(Matrix x, const double *weight, double *gram) {
    add_tiles(x, weight, gram);
}
