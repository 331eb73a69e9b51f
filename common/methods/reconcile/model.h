/* The posterior distribution of every gap: its quantiles, and draws from it. */
#ifndef LACUNA_METHODS_RECONCILE_MODEL_H
#define LACUNA_METHODS_RECONCILE_MODEL_H

#include "methods/reconcile/base.h"

typedef struct {
    const Stocks *stocks;
    Constants constants;
    Grid grid;
    Prior *priors;   /* of each slot */
    BaseYear **base; /* host * periods + t; NULL unless the year has a residual to share */
} Model;

/* By slot. */
typedef struct {
    double *value;
    double *lower; /* NULL in a draw */
    double *upper;
    bool *unbounded; /* the value lies outside its host's total */
} Estimates;

/* These are false if memory runs out. The model keeps `stocks`. */
bool model_fit(const Stocks *stocks, const Constants *constants, Arena *arena, Model *model);

/* Whether the host has one to share in some year. */
bool model_has_residual(const Model *model, size_t host);

/* Medians, and central intervals at that level. */
bool model_summarise(const Model *model, double level, const Estimates *estimates);

typedef struct {
    uint64_t seed;
    uint64_t replicate;
    uint64_t draw;
} DrawKey;

bool model_draw(const Model *model, DrawKey key, const Estimates *estimates);

#endif
