#include "stats/dense.h"

#include "stats/elementary.h"

/* A sum is split eight ways whatever the width of the processor's vectors, which fixes its order.
 */
enum { PARTS = 8, MOST_SWEEPS = 60 };

ALWAYS_INLINE double join_parts(const double part[PARTS]) {
    return ((part[0] + part[4]) + (part[2] + part[6])) +
           ((part[1] + part[5]) + (part[3] + part[7]));
}

/* Without `b`, the sum of `a`. */
ALWAYS_INLINE double dot(const double *a, const double *b, size_t count, bool has_b) {
    const size_t whole = count - count % PARTS;
    double sum = 0;
    if (whole > 0) {
        double part[PARTS] = {0};
        for (size_t i = 0; i < whole; i += PARTS) {
#pragma omp simd
            for (size_t k = 0; k < PARTS; k++) {
                part[k] += has_b ? a[i + k] * b[i + k] : a[i + k];
            }
        }
        sum = join_parts(part);
    }
    for (size_t k = 0; k < count % PARTS; k++) {
        sum += has_b ? a[whole + k] * b[whole + k] : a[whole + k];
    }
    return sum;
}

ALWAYS_INLINE void add_scaled(const double *x, size_t count, double scale, double *restrict y) {
    for (size_t i = 0; i < count; i++) {
        y[i] += scale * x[i];
    }
}

ALWAYS_INLINE void rescale(double *x, size_t count, double scale) {
    for (size_t i = 0; i < count; i++) {
        x[i] *= scale;
    }
}

VECTOR_CLONES double dense_sum(const double *x, size_t count) {
    return dot(x, NULL, count, false);
}

VECTOR_CLONES double dense_dot(const double *a, const double *b, size_t count) {
    return dot(a, b, count, true);
}

VECTOR_CLONES void dense_add_scaled(const double *x, size_t count, double scale, double *y) {
    add_scaled(x, count, scale, y);
}

VECTOR_CLONES void dense_add_product(const double *x, size_t rows, size_t columns,
                                     const double *coefficients, double scale, double *y) {
    for (size_t j = 0; j < columns; j++) {
        add_scaled(x + j * rows, rows, scale * coefficients[j], y);
    }
}

VECTOR_CLONES void dense_subtract_gram(const double *x, size_t rows, size_t columns, double *out) {
    for (size_t j = 0; j < columns; j++) {
        for (size_t i = 0; i <= j; i++) {
            out[j * columns + i] -= dot(x + i * rows, x + j * rows, rows, true);
        }
    }
}

VECTOR_CLONES void dense_divide(double *x, size_t rows, size_t columns, const double *triangle,
                                size_t stride) {
    for (size_t j = 0; j < columns; j++) {
        dense_add_product(x, rows, j, triangle + j * stride, -1, x + j * rows);
        rescale(x + j * rows, rows, 1 / triangle[j * stride + j]);
    }
}

VECTOR_CLONES void dense_forward_substitute(const double *triangle, size_t size, size_t stride,
                                            double *x) {
    for (size_t j = 0; j < size; j++) {
        const double *const column = triangle + j * stride;
        x[j] = (x[j] - dot(column, x, j, true)) / column[j];
    }
}

VECTOR_CLONES void dense_back_substitute(const double *triangle, size_t size, size_t stride,
                                         double *x) {
    for (size_t j = size; j-- > 0;) {
        x[j] /= triangle[j * stride + j];
        add_scaled(triangle + j * stride, j, -x[j], x);
    }
}

/* Above the diagonal, column j of R^-1 is -R^-1 r / R_jj, with the part of R^-1 found so far. */
VECTOR_CLONES void dense_invert_triangle(double *triangle, size_t size) {
    for (size_t j = 0; j < size; j++) {
        double *const column = triangle + j * size;
        for (size_t k = 0; k < j; k++) {
            add_scaled(triangle + k * size, k, column[k], column);
            column[k] *= triangle[k * size + k];
        }
        column[j] = 1 / column[j];
        rescale(column, j, -column[j]);
    }
}

