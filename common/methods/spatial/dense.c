#include "methods/spatial/dense.h"

#include "base/vector.h"

ALWAYS_INLINE double dot(const double *a, const double *b, size_t count) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

ALWAYS_INLINE void add_product(const double *x, size_t rows, size_t columns,
                               const double *coefficients, double scale, double *restrict y) {
    for (size_t j = 0; j < columns; j++) {
        const double factor = scale * coefficients[j];
        for (size_t i = 0; i < rows; i++) {
            y[i] += factor * x[j * rows + i];
        }
    }
}

VECTOR_CLONES double dense_dot(const double *a, const double *b, size_t count) {
    return dot(a, b, count);
}

VECTOR_CLONES void dense_add_product(const double *x, size_t rows, size_t columns,
                                     const double *coefficients, double scale, double *y) {
    add_product(x, rows, columns, coefficients, scale, y);
}

VECTOR_CLONES void dense_subtract_gram(const double *x, size_t rows, size_t columns, double *out) {
    for (size_t j = 0; j < columns; j++) {
        for (size_t i = 0; i <= j; i++) {
            out[j * columns + i] -= dot(x + i * rows, x + j * rows, rows);
        }
    }
}

VECTOR_CLONES void dense_divide(double *x, size_t rows, size_t columns, const double *triangle,
                                size_t stride) {
    for (size_t j = 0; j < columns; j++) {
        double *const column = x + j * rows;
        add_product(x, rows, j, triangle + j * stride, -1, column);
        const double inverse = 1 / triangle[j * stride + j];
        for (size_t i = 0; i < rows; i++) {
            column[i] *= inverse;
        }
    }
}

void dense_back_substitute(const double *triangle, size_t size, size_t stride, double *x) {
    for (size_t j = size; j-- > 0;) {
        x[j] /= triangle[j * stride + j];
        for (size_t i = 0; i < j; i++) {
            x[i] -= triangle[j * stride + i] * x[j];
        }
    }
}
