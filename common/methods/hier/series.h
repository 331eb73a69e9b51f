/* The series that the hierarchical imputer sees, and the log-like scale on which it sees them. */
#ifndef LACUNA_METHODS_HIER_SERIES_H
#define LACUNA_METHODS_HIER_SERIES_H

#include "base/arena.h"

#include <math.h>
#include <stdint.h>

/* A series moves with those that share its first key column, its second, or nothing at all. */
enum { HIER_KEYED_GROUPINGS = 2, HIER_GROUPINGS = HIER_KEYED_GROUPINGS + 1 };

/* It has at least one observed value. */
typedef struct {
    size_t first; /* its first cell in its panel */
    size_t cells;
    const double *observed; /* of each cell, or NAN */
    const uint32_t *period; /* of each cell: its place in `times` */
    const double *times;
    uint64_t key;
    uint64_t group[HIER_GROUPINGS];
} HierSeries;

typedef struct {
    const HierSeries *series;
    size_t count;
} HierSample;

static inline double hier_time(const HierSeries *series, size_t cell) {
    return series->times[series->period[cell]];
}

/* level = sign(value) ln(1 + |value| / knee) / step: linear below the knee, logarithmic above it,
   and in units of the mean change between one observation and the next. */
typedef struct {
    double origin; /* values are measured from here; 0 unless they differ only in late digits */
    double knee;
    double step;
    double top;    /* the level of the highest value that any cell may get */
    double start;  /* the first time */
    double period; /* the mean time between two cells */
} HierScale;

HierScale hier_scale_fit(HierSample sample, bool counts);

static inline double hier_level(const HierScale *scale, double value) {
    const double offset = value - scale->origin;
    return copysign(log1p(fabs(offset) / scale->knee), offset) / scale->step;
}

static inline double hier_value(const HierScale *scale, double level) {
    return scale->origin + copysign(expm1(fabs(level) * scale->step), level) * scale->knee;
}

typedef struct {
    size_t cells;
    size_t observed;
    double least; /* of the observed values */
    double most;
} HierExtent;

HierExtent hier_extent(HierSample sample);

#endif
