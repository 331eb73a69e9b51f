/* Our dense algebra and our calls of BLAS and LAPACK, each against the other. */
#include "stats/dense.h"
#include "stats/blas.h"
#include "stats/gram.h"
#include "stats/random.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { LARGEST = 21, ROWS = 43 };

typedef struct {
    double cell[ROWS * LARGEST];
} Cells;

static Cells random_cells(size_t seed) {
    Random random = random_start(seed, "dense", 0, 0, 0);
    Cells x;
    for (size_t i = 0; i < ROWS * LARGEST; i++) {
        x.cell[i] = random_normal(&random);
    }
    return x;
}

static Cells cross_product(const Cells *x, size_t size) {
    Cells a = {0};
    blas_gemm('T', 'N', size, size, ROWS, 1, x->cell, ROWS, x->cell, ROWS, 0, a.cell, size);
    return a;
}

static void assert_close(double ours, double theirs) {
    assert_true(fabs(ours - theirs) < 1e-10);
}

static void assert_same_triangle(const Cells *ours, const Cells *theirs, size_t size) {
    for (size_t j = 0; j < size; j++) {
        for (size_t i = 0; i <= j; i++) {
            assert_close(ours->cell[j * size + i], theirs->cell[j * size + i]);
        }
    }
}

static void cross_products_agree(void **state) {
    (void)state;
    double ones[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        ones[i] = 1;
    }
    for (size_t size = 0; size <= LARGEST; size++) {
        const Cells x = random_cells(size);
        Cells a = cross_product(&x, size), other = {0};
        gram_add((Matrix){x.cell, ROWS, size}, ones, other.cell);
        assert_same_triangle(&a, &other, size);
        blas_syrk('U', 'T', size, ROWS, 1, x.cell, ROWS, 0, other.cell, size);
        assert_same_triangle(&a, &other, size);
        dense_subtract_gram(x.cell, ROWS, size, a.cell);
        assert_same_triangle(&a, &(Cells){0}, size);
        blas_gemv('T', ROWS, 1, 1, x.cell, ROWS, ones, 0, other.cell);
        assert_close(dense_sum(x.cell, ROWS), other.cell[0]);
    }
}

static void factors_solves_and_inverses_agree(void **state) {
    (void)state;
    for (size_t size = 0; size <= LARGEST; size++) {
        const Cells x = random_cells(size);
        Cells ours = cross_product(&x, size), theirs = ours, left = x, right = x;
        assert_true(dense_cholesky(ours.cell, size) && lapack_potrf('U', size, theirs.cell, size));
        assert_same_triangle(&ours, &theirs, size);
        dense_cholesky_solve(ours.cell, size, left.cell);
        lapack_potrs('U', size, 1, theirs.cell, size, right.cell, size);
        dense_divide(left.cell, ROWS, size, ours.cell, size);
        blas_trmm('R', 'U', 'N', ROWS, size, 1, theirs.cell, size, left.cell, ROWS);
        assert_same_triangle(&left, &right, size);
        dense_cholesky_invert(ours.cell, size);
        assert_true(lapack_potri('U', size, theirs.cell, size));
        assert_same_triangle(&ours, &theirs, size);
    }
    assert_false(dense_cholesky((double[]){1, 2, 2, 1}, 2));
}

static void eigenvalues_and_determinants_agree(void **state) {
    (void)state;
    for (size_t size = 1; size <= LARGEST; size++) {
        Cells x = random_cells(size), stacked = x, triangle = {0}, vectors;
        Cells ours = cross_product(&x, size), theirs = ours, factor = ours;
        double values[LARGEST], their_values[LARGEST], by_values = 0, by_qr = 0;
        dense_eigen(ours.cell, size, values, vectors.cell);
        assert_true(lapack_syev(size, theirs.cell, size, their_values));
        assert_true(lapack_geqrf(ROWS, size, x.cell, ROWS) && dense_cholesky(factor.cell, size));
        assert_true(lapack_tpqrt(ROWS, size, triangle.cell, size, stacked.cell, ROWS));
        for (size_t j = 0; j < size; j++) {
            assert_close(values[j], their_values[j]);
            assert_close(fabs(dense_dot(vectors.cell + j * size, theirs.cell + j * size, size)), 1);
            by_values += log(values[j]);
            by_qr += log(fabs(x.cell[j * ROWS + j] * triangle.cell[j * size + j]));
        }
        assert_close(dense_log_determinant(factor.cell, size), by_values);
        assert_close(by_qr, by_values);
    }
}

static void threads_may_call_blas_at_once(void **state) {
    (void)state;
    const Cells x = random_cells(1);
    Cells alone = cross_product(&x, LARGEST), factor = alone;
    assert_true(lapack_potrf('U', LARGEST, factor.cell, LARGEST));
    blas_trsm('L', 'U', 'T', LARGEST, LARGEST, 1, factor.cell, LARGEST, alone.cell, LARGEST);
    assert_same_triangle(&alone, &factor, LARGEST);
    int wrong = 0;
#pragma omp parallel for num_threads(4) reduction(+ : wrong)
    for (int trial = 0; trial < 4000; trial++) {
        Cells a = cross_product(&x, LARGEST);
        blas_trsm('L', 'U', 'T', LARGEST, LARGEST, 1, factor.cell, LARGEST, a.cell, LARGEST);
        for (size_t i = 0; i < LARGEST * LARGEST; i++) {
            wrong += !(fabs(a.cell[i] - alone.cell[i]) < 1e-10);
        }
    }
    assert_int_equal(wrong, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(cross_products_agree),
                                       cmocka_unit_test(factors_solves_and_inverses_agree),
                                       cmocka_unit_test(eigenvalues_and_determinants_agree),
                                       cmocka_unit_test(threads_may_call_blas_at_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
