/* Maximum likelihood for six models of a variable on a map, and the choice among them. */
#ifndef LACUNA_METHODS_SPATIAL_LAG_FIT_H
#define LACUNA_METHODS_SPATIAL_LAG_FIT_H

#include "methods/spatial/lag/likelihood.h"

typedef enum {
    MODEL_AICC, /* the one of the next six with the least AICc */
    MODEL_OLS,  /* y = X beta + e */
    MODEL_SLX,  /* y = X beta + W X theta + e */
    MODEL_SLM,  /* y = rho W y + X beta + e */
    MODEL_SEM,  /* y = X beta + u, with u = lambda W u + e */
    MODEL_SDM,  /* SLM with W X theta */
    MODEL_SDEM, /* SEM with W X theta */
    MODEL_COUNT
} SpatialModel;

typedef struct {
    const char *name;
    bool lags;          /* of the covariates */
    RhoPlace rho_place; /* error models call their rho lambda */
} ModelTraits;

extern const ModelTraits MODEL_TRAITS[MODEL_COUNT];

static inline bool model_has_rho(SpatialModel model) {
    return MODEL_TRAITS[model].rho_place != RHO_NOWHERE;
}

/* The likelihood points into it, so do not copy it. */
typedef struct {
    Sample sample;
    SpatialModel model;
    Likelihood likelihood;
    double t;         /* of rho, on the sample's map */
    double curvature; /* of the concentrated log-likelihood in t; 0 if there is none to go by */
    double sse;
    double loglik;
    double aicc;
} SpatialFit;

/* MODEL_AICC passes over the models that the data do not allow. Call spatial_fit_free whether or
   not this succeeds. */
bool spatial_fit(PreparedMap *map, const Regressors *observations, SpatialModel model,
                 SpatialFit *fit, Error *error);
void spatial_fit_free(SpatialFit *fit);

/* Moves the likelihood to the rho of this t. */
bool spatial_fit_move(SpatialFit *fit, double t, Error *error);

/* Observed rows less coefficients, rho among them. At least 1. */
double spatial_fit_freedom(const SpatialFit *fit);

#endif
