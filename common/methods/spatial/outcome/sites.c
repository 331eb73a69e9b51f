#include "methods/spatial/outcome/counts.h"

#include "variable/truncated.h"

/* A site that says next to nothing keeps this share of the cavity's precision. */
static const double LEAST_PRECISION = 1e-4;
/* All sites move at once, and would overshoot where neighbours say the same. */
static const double DAMPING = 0.8;

/* A first guess at a censored cell. */
static double inside(Range range) {
    if (isfinite(range.least) && isfinite(range.most)) {
        return (range.least + range.most) / 2;
    }
    return isfinite(range.least) ? range.least : range.most;
}

/* A censored Gaussian cell starts with a share of the variance of all cells. */
static void start_censored(const Outcome *outcome, const Sites *sites) {
    const double variance = normal_of(sites->value, outcome->units).variance;
    for (size_t i = 0; i < outcome->units; i++) {
        if (outcome_is_censored(outcome, i)) {
            sites->noise[i] = variance > 0 ? variance / 4 : 1;
        }
    }
}

bool sites_create(const Outcome *outcome, Arena *arena, Sites *sites, Error *error) {
    const bool gaussian = outcome->family == FAMILY_GAUSSIAN;
    *sites = (Sites){ARENA_ARRAY(arena, double, outcome->units),
                     ARENA_ARRAY(arena, double, outcome->units), !gaussian};
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t i = 0; i < outcome->units; i++) {
        const bool censored = outcome_is_censored(outcome, i);
        const double value = censored ? inside(outcome_range(outcome, i)) : outcome->value[i];
        Normal site = {NAN, 0};
        if (!isnan(value) && gaussian) {
            site.mean = safe_scale_apply(&outcome->scale, value);
        } else if (!isnan(value)) {
            site = count_as_normal(outcome_trials(outcome, i), value);
        }
        sites->value[i] = isinf(site.mean) ? NAN : site.mean - outcome_offset(outcome, i);
        sites->noise[i] = site.variance;
        sites->approximate |= censored;
    }
    if (gaussian && sites->approximate) {
        start_censored(outcome, sites);
    }
    return true;
}

Normal site_posterior(const Outcome *outcome, size_t unit, Normal cavity) {
    const double offset = outcome_offset(outcome, unit);
    const double value = outcome->value[unit];
    Normal latent = {cavity.mean + offset, cavity.variance};
    if (outcome->family == FAMILY_GAUSSIAN) {
        const TruncatedMoments moments = truncated_moments(
            (Truncated){latent.mean, sqrt(latent.variance), outcome_latent_range(outcome, unit)});
        latent = (Normal){moments.mean, moments.variance};
    } else {
        const Range count = isnan(value) ? outcome_range(outcome, unit) : (Range){value, value};
        latent = count_posterior(outcome_trials(outcome, unit), latent, count);
    }
    return (Normal){latent.mean - offset, latent.variance};
}

double site_update(const Outcome *outcome, size_t unit, Normal cavity, const Sites *sites) {
    if (sites->noise[unit] == 0 || isnan(sites->value[unit])) {
        return 0;
    }
    const Normal posterior = site_posterior(outcome, unit, cavity);
    const double prior = 1 / cavity.variance;
    /* Precisions, and pulls on the mean from the cavity's. */
    const double wanted = fmin(fmax(1 / posterior.variance - prior, LEAST_PRECISION * prior),
                               prior / (LEAST_PRECISION * LEAST_PRECISION));
    const double wanted_pull = (posterior.mean - cavity.mean) * (prior + wanted);
    const double old = 1 / sites->noise[unit];
    const double old_pull = (sites->value[unit] - cavity.mean) * old;
    const double precision = old + DAMPING * (wanted - old);
    sites->noise[unit] = 1 / precision;
    sites->value[unit] = cavity.mean + (old_pull + DAMPING * (wanted_pull - old_pull)) / precision;
    return fabs(posterior.mean - cavity.mean - old_pull / (prior + old)) * sqrt(prior + wanted);
}