/* By rows of R, whose entries do not wait for each other. */
VECTOR_CLONES bool dense_cholesky(double *matrix, size_t size) {
    for (size_t i = 0; i < size; i++) {
        double *const pivot = matrix + i * size;
        const double rest = pivot[i] - dot(pivot, pivot, i, true);
        if (!(rest > 0 && rest < HUGE_VAL)) {
            return false;
        }
        pivot[i] = sqrt(rest);
        for (size_t j = i + 1; j < size; j++) {
            double *const column = matrix + j * size;
            column[i] = (column[i] - dot(pivot, column, i, true)) / pivot[i];
        }
    }
    return true;
}

void dense_cholesky_solve(const double *factor, size_t size, double *x) {
    dense_forward_substitute(factor, size, size, x);
    dense_back_substitute(factor, size, size, x);
}

double dense_log_determinant(const double *factor, size_t size) {
    double sum = 0;
    for (size_t j = 0; j < size; j++) {
        sum += math_log(factor[j * size + j]);
    }
    return 2 * sum;
}

/* A^-1 = R^-1 R'^-1, whose column j needs only the columns of R^-1 from j on. */
VECTOR_CLONES void dense_cholesky_invert(double *factor, size_t size) {
    dense_invert_triangle(factor, size);
    for (size_t j = 0; j < size; j++) {
        double *const column = factor + j * size;
        rescale(column, j + 1, column[j]);
        for (size_t k = j + 1; k < size; k++) {
            add_scaled(factor + k * size, j + 1, factor[k * size + j], column);
        }
        for (size_t i = 0; i < j; i++) {
            factor[i * size + j] = column[i];
        }
    }
}

ALWAYS_INLINE void rotate(double *restrict a, double *restrict b, size_t count, double cosine,
                          double sine) {
    for (size_t i = 0; i < count; i++) {
        const double old = a[i];
        a[i] = cosine * old - sine * b[i];
        b[i] = sine * old + cosine * b[i];
    }
}

/* Jacobi's rotation, which makes the entry (p, q) zero. False if it was negligible already. */
VECTOR_CLONES static bool annul(double *matrix, size_t size, size_t p, size_t q, double *vectors) {
    double *const first = matrix + p * size;
    double *const second = matrix + q * size;
    const double off = first[q], at_p = first[p], at_q = second[q];
    if (!(fabs(off) > DBL_EPSILON / 2 * sqrt(fabs(at_p)) * sqrt(fabs(at_q)))) {
        return false;
    }
    const double cotangent = (at_q - at_p) / (2 * off); /* of twice the angle */
    const double tangent =
        copysign(1, cotangent) / (fabs(cotangent) + sqrt(1 + cotangent * cotangent));
    const double cosine = 1 / sqrt(1 + tangent * tangent);
    rotate(first, second, size, cosine, tangent * cosine);
    rotate(vectors + p * size, vectors + q * size, size, cosine, tangent * cosine);
    first[p] = at_p - tangent * off;
    second[q] = at_q + tangent * off;
    first[q] = second[p] = 0;
    for (size_t j = 0; j < size; j++) {
        matrix[j * size + p] = first[j];
        matrix[j * size + q] = second[j];
    }
    return true;
}

void dense_eigen(double *matrix, size_t size, double *values, double *vectors) {
    for (size_t i = 0; i < size * size; i++) {
        vectors[i] = i % (size + 1) == 0;
    }
    bool rotated = true;
    for (int sweep = 0; rotated && sweep < MOST_SWEEPS; sweep++) {
        rotated = false;
        for (size_t p = 0; p < size; p++) {
            for (size_t q = p + 1; q < size; q++) {
                rotated |= annul(matrix, size, p, q, vectors);
            }
        }
    }
    for (size_t j = 0; j < size; j++) {
        values[j] = matrix[j * size + j];
    }
    /* Sorting by selection. A quarter turn swaps two vectors exactly, up to a sign. */
    for (size_t j = 0; j < size; j++) {
        for (size_t k = j + 1; k < size; k++) {
            if (values[k] < values[j]) {
                const double smaller = values[k];
                values[k] = values[j];
                values[j] = smaller;
                rotate(vectors + j * size, vectors + k * size, size, 0, 1);
            }
        }
    }
}
