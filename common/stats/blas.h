/* The Fortran BLAS and LAPACK, which R has too, for large matrices. Their last bits depend on the
   machine: stats/dense.h is the choice where the same bits matter. Calls take turns, since Debian's
   serial OpenBLAS has no locks of its own.

   Matrices are by columns, each followed by its stride. Letters are LAPACK's: 'N' or 'T' for
   transposing, 'L' or 'R' for the side, and 'U' or 'L' for the triangle. */
#ifndef LACUNA_STATS_BLAS_H
#define LACUNA_STATS_BLAS_H

#include <stdbool.h>
#include <stddef.h>

/* For other libraries that call BLAS, as CHOLMOD does. Call nothing below in between. */
void blas_lock(void);
void blas_unlock(void);

/* C = alpha op(A) op(B) + beta C, where C is m by n and op(A) is m by k. */
void blas_gemm(char transpose_a, char transpose_b, size_t m, size_t n, size_t k, double alpha,
               const double *a, size_t a_stride, const double *b, size_t b_stride, double beta,
               double *c, size_t c_stride);
/* y = alpha op(A) x + beta y, where A is m by n. */
void blas_gemv(char transpose, size_t m, size_t n, double alpha, const double *a, size_t a_stride,
               const double *x, double beta, double *y);
/* A triangle of C = alpha op(A) op(A)' + beta C, where op(A) is n by k. */
void blas_syrk(char triangle, char transpose, size_t n, size_t k, double alpha, const double *a,
               size_t a_stride, double beta, double *c, size_t c_stride);
/* Multiplies B, which is m by n, from one side by alpha op(A) or by alpha op(A)^-1. */
void blas_trmm(char side, char triangle, char transpose, size_t m, size_t n, double alpha,
               const double *a, size_t a_stride, double *b, size_t b_stride);
void blas_trsm(char side, char triangle, char transpose, size_t m, size_t n, double alpha,
               const double *a, size_t a_stride, double *b, size_t b_stride);

/* Cholesky's factor, in place. False if A is not positive definite. */
bool lapack_potrf(char triangle, size_t n, double *a, size_t a_stride);
/* Given that factor: B = A^-1 B, and a triangle of A^-1 in its place. */
void lapack_potrs(char triangle, size_t n, size_t columns, const double *a, size_t a_stride,
                  double *b, size_t b_stride);
bool lapack_potri(char triangle, size_t n, double *a, size_t a_stride);
/* Inverts a triangle in place. False if it is singular. */
bool lapack_trtri(char triangle, size_t n, double *a, size_t a_stride);
/* Leaves the R of A = QR in the upper triangle. False without memory. */
bool lapack_geqrf(size_t m, size_t n, double *a, size_t a_stride);
/* Replaces the n by n upper triangle R by that of R stacked on B, which is m by n and is destroyed.
   False without memory. */
bool lapack_tpqrt(size_t m, size_t n, double *r, size_t r_stride, double *b, size_t b_stride);
/* The rising eigenvalues of a symmetric matrix, given by its upper triangle, which the vectors
   replace. Their signs depend on the machine. False without memory or convergence. */
bool lapack_syev(size_t n, double *a, size_t a_stride, double *values);

#endif
