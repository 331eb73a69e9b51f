#include "methods/spatial/outcome/marginal.h"

#include "methods/spatial/outcome/counts.h"
#include "stats/dense.h"
#include "stats/normal.h"
#include "variable/truncated.h"

#include <stdlib.h>

enum { MEAN_NODES = 8, SUMMED_COUNTS = 40 };
static const double MEAN_SPACING = 0.5;
/* The standard normal's density and upper tail at each node from 0 up. */
static const double NODE_DENSITY[MEAN_NODES + 1] = {
    0.3989422804014327,    0.3520653267642995,    0.24197072451914337,
    0.12951759566589174,   0.05399096651318806,   0.01752830049356854,
    0.0044318484119380075, 0.0008726826950457602, 0.00013383022576488537};
static const double NODE_TAIL[MEAN_NODES + 1] = {0.5,
                                                 0.3085375387259869,
                                                 0.15865525393145707,
                                                 0.06680720126885809,
                                                 0.02275013194817922,
                                                 0.006209665325776139,
                                                 0.0013498980316300957,
                                                 0.00023262907903552504,
                                                 3.1671241833119965e-05};
/* Up to this step, the series in cut_mean is right to 1e-8. */
static const double SMALL_STEP = 0.015;
static const double FAR = 6;            /* standard deviations at which an end does not matter */
static const double LEAST_MASS = 1e-10; /* of a range, for its probabilities to have any digits */
static const double LARGEST_COUNT = 1e15;
static const double HEAVIEST_TAILS = 0.8;

double tails_fatten(double z, double tails) {
    return tails > 0 ? math_sinh(tails * z) / tails : z;
}

static double fatten(double z, Shape shape) {
    return (z > 0 ? shape.lean : 1) * tails_fatten(z, shape.tails[z > 0]);
}

static double thin(double error, Shape shape) {
    const double tails = shape.tails[error > 0];
    error /= error > 0 ? shape.lean : 1;
    return tails > 0 && isfinite(error) ? math_asinh(tails * error) / tails : error;
}

static double latent_at(const Marginal *marginal, double z) {
    return marginal->latent.mean + sqrt(marginal->latent.variance) * fatten(z, marginal->shape);
}

/* A far tail is the model's shape and no finding, and on a logarithm it reaches absurd sizes. So it
   ends at the scale's knee, past the gap's 95% quantile, or its 99% quantile if it has an end of
   its own. A heavy one ends at the 99.9% quantile in any case. */
static double end_of_tail(const Marginal *marginal) {
    const double scores[] = {1.645, 2.326, 3};
    const double kept = latent_at(marginal, scores[isfinite(marginal->shape.end) ? 1 : 0]);
    const double end = fmin(fmax(marginal->outcome->scale.latent_knee, kept), marginal->shape.end);
    return marginal->shape.tails[ABOVE] > 0 ? fmin(end, latent_at(marginal, scores[2])) : end;
}

/* A further value passes the largest of n with a chance of 1 / (n + 1). So what may be a percentage
   loses little by keeping to 100, unless the gap is expected beyond it. */
static double find_ceiling(const Marginal *marginal) {
    const Outcome *const outcome = marginal->outcome;
    const bool logged = outcome->scale.form.form == FORM_LOG;
    const double end = logged && marginal->cut.least <= 0 ? end_of_tail(marginal) : INFINITY;
    const double top = outcome->may_be_percent ? safe_scale_apply(&outcome->scale, 100) : INFINITY;
    return marginal->latent.mean < top ? fmin(end, top) : end;
}

Marginal marginal_create(const Outcome *outcome, size_t unit, Normal cavity, Shape shape) {
    Marginal marginal = {.outcome = outcome,
                         .latent = {cavity.mean + outcome_offset(outcome, unit), cavity.variance},
                         .range = outcome_range(outcome, unit),
                         .trials = outcome_trials(outcome, unit),
                         .shape = shape};
    if (outcome->family == FAMILY_GAUSSIAN) {
        const Range latent = outcome_latent_range(outcome, unit);
        const double sd = sqrt(cavity.variance);
        marginal.cut = RANGE_ALL;
        if (sd > 0) {
            marginal.cut = (Range){thin((latent.least - marginal.latent.mean) / sd, shape),
                                   thin((latent.most - marginal.latent.mean) / sd, shape)};
        }
        marginal.ceiling = find_ceiling(&marginal);
    } else {
        marginal.cut =
            (Range){count_cdf(marginal.trials, marginal.latent, marginal.range.least - 1),
                    count_cdf(marginal.trials, marginal.latent, marginal.range.most)};
    }
    return marginal;
}

