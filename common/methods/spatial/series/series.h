/* A map through time. Each unit follows a random walk of its own, and its neighbours, the whole map
   and its covariates explain what that misses. */
#ifndef LACUNA_METHODS_SPATIAL_SERIES_SERIES_H
#define LACUNA_METHODS_SPATIAL_SERIES_SERIES_H

#include "methods/spatial/blend/blend.h"
#include "methods/spatial/series/reach.h"
#include "methods/spatial/series/track.h"

/* The outcome and the covariates are by cell, and the geography is by unit. */
typedef struct {
    size_t units;
    const uint32_t *first; /* unit u has the cells first[u] to first[u + 1] - 1, in time order */
    const uint32_t *period;
    const double *time; /* by cell */
    size_t periods;
    bool fills_unseen;  /* a unit with no value at all gets its level from the map */
    double usual_step;  /* the mean squared step of all maps, where they compare; or 0 */
    const Reach *reach; /* or NULL */
} Timeline;

/* The regressors that come before the covariates. */
enum { SIGNAL_NEIGHBORS, SIGNAL_MAP, SIGNALS };

/* It points into itself, so do not copy it. */
typedef struct {
    BlendInput input;
    Timeline line;
    Sites sites;
    bool still;     /* no series ever moves */
    double typical; /* the variance of all steps */
    bool *seen;     /* by unit: some cell has a site */
    double *size;   /* by unit: the variance of its steps, as they stand */
    double step;    /* of the walk, and */
    double nugget;  /* of the noise, over that size */
    Normal start;   /* of each unit's level */
    double *noise;  /* by cell */
    double *imprecision;
    size_t columns;     /* of regressors */
    double *x;          /* by column and cell */
    double *x_variance; /* beside it: of a covariate's hole */
    double *beta;
    double *beta_error;
    double *unseen; /* by cell: the share of its neighbours that are not seen then */
    double *shared; /* by cell: the share of its variance that it has in common with its period */
    bool has_levels;
    Blend levels; /* of the units' means */
    double *scratch;
    Forecasts forecasts;
    Arena arena;
} Series;

/* Call series_free whether or not this succeeds. */
bool series_fit(const BlendInput *input, const Timeline *line, Series *series, Error *error);
void series_free(Series *series);

/* Fills each NAN by linear interpolation within its unit, and the ends with the nearest value.
   `variance`, which may be NULL, gets that of a random walk. A unit with no value stays NAN. */
bool timeline_interpolate(const Timeline *line, double *values, double *variance, Error *error);

#endif
