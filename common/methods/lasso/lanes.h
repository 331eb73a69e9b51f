/* Short vectors for the LASSO's small algebra. Arrays are padded with zeros to whole Lanes. */
#ifndef LACUNA_METHODS_LASSO_LANES_H
#define LACUNA_METHODS_LASSO_LANES_H

#include "base/vector.h"

#include <stddef.h>

enum { LANES = 4 };

typedef double Lanes __attribute__((vector_size(LANES * sizeof(double))));

/* One instruction, unlike fmax. */
ALWAYS_INLINE double larger(double a, double b) {
    return a > b ? a : b;
}

ALWAYS_INLINE size_t lanes_for(size_t count) {
    return (count + LANES - 1) / LANES;
}

ALWAYS_INLINE double lanes_sum(const Lanes *lanes) {
    return ((*lanes)[0] + (*lanes)[2]) + ((*lanes)[1] + (*lanes)[3]);
}

ALWAYS_INLINE double lanes_dot(const Lanes *a, const Lanes *b, size_t count) {
    Lanes sum = {0};
    for (size_t i = 0; i < count; i++) {
        sum += a[i] * b[i];
    }
    return lanes_sum(&sum);
}

#endif
