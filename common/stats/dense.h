/* Small dense algebra in our own loops. Unlike BLAS, it gives the same bits on every machine, and
   threads need no lock. Matrices are by columns; `stride` is the distance between two of them. */
#ifndef LACUNA_STATS_DENSE_H
#define LACUNA_STATS_DENSE_H

#include <stdbool.h>
#include <stddef.h>

double dense_sum(const double *x, size_t count);
double dense_dot(const double *a, const double *b, size_t count);
/* y += scale x */
void dense_add_scaled(const double *x, size_t count, double scale, double *y);
/* y += scale X coefficients */
void dense_add_product(const double *x, size_t rows, size_t columns, const double *coefficients,
                       double scale, double *y);
/* The upper triangle of out -= X'X. */
void dense_subtract_gram(const double *x, size_t rows, size_t columns, double *out);

/* With an upper triangle R: X = X R^-1, x = R'^-1 x, and x = R^-1 x. */
void dense_divide(double *x, size_t rows, size_t columns, const double *triangle, size_t stride);
void dense_forward_substitute(const double *triangle, size_t size, size_t stride, double *x);
void dense_back_substitute(const double *triangle, size_t size, size_t stride, double *x);
/* R = R^-1 */
void dense_invert_triangle(double *triangle, size_t size);

/* Replaces the upper triangle of A by the R of A = R'R, and leaves the lower one alone. False if A
   is not positive definite. */
bool dense_cholesky(double *matrix, size_t size);
/* Given that R: x = A^-1 x, ln |A|, and the whole of A^-1 in its place. */
void dense_cholesky_solve(const double *factor, size_t size, double *x);
double dense_log_determinant(const double *factor, size_t size);
void dense_cholesky_invert(double *factor, size_t size);

/* The rising eigenvalues of a symmetric matrix, and their vectors as columns. The matrix, of which
   both triangles are read, is destroyed. Beyond 50 rows or so, lapack_syev is much quicker. */
void dense_eigen(double *matrix, size_t size, double *values, double *vectors);

#endif
