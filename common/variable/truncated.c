#include "variable/truncated.h"

#include "stats/elementary.h"
#include "stats/normal.h"

enum { NEWTON_STEPS = 8 };
static const double FLAT = 1e-3;     /* a log-density that changes by less is uniform */
static const double FAR_TAIL = -1e3; /* beyond it the variance's formula cancels */
static const double UNDERFLOW_LOG = -600;

/* In standard units, and mirrored if need be so that the range leans to the lower tail, where the
   distribution function is accurate. */
typedef struct {
    double sign;
    double a;
    double b;
    double log_cdf_b;
    double mills_a; /* phi / Phi at each end; 0 at an infinite one */
    double mills_b;
    double ratio; /* Phi(a) / Phi(b) */
    bool flat;
} Standard;

static double log_cdf(double t, double *mills) {
    double value = t < 0 ? -INFINITY : 0;
    double curvature = 0;
    *mills = 0;
    if (isfinite(t)) {
        normal_log_cdf(&t, 1, &value, mills, &curvature);
    }
    return value;
}

static Standard standardize(Truncated normal) {
    const double a = (normal.range.least - normal.mean) / normal.sd;
    const double b = (normal.range.most - normal.mean) / normal.sd;
    Standard s = a > -b ? (Standard){-1, -b, -a} : (Standard){1, a, b};
    s.log_cdf_b = log_cdf(s.b, &s.mills_b);
    s.ratio = isfinite(s.a) ? math_exp(log_cdf(s.a, &s.mills_a) - s.log_cdf_b) : 0;
    s.flat = (s.b - s.a) * fmax(1, fabs(s.a)) < FLAT;
    return s;
}

static double finite_or_zero(double value) {
    return isfinite(value) ? value : 0;
}

TruncatedMoments truncated_moments(Truncated normal) {
    if (!(normal.sd > 0)) {
        const double kept = range_clamp(normal.range, normal.mean);
        return (TruncatedMoments){kept, 0, kept == normal.mean ? 0 : -INFINITY};
    }
    const Standard s = standardize(normal);
    const double width = s.b - s.a;
    TruncatedMoments unit = {.variance = width * width / 12};
    if (s.flat) {
        unit.mean = (s.a + s.b) / 2;
        unit.log_mass = math_log(width) - unit.mean * unit.mean / 2 - MATH_LOG_ROOT_TWO_PI;
    } else {
        /* The truncated density at each end. */
        const double at_a = s.mills_a * s.ratio / (1 - s.ratio);
        const double at_b = s.mills_b / (1 - s.ratio);
        unit.mean = at_a - at_b;
        const double exact =
            1 + finite_or_zero(s.a) * at_a - finite_or_zero(s.b) * at_b - unit.mean * unit.mean;
        unit.variance = fmin(unit.variance, s.b < FAR_TAIL ? 1 / (s.b * s.b) : fmax(exact, 0));
        unit.log_mass = s.log_cdf_b + math_log1p(-s.ratio);
    }
    return (TruncatedMoments){
        range_clamp(normal.range, normal.mean + s.sign * normal.sd * unit.mean),
        normal.sd * normal.sd * unit.variance, unit.log_mass};
}

/* ln Phi is concave, so Newton's method converges from any start. */
static double quantile_of_log(double log_probability) {
    if (log_probability > UNDERFLOW_LOG) {
        return normal_quantile(math_exp(log_probability));
    }
    double t = -sqrt(-2 * log_probability);
    for (int step = 0; step < NEWTON_STEPS && isfinite(t); step++) {
        double mills = 0;
        const double excess = log_cdf(t, &mills) - log_probability;
        t -= excess / mills;
    }
    return t;
}

double truncated_quantile(Truncated normal, double probability) {
    if (!(normal.sd > 0)) {
        return range_clamp(normal.range, normal.mean);
    }
    const Standard s = standardize(normal);
    const double p = s.sign > 0 ? probability : 1 - probability;
    const double t = s.flat ? s.a + p * (s.b - s.a)
                            : quantile_of_log(s.log_cdf_b + math_log(s.ratio + p * (1 - s.ratio)));
    return range_clamp(normal.range, normal.mean + s.sign * normal.sd * t);
}
