/* One group of rows: from its cells to a fit, and from the fit back to its cells. */
#ifndef LACUNA_METHODS_SPATIAL_GROUP_H
#define LACUNA_METHODS_SPATIAL_GROUP_H

#include "io/stream/old_fill.h"
#include "methods/spatial/atlas.h"
#include "methods/spatial/fit.h"
#include "methods/spatial/impute.h"
#include "methods/spatial/placement.h"
#include "methods/spatial/scale.h"
#include "model/frame.h"

/* What the groups of one replicate and draw share. Each writes only to its own rows. */
typedef struct {
    const SpatialOptions *options;
    Transform transform;
    const PlacementRules *rules;
    Atlas *atlas;
    uint64_t seed;
    const TextPart *part;
    Placement placement;
    Frame frame;
    Fill fill;
    double top;     /* scale_top of all groups */
    bool negative;  /* an observed value is */
    uint32_t *slot; /* by row: a gap's place among those of its group */
} GroupJob;

typedef struct {
    SpatialModel model; /* MODEL_AUTO if there was no need to fit */
    size_t gaps;
    size_t islands; /* gaps that were filled by OLS instead */
    bool mainland;  /* the model was fitted without the islands */
    bool at_limit;  /* rho is at an end of its range */
    Buffer omitted; /* the names of its lags that were left out as collinear */
    double *draws;  /* by draw, then by gap in the order of the group's rows; from malloc */
    Buffer fit;     /* the rows for --fit */
} GroupResult;

bool group_impute(const GroupJob *job, size_t group, GroupResult *result, Error *error);
/* Puts a draw, from 1, into the job's fill. */
void group_take_draw(const GroupJob *job, size_t group, const GroupResult *result, size_t draw);
void group_result_free(GroupResult *result);

#endif
