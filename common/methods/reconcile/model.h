/* The posterior distribution of every gap: its quantiles, and draws from it. */
#ifndef LACUNA_METHODS_RECONCILE_MODEL_H
#define LACUNA_METHODS_RECONCILE_MODEL_H

#include "methods/reconcile/base.h"

typedef struct {
    const Stocks *stocks;
    Constants constants;
    Grid grid;
    Claims *claims; /* host * periods + t */
    Base *base;     /* the same; laid out in the reporting years of hosts that have a residual */
} Model;

/* NULL unless the year has a residual to share. */
static inline const Base *model_base(const Model *model, size_t year) {
    return model->base[year].residual > 0 ? &model->base[year] : NULL;
}

/* By slot. */
typedef struct {
    double *value;
    double *lower; /* NULL in a draw */
    double *upper;
    bool *unbounded; /* the value lies outside its host's total */
} Estimates;

/* These are false if memory runs out. The model keeps `stocks`. */
bool model_fit(const Stocks *stocks, const Constants *constants, Arena *arena, Model *model);

/* Medians, and central intervals at that level. */
bool model_summarise(const Model *model, double level, const Estimates *estimates);

typedef struct {
    uint64_t seed;
    uint64_t replicate;
    uint64_t draw;
} DrawKey;

bool model_draw(const Model *model, DrawKey key, const Estimates *estimates);

#endif
