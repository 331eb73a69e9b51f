/* What is known of the variable to be filled, and how it hangs on a normal latent value. */
#ifndef LACUNA_METHODS_SPATIAL_OUTCOME_OUTCOME_H
#define LACUNA_METHODS_SPATIAL_OUTCOME_OUTCOME_H

#include "base/arena.h"
#include "variable/transformation.h"

typedef enum { FAMILY_UNSTATED = -1, FAMILY_GAUSSIAN, FAMILY_POISSON, FAMILY_BINOMIAL } Family;

/* A root or a logarithm goes on along its tangent from a knee above the largest value, so that no
   error in the latent value is raised to a power there. */
typedef struct {
    Transformation form;
    double knee;
    double latent_knee;
    double slope; /* of the tangent */
} SafeScale;

/* In multiples of the largest value. */
#define SCALE_KNEE 1.5

double safe_scale_apply(const SafeScale *scale, double value);
double safe_scale_undo(const SafeScale *scale, double latent);

/* By unit. The arrays after `value` may be NULL. */
typedef struct {
    size_t units;
    Family family;
    const double *value; /* NAN unless reported */
    const double *least; /* what a censored cell says; infinite elsewhere */
    const double *most;
    const double *offset;
    const double *trials;
    const double *precision;
    Domain domain;
    bool may_be_percent; /* nothing says so, but no value passes 100 */
    Range reached;   /* the ends of the domain on which reported values lie; otherwise infinite */
    SafeScale scale; /* of the Gaussian family */
} Outcome;

/* Sets `scale` and `reached`. */
void outcome_set_form(Outcome *outcome, ScaleForm form);

static inline Range outcome_cell(const Outcome *outcome, size_t unit) {
    return outcome->least != NULL ? (Range){outcome->least[unit], outcome->most[unit]} : RANGE_ALL;
}

static inline bool outcome_is_censored(const Outcome *outcome, size_t unit) {
    return isnan(outcome->value[unit]) && range_is_limited(outcome_cell(outcome, unit));
}

static inline double outcome_offset(const Outcome *outcome, size_t unit) {
    return outcome->offset != NULL ? outcome->offset[unit] : 0;
}

/* 1 / precision, scaled to a mean of 1, which a unit of unknown precision gets. */
void outcome_imprecision(const Outcome *outcome, double *imprecision);

/* The values that a gap can take, and for the Gaussian family, its latent values. */
Range outcome_range(const Outcome *outcome, size_t unit);
Range outcome_latent_range(const Outcome *outcome, size_t unit);

typedef struct {
    double mean;
    double variance;
} Normal;

/* The moments of the values that are not NAN. */
Normal normal_of(const double *values, size_t count);

/* Expectation propagation (Minka 2001) stands a normal observation of the latent value, less the
   offset, in for each count or range. A hole's value is NAN, and an exact value's noise is 0. */
typedef struct {
    double *value;
    double *noise;
    bool approximate; /* some site is not exact */
} Sites;

bool sites_create(const Outcome *outcome, Arena *arena, Sites *sites, Error *error);
/* The latent value, less the offset, given the unit's own cell and `cavity`: what all other units
   say of it. */
Normal site_posterior(const Outcome *outcome, size_t unit, Normal cavity);
/* Moves a site that is not exact towards the one that gives that posterior. Returns how far that
   moves the posterior's mean, in its standard deviations. */
double site_update(const Outcome *outcome, size_t unit, Normal cavity, const Sites *sites);

#endif
