/* Estimates a covariance by Fisher scoring on Vecchia's likelihood, in which each unit is
   conditioned on its nearest earlier ones. Weak normal priors keep small maps sensible. */
#ifndef LACUNA_METHODS_SPATIAL_FIELD_SCORING_H
#define LACUNA_METHODS_SPATIAL_FIELD_SCORING_H

#include "methods/spatial/field/kriging.h"

typedef struct {
    const Ground *ground;
    Kriging all;
    Kriging kriging; /* of the conditionals that are used: `all` itself, unless the map is large */
    size_t parameters;
    double centre[COVARIANCE_PARAMETERS]; /* of the priors, on logarithms and logits */
    double theta[COVARIANCE_PARAMETERS];
    double sill_doubt; /* the posterior variance of the sill's logarithm */
    double *errors;    /* scratch, by conditional */
    double *slopes;    /* likewise, as kriging_differentiate leaves them */
} Scoring;

/* What the priors are centred on. `sampling` is false if all units are equally precise. */
typedef struct {
    double variance;
    double spread;
    bool sampling;
} Magnitudes;

/* This and each step leave `earlier` solved for the latest covariance. */
bool scoring_create(const Ground *ground, const Kriging *earlier, Magnitudes magnitudes,
                    Arena *arena, Scoring *scoring, Error *error);
Covariance scoring_covariance(const Scoring *scoring);
/* One step, on residuals by unit. Gives the rise in the log posterior. */
double scoring_step(Scoring *scoring, const double *residual);

#endif
