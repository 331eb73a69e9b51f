/* The joint model on plain arrays: fit it, then ask for intervals or draws. */
#ifndef LACUNA_METHODS_JOINT_MODEL_H
#define LACUNA_METHODS_JOINT_MODEL_H

#include "methods/joint/levels.h"
#include "methods/joint/posterior.h"
#include "methods/joint/spread.h"
#include "variable/transformation.h"

/* Something that units have in common, such as a key column's value. */
typedef struct {
    const uint32_t *group; /* of each unit */
    size_t count;
} Partition;

/* Cells are in a Grid's order. Within a period the last variable is drawn first, so variables of 0
   and 1 should come last: the others then follow what was drawn for them. */
typedef struct {
    size_t units;
    size_t periods;
    size_t variables;
    size_t season;
    const double *value;   /* NAN unless reported */
    const Range *said;     /* by cell: what a censored one says, or RANGE_ALL; NULL if none is */
    const Domain *domains; /* by variable */
    const Partition *partitions;
    size_t partition_count;
    const double *traits; /* numbers that describe the units, by trait and unit; NAN if unknown */
    size_t trait_count;
} Problem;

typedef struct {
    Transformation transformation;
    double ceiling; /* above it, a log scale is undone along its tangent */
    Range support;  /* on that scale: the distribution is cut here, not piled up at the ends */
} Scaling;

typedef struct {
    Problem problem;
    Scaling *scalings; /* by variable */
    Grid grid;
    Timing timing; /* this and the next four only with several periods */
    Fit fit;
    TimeEffects time_effects;
    Conditional conditional;
    Spread *spreads;
    Levels levels;
    Student *level; /* by series: of an empty one, or of a cross-section's hole */
} Model;

bool joint_fit(const Problem *problem, const Observer *observer, Arena *arena, Model *model,
               Error *error);

/* Its last part, which sets `levels` and `level`. */
bool joint_fit_levels(Model *model, Arena *arena, Error *error);

/* Where a cell's latent value may lie. */
Range joint_latent_range(const Model *model, size_t cell);
/* From the latent value to one that the cell can take. */
double joint_value(const Model *model, size_t cell, double latent);

/* How much wider than the model's a cell's own error is. A series' past errors say less of cells
   that are far from its values. */
double joint_spread(const Model *model, size_t cell);

/* The median and the interval of every cell that is not reported, by cell. */
void joint_summarize(const Model *model, double level, double *value, double *lower, double *upper);

typedef struct {
    uint64_t seed;
    uint64_t replicate;
    uint64_t draw;
    uint64_t part; /* keeps apart the models of one table */
} DrawKey;

/* One draw of all those cells together. */
bool joint_draw(const Model *model, DrawKey key, double *value, Error *error);

#endif
