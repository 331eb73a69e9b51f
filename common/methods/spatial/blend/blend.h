/* The default for one map: several models, averaged with weights from their leave-out errors. */
#ifndef LACUNA_METHODS_SPATIAL_BLEND_BLEND_H
#define LACUNA_METHODS_SPATIAL_BLEND_BLEND_H

#include "methods/spatial/field/process.h"
#include "methods/spatial/lag/fit.h"
#include "methods/spatial/outcome/forecasts.h"

typedef enum { MEMBER_PROCESS, MEMBER_FOREST, MEMBER_KRIGED, MEMBER_LAG, MEMBER_COUNT } Member;

typedef struct {
    const char *term; /* in --fit */
    const char *words;
} MemberName;

extern const MemberName MEMBER_NAMES[MEMBER_COUNT];

/* Groups of units, of which some are missing as a whole. All is NULL if none is. */
typedef struct {
    const char *column;
    const uint32_t *first; /* by unit: the first of its state */
    const bool *missing;   /* by unit: its state is */
} States;

/* There must be places or a map. */
typedef struct {
    const Place *places;
    PreparedMap *map;      /* of all units */
    PreparedMap *mainland; /* of those that have a link; NULL if none has */
    const uint32_t *mainland_units;
    States states;
} Geography;

typedef struct {
    Outcome outcome;
    Covariates covariates; /* they are changed in place; NAN is a hole */
    Geography geography;
    bool choose_form;
    bool process_only; /* with the covariates as they stand */
    bool is_regressor; /* a forest must earn its weight, since its noise would flatten the slope */
    const Observer *observer;
} BlendInput;

/* It points into itself, so do not copy it. */
typedef struct {
    BlendInput input;
    Trend trend;
    bool has_process;
    Process process;
    Sampler sampler; /* made at the first draw */
    bool has_lag;
    SpatialFit lag;
    double *lag_mean; /* by hole, if the lag model stands alone */
    double *lag_sd;
    double *lag_draw;
    double weight[MEMBER_COUNT];
    uint32_t *region; /* by unit: the first gap of its region */
    double *shift;    /* by that gap: the region's, in the draw in hand */
    Forecasts forecasts;
    Arena arena;
} Blend;

/* Call blend_free whether or not this succeeds. */
bool blend_fit(const BlendInput *input, Blend *blend, Error *error);
void blend_free(Blend *blend);

#endif
