/* The steps of series_fit. */
#ifndef LACUNA_METHODS_SPATIAL_SERIES_PARTS_H
#define LACUNA_METHODS_SPATIAL_SERIES_PARTS_H

#include "methods/spatial/series/series.h"

static inline Track series_track(const Series *series, size_t unit) {
    const size_t first = series->line.first[unit];
    return (Track){series->line.first[unit + 1] - first, series->line.time + first,
                   series->noise + first, series->step * series->size[unit], series->start};
}

/* The mean of a unit's squared steps per unit of time, with how many there are. */
typedef struct {
    double squares;
    double count;
} StepSum;

StepSum timeline_steps(const Timeline *line, const double *values, size_t first, size_t end);

/* What is usual on other maps counts as much as this many steps of the map in hand. */
enum { BORROWED_STEPS = 30 };

/* The size of a unit with such steps. */
double series_size(const Series *series, StepSum steps);

/* Sets the tails, and scales each gap's variance by its distance from a value. */
bool horizons_calibrate(Series *series, const double *residual, Error *error);

/* Gives the gaps the tails of line.reach, and beyond each series' ends its spread too. */
void reach_apply(const Series *series);

/* Sets the two signals and `unseen`, from each cell's latent value as its own series has it. */
bool signals_find(Series *series, const double *own, Error *error);

/* Gives the units with no value their level from the map, and sets their cells' cavities. */
bool unseen_fill(Series *series, const double *latent, Error *error);

bool series_draw(void *model, Random *random, double *z, Error *error);

#endif
