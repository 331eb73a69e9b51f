/* What a call's options come to, before any row is read. */
#ifndef LACUNA_METHODS_SPATIAL_FILL_PLAN_H
#define LACUNA_METHODS_SPATIAL_FILL_PLAN_H

#include "methods/spatial/lag/atlas.h"
#include "methods/spatial/lag/fit.h"
#include "methods/spatial/lag/scale.h"
#include "methods/spatial/outcome/outcome.h"
#include "methods/spatial/spatial.h"
#include "model/formula.h"
#include "weights/map.h"

/* The lag models follow these, in the order of SpatialModel. */
enum { CHOICE_AUTO, CHOICE_GP, CHOICE_LAG };
#define MODEL_CHOICES "auto|gp|aicc|ols|slx|slm|sem|sdm|sdem"

typedef enum { NOISE_NONE, NOISE_RESIDUAL } Noise;

/* It points into itself, so do not copy it. */
typedef struct {
    const Run *run;
    const SpatialOptions *options;
    Formula formula;
    Transform transform;
    Family family;
    Bounds bounds;
    bool named; /* a lag model, as it stands */
    SpatialModel model;
    bool has_map; /* from the links, or else from the centroids' ids */
    Map map;
    Atlas atlas;
    double *centroid[2]; /* by unit of the map, with NAN for one that has no shape; or NULL */
    bool degrees;        /* of the centroids */
    Arena arena;
} Plan;

/* Call plan_free whether or not this succeeds. */
bool plan_make(const Run *run, const SpatialOptions *options, Plan *plan, Error *error);
void plan_free(Plan *plan);

/* Noisy values and draws are spread out themselves, and get no interval. */
static inline bool plan_has_intervals(const Plan *plan, size_t draws) {
    return plan->options->noise == NOISE_NONE && draws == 0;
}

bool spatial_impute(const Run *run, const void *options, Error *error);

#endif
