#include "variable/transformation.h"

#include "stats/elementary.h"

enum {
    LONGEST_LINEAR = 20, /* a scale of whole numbers as short as this is modelled as it is */
    LEAST_RUN = 3,       /* changes that can show a trend */
    MOST_PAIRS = 20000,  /* an even sample of this many tells the forms apart */
};
static const double LARGEST_LOG = 700; /* whose exponential is still finite */
static const double HEADROOM = 1;      /* in logs, past the largest value */
static const double UNSTEADY = 0.05;   /* of a change: no trend is taken to be steadier than this */
static const double FIRM_EVIDENCE = 1; /* in log-likelihood */
static const double MARGIN = 0.05;     /* of the typical distance from an end that is touched */
static const double MOST_MARGIN = 0.01; /* of a bounded range */

bool transformation_suits(ScaleForm form, const Domain *domain) {
    const Range range = domain->range;
    if (form == FORM_LINEAR) {
        return true;
    }
    if (isinf(range.least) || (domain->whole && range.most - range.least <= LONGEST_LINEAR)) {
        return false;
    }
    return form != FORM_LOGIT || isfinite(range.most);
}

/* How far outside `end` the scale must end, so that values at it are finite and no outliers. */
static double margin_at(double end, const Domain *domain, const double *values, size_t count) {
    if (domain->whole) {
        return 1;
    }
    const size_t stride = 1 + count / MOST_PAIRS;
    bool touched = false;
    for (size_t i = 0; i < count; i++) {
        touched = touched || values[i] == end;
    }
    double log_sum = 0;
    size_t apart = 0;
    for (size_t i = 0; touched && i < count; i += stride) {
        if (fabs(values[i] - end) > 0) {
            log_sum += math_log(fabs(values[i] - end));
            apart++;
        }
    }
    const double typical = apart > 0 ? math_exp(log_sum / (double)apart) : 1;
    const double width = domain->range.most - domain->range.least;
    return touched ? fmin(MARGIN * typical, MOST_MARGIN * width) : 0;
}

Transformation transformation_of(ScaleForm form, const Domain *domain, const double *values,
                                 size_t count) {
    Transformation scale = {form, -INFINITY, INFINITY};
    if (form != FORM_LINEAR) {
        scale.low = domain->range.least - margin_at(domain->range.least, domain, values, count);
    }
    if (form == FORM_LOGIT) {
        scale.high = domain->range.most + margin_at(domain->range.most, domain, values, count);
    }
    return scale;
}

/* Deviations on a scale, and the scale's Jacobian where they were measured. */
typedef struct {
    double absolute;
    double log_slope;
    size_t count;
} Deviations;

/* Laplace's likelihood, so that a few jumps do not decide. */
static double log_likelihood(Deviations deviations) {
    if (!(deviations.absolute > 0)) {
        return -INFINITY;
    }
    return deviations.log_slope - (double)deviations.count * math_log(deviations.absolute);
}

/* Equal values are skipped: they would only reward a scale for being steep at a repeated one. */
static Deviations of_pairs(const Transformation *scale, const double *values,
                           const ValuePair *pairs, size_t pair_count) {
    Deviations sum = {0};
    for (size_t i = 0; i < pair_count; i += 1 + pair_count / MOST_PAIRS) {
        const double a = values[pairs[i].first];
        const double b = values[pairs[i].second];
        if (fabs(a - b) > 0) {
            sum.absolute += fabs(transformation_apply(scale, a) - transformation_apply(scale, b));
            sum.log_slope += 0.5 * math_log(transformation_slope(scale, a));
            sum.log_slope += 0.5 * math_log(transformation_slope(scale, b));
            sum.count++;
        }
    }
    return sum;
}

/* Of the changes about their mean, in pairs that follow on each other. */
static void add_run(const Transformation *scale, const double *values, const ValuePair *pairs,
                    size_t pair_count, Deviations *sum) {
    const double drift = (transformation_apply(scale, values[pairs[pair_count - 1].second]) -
                          transformation_apply(scale, values[pairs[0].first])) /
                         (double)pair_count;
    for (size_t i = 0; i < pair_count; i++) {
        const double a = values[pairs[i].first];
        const double b = values[pairs[i].second];
        const double change = transformation_apply(scale, b) - transformation_apply(scale, a);
        if (fabs(a - b) > 0 && !isnan(drift)) {
            sum->absolute += fabs(change - drift) + UNSTEADY * fabs(drift);
            sum->log_slope += math_log(transformation_slope(scale, (a + b) / 2));
            sum->count++;
        }
    }
}

/* These deviations tell steady growth from a straight line. */
static Deviations of_trends(const Transformation *scale, const double *values,
                            const ValuePair *pairs, size_t pair_count) {
    Deviations sum = {0};
    for (size_t first = 0, run = 0; first < pair_count; run++) {
        size_t end = first + 1;
        while (end < pair_count && pairs[end].first == pairs[end - 1].second) {
            end++;
        }
        if (end - first >= LEAST_RUN && run % (1 + pair_count / MOST_PAIRS) == 0) {
            add_run(scale, values, pairs + first, end - first, &sum);
        }
        first = end;
    }
    return sum;
}

