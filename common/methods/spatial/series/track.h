/* One unit's series as a random walk that is seen with noise: the local level model. */
#ifndef LACUNA_METHODS_SPATIAL_SERIES_TRACK_H
#define LACUNA_METHODS_SPATIAL_SERIES_TRACK_H

#include "methods/spatial/outcome/outcome.h"
#include "stats/random.h"

typedef struct {
    size_t count;
    const double *time;
    const double *noise; /* a positive variance by cell; INFINITY where nothing is seen */
    double step;         /* the walk's variance over one unit of time */
    Normal start;        /* of the first level; its variance may be INFINITY */
} Track;

/* Each cell's level given the cells before it. */
void track_filter(const Track *track, const double *values, Normal *level);
/* Each cell's level given all other cells. With no noise, that is linear interpolation. */
void track_leave_out(const Track *track, const double *values, Normal *level);
/* One joint draw of the levels' errors given all cells. `precision` is scratch. */
void track_draw(const Track *track, Random *random, double *precision, double *errors);

#endif
