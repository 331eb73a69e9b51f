/* Fills the holes in each replicate of a stream from its map. */
#ifndef LACUNA_METHODS_SPATIAL_IMPUTE_H
#define LACUNA_METHODS_SPATIAL_IMPUTE_H

#include "call/run.h"

typedef enum { NOISE_NONE, NOISE_RESIDUAL } Noise;

typedef struct {
    const char *weights;
    int link_values; /* a LinkValues */
    const char *unit;
    const char *formula; /* NULL for the value column on a constant */
    const char *by;
    int model;     /* a SpatialModel */
    int predict;   /* a Prediction */
    int noise;     /* a Noise */
    int transform; /* a Transform */
    int absent;    /* an AbsentRule */
    size_t draws;
    double level;
    const char *fit; /* a path, or NULL */
} SpatialOptions;

/* Noisy values and draws are spread out themselves, and get no interval. */
static inline bool spatial_has_intervals(const SpatialOptions *options) {
    return options->noise == NOISE_NONE && options->draws == 0;
}

bool spatial_impute(const Run *run, const SpatialOptions *options, Error *error);

#endif