/* Whether the series' mean changes explain most of each change. */
static bool is_steady(const double *values, const ValuePair *pairs, size_t pair_count) {
    const Transformation linear = {FORM_LINEAR, -INFINITY, INFINITY};
    const Deviations changes = of_pairs(&linear, values, pairs, pair_count);
    const Deviations left = of_trends(&linear, values, pairs, pair_count);
    return left.count > 0 &&
           2 * left.absolute / (double)left.count < changes.absolute / (double)changes.count;
}

static Deviations of_values(const Transformation *scale, const double *values, size_t count) {
    const size_t stride = 1 + count / MOST_PAIRS;
    Deviations sum = {0};
    double total = 0;
    for (size_t i = 0; i < count; i += stride) {
        if (!isnan(values[i])) {
            total += transformation_apply(scale, values[i]);
            sum.log_slope += math_log(transformation_slope(scale, values[i]));
            sum.count++;
        }
    }
    for (size_t i = 0; i < count; i += stride) {
        if (!isnan(values[i])) {
            sum.absolute +=
                fabs(transformation_apply(scale, values[i]) - total / (double)sum.count);
        }
    }
    return sum;
}

double transformation_fit(ScaleForm form, const Domain *domain, const double *values, size_t count,
                          const ValuePair *pairs, size_t pair_count) {
    const Transformation scale = transformation_of(form, domain, values, count);
    const Deviations paired = of_pairs(&scale, values, pairs, pair_count);
    return log_likelihood(paired.count > 0 ? paired : of_values(&scale, values, count));
}

Transformation transformation_choose(const Domain *domain, const double *values, size_t count,
                                     const ValuePair *pairs, size_t pair_count) {
    Transformation best = transformation_of(FORM_LINEAR, domain, values, count);
    const bool steady = is_steady(values, pairs, pair_count);
    double highest = -INFINITY;
    for (ScaleForm form = FORM_LINEAR; form <= FORM_LOGIT; form++) {
        if (!transformation_suits(form, domain) || (steady && form == FORM_ROOT)) {
            continue;
        }
        const Transformation scale = transformation_of(form, domain, values, count);
        const Deviations paired = steady ? of_trends(&scale, values, pairs, pair_count)
                                         : of_pairs(&scale, values, pairs, pair_count);
        const Deviations used = paired.count > 0 ? paired : of_values(&scale, values, count);
        const double fit = log_likelihood(used);
        /* A tie goes to the simpler form, and a value or two are too few to show a curve. A steady
           trend will be carried far, so its curve needs firmer evidence. */
        const double head_start = steady ? FIRM_EVIDENCE : 1 / (double)used.count;
        if (fit > highest + 1e-6) {
            highest = form == FORM_LINEAR ? fit + head_start : fit;
            best = scale;
        }
    }
    return best;
}

double transformation_apply(const Transformation *scale, double value) {
    if (scale->form == FORM_LINEAR || isnan(value)) {
        return value;
    }
    if (value <= scale->low) {
        return -INFINITY;
    }
    if (value >= scale->high) {
        return INFINITY;
    }
    if (scale->form == FORM_ROOT) {
        return sqrt(value - scale->low);
    }
    const double above = value - scale->low;
    return math_log(scale->form == FORM_LOG ? above : above / (scale->high - value));
}

double transformation_undo(const Transformation *scale, double latent) {
    switch (scale->form) {
    case FORM_ROOT:
        return scale->low + (latent < 0 ? 0 : latent * latent);
    case FORM_LOG:
        return scale->low + math_exp(latent > LARGEST_LOG ? LARGEST_LOG : latent);
    case FORM_LOGIT:
        return scale->low + (scale->high - scale->low) * math_logistic(latent);
    default:
        return latent;
    }
}

double transformation_ceiling(const Transformation *scale, const double *values, size_t count) {
    double largest = -INFINITY;
    for (size_t i = 0; scale->form == FORM_LOG && i < count; i++) {
        largest = values[i] > largest ? values[i] : largest;
    }
    return isfinite(largest) ? transformation_apply(scale, largest) + HEADROOM : INFINITY;
}

double transformation_undo_tamely(const Transformation *scale, double ceiling, double latent) {
    return transformation_undo(scale,
                               latent > ceiling ? ceiling + math_log1p(latent - ceiling) : latent);
}

bool transformation_is_high(double ceiling, double latent) {
    return latent > ceiling - HEADROOM;
}

double transformation_rein(double ceiling, double median, double latent) {
    const double knee = fmax(ceiling - HEADROOM, median);
    const double excess = (latent - knee) / HEADROOM;
    return excess > 0 ? knee + HEADROOM / sqrt(1 + 1 / (excess * excess)) : latent;
}

double transformation_slope(const Transformation *scale, double value) {
    const double above = value - scale->low;
    switch (scale->form) {
    case FORM_ROOT:
        return 0.5 / sqrt(above);
    case FORM_LOG:
        return 1 / above;
    case FORM_LOGIT:
        return 1 / above + 1 / (scale->high - value);
    default:
        return 1;
    }
}

const char *transformation_name(const Transformation *scale) {
    static const char *const names[] = {"linear", "square root", "log", "logit"};
    return names[scale->form];
}
