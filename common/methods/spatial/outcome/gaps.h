/* From forecasts to values, limits and draws, which add up to any totals that are known. */
#ifndef LACUNA_METHODS_SPATIAL_OUTCOME_GAPS_H
#define LACUNA_METHODS_SPATIAL_OUTCOME_GAPS_H

#include "methods/spatial/outcome/forecasts.h"

/* The gaps first..end-1 add up to `sum`, which their ranges allow. */
typedef struct {
    size_t first;
    size_t end;
    double sum;
} KnownSum;

/* Give the first five. The sums cover the first gaps, in order. */
typedef struct {
    const Forecasts *forecasts;
    size_t count;
    const uint32_t *unit;
    const KnownSum *sums;
    size_t sum_count;
    Marginal *marginal;
    double *quantiles; /* of the gaps in sums, on a grid of normal scores */
    double *by_unit;   /* scratch */
    double *score;
} Gaps;

bool gaps_prepare(Gaps *gaps, Arena *arena, Error *error);
/* The results are by gap. */
bool gaps_summarise(const Gaps *gaps, double level, double *value, Range *interval, Error *error);
bool gaps_draw(const Gaps *gaps, Random *random, double *values, Error *error);

#endif
