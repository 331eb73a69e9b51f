/* How far series rise and fall, measured on all maps together. Beyond a series' ends its own steps
   are a poor guide: a calm series may have begun with a jump, and one that is already among the
   largest can fall much further than it can rise. */
#ifndef LACUNA_METHODS_SPATIAL_SERIES_REACH_H
#define LACUNA_METHODS_SPATIAL_SERIES_REACH_H

#include "methods/spatial/outcome/forecasts.h"

/* Spreads are measured at 1, 2, 4 and so on periods, and for values in equal bands of the scale. */
enum { HORIZONS = 7, REACH_BANDS = 6 };

typedef enum { LOOKING_BACK, LOOKING_AHEAD, DIRECTIONS_OF_TIME } Direction;

/* The fall, or the rise, at each horizon; NAN where there are too few pairs. */
typedef struct {
    double usual[HORIZONS];   /* one pair in 20 goes further */
    double extreme[HORIZONS]; /* one in 200 does */
    double tails[HORIZONS];   /* of the Shape that has both */
} Fan;

typedef struct {
    Transformation scale;
    Range span;           /* of the latent values */
    double matched_score; /* the normal limit of MATCHED_LEVEL, which every gap needs */
    Fan fan[REACH_BANDS][DIRECTIONS_OF_TIME][SIDES];
    size_t top; /* the highest band that has pairs enough */
} Reach;

/* The rows, listed series by series and in time order. */
typedef struct {
    size_t count;
    const uint32_t *row;
    const uint32_t *series; /* by row */
} Listing;

/* NULL on failure. */
const Reach *reach_measure(const Outcome *outcome, Listing listing, Arena *arena, Error *error);

/* Interpolates what was measured at each horizon. */
double horizon_at(const double *measured, size_t distance);
/* Pairs overlap, so far ones say less. Series that have stood still can yet move, so a wider spread
   than was expected is taken as it is. */
double horizon_weigh(double expected, double measured, size_t pairs, size_t horizon);

#endif
