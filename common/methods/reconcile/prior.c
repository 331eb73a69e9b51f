#include "methods/reconcile/prior.h"

/* UNHCR hides or rounds counts of 1 to 4, so "nobody" is that many in one case out of ten. */
static const double FEW_CHANCE = 0.1;
static const double FEW_MOST = 4;
/* No total restrains an uncounted stock, so its size is cut off at this quantile. */
static const double UNCOUNTED_REACH = 0.99;

/* The forecasts from the reports on both sides of a cell, combined as independent evidence. */
typedef struct {
    double precision;
    double weighted_centre;
    double nobody; /* with `somebody`, in proportion to their chances */
    double somebody;
    double uncounted;
    double unnamed;
    double listed;
    double discord;
} Forecast;

static Forecast forecast_cell(const Evidence *evidence, const Coefficients *coefficients,
                              const Anchor *anchors, size_t count, size_t period) {
    Forecast all = {.nobody = 1, .somebody = 1};
    for (const Anchor *anchor = anchors; anchor < anchors + count; anchor++) {
        Features features;
        features_find(evidence, anchor, period, &features);
        const SizeForecast size = forecast_size(coefficients[anchor->direction].size, &features);
        const GapForecast gap = forecast_gap(coefficients[anchor->direction].gap, &features);
        const double precision = 1 / (size.scale * size.scale);
        if (anchor > anchors) {
            const double scale = sqrt(1 / precision + 1 / all.precision + 0.1);
            const double z =
                (anchor->logarithm + size.change - all.weighted_centre / all.precision) / scale;
            all.somebody *= 6 / (scale * (2 + z * z) * sqrt(2 + z * z));
            all.discord = 0.25 * z * z * scale * scale * precision * all.precision /
                          ((precision + all.precision) * (precision + all.precision));
        }
        all.precision += precision;
        all.weighted_centre += precision * (anchor->logarithm + size.change);
        all.nobody *= gap.nobody;
        all.listed += gap.listed / (double)count;
        all.somebody *= 1 - gap.nobody;
        all.uncounted += gap.uncounted / (double)count;
        all.unnamed += gap.unnamed / (double)count;
    }
    return all;
}

/* The pair's part of the residual, if that were shared out by discounted arrivals alone. */
static double arrivals_claim(const Evidence *evidence, size_t pair, size_t period) {
    const Stocks *const stocks = evidence->stocks;
    const size_t year = stocks->host[pair] * stocks->periods + period;
    const double residual = stocks->years[year].residual;
    const double intake = evidence->intake[year];
    const double recent = evidence->recent[stocks_slot(stocks, pair, period)];
    return intake > residual ? recent * residual / intake : recent;
}

/* An average, not a product: the imputer may have read the same evidence. Where the two disagree,
   the scale grows as a mixture's would. */
static Size pool_size(const Stocks *stocks, size_t slot, double share, const Forecast *forecast,
                      const Constants *constants) {
    const double weight = constants->imputer;
    const double own_centre = forecast->weighted_centre / forecast->precision;
    const double own_variance = 1 / forecast->precision + forecast->discord;
    const double shift =
        isnan(stocks->count[slot]) ? 0 : math_log(1.0 + stocks->count[slot]) - own_centre;
    float scale[2];
    for (size_t side = 0; side < 2; side++) {
        const double given = stocks->spread[side] != NULL ? stocks->spread[side][slot] : 0;
        const double variance = given > 0 ? given * given : own_variance;
        scale[side] = (float)math_clamp(constants->widening *
                                            sqrt(weight * variance + (1 - weight) * own_variance +
                                                 weight * (1 - weight) * shift * shift * 0.5),
                                        0, 1.5);
    }
    const double centre = math_log(math_exp(own_centre + weight * shift) + 0.1 * share);
    return (Size){(float)(centre > 0 ? centre : 0), scale[0], scale[1]};
}

/* Bayes' rule, given that the cell is missing. A silent host counts nobody. */
static void weigh_states(const Forecast *forecast, bool reporting, bool strict, Prior *prior) {
    double uncounted = forecast->somebody;
    double counted = 0;
    double nobody = forecast->nobody;
    if (reporting) {
        nobody *= (1 - forecast->listed * (1 - forecast->unnamed)) * 0.3;
        uncounted *= strict ? 0 : forecast->uncounted;
        counted = (forecast->somebody - uncounted) * forecast->unnamed;
    }
    prior->counted = (float)((1 - 1e-6) * counted / (counted + uncounted + nobody));
    prior->uncounted = (float)(uncounted / (uncounted + nobody));
}

/* The reports around the periods first..end-1. A pair that has none is taken as 0 at one end. */
static size_t find_anchors(const Stocks *stocks, size_t pair, size_t first, size_t end,
                           Anchor anchors[DIRECTIONS]) {
    size_t count = 0;
    if (first > 0) {
        anchors[count++] = anchor_at(stocks, pair, first - 1, FORWARD);
    }
    if (end < stocks->periods) {
        anchors[count++] = anchor_at(stocks, pair, end, BACKWARD);
    }
    if (count == 0) {
        anchors[count++] = anchor_at(stocks, pair, end - 1, BACKWARD);
    }
    return count;
}

/* Believing the totals, a reporting host has nobody outside them. In a silent year before a pair's
   first report, the pair has no more than the next residual could hold. */
static float strict_limit(const Stocks *stocks, size_t host, size_t period, bool leading) {
    if (stocks_year(stocks, host, period)->reporting) {
        return 0;
    }
    for (size_t t = period; leading && t < stocks->periods; t++) {
        if (stocks_year(stocks, host, t)->reporting) {
            return (float)floor(stocks_year(stocks, host, t)->residual);
        }
    }
    return INFINITY;
}

void prior_of_pair(const Evidence *evidence, const Coefficients coefficients[DIRECTIONS],
                   const Constants *constants, size_t pair, Prior *priors) {
    const Stocks *const stocks = evidence->stocks;
    const size_t slot = stocks_slot(stocks, pair, 0);
    for (size_t first = 0, end = 0; first < stocks->periods; first = ++end) {
        while (end < stocks->periods && stocks->kind[slot + end] != SLOT_REPORTED) {
            end++;
        }
        Anchor anchors[DIRECTIONS];
        const size_t count = end > first ? find_anchors(stocks, pair, first, end, anchors) : 0;
        for (size_t t = first; t < end; t++) {
            if (stocks->kind[slot + t] == SLOT_GAP) {
                Forecast forecast = forecast_cell(evidence, coefficients, anchors, count, t);
                forecast.uncounted *= first > 0 && end == stocks->periods ? constants->lapse : 1;
                priors[t].gap = (uint32_t)first;
                priors[t].most = constants->strict
                                     ? strict_limit(stocks, stocks->host[pair], t, first == 0)
                                     : INFINITY;
                priors[t].size = pool_size(stocks, slot + t, arrivals_claim(evidence, pair, t),
                                           &forecast, constants);
                weigh_states(&forecast, stocks_year(stocks, stocks->host[pair], t)->reporting,
                             constants->strict, &priors[t]);
            }
        }
    }
}

double prior_outside(const Prior *prior, double p) {
    const double nobody = 1.0 - prior->uncounted;
    const double none = nobody * (1 - FEW_CHANCE);
    if (p <= none) {
        return 0;
    }
    const double people =
        p <= nobody ? ceil(FEW_MOST * (p - none) / (nobody - none))
                    : floor(0.5 + size_quantile(prior->size,
                                                UNCOUNTED_REACH * (p - nobody) / prior->uncounted));
    return people < prior->most ? people : prior->most;
}
