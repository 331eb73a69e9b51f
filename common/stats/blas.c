#include "stats/blas.h"

#include <pthread.h>
#include <stdlib.h>

/* Fortran takes everything by address, and after that the length of each string. */
typedef const char *Letter;
typedef const int *Count;
typedef const double *Numbers;

void dgemm_(Letter, Letter, Count, Count, Count, Numbers, Numbers, Count, Numbers, Count, Numbers,
            double *, Count, size_t, size_t);
void dgemv_(Letter, Count, Count, Numbers, Numbers, Count, Numbers, Count, Numbers, double *, Count,
            size_t);
void dsyrk_(Letter, Letter, Count, Count, Numbers, Numbers, Count, Numbers, double *, Count, size_t,
            size_t);
void dtrmm_(Letter, Letter, Letter, Letter, Count, Count, Numbers, Numbers, Count, double *, Count,
            size_t, size_t, size_t, size_t);
void dtrsm_(Letter, Letter, Letter, Letter, Count, Count, Numbers, Numbers, Count, double *, Count,
            size_t, size_t, size_t, size_t);
void dpotrf_(Letter, Count, double *, Count, int *, size_t);
void dpotrs_(Letter, Count, Count, Numbers, Count, double *, Count, int *, size_t);
void dpotri_(Letter, Count, double *, Count, int *, size_t);
void dtrtri_(Letter, Letter, Count, double *, Count, int *, size_t, size_t);
void dgeqrf_(Count, Count, double *, Count, double *, double *, Count, int *);
void dtpqrt_(Count, Count, Count, Count, double *, Count, double *, Count, double *, Count,
             double *, int *);
void dsyevd_(Letter, Letter, Count, double *, Count, double *, double *, Count, int *, Count, int *,
             size_t, size_t);

#define COUNT(n) (&(int){(int)(n)})
/* LAPACK stops the program at a stride of 0, even for an empty matrix. */
#define STRIDE(n) COUNT((n) > 0 ? (n) : 1)
#define IN_TURN(call) (blas_lock(), (call), blas_unlock())

/* Columns that are reflected together. */
enum { PANEL = 32, NARROW_PANEL = 8 };

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

void blas_lock(void) {
    pthread_mutex_lock(&turn);
}

void blas_unlock(void) {
    pthread_mutex_unlock(&turn);
}

void blas_gemm(char transpose_a, char transpose_b, size_t m, size_t n, size_t k, double alpha,
               const double *a, size_t a_stride, const double *b, size_t b_stride, double beta,
               double *c, size_t c_stride) {
    IN_TURN(dgemm_(&transpose_a, &transpose_b, COUNT(m), COUNT(n), COUNT(k), &alpha, a,
                   STRIDE(a_stride), b, STRIDE(b_stride), &beta, c, STRIDE(c_stride), 1, 1));
}

void blas_gemv(char transpose, size_t m, size_t n, double alpha, const double *a, size_t a_stride,
               const double *x, double beta, double *y) {
    IN_TURN(dgemv_(&transpose, COUNT(m), COUNT(n), &alpha, a, STRIDE(a_stride), x, COUNT(1), &beta,
                   y, COUNT(1), 1));
}

void blas_syrk(char triangle, char transpose, size_t n, size_t k, double alpha, const double *a,
               size_t a_stride, double beta, double *c, size_t c_stride) {
    IN_TURN(dsyrk_(&triangle, &transpose, COUNT(n), COUNT(k), &alpha, a, STRIDE(a_stride), &beta, c,
                   STRIDE(c_stride), 1, 1));
}

void blas_trmm(char side, char triangle, char transpose, size_t m, size_t n, double alpha,
               const double *a, size_t a_stride, double *b, size_t b_stride) {
    IN_TURN(dtrmm_(&side, &triangle, &transpose, "N", COUNT(m), COUNT(n), &alpha, a,
                   STRIDE(a_stride), b, STRIDE(b_stride), 1, 1, 1, 1));
}

void blas_trsm(char side, char triangle, char transpose, size_t m, size_t n, double alpha,
               const double *a, size_t a_stride, double *b, size_t b_stride) {
    IN_TURN(dtrsm_(&side, &triangle, &transpose, "N", COUNT(m), COUNT(n), &alpha, a,
                   STRIDE(a_stride), b, STRIDE(b_stride), 1, 1, 1, 1));
}

bool lapack_potrf(char triangle, size_t n, double *a, size_t a_stride) {
    int failure = 0;
    IN_TURN(dpotrf_(&triangle, COUNT(n), a, STRIDE(a_stride), &failure, 1));
    return failure == 0;
}

void lapack_potrs(char triangle, size_t n, size_t columns, const double *a, size_t a_stride,
                  double *b, size_t b_stride) {
    int failure = 0;
    IN_TURN(dpotrs_(&triangle, COUNT(n), COUNT(columns), a, STRIDE(a_stride), b, STRIDE(b_stride),
                    &failure, 1));
}

bool lapack_potri(char triangle, size_t n, double *a, size_t a_stride) {
    int failure = 0;
    IN_TURN(dpotri_(&triangle, COUNT(n), a, STRIDE(a_stride), &failure, 1));
    return failure == 0;
}

bool lapack_trtri(char triangle, size_t n, double *a, size_t a_stride) {
    int failure = 0;
    IN_TURN(dtrtri_(&triangle, "N", COUNT(n), a, STRIDE(a_stride), &failure, 1, 1));
    return failure == 0;
}

bool lapack_geqrf(size_t m, size_t n, double *a, size_t a_stride) {
    const size_t room = PANEL * n + 1;
    double *const work = malloc((n + room) * sizeof *work);
    int failure = work == NULL;
    if (!failure) {
        IN_TURN(dgeqrf_(COUNT(m), COUNT(n), a, STRIDE(a_stride), work, work + n, COUNT(room),
                        &failure));
    }
    free(work);
    return failure == 0;
}

bool lapack_tpqrt(size_t m, size_t n, double *r, size_t r_stride, double *b, size_t b_stride) {
    const size_t panel = n < NARROW_PANEL ? n : NARROW_PANEL;
    double *const work = malloc((2 * panel * n + 1) * sizeof *work);
    int failure = work == NULL;
    if (!failure) {
        IN_TURN(dtpqrt_(COUNT(m), COUNT(n), COUNT(0), STRIDE(panel), r, STRIDE(r_stride), b,
                        STRIDE(b_stride), work, STRIDE(panel), work + panel * n, &failure));
    }
    free(work);
    return failure == 0;
}

bool lapack_syev(size_t n, double *a, size_t a_stride, double *values) {
    const size_t room = 1 + 6 * n + 2 * n * n;
    const size_t integer_room = 3 + 5 * n;
    double *const work = malloc(room * sizeof *work);
    int *const integers = malloc(integer_room * sizeof *integers);
    int failure = work == NULL || integers == NULL;
    if (!failure) {
        IN_TURN(dsyevd_("V", "U", COUNT(n), a, STRIDE(a_stride), values, work, COUNT(room),
                        integers, COUNT(integer_room), &failure, 1, 1));
    }
    free(work);
    free(integers);
    return failure == 0;
}
