/* Symmetric band matrices, of which a dense one is the widest. Every sum runs in the order of its
   terms, whatever the width of the vectors, so results have the same bits on every machine. */
#ifndef LACUNA_METHODS_JOINT_BAND_H
#define LACUNA_METHODS_JOINT_BAND_H

#include "base/arena.h"

/* Element (i, j) is at[i * stride + j], and is 0 unless |i - j| < width. Rows of a narrow band
   overlap in memory, but only where they hold zeros. */
typedef struct {
    double *at;
    size_t size;
    size_t width;
    size_t stride;
} Band;

/* A shape with no storage yet, and the number of doubles that it needs. */
Band band_shape(size_t size, size_t width);
size_t band_room(Band shape);
Band band_create(size_t size, size_t width, Arena *arena);
/* A dense matrix in memory that is there already. */
Band band_over(double *room, size_t size);
void band_clear(Band band);

static inline double *band_row(Band band, size_t row) {
    return band.at + row * band.stride;
}

/* The first column of a row that may be other than 0, and the one after its last. */
static inline size_t band_first(Band band, size_t row) {
    return row < band.width ? 0 : row + 1 - band.width;
}

static inline size_t band_end(Band band, size_t row) {
    return row + band.width < band.size ? row + band.width : band.size;
}

/* Adds `scale` times `part` to the block of `band` that starts at (offset, offset). */
void band_add(Band band, size_t offset, Band part, double scale);
/* One element of band * x. */
double band_row_times(Band band, size_t row, const double *x);
/* out = band * X, where X has `columns` columns and is stored by rows. */
void band_times(Band band, const double *x, size_t columns, double *out);

/* Replaces A, of which the upper triangle is read, by the upper R of A = R'R. A pivot that rounding
   has ruined is raised to a tiny part of its diagonal element. */
void band_factor(Band band);
/* X = R'^-1 X and X = R^-1 X, for X as above. */
void band_forward(Band factor, double *x, size_t columns);
void band_backward(Band factor, double *x, size_t columns);
void band_solve(Band factor, double *x, size_t columns);
/* The elements of A^-1 that lie in the band, into another of the same shape. */
void band_invert(Band factor, Band inverse);

/* These three take dense matrices. out += scale X'X, for an X with `rows` rows. */
void band_add_gram(Band out, const double *x, size_t rows, double scale);
/* out += scale A B A. It overwrites `work`. */
void band_add_sandwich(Band out, Band a, Band b, double scale, Band work);

#endif
