#include "methods/hier/quantiles.h"

#include "stats/elementary.h"

#include <stddef.h>

/* -ln 19, -ln 3, 0, ln 3, ln 19 */
static const double KNOT_LOGIT[HIER_KNOTS] = {-2.9444389791664403, -1.0986122886681098, 0,
                                              1.0986122886681098, 2.9444389791664403};

static double slope_of(const HierQuantiles *quantiles, size_t gap) {
    const double least_gap = 1e-12; /* keeps the inverse finite */
    return ((double)quantiles->knot[gap + 1] - quantiles->knot[gap] + least_gap) /
           (KNOT_LOGIT[gap + 1] - KNOT_LOGIT[gap]);
}

static double unlimited(const HierQuantiles *quantiles, double log_unit, double logit) {
    if (log_unit > 0 && logit > KNOT_LOGIT[HIER_GAPS]) {
        const double rise = slope_of(quantiles, HIER_GAPS - 1) * (logit - KNOT_LOGIT[HIER_GAPS]);
        return quantiles->knot[HIER_GAPS] + math_log1p(rise * log_unit) / log_unit;
    }
    size_t gap = 0;
    while (gap < HIER_GAPS - 1 && logit >= KNOT_LOGIT[gap + 1]) {
        gap++;
    }
    return quantiles->knot[gap] + slope_of(quantiles, gap) * (logit - KNOT_LOGIT[gap]);
}

double hier_quantile(const HierQuantiles *quantiles, double log_unit, double logit) {
    const double level = unlimited(quantiles, log_unit, logit);
    return level < quantiles->most ? level : quantiles->most;
}

double hier_logit(const HierQuantiles *quantiles, double log_unit, double level) {
    size_t gap = 0;
    while (gap < HIER_GAPS - 1 && level >= quantiles->knot[gap + 1]) {
        gap++;
    }
    const double excess = level - quantiles->knot[HIER_GAPS];
    if (log_unit > 0 && excess > 0) {
        return KNOT_LOGIT[HIER_GAPS] +
               math_expm1(excess * log_unit) / log_unit / slope_of(quantiles, gap);
    }
    return KNOT_LOGIT[gap] + (level - quantiles->knot[gap]) / slope_of(quantiles, gap);
}

bool hier_has_somebody(const HierQuantiles *quantiles, double *logit) {
    const double nobody = quantiles->nobody;
    const double above = math_logistic(-*logit);
    if (above >= 1 - nobody) {
        return false;
    }
    if (nobody > 0.5) {
        const double stretched = above * nobody / (1 - nobody);
        *logit = math_log((1 - stretched) / stretched);
    }
    return true;
}
