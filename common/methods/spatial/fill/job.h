/* One replicate and draw, and the groups of rows that it is fitted in. */
#ifndef LACUNA_METHODS_SPATIAL_FILL_JOB_H
#define LACUNA_METHODS_SPATIAL_FILL_JOB_H

#include "call/parts.h"
#include "methods/spatial/blend/blend.h"
#include "methods/spatial/fill/placement.h"
#include "methods/spatial/series/reach.h"
#include "model/design.h"

/* --totals, as it bears on the gaps. */
typedef struct {
    size_t count;
    uint32_t *of_row; /* the total that a gap counts towards, or NO_LEVEL */
    double *rest;     /* of each total, less the values that are there */
} GapTotals;

/* A covariate with holes, as it is written out. */
typedef struct {
    size_t variable; /* of the formula */
    Cells cells;
    Domain domain;
    Fill fill;
    size_t holes;
    uint32_t *slot; /* by row: its place among the holes */
    double *draws;  /* by draw, then by slot */
} FilledCovariate;

/* What the groups share. Each writes only to its own rows. */
typedef struct {
    Plan *plan;
    Part *part;
    PlacementRules rules;
    Placement placement;
    Frame frame;
    size_t draws; /* to be made */
    Fill fill;
    uint32_t *slot; /* by row: a gap's place among those of its group */
    double top;     /* scale_top of all groups */
    Range reported; /* the least and the greatest value */
    /* The rest is for the default model. The outcome's units are rows. */
    Outcome outcome;
    double *coordinate[2]; /* or NULL */
    GapTotals totals;
    FilledCovariate *covariates;
    size_t covariate_count;
    double *unreported; /* by row, if series are pairs of host and origin: see unreported.h */
    bool choose_form;   /* each group does */
    double usual_step;  /* see Timeline */
    const Reach *reach; /* likewise */
} Job;

typedef struct {
    size_t gaps;
    bool fitted;
    SpatialModel model;
    size_t islands; /* gaps that were filled by OLS instead */
    bool mainland;  /* the model was fitted without the islands */
    bool at_limit;  /* rho is at an end of its range */
    Buffer omitted; /* the names of its lags that were left out as collinear */
    Buffer told;    /* what the default model chose, for a note */
    double *draws;  /* by draw, then by slot; from malloc */
    Table fit;      /* the terms for --fit */
} GroupResult;

/* Reads all but the placement. */
bool job_read(Job *job, Error *error);
bool job_read_totals(Job *job, Error *error);

static inline Rows job_rows(const Job *job, size_t group) {
    const Grouping *const rows = &job->placement.rows;
    return (Rows){rows->member + rows->first[group], rows->first[group + 1] - rows->first[group]};
}

static inline bool job_is_gap(const Job *job, size_t row) {
    return job->placement.cells.kind[row] == CELL_MISSING;
}

/* Two columns of one table must not share their draws. */
static inline uint64_t job_column_key(const Job *job) {
    return text_hash(text_of(job->part->table.header->names[job->rules.cells.value]), 0);
}

/* Keyed by the group as well. `draw` counts from 0. */
Random job_random(const Job *job, size_t group, size_t draw, uint64_t series);
/* Says which group, replicate and file an error is of. It is false. */
bool job_blame(const Job *job, size_t group, Error *error);

/* The map of some rows' units. */
typedef struct {
    Rows rows;
    PreparedMap *map;
    PreparedMap *own;
} GroupMap;

/* `whole` is of the rows, and `mainland`, unless NULL, of those that have a link either way; its
   map is NULL if none has. `places` gets their places among the rows. Free each `own`. */
bool job_find_maps(const Job *job, Rows rows, Arena *arena, GroupMap *whole, GroupMap *mainland,
                   const uint32_t **places, Error *error);

/* These fill a group's gaps, or its draws, and the rest of its result. */
bool group_fill_named(const Job *job, size_t group, GroupResult *result, Error *error);
bool group_fill_default(const Job *job, size_t group, GroupResult *result, Error *error);

#endif
