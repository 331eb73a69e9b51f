#include "methods/joint/product.h"

#include "base/vector.h"

enum { LANES = 8, LONG_TILE = 4 * LANES };

/* A tile's sums stay in registers. Its first `done` columns are not stored, so that the last tile
   of a row can overlap the one before. */
ALWAYS_INLINE void add_tile(const Product *p, size_t row, size_t column, size_t done, size_t rows,
                            size_t columns) {
    double sums[PANEL_ROWS * LANES];
    for (size_t i = 0; i < rows * columns; i++) {
        sums[i] = 0;
    }
    const double *a = p->a + row * p->a_down;
    const double *b = p->b + column;
    for (size_t k = 0; k < p->depth; k++) {
#pragma GCC unroll 6
        for (size_t i = 0; i < rows; i++) {
            const double factor = a[k * p->a_across + i * p->a_down];
#pragma omp simd
            for (size_t j = 0; j < columns; j++) {
                sums[i * columns + j] += factor * b[k * p->b_down + j];
            }
        }
    }
    for (size_t i = 0; i < rows; i++) {
        double *const c = p->c + (row + i) * p->c_down + column;
#pragma omp simd
        for (size_t j = 0; j < columns; j++) {
            c[j] += j < done ? 0 : p->scale * sums[i * columns + j];
        }
    }
}

ALWAYS_INLINE void add_rows(const Product *p, size_t row, size_t column, size_t rows) {
    if (p->columns < LANES) {
        for (; column < p->columns; column++) {
            add_tile(p, row, column, 0, rows, 1);
        }
        return;
    }
    for (; column < p->columns; column += LANES) {
        const size_t start = column + LANES <= p->columns ? column : p->columns - LANES;
        add_tile(p, row, start, column - start, rows, LANES);
    }
}

VECTOR_CLONES static void add_all(Product product) {
    size_t row = 0;
    for (; row + PANEL_ROWS <= product.rows; row += PANEL_ROWS) {
        add_rows(&product, row, 0, PANEL_ROWS);
    }
    for (; row < product.rows; row++) {
        size_t column = 0;
        for (; column + LONG_TILE <= product.columns; column += LONG_TILE) {
            add_tile(&product, row, column, 0, 1, LONG_TILE);
        }
        add_rows(&product, row, column, 1);
    }
}

void product_add(Product product) {
    /* A block of B this wide stays in the cache while A passes by. */
    enum { BLOCK = 64 };
    const size_t columns = product.columns;
    for (size_t first = 0; product.depth > 0 && first < columns; first += product.columns) {
        product.columns = columns - first < 2 * BLOCK ? columns - first : BLOCK;
        add_all(product);
        product.b += product.columns;
        product.c += product.columns;
    }
}
