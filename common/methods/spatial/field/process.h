/* The latent value as a trend plus a Gaussian process on distance, with a nugget. */
#ifndef LACUNA_METHODS_SPATIAL_FIELD_PROCESS_H
#define LACUNA_METHODS_SPATIAL_FIELD_PROCESS_H

#include "methods/spatial/field/kriging.h"
#include "methods/spatial/trend/trend.h"
#include "stats/random.h"

/* It points into itself, so do not copy it. */
typedef struct {
    const Outcome *outcome;
    const Trend *trend;
    const double *doubt; /* by unit: a known variance to add, or NULL */
    Sites sites;
    Ground ground;
    Covariance covariance;
    double sill_doubt; /* the posterior variance of the sill's logarithm */
    Kriging near;      /* of every unit, from the nearest others that say something */
    Coefficients bent;
    Coefficients straight;   /* without the waves */
    const Coefficients *fit; /* the one in use */
    Normal *cavity;          /* each unit's latent value, less the offset, given all other units */
} Process;

/* Give the outcome, the trend, the doubt and ground.places. The rest lives in the arena. */
bool process_fit(Process *process, const Observer *observer, Arena *arena, Error *error);

/* Joint errors of the gaps, by sequential simulation. */
typedef struct {
    const Process *process;
    Kriging sequence;
    double *filtered; /* the trend's rows, in the order of the sequence */
    double *sd;
    double *errors; /* scratch, by unit */
    double *shift;  /* scratch, by coefficient */
} Sampler;

bool sampler_create(const Process *process, Arena *arena, Sampler *sampler, Error *error);
/* Sets z[unit] for each unit with no reported value. Each is standard normal. */
void sampler_draw(const Sampler *sampler, Random *random, double *z);

/* How many units each is predicted from. */
enum { PROCESS_NEIGHBORS = 20 };

#endif
