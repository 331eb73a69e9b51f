/* A panel's series, as the hierarchical imputer sees them. */
#ifndef LACUNA_METHODS_HIER_SERIES_H
#define LACUNA_METHODS_HIER_SERIES_H

#include "frame/factor.h"
#include "frame/range.h"
#include "stats/extremes.h"

#include <stdint.h>

/* A series moves with those that share its first key column, its second, or nothing at all. For
   refugees the first is the host and the second the origin, in whichever order they were named. */
enum { BY_HOST, BY_ORIGIN, BY_NOTHING, HIER_GROUPINGS, HIER_KEYED_GROUPINGS = BY_NOTHING };
/* A long table has several variables, under a key column such as `indicator`. */
enum { BY_VARIABLE = HIER_GROUPINGS };

/* Of those who came, the share that is still there a period later. */
#define HIER_STAYING 0.88F

/* The people who had come by the end of a period. */
typedef struct {
    float all;
    float staying; /* of those, the people who are still there */
} HierArrivals;

typedef struct {
    size_t first; /* its first cell in its panel */
    size_t cells;
    const double *observed;       /* of each cell, or NAN */
    const Range *censored;        /* of each cell, what it says of its value; or NULL */
    const HierArrivals *arrivals; /* of each cell; or NULL */
    const uint32_t *period;       /* of each cell: its place in `times` */
    const double *times;
    uint64_t key;
    uint64_t group[BY_VARIABLE + 1];
    const char *variable; /* its name, or NULL if there is only one */
} HierSeries;

typedef struct {
    HierSeries *series;
    size_t count;
} HierSample;

static inline double hier_time(const HierSeries *series, size_t cell) {
    return series->times[series->period[cell]];
}

static inline Range hier_cell_range(const HierSeries *series, size_t cell) {
    return series->censored != NULL ? series->censored[cell] : RANGE_ALL;
}

typedef struct {
    size_t cells;
    size_t observed;
} HierExtent;

HierExtent hier_extent(HierSample sample);

/* The least and the largest of the values that are not NAN; least > most if there are none. */
Range hier_span(const double *values, size_t count);

/* The mean time between two neighbouring cells. */
double hier_period(HierSample sample);

/* The series of both, in a new array. If memory runs out, the arena says so. */
HierSample hier_sample_join(HierSample first, HierSample second, Arena *arena);

/* The series' groups under one grouping. */
typedef struct {
    uint64_t *keys; /* rising */
    size_t count;
} HierGroups;

/* If memory runs out, the arena says so. */
HierGroups hier_groups(HierSample sample, size_t grouping, Arena *arena);
/* SIZE_MAX if it is not there. */
size_t hier_group_place(HierGroups groups, uint64_t key);
/* The series of each group, all of which `groups` must have. False if memory ran out. */
bool hier_group_members(HierSample sample, size_t grouping, HierGroups groups, Arena *arena,
                        Grouping *members);

#endif
