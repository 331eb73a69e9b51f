/* What the units' data in a window say about a Gaussian process. With its holes integrated out,
   unit i has the precision Q_i = Q - Q H_i Q, where H_i is the covariance of the holes. */
#ifndef LACUNA_METHODS_JOINT_EVIDENCE_H
#define LACUNA_METHODS_JOINT_EVIDENCE_H

#include "methods/joint/holes.h"
#include "methods/joint/process.h"

/* The time effects of each layer's groups, over a stretch: by group, period and variable. */
typedef struct {
    Stretch stretch;
    double *mean[MOST_LAYERS];
    const double *peers; /* by cell, what each unit's peers add; NULL if nothing */
} Effects;

Effects effects_create(const Grid *grid, Stretch stretch, Arena *arena);
double *effects_of_group(const Effects *effects, const Grid *grid, size_t layer, size_t group);
/* x += sign times the sum of a unit's time effects in a stretch. */
void effects_add(const Effects *effects, const Grid *grid, size_t unit, Stretch stretch,
                 double sign, double *x);

/* One unit's values in a stretch, less its time effects, and the certainty of each. */
typedef struct {
    double *value;
    double *certainty;
    Holes holes;
} Residual;

Residual residual_create(size_t cells, Arena *arena);
/* False if memory ran out while it was used. */
bool residual_free(Residual *residual);
/* Reads them, as z if `scaled`. */
void residual_read(Residual *residual, const Grid *grid, const Effects *effects, size_t unit,
                   Stretch stretch, bool scaled);
/* Reads them, factors the holes and fills them. `precision` is the stretch's. */
void residual_complete(Residual *residual, const Grid *grid, const Effects *effects, size_t unit,
                       Stretch stretch, bool scaled, Band precision);
bool grid_has_data(const Grid *grid, size_t unit, Stretch stretch);

enum { BATCH = 24 };

/* Room for a batch of units, which threads share out. */
typedef struct {
    Residual unit[BATCH];
    double *values; /* those of all of them, by rows */
} Batch;

Batch *batch_create(size_t cells, Arena *arena);
/* False if memory ran out while it was used. */
bool batch_free(Batch *batch);

typedef struct {
    const Grid *grid;
    const Effects *effects;
    Stretch stretch;
    Band precision; /* of a unit in the stretch */
    Batch *batch;
    double *work[2]; /* each with the room of that matrix, or of a batch */
} Window;

/* Sums over units, of weight 1 or their own. */
typedef struct {
    Band information; /* of w Q_i */
    double *score;    /* of w Q_i r_i */
    Band scatter;     /* of Q_i z_i z_i' Q_i */
    double weight;
    size_t units;
} Evidence;

/* Room for a window and its evidence. Its batch must be freed. */
Window window_create(const Grid *grid, const Timing *timing, Evidence *evidence, Arena *arena);
/* The information and score about a group's time effects. */
void evidence_of_group(const Window *window, const Layer *layer, size_t group, Evidence *evidence);
/* The information and scatter of all units, for the covariance of z. */
void evidence_of_units(const Window *window, Evidence *evidence);

#endif
