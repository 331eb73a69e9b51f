#include "methods/joint/band.h"

#include "methods/joint/product.h"
#include "stats/dense.h"

#include <math.h>
#include <string.h>

enum {
    STRIP = 8 * PANEL_ROWS, /* rows of a product that one thread takes */
    THREADED_SIZE = 300,
};
static const double LEAST_PIVOT = 1e-13;

static size_t lesser(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Work on a panel of rows reaches a little past the band on either side. */
Band band_shape(size_t size, size_t width) {
    return (Band){NULL, size, lesser(width, size), lesser(size, 2 * (width + PANEL_ROWS))};
}

size_t band_room(Band shape) {
    return shape.size * shape.stride + (shape.stride < shape.size ? shape.size : 0);
}

Band band_create(size_t size, size_t width, Arena *arena) {
    Band band = band_shape(size, width);
    band.at = ARENA_ARRAY(arena, double, band_room(band));
    return band;
}

Band band_over(double *room, size_t size) {
    Band band = band_shape(size, size);
    band.at = room;
    return band;
}

void band_clear(Band band) {
    memset(band.at, 0, band_room(band) * sizeof(double));
}

void band_add(Band band, size_t offset, Band part, double scale) {
    for (size_t i = 0; i < part.size; i++) {
        const size_t first = band_first(part, i);
        dense_add_scaled(band_row(part, i) + first, band_end(part, i) - first, scale,
                         band_row(band, offset + i) + offset + first);
    }
}

double band_row_times(Band band, size_t row, const double *x) {
    const size_t first = band_first(band, row);
    return dense_dot(band_row(band, row) + first, x + first, band_end(band, row) - first);
}

void band_times(Band band, const double *x, size_t columns, double *out) {
    memset(out, 0, band.size * columns * sizeof(double));
    for (size_t i = 0; i < band.size; i += PANEL_ROWS) {
        const size_t rows = lesser(PANEL_ROWS, band.size - i);
        const size_t first = band_first(band, i);
        product_add((Product){rows, columns, band_end(band, i + rows - 1) - first, 1,
                              band_row(band, i) + first, band.stride, 1, x + first * columns,
                              columns, out + i * columns, columns});
    }
}

/* Takes from rows `row` on of X, whose rows are `stride` apart, what its rows `first` to row - 1
   contribute through R'. */
static void eliminate(Band factor, size_t first, size_t row, size_t rows, double *x, size_t columns,
                      size_t stride) {
    product_add((Product){rows, columns, row - first, -1, band_row(factor, first) + row, 1,
                          factor.stride, x + first * stride, stride, x + row * stride, stride});
}

static void scale_row(double *row, size_t count, double scale) {
    for (size_t j = 0; j < count; j++) {
        row[j] *= scale;
    }
}

void band_factor(Band band) {
    for (size_t top = 0; top < band.size; top += PANEL_ROWS) {
        const size_t rows = lesser(PANEL_ROWS, band.size - top);
        double diagonal[PANEL_ROWS];
        for (size_t i = 0; i < rows; i++) {
            diagonal[i] = band_row(band, top + i)[top + i];
        }
        /* Below the diagonal and past the band, a product reads what must be zeros. */
        for (size_t i = top; i < top + rows; i++) {
            const size_t first = band_first(band, i);
            memset(band_row(band, i) + first, 0, (i - first) * sizeof(double));
        }
        eliminate(band, band_first(band, top), top, rows, band.at + top, band_end(band, top) - top,
                  band.stride);
        for (size_t i = top; i < top + rows; i++) {
            double *const row = band_row(band, i);
            const size_t count = band_end(band, i) - i;
            eliminate(band, top, i, 1, band.at + i, count, band.stride);
            const double least = LEAST_PIVOT * fabs(diagonal[i - top]) + 1e-300;
            const double pivot = sqrt(row[i] > least ? row[i] : least - row[i]);
            scale_row(row + i, count, 1 / pivot);
            row[i] = pivot;
            memset(row + top, 0, (i - top) * sizeof(double));
        }
    }
}

void band_forward(Band factor, double *x, size_t columns) {
    for (size_t i = 0; columns == 1 && i < factor.size; i++) {
        const double *const row = band_row(factor, i);
        x[i] /= row[i];
        dense_add_scaled(row + i + 1, band_end(factor, i) - i - 1, -x[i], x + i + 1);
    }
    for (size_t top = 0; columns > 1 && top < factor.size; top += PANEL_ROWS) {
        const size_t rows = lesser(PANEL_ROWS, factor.size - top);
        eliminate(factor, band_first(factor, top), top, rows, x, columns, columns);
        for (size_t i = top; i < top + rows; i++) {
            eliminate(factor, top, i, 1, x, columns, columns);
            scale_row(x + i * columns, columns, 1 / band_row(factor, i)[i]);
        }
    }
}

/* Solves for the rows top to bottom - 1 of X, given those below them. */
static void substitute_panel(Band factor, size_t top, size_t bottom, double *x, size_t columns,
                             size_t stride) {
    if (bottom < factor.size) {
        product_add((Product){bottom - top, columns, band_end(factor, bottom - 1) - bottom, -1,
                              band_row(factor, top) + bottom, factor.stride, 1, x + bottom * stride,
                              stride, x + top * stride, stride});
    }
    for (size_t i = bottom; i-- > top;) {
        const double *const row = band_row(factor, i);
        if (i + 1 < bottom) {
            product_add((Product){1, columns, bottom - i - 1, -1, row + i + 1, 0, 1,
                                  x + (i + 1) * stride, stride, x + i * stride, stride});
        }
        scale_row(x + i * stride, columns, 1 / row[i]);
    }
}

void band_backward(Band factor, double *x, size_t columns) {
    for (size_t i = factor.size; columns == 1 && i-- > 0;) {
        const double *const row = band_row(factor, i);
        x[i] = (x[i] - dense_dot(row + i + 1, x + i + 1, band_end(factor, i) - i - 1)) / row[i];
    }
    for (size_t bottom = factor.size; columns > 1 && bottom > 0;) {
        const size_t top = bottom - lesser(PANEL_ROWS, bottom);
        substitute_panel(factor, top, bottom, x, columns, columns);
        bottom = top;
    }
}

void band_solve(Band factor, double *x, size_t columns) {
    band_forward(factor, x, columns);
    band_backward(factor, x, columns);
}

/* Takahashi's recursion: R A^-1 = R'^-1 is lower triangular, with 1 / R_ii on its diagonal. */
void band_invert(Band factor, Band inverse) {
    band_clear(inverse);
    for (size_t bottom = factor.size; bottom > 0;) {
        const size_t top = bottom - lesser(PANEL_ROWS, bottom);
        const size_t end = band_end(factor, bottom - 1);
        substitute_panel(factor, top, bottom, inverse.at + bottom, end - bottom, inverse.stride);
        for (size_t i = bottom; i-- > top;) {
            const double *const row = band_row(factor, i);
            for (size_t j = bottom; j-- > i;) {
                const double known =
                    dense_dot(row + i + 1, band_row(inverse, j) + i + 1, end - i - 1);
                band_row(inverse, i)[j] = ((i == j ? 1 / row[i] : 0) - known) / row[i];
                band_row(inverse, j)[i] = band_row(inverse, i)[j];
            }
        }
        for (size_t j = bottom; j < end; j++) {
            for (size_t i = top; i < bottom; i++) {
                band_row(inverse, j)[i] = band_row(inverse, i)[j];
            }
        }
        bottom = top;
    }
}

/* A product with all of a dense matrix as its C. If it is `symmetric`, half is computed. */
static void add_in_strips(Product whole, bool symmetric) {
#pragma omp parallel for schedule(dynamic) if (whole.rows >= THREADED_SIZE)
    for (size_t top = 0; top < whole.rows; top += STRIP) {
        const size_t left = symmetric ? top : 0;
        Product strip = whole;
        strip.rows = lesser(STRIP, whole.rows - top);
        strip.columns -= left;
        strip.a += top * whole.a_down;
        strip.b += left;
        strip.c += top * whole.c_down + left;
        product_add(strip);
        for (size_t j = top; symmetric && j < whole.rows; j++) {
            for (size_t i = top; i < top + strip.rows && i < j; i++) {
                whole.c[j * whole.c_down + i] = whole.c[i * whole.c_down + j];
            }
        }
    }
}

void band_add_gram(Band out, const double *x, size_t rows, double scale) {
    const size_t n = out.size;
    add_in_strips((Product){n, n, rows, scale, x, 1, n, x, n, out.at, n}, true);
}

void band_add_sandwich(Band out, Band a, Band b, double scale, Band work) {
    const size_t n = out.size;
    band_clear(work);
    add_in_strips((Product){n, n, n, 1, b.at, n, 1, a.at, n, work.at, n}, false);
    add_in_strips((Product){n, n, n, scale, a.at, n, 1, work.at, n, out.at, n}, true);
}
