#include "methods/reconcile/prior.h"

#include "base/vector.h"
#include "methods/reconcile/ceiling.h"

/* "Few or none" is a few in one case out of ten. */
static const double FEW_CHANCE = 0.1;
/* No total restrains an uncounted stock, so its size is cut off at this quantile. */
static const double UNCOUNTED_REACH = 0.99;
/* The 90% interval then spans a factor of 18 on either side. */
static const double MOST_SCALE = 1;
/* A stock that is counted anew differs from the old count with this variance, whereas one that is
   new may be anywhere in this range. Both are in logarithms. */
static const double RECOUNT_VARIANCE = 0.1;
static const double NEW_RANGE = 6;
/* The chance that people who were there already are recorded as arrivals when first counted. */
static const double MISDATED = 0.2;

/* What the reports around a cell say of it. */
typedef struct {
    double centre;   /* of ln(1 + size) */
    double variance; /* the square of its scale */
    double somebody; /* with gap.nobody, in proportion to their chances */
    GapForecast gap;
} Forecast;

static Forecast forecast_from(const Evidence *evidence, const Coefficients *coefficients,
                              const Anchor *anchor, size_t period) {
    Features features;
    features_find(evidence, anchor, period, &features);
    const SizeForecast size = forecast_size(coefficients[anchor->direction].size, &features);
    const GapForecast gap = forecast_gap(coefficients[anchor->direction].gap, &features);
    return (Forecast){anchor->logarithm + size.change, size.scale * size.scale, 1 - gap.nobody,
                      gap};
}

/* Where two estimates disagree, their average is as unsure as a mixture of them. The quarter turns
   that spread into the square of a t's scale. */
static double discord(double weight, double difference) {
    return weight * (1 - weight) * difference * difference / 4;
}

/* The two sides are independent evidence. A stock that was there throughout must also make them
   agree, so its weight gains their difference's density. */
static Forecast forecast_between(Forecast before, Forecast after) {
    const double weight = before.variance / (before.variance + after.variance);
    const double difference = after.centre - before.centre;
    const double agreement =
        t2_density(difference, sqrt(before.variance + after.variance + RECOUNT_VARIANCE));
    return (Forecast){.centre = before.centre + weight * difference,
                      .variance = weight * after.variance + discord(weight, difference),
                      .somebody = before.somebody * after.somebody * agreement * NEW_RANGE,
                      .gap = {.nobody = before.gap.nobody * after.gap.nobody,
                              .room = (before.gap.room + after.gap.room) / 2,
                              .listed = (before.gap.listed + after.gap.listed) / 2,
                              .uncounted = (before.gap.uncounted + after.gap.uncounted) / 2,
                              .unnamed = (before.gap.unnamed + after.gap.unnamed) / 2}};
}

/* The pair's part of the residual, if that were shared out by discounted arrivals alone. */
static double arrivals_claim(const Evidence *evidence, size_t pair, size_t period) {
    const Stocks *const stocks = evidence->stocks;
    if (!evidence->arrivals) {
        return 0;
    }
    const size_t year = stocks->host[pair] * stocks->periods + period;
    const double residual = stocks->years[year].residual;
    const double intake = evidence->intake[year];
    const double recent = evidence->recent[stocks_slot(stocks, pair, period)];
    return intake > residual ? recent * residual / intake : recent;
}

/* An average, not a product, since the imputer may have read the same evidence. */
static Size pool_size(const Constants *constants, const Forecast *forecast, double imputed,
                      double claim) {
    const double difference = isnan(imputed) ? 0 : math_log(1 + imputed) - forecast->centre;
    const double pooled = forecast->centre + constants->imputer * difference;
    const double centre =
        claim > 0 ? math_log(math_exp(pooled) + constants->share * claim) : pooled;
    const double scale =
        constants->widening * sqrt(forecast->variance + discord(constants->imputer, difference));
    return (Size){(float)math_clamp(centre, 0, 30), (float)math_clamp(scale, 0, MOST_SCALE)};
}

static float rank_of(Size size, double people) {
    return (float)size_cdf(size, size_knee(size), people, math_log(1 + people));
}

/* Bayes' rule, given that the cell is missing and below its ceiling. A silent host counts nobody.
 */
