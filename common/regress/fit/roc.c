#include "regress/fit/roc.h"

#include "stats/radix.h"

#include <math.h>

/* A point that only carries on a level or upright stretch takes the place of the last one. */
static void add_point(Roc *roc, RocPoint point) {
    if (roc->count >= 2) {
        const RocPoint *const before = &roc->points[roc->count - 2];
        roc->count -= before->false_positive == point.false_positive ||
                      before->true_positive == point.true_positive;
    }
    roc->points[roc->count++] = point;
}

bool roc_build(const double *score, const double *y, size_t rows, Arena *arena, Roc *roc,
               Error *error) {
    uint64_t *const keys = ARENA_ARRAY(arena, uint64_t, rows);
    uint32_t *const outcome = ARENA_ARRAY(arena, uint32_t, rows);
    *roc = (Roc){.points = ARENA_ARRAY(arena, RocPoint, rows + 1)};
    if (arena->failed) {
        return error_memory(error);
    }
    double events = 0;
    for (uint32_t i = 0; i < rows; i++) {
        keys[i] = radix_key(-score[i]);
        outcome[i] = y[i] != 0;
        events += y[i];
    }
    if (!radix_sort(keys, outcome, rows, error)) {
        return false;
    }
    const double others = (double)rows - events;
    double ones = 0;
    double zeros = 0;
    add_point(roc, (RocPoint){NAN, 0, 0});
    for (size_t first = 0, end = 0; first < rows; first = end) {
        double tied_ones = 0;
        for (; end < rows && keys[end] == keys[first]; end++) {
            tied_ones += outcome[end];
        }
        const double tied_zeros = (double)(end - first) - tied_ones;
        roc->area += tied_zeros * (ones + tied_ones / 2);
        ones += tied_ones;
        zeros += tied_zeros;
        add_point(roc, (RocPoint){-radix_number(keys[first]), zeros / others, ones / events});
    }
    roc->area /= events * others;
    return true;
}
