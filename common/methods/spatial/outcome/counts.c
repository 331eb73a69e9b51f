/* A count is at most y if eta lies below a random threshold: ln Gamma(y + 1) for a Poisson count,
   and logit Beta(y + 1, trials - y) for a binomial one. Integrals over eta are by the trapezoid
   rule, which converges geometrically on smooth bells. */
#include "methods/spatial/outcome/counts.h"

#include "stats/normal.h"
#include "stats/special.h"
#include "variable/truncated.h"

enum { NODES = 24, NEWTON_STEPS = 3 };
static const double SPACING = 0.45; /* in standard deviations */
/* Below this variance, which is that of a count of 50, a threshold is as good as normal. */
static const double NORMAL_THRESHOLD = 0.02;

ALWAYS_INLINE double node_at(int node) {
    return (node - (NODES - 1) / 2.0) * SPACING;
}

double count_mean(double trials, double eta) {
    return isinf(trials) ? math_exp(eta) : trials * math_logistic(eta);
}

Normal count_as_normal(double trials, double count) {
    const double successes = count + 0.5;
    if (isinf(trials)) {
        return (Normal){math_log(successes), 1 / successes};
    }
    const double failures = trials - count + 0.5;
    return (Normal){math_log(successes / failures), 1 / successes + 1 / failures};
}

static Normal threshold(double trials, double most) {
    if (most < 0 || most >= trials) {
        return (Normal){most < 0 ? -INFINITY : INFINITY, 0};
    }
    Normal moments = {math_digamma(most + 1), math_trigamma(most + 1)};
    if (isfinite(trials)) {
        moments.mean -= math_digamma(trials - most);
        moments.variance += math_trigamma(trials - most);
    }
    return moments;
}

static double cdf_given(double trials, double eta, double most) {
    if (most < 0 || most >= trials) {
        return most >= 0;
    }
    return isinf(trials) ? gamma_tail(math_exp(eta), most + 1)
                         : beta_cdf(math_logistic(-eta), trials - most, most + 1);
}

double count_cdf(double trials, Normal eta, double most) {
    const Normal limit = threshold(trials, most);
    /* A wide eta hides the threshold's skew, and would need more nodes. */
    if (limit.variance < NORMAL_THRESHOLD || eta.variance > 9 * limit.variance) {
        return normal_cdf((limit.mean - eta.mean) / sqrt(limit.variance + eta.variance));
    }
    const int step = eta.variance < limit.variance ? 2 : 1;
    double sum = 0;
    double total = 0;
    for (int node = 0; node < NODES; node += step) {
        const double z = node_at(node);
        const double weight = math_exp(-z * z / 2);
        sum += weight * cdf_given(trials, eta.mean + z * sqrt(eta.variance), most);
        total += weight;
    }
    return sum / total;
}

/* Laplace's approximation. */
static Normal near_mode(double trials, Normal prior, double count) {
    const Normal own = count_as_normal(trials, count);
    double precision = 1 / prior.variance + 1 / own.variance;
    double eta = (prior.mean / prior.variance + own.mean / own.variance) / precision;
    for (int step = 0; step < NEWTON_STEPS; step++) {
        const double mean = count_mean(trials, eta);
        precision = 1 / prior.variance + mean * (1 - mean / trials);
        eta += math_clamp((count - mean - (eta - prior.mean) / prior.variance) / precision, -2, 2);
    }
    return (Normal){eta, 1 / precision};
}

/* As if both thresholds were normal, and moved together. */
static Normal near_range(double trials, Normal prior, Range count) {
    const Normal low = threshold(trials, count.least - 1);
    const Normal high = threshold(trials, count.most);
    const bool low_is_nearer = fabs(prior.mean - low.mean) < fabs(prior.mean - high.mean);
    const double total = prior.variance + (low_is_nearer ? low.variance : high.variance);
    const TruncatedMoments sum =
        truncated_moments((Truncated){prior.mean, sqrt(total), {low.mean, high.mean}});
    const double share = prior.variance / total;
    return (Normal){prior.mean + share * (sum.mean - prior.mean),
                    prior.variance * (1 - share) + share * share * sum.variance};
}

/* The log-likelihood at each node, less that at the centre. */
VECTOR_CLONES static void weigh_count(double trials, double count, Normal near, double *height) {
    const double sd = sqrt(near.variance);
    if (isinf(trials)) {
        const double mean = math_exp(near.mean);
        for (int node = 0; node < NODES; node++) {
            height[node] = count * sd * node_at(node) - mean * math_expm1(sd * node_at(node));
        }
        return;
    }
    const double share = math_logistic(near.mean);
    for (int node = 0; node < NODES; node++) {
        const double step = sd * node_at(node);
        height[node] = count * step - trials * math_log1p(share * math_expm1(step));
    }
}

static void weigh_range(double trials, Range count, Normal near, double *height) {
    for (int node = 0; node < NODES; node++) {
        const double eta = near.mean + sqrt(near.variance) * node_at(node);
        const double mass =
            cdf_given(trials, eta, count.most) - cdf_given(trials, eta, count.least - 1);
        height[node] = mass > 1e-12 ? math_log(mass) : -INFINITY;
    }
}

VECTOR_CLONES static Normal integrate(Normal prior, Normal near, double *height) {
    const double sd = sqrt(near.variance);
    const double shift = near.mean - prior.mean;
    for (int node = 0; node < NODES; node++) {
        const double step = sd * node_at(node);
        height[node] = math_exp(height[node] - step * (shift + step / 2) / prior.variance);
    }
    double moments[3] = {0};
    for (int node = 0; node < NODES; node++) {
        moments[0] += height[node];
        moments[1] += height[node] * node_at(node);
        moments[2] += height[node] * node_at(node) * node_at(node);
    }
    const double mean = moments[1] / moments[0];
    const double variance = moments[2] / moments[0] - mean * mean;
    /* Far out in a tail, the nodes miss the mass. */
    if (!(fabs(mean) < 2 && variance > 0.2)) {
        return near;
    }
    return (Normal){near.mean + sd * mean, near.variance * variance};
}

Normal count_posterior(double trials, Normal prior, Range count) {
    double height[NODES];
    if (count.least <= 0 && count.most >= trials) {
        return prior;
    }
    if (count.least == count.most) {
        const Normal near = near_mode(trials, prior, count.least);
        weigh_count(trials, count.least, near, height);
        return integrate(prior, near, height);
    }
    const Normal near = near_range(trials, prior, count);
    if (threshold(trials, count.least - 1).variance < NORMAL_THRESHOLD &&
        threshold(trials, count.most).variance < NORMAL_THRESHOLD) {
        return near;
    }
    weigh_range(trials, count, near, height);
    return integrate(prior, near, height);
}