static bool is_count(const Marginal *marginal) {
    return marginal->outcome->family != FAMILY_GAUSSIAN;
}

static double cdf_at(const void *distribution, double count) {
    const Marginal *const marginal = distribution;
    const Range cut = marginal->cut;
    if (count < marginal->range.least || count >= marginal->range.most) {
        return count >= marginal->range.most;
    }
    if (cut.most - cut.least < LEAST_MASS) {
        return cut.least > 0.5;
    }
    return (count_cdf(marginal->trials, marginal->latent, count) - cut.least) /
           (cut.most - cut.least);
}

static Normal own_error(const Marginal *marginal) {
    const double typical = count_mean(marginal->trials, marginal->latent.mean);
    return count_as_normal(marginal->trials, range_clamp(marginal->range, typical));
}

/* Steps out from a guess until the quantile is bracketed, and then bisects. */
static double count_at(const Marginal *marginal, double z) {
    const double probability = normal_cdf(z);
    const double sd = sqrt(marginal->latent.variance + own_error(marginal).variance / 2);
    const double guess = count_mean(marginal->trials, marginal->latent.mean + z * sd);
    double high = range_clamp(marginal->range, floor(fmin(guess, LARGEST_COUNT)));
    double low = high - 1;
    double step = 1;
    while (high < LARGEST_COUNT && cdf_at(marginal, high) < probability) {
        low = high;
        high += step;
        step *= 2;
    }
    const bool rose = step > 1;
    while (!rose && low >= marginal->range.least && cdf_at(marginal, low) >= probability) {
        high = low;
        low -= step;
        step *= 2;
    }
    while (high - low > 1) {
        const double middle = floor((low + high) / 2);
        *(cdf_at(marginal, middle) < probability ? &low : &high) = middle;
    }
    return range_clamp(marginal->range, high);
}

static bool is_cut(const Marginal *marginal) {
    return marginal->cut.least > -FAR || marginal->cut.most < FAR;
}

/* `error` is the latent value's, in standard units and before its tails. */
static double value_at_error(const Marginal *marginal, double error) {
    const double latent = latent_at(marginal, error);
    const double kept = latent > marginal->ceiling ? marginal->ceiling : latent;
    return range_clamp(marginal->range, safe_scale_undo(&marginal->outcome->scale, kept));
}

double marginal_at(const Marginal *marginal, double z) {
    if (is_count(marginal)) {
        return count_at(marginal, z);
    }
    if (is_cut(marginal)) {
        z = truncated_quantile((Truncated){0, 1, marginal->cut}, normal_cdf(z));
    }
    return value_at_error(marginal, z);
}

static double mean_of_latent(const Marginal *marginal, double z) {
    return count_mean(marginal->trials,
                      marginal->latent.mean + z * sqrt(marginal->latent.variance));
}

static double expect(const Marginal *marginal, double (*value)(const Marginal *, double)) {
    double sum = 0;
    double total = 0;
    for (int node = -MEAN_NODES; node <= MEAN_NODES; node++) {
        const double weight = NODE_DENSITY[abs(node)];
        sum += weight * value(marginal, node * MEAN_SPACING);
        total += weight;
    }
    return sum / total;
}

/* expect(marginal_at) of a Gaussian gap that is cut. A far cut moves a node only a little, and
   Taylor's series of the normal quantile then spares the search for it. */
static double cut_mean(const Marginal *marginal) {
    const double lost_below = normal_cdf(marginal->cut.least);
    const double lost_above = normal_cdf(-marginal->cut.most);
    double sum = 0;
    double total = 0;
    for (int node = -MEAN_NODES; node <= MEAN_NODES; node++) {
        const double z = node * MEAN_SPACING;
        const double weight = NODE_DENSITY[abs(node)];
        const double below = node < 0 ? NODE_TAIL[-node] : 1 - NODE_TAIL[node];
        const double step = (lost_below * (1 - below) - lost_above * below) / weight;
        const double moved = z + step * (1 + step * (z / 2 + step * (1 + 2 * z * z) / 6));
        const bool near = fabs(step) * (1 + fabs(z)) < SMALL_STEP && lost_below + lost_above < 0.5;
        sum += weight * (near ? value_at_error(marginal, moved) : marginal_at(marginal, z));
        total += weight;
    }
    return sum / total;
}

