#include "methods/spatial/blend/remote.h"

#include "stats/elementary.h"

/* A variance whose logarithm has the variance v is as well known as one with 2 / v degrees of
   freedom. Here v is twice the sill's, since the range is in as much doubt. A lag model has no sill
   to ask, and gets about what the process finds on a map of a few hundred units. */
static const double USUAL_FREEDOM = 5;

/* A unit's variance, less what its own imprecision and its covariates' holes put there. */
static double variance_of_place(const Blend *blend, size_t unit) {
    const Process *const process = &blend->process;
    double own = 0;
    if (blend->has_process) {
        own = process->covariance.sampling * process->ground.imprecision[unit] +
              (process->doubt != NULL ? process->doubt[unit] : 0);
        own /= process->cavity[unit].variance;
    }
    return blend->forecasts.cavity[unit].variance * fmax(1 - own, 0);
}

bool remote_widen(Blend *blend, const double *y, Error *error) {
    const size_t units = blend->input.outcome.units;
    Normal *const cavity = blend->forecasts.cavity;
    blend->forecasts.regional = ARENA_ARRAY(&blend->arena, double, units);
    if (blend->forecasts.regional == NULL) {
        return error_memory(error);
    }
    double sum = 0;
    double count = 0;
    for (size_t i = 0; i < units; i++) {
        sum += isnan(y[i]) ? 0 : variance_of_place(blend, i);
        count += !isnan(y[i]);
    }
    const double freedom = blend->has_process ? 1 / blend->process.sill_doubt : USUAL_FREEDOM;
    const double ratio = student_widening(fmin(fmax(freedom, LEAST_FREEDOM), count));
    const double growth = ratio * ratio / (1 - blend->forecasts.shrinkage) - 1;
    for (size_t i = 0; i < units; i++) {
        const double added = growth * (variance_of_place(blend, i) - sum / count);
        if (isnan(y[i]) && added > 0) {
            cavity[i].variance += added;
            blend->forecasts.regional[i] = added / cavity[i].variance;
        }
    }
    return true;
}

/* One plane wave of random length and normal heights is standard normal everywhere, and over the
   draws its correlation falls off as a bell of the process's range. */
void remote_draw(const Blend *blend, Random *random, double *z) {
    const Process *const process = &blend->process;
    const double heights[] = {random_normal(random), random_normal(random)};
    double wave[AXES] = {0};
    for (size_t axis = 0; blend->has_process && axis < AXES; axis++) {
        wave[axis] = random_normal(random) / process->covariance.range;
    }
    for (size_t i = 0; blend->forecasts.regional != NULL && i < blend->input.outcome.units; i++) {
        const double share = blend->forecasts.regional[i];
        double angle = 0;
        for (size_t axis = 0; share > 0 && blend->has_process && axis < AXES; axis++) {
            angle += wave[axis] * process->ground.places[i].at[axis];
        }
        if (share > 0) {
            z[i] = sqrt(1 - share) * z[i] +
                   sqrt(share) * (heights[0] * math_cos(angle) + heights[1] * math_sin(angle));
        }
    }
}
