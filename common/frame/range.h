/* A closed interval. An end that is not known is infinite. */
#ifndef LACUNA_FRAME_RANGE_H
#define LACUNA_FRAME_RANGE_H

#include <math.h>
#include <stdbool.h>

typedef struct {
    double least;
    double most;
} Range;

#define RANGE_ALL ((Range){-INFINITY, INFINITY})

static inline bool range_is_limited(Range range) {
    return range.least > -INFINITY || range.most < INFINITY;
}

/* Takes in the value, unless it is NAN. Start from {INFINITY, -INFINITY}. */
static inline void range_extend(Range *range, double value) {
    *range = (Range){fmin(range->least, value), fmax(range->most, value)};
}

/* NAN stays NAN. */
static inline double range_clamp(Range range, double value) {
    if (value < range.least) {
        return range.least;
    }
    return value > range.most ? range.most : value;
}

/* The part of `inner` that lies in `outer`; if there is none, the end of `inner` nearest to it. */
static inline Range range_within(Range inner, Range outer) {
    return (Range){range_clamp(inner, outer.least), range_clamp(inner, outer.most)};
}

#endif