double marginal_mean(const Marginal *marginal) {
    const Range range = marginal->range;
    if (!is_count(marginal) && is_cut(marginal)) {
        return cut_mean(marginal);
    }
    if (!is_count(marginal)) {
        const bool plain =
            marginal->outcome->scale.form.form == FORM_LINEAR && !range_is_limited(range);
        return plain ? marginal->latent.mean : expect(marginal, marginal_at);
    }
    if (range.least <= 0 && range.most >= marginal->trials) {
        return expect(marginal, mean_of_latent);
    }
    const double last = count_at(marginal, FAR - 1);
    if (last - range.least > SUMMED_COUNTS) {
        return expect(marginal, marginal_at);
    }
    double mean = range.least;
    for (int step = 0; range.least + step < last; step++) {
        mean += 1 - cdf_at(marginal, range.least + step);
    }
    return mean;
}

static double square_at(const Marginal *marginal, double z) {
    const double distance = marginal_at(marginal, z) - marginal_at(marginal, -z);
    return distance * distance / 4;
}

/* From the widths of its intervals, which leaves its skew out. */
double marginal_sd(const Marginal *marginal) {
    return sqrt(expect(marginal, square_at));
}

Range interval_tighten(Range wide, double level, double (*cdf)(const void *, double),
                       const void *distribution) {
    const double below[] = {cdf(distribution, wide.least - 1), cdf(distribution, wide.least)};
    const double above[] = {cdf(distribution, wide.most), cdf(distribution, wide.most - 1)};
    Range best = wide;
    double least_miss = INFINITY;
    for (int low = 0; low < 2; low++) {
        for (int high = 0; high < 2; high++) {
            const Range next = {wide.least + low, wide.most - high};
            const double miss = fabs(above[high] - below[low] - level);
            if (next.least < next.most && miss < least_miss) {
                least_miss = miss;
                best = next;
            }
        }
    }
    return best;
}

Range marginal_interval(const Marginal *marginal, double level) {
    const double z = normal_quantile((1 + level) / 2);
    const Range interval = {marginal_at(marginal, -z), marginal_at(marginal, z)};
    if (is_count(marginal)) {
        return interval_tighten(interval, level, cdf_at, marginal);
    }
    if (!marginal->outcome->domain.whole) {
        return interval;
    }
    /* The model was fitted to whole numbers, so those between its limits have the level. */
    const Range inner = {ceil(interval.least), floor(interval.most)};
    return inner.least < inner.most ? inner : (Range){floor(interval.least), ceil(interval.most)};
}

double marginal_latent_share(const Marginal *marginal) {
    const double latent = marginal->latent.variance;
    return is_count(marginal) ? latent / (latent + own_error(marginal).variance) : 1;
}

/* By moments. With t = tails^2, E|e| = scale exp(t / 2) erf(tails / sqrt 2) / tails, and
   E e^2 = scale^2 (exp(2 t) - 1) / 2t. */
static double mean_size(double tails) {
    return math_exp(tails * tails / 2) * (2 * normal_cdf(tails) - 1) / tails;
}

static double root_mean_square(double tails) {
    return sqrt(math_expm1(2 * tails * tails) / 2) / tails;
}

Calibration calibration_fit(const double *errors, size_t count) {
    double size = 0;
    for (size_t i = 0; i < count; i++) {
        size += fabs(errors[i]) / (double)count;
    }
    const double rms = sqrt(dense_dot(errors, errors, count) / (double)count);
    const double step = 0.05;
    int steps = 0;
    for (; steps * step < HEAVIEST_TAILS; steps++) {
        const double next = (steps + 1) * step;
        if (!(size < rms * mean_size(next) / root_mean_square(next))) {
            break;
        }
    }
    const double tails = steps * step;
    return steps > 0 ? (Calibration){size / mean_size(tails), tails} : (Calibration){rms, 0};
}
