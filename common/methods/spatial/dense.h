/* Loops over a few short columns, where a call into BLAS would cost more than the arithmetic.
   Matrices are by columns; `stride` is the distance between two of them. */
#ifndef LACUNA_METHODS_SPATIAL_DENSE_H
#define LACUNA_METHODS_SPATIAL_DENSE_H

#include <stddef.h>

double dense_dot(const double *a, const double *b, size_t count);
/* y += scale X coefficients */
void dense_add_product(const double *x, size_t rows, size_t columns, const double *coefficients,
                       double scale, double *y);
/* The upper triangle of out -= X'X. */
void dense_subtract_gram(const double *x, size_t rows, size_t columns, double *out);
/* X = X R^-1, for an upper triangle R. */
void dense_divide(double *x, size_t rows, size_t columns, const double *triangle, size_t stride);
/* x = R^-1 x */
void dense_back_substitute(const double *triangle, size_t size, size_t stride, double *x);

#endif