static void weigh_states(const Constants *constants, const Forecast *forecast, bool reporting,
                         bool trailing, double traced_reach, Prior *prior) {
    const GapForecast gap = forecast->gap;
    double nobody = gap.nobody;
    double uncounted =
        forecast->somebody * (MISDATED * prior->uncounted_reach + (1 - MISDATED) * traced_reach);
    double counted = 0;
    if (reporting) {
        const double unseen =
            (trailing ? 1 : constants->unseen) * (1 + constants->spill * gap.room);
        nobody *= 1 - gap.listed * (1 - gap.unnamed);
        uncounted *= constants->strict ? 0 : gap.uncounted * unseen;
        counted = forecast->somebody * prior->reach * (1 - gap.uncounted) * gap.unnamed *
                  constants->claim;
    }
    /* Short of 1, so that a residual with room for nobody is never impossible. */
    prior->counted = (float)((1 - 1e-6) * counted / (counted + uncounted + nobody));
    prior->uncounted = (float)(uncounted / (uncounted + nobody));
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

/* The reports around the periods first..end-1. A pair that has none is taken as 0 at its end. */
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

static void prior_of_gap(const Evidence *evidence, const Coefficients *coefficients,
                         const Constants *constants, size_t pair, size_t first, size_t end,
                         Prior *priors) {
    const Stocks *const stocks = evidence->stocks;
    const size_t host = stocks->host[pair];
    Anchor anchors[DIRECTIONS];
    const size_t count = find_anchors(stocks, pair, first, end, anchors);
    for (size_t t = first; t < end; t++) {
        const size_t slot = stocks_slot(stocks, pair, t);
        if (stocks->kind[slot] != SLOT_GAP) {
            continue;
        }
        Forecast forecast = forecast_from(evidence, coefficients, &anchors[0], t);
        if (count == 2) {
            forecast =
                forecast_between(forecast, forecast_from(evidence, coefficients, &anchors[1], t));
        }
        priors[t] = (Prior){.size = pool_size(constants, &forecast, stocks->count[slot],
                                              arrivals_claim(evidence, pair, t)),
                            .most = constants->strict ? strict_limit(stocks, host, t, first == 0)
                                                      : INFINITY,
                            .gap = (uint32_t)first};
        const Ceilings ceilings =
            ceilings_find(evidence, constants, anchors, count, t, math_exp(priors[t].size.centre));
        priors[t].reach = rank_of(priors[t].size, ceilings.counted);
        priors[t].uncounted_reach = rank_of(priors[t].size, ceilings.uncounted);
        weigh_states(constants, &forecast, stocks_year(stocks, host, t)->reporting,
                     end == stocks->periods, rank_of(priors[t].size, ceilings.traced), &priors[t]);
    }
}

void prior_of_pair(const Evidence *evidence, const Coefficients coefficients[DIRECTIONS],
                   const Constants *constants, size_t pair, Prior *priors) {
    const Stocks *const stocks = evidence->stocks;
    const uint8_t *const kind = stocks->kind + stocks_slot(stocks, pair, 0);
    for (size_t first = 0, end = 0; first < stocks->periods; first = ++end) {
        while (end < stocks->periods && kind[end] != SLOT_REPORTED) {
            end++;
        }
        if (end > first) {
            prior_of_gap(evidence, coefficients, constants, pair, first, end, priors);
        }
    }
}

/* Without branches, for the vector loop. */
ALWAYS_INLINE double outside(Prior prior, double p) {
    const double nobody = 1.0 - prior.uncounted;
    const double few =
        ceil(FEW_MOST * (p - nobody * (1 - FEW_CHANCE)) / (nobody * FEW_CHANCE + 1e-300));
    const double rank = math_clamp((p - nobody) / (prior.uncounted + 1e-300), 1e-12, 1);
    const double size =
        floor(size_quantile(prior.size, UNCOUNTED_REACH * prior.uncounted_reach * rank) + 0.5);
    const double people = p <= nobody ? few : math_clamp(size, FEW_MOST, INFINITY);
    return people > 0 ? math_clamp(people, 0, prior.most) : 0;
}

static double chance_of_nobody(const Prior *prior) {
    return (1.0 - prior->uncounted) * (1 - FEW_CHANCE);
}

double prior_outside(const Prior *prior, double p) {
    return p <= chance_of_nobody(prior) ? 0 : outside(*prior, p);
}

VECTOR_CLONES static void fill_outside(Prior prior, const double *restrict uniform, size_t count,
                                       double *restrict people) {
    for (size_t i = 0; i < count; i++) {
        people[i] = outside(prior, uniform[i]);
    }
}

/* Most samples are counted or have nobody, so the others are gathered first. */
void prior_add_outside(const Prior *prior, size_t samples, const double *p, const bool *counted,
                       double *people) {
    const double nobody = chance_of_nobody(prior);
    uint8_t sample[MOST_SAMPLES] = {0};
    double uniform[MOST_SAMPLES] = {0};
    double found[MOST_SAMPLES];
    size_t count = 0;
    for (size_t i = 0; i < samples; i++) {
        sample[count] = (uint8_t)i;
        uniform[count] = p[i];
        count += (size_t)(p[i] > nobody) & (size_t)!counted[i];
    }
    fill_outside(*prior, uniform, count, found);
    for (size_t i = 0; i < count; i++) {
        people[sample[i]] = found[i];
    }
}
