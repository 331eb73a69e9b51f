/* Filling the holes in a map, and drawing data on one. */
#ifndef LACUNA_METHODS_SPATIAL_SPATIAL_H
#define LACUNA_METHODS_SPATIAL_SPATIAL_H

#include "call/operation.h"

typedef struct {
    const Table *weights; /* links: from, to and perhaps weight */
    const Table *map;     /* centroids: id, and x and y or longitude and latitude */
    const char *coords;
    const char *unit;
    const char *time;
    const char *by;
    const char *formula; /* NULL for the value column on a constant */
    int family;          /* a Family */
    const char *trials;
    const char *precision;
    const char *bounds;
    const Table *totals;
    int transform; /* a Transform */
    int absent;    /* an AbsentRule */
    int model;     /* a place among the option's choices */
    int predict;   /* a Prediction */
    int noise;     /* a Noise */
    size_t draws;
    double level;
    Output *fit;
} SpatialOptions;

typedef struct {
    const Table *weights;
    double rho;
    double lambda;
    const char *delta; /* these four are lists of numbers */
    const char *beta;
    const char *theta;
    const char *gamma;
    double sd_v;
    double sd_e;
    size_t replicates;
    Shard shard;
} SimulateOptions;

extern const Operation IMPUTE_SPATIAL;
extern const Operation SIMULATE;

#endif
