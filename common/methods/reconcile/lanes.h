/* Cells are worked on sixteen at a time, in single precision, so that a loop over them is one
   vector instruction for each operation. */
#ifndef LACUNA_METHODS_RECONCILE_LANES_H
#define LACUNA_METHODS_RECONCILE_LANES_H

#include "stats/elementary.h"
#include "stats/extremes.h"

#include <stddef.h>

enum { LANES = 16 };
typedef float Lanes[LANES];

/* Unrolled first, the loop would no longer be seen as one vector. */
#define FOR_LANES(i) _Pragma("GCC unroll 1") for (size_t i = 0; (i) < LANES; (i)++)

static inline size_t blocks_for(size_t count) {
    return (count + LANES - 1) / LANES;
}

ALWAYS_INLINE float within(float x, float low, float high) {
    return smaller(larger(x, low), high);
}

/* In a fixed order. */
ALWAYS_INLINE float lanes_sum(const Lanes x) {
    float quarter[LANES / 4];
    for (size_t i = 0; i < LANES / 4; i++) {
        quarter[i] = (x[i] + x[i + LANES / 2]) + (x[i + LANES / 4] + x[i + 3 * LANES / 4]);
    }
    return (quarter[0] + quarter[2]) + (quarter[1] + quarter[3]);
}

/* A chance with its complement, since subtracting from 1 would lose a small one. */
typedef struct {
    float yes;
    float no;
} Chance;

ALWAYS_INLINE Chance chance_of_logit(float logit) {
    const float odds = math_expf(within(logit, -20, 20));
    const float no = 1 / (1 + odds);
    return (Chance){odds * no, no};
}

#endif
