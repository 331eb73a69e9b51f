#include "methods/spatial/series/track.h"

/* In precisions, knowing nothing is 0. */
typedef struct {
    double mean;
    double precision;
} Belief;

static Belief join(Belief belief, double mean, double variance) {
    if (isinf(variance)) {
        return belief;
    }
    const double precision = belief.precision + 1 / variance;
    return (Belief){belief.mean + (mean - belief.mean) / (variance * precision), precision};
}

/* Between the cell and the one before it. */
static Belief walk(const Track *track, Belief belief, size_t cell) {
    const double variance = track->step * (track->time[cell] - track->time[cell - 1]);
    return (Belief){belief.mean, belief.precision / (1 + belief.precision * variance)};
}

void track_filter(const Track *track, const double *values, Normal *level) {
    Belief belief = {track->start.mean, 1 / track->start.variance};
    for (size_t cell = 0; cell < track->count; cell++) {
        belief = cell > 0 ? walk(track, belief, cell) : belief;
        level[cell] = (Normal){belief.mean, 1 / belief.precision};
        belief = join(belief, values[cell], track->noise[cell]);
    }
}

void track_leave_out(const Track *track, const double *values, Normal *level) {
    track_filter(track, values, level);
    Belief later = {0, 0};
    for (size_t cell = track->count; cell-- > 0;) {
        const Belief both = join(later, level[cell].mean, level[cell].variance);
        level[cell] = (Normal){both.mean, 1 / both.precision};
        later = join(later, values[cell], track->noise[cell]);
        later = cell > 0 ? walk(track, later, cell) : later;
    }
}

void track_draw(const Track *track, Random *random, double *precision, double *errors) {
    Belief later = {0, 0};
    for (size_t cell = track->count; cell-- > 0;) {
        later = join(later, 0, track->noise[cell]);
        precision[cell] = later.precision;
        later = cell > 0 ? walk(track, later, cell) : later;
    }
    Normal before = {0, track->start.variance};
    for (size_t cell = 0; cell < track->count; cell++) {
        if (cell > 0) {
            before = (Normal){errors[cell - 1],
                              track->step * (track->time[cell] - track->time[cell - 1])};
        }
        const Belief both = join((Belief){0, precision[cell]}, before.mean, before.variance);
        errors[cell] = both.mean + random_normal(random) / sqrt(both.precision);
    }
}
