/* A count is at most y if eta lies below a random threshold: ln Gamma(y + 1) for a Poisson count,
   and logit Beta(y + 1, trials - y) for a binomial one. Integrals over eta are by the trapezoid
   rule, which converges geometrically on smooth bells. */
#include "methods/spatial/outcome/counts.h"

#include "stats/dense.h"
#include "stats/normal.h"
#include "stats/special.h"
#include "variable/truncated.h"

enum { NODES = 24, NEWTON_STEPS = 2, MOST_TERMS = 200 };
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

/* P(count <= most) at each node, by adding up its terms. `sign` -1 counts the failures. */
VECTOR_CLONES static void sum_terms(double trials, Normal eta, double sign, int most, double *cdf) {
    double rate[NODES];
    double term[NODES];
    const double sd = sqrt(eta.variance);
    for (int node = 0; node < NODES; node++) {
        rate[node] = math_exp(math_clamp(sign * (eta.mean + sd * node_at(node)), -50, 50));
    }
    for (int node = 0; isfinite(trials) && node < NODES; node++) {
        term[node] = trials * math_log1p(rate[node]);
    }
    for (int node = 0; node < NODES; node++) {
        cdf[node] = term[node] = math_exp(isinf(trials) ? -rate[node] : -term[node]);
    }
    for (int count = 1; count <= most; count++) {
        const double ways = (isinf(trials) ? 1 : trials - count + 1) / count;
        for (int node = 0; node < NODES; node++) {
            term[node] *= ways * rate[node];
            cdf[node] += term[node];
        }
    }
}

static void cdf_at_nodes(double trials, Normal eta, double most, double *cdf) {
    const double failures = trials - most - 1;
    if (most < 0 || most >= trials || fmin(most, failures) > MOST_TERMS) {
        const Normal limit = threshold(trials, most);
        for (int node = 0; node < NODES; node++) {
            const double margin = limit.mean - eta.mean - sqrt(eta.variance) * node_at(node);
            cdf[node] = normal_cdf(margin / sqrt(limit.variance));
        }
    } else if (most <= failures) {
        sum_terms(trials, eta, 1, (int)most, cdf);
    } else {
        sum_terms(trials, eta, -1, (int)failures, cdf);
        for (int node = 0; node < NODES; node++) {
            cdf[node] = 1 - cdf[node];
        }
    }
}

VECTOR_CLONES static double average(const double *values) {
    double weight[NODES];
    for (int node = 0; node < NODES; node++) {
        weight[node] = math_exp(-node_at(node) * node_at(node) / 2);
    }
    return dense_dot(weight, values, NODES) / dense_sum(weight, NODES);
}

double count_cdf(double trials, Normal eta, double most) {
    const Normal limit = threshold(trials, most);
    /* A wide eta hides the threshold's skew, and would need more nodes. */
    if (limit.variance < NORMAL_THRESHOLD || eta.variance > 9 * limit.variance) {
        return normal_cdf((limit.mean - eta.mean) / sqrt(limit.variance + eta.variance));
    }
    double cdf[NODES];
    cdf_at_nodes(trials, eta, most, cdf);
    return average(cdf);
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
    double below[NODES];
    cdf_at_nodes(trials, near, count.most, height);
    cdf_at_nodes(trials, near, count.least - 1, below);
    for (int node = 0; node < NODES; node++) {
        const double mass = height[node] - below[node];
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
