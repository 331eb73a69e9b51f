#include "methods/spatial/blend/remote.h"

#include "methods/spatial/blend/borders.h"
#include "methods/spatial/blend/regions.h"
#include "stats/elementary.h"

/* Of a gap's variance: so little more does not move its mean. */
static const double NEGLIGIBLE = 0.05;

/* Of variances. Their mean is geometric, lest one unit with far covariates widen its region. */
typedef struct {
    double logs;
    double count;
    double in_states; /* how many are in a missing state */
} Tally;

static double mean_of(Tally tally) {
    return math_exp(tally.logs / tally.count);
}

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

/* A variance whose logarithm has the variance v is as well known as one with 2 / v degrees of
   freedom. Here v is twice the sill's, since the range is in as much doubt. A lag model's errors
   allow for its estimates already. */
static double find_growth(const Blend *blend, double observed) {
    const double ratio =
        blend->has_process
            ? student_widening(fmin(fmax(1 / blend->process.sill_doubt, LEAST_FREEDOM), observed))
            : 1;
    return ratio * ratio / (1 - blend->forecasts.shrinkage) - 1;
}

static double latent_of_mean(const Forecasts *forecasts, size_t unit) {
    const Marginal marginal = forecasts_marginal(forecasts, unit);
    return safe_scale_apply(&forecasts->outcome->scale, marginal_mean(&marginal));
}

/* On a bent scale more variance means a higher mean, but doubt is no reason to expect more. */
static void widen_gap(const Forecasts *forecasts, size_t unit, double added) {
    Normal *const cavity = &forecasts->cavity[unit];
    const bool keeps_mean = forecasts->outcome->scale.form.form != FORM_LINEAR &&
                            forecasts->outcome->family == FAMILY_GAUSSIAN && !forecasts->median &&
                            added > NEGLIGIBLE * cavity->variance;
    const double before = keeps_mean ? latent_of_mean(forecasts, unit) : 0;
    cavity->variance += added;
    forecasts->regional[unit] = added / cavity->variance;
    const double moved = keeps_mean ? latent_of_mean(forecasts, unit) - before : 0;
    cavity->mean -= isfinite(moved) ? moved : 0;
}

bool remote_widen(Blend *blend, const double *y, Error *error) {
    const size_t units = blend->input.outcome.units;
    blend->forecasts.regional = ARENA_ARRAY(&blend->arena, double, units);
    blend->region = ARENA_ARRAY(&blend->arena, uint32_t, units);
    blend->shift = ARENA_ARRAY(&blend->arena, double, units);
    Tally *const regions = ARENA_ARRAY(&blend->arena, Tally, units);
    if (blend->arena.failed) {
        return error_memory(error);
    }
    double of_states = 0;
    if (!regions_find(blend, y, blend->region, error) ||
        !borders_variance(blend, y, &of_states, error)) {
        return false;
    }
    Tally observed = {0};
    for (size_t i = 0; i < units; i++) {
        Tally *const tally = isnan(y[i]) ? &regions[blend->region[i]] : &observed;
        tally->logs += math_log(variance_of_place(blend, i));
        tally->count++;
        tally->in_states += is_in_missing_state(blend, y, i);
    }
    const double near = mean_of(observed);
    const double growth = find_growth(blend, observed.count);
    for (size_t i = 0; i < units; i++) {
        if (!isnan(y[i])) {
            continue;
        }
        const Tally own = regions[blend->region[i]];
        const double excess = fmax(mean_of(own) - near, 0);
        /* A missing region is often a state, with laws and a survey of its own, so its level can
           jump at its border. The excess stands in for that, unless other states show more. */
        const double jump =
            fmax(excess * (1 - 1 / own.count), of_states * own.in_states / own.count);
        const double added = excess * growth + jump;
        if (added > 0) {
            widen_gap(&blend->forecasts, i, added);
        }
    }
    return true;
}

void remote_draw(const Blend *blend, Random *random, double *z) {
    for (size_t i = 0; blend->region != NULL && i < blend->input.outcome.units; i++) {
        const double share = blend->forecasts.regional[i];
        if (share > 0) {
            blend->shift[i] = blend->region[i] == i ? random_normal(random) : 0;
            z[i] = sqrt(1 - share) * z[i] + sqrt(share) * blend->shift[blend->region[i]];
        }
    }
}
