/* Unlike fmaxf and fminf, these become one vector instruction. Given a NaN, they return b. */
#ifndef LACUNA_STATS_EXTREMES_H
#define LACUNA_STATS_EXTREMES_H

#include "base/vector.h"

ALWAYS_INLINE float larger(float a, float b) {
    return a > b ? a : b;
}

ALWAYS_INLINE float smaller(float a, float b) {
    return a < b ? a : b;
}

#endif
