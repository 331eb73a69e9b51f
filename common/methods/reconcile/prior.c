#include "methods/reconcile/prior.h"

#include "methods/reconcile/ceiling.h"

/* A stock that is counted anew differs from the old count with this variance, whereas one that is
   new may be anywhere in this range. Both are in logarithms. */
static const float RECOUNT_VARIANCE = 0.1F;
static const float NEW_RANGE = 6;
/* The gaps' sum is scaled to its total, so before that a part may pass the residual by this much.
 */
static const float RESIDUAL_SLACK = 1.5F;

/* No total restrains an uncounted stock, so its size ends at this quantile of what its ceiling
 * allows. */
static const float UNCOUNTED_REACH = 0.985F;

/* Where this many are expected, an imputer's 0 is half a size and half a denial. */
static const float MANY_PEOPLE = 30;

/* What the reports around a cell say of it. */
typedef struct {
    Lanes centre;    /* of ln(1 + size) */
    Lanes variance;  /* the square of its scale */
    Lanes somebody;  /* with `nobody`, in proportion to their chances */
    Lanes nobody;    /* few or none are there */
    Lanes listed;    /* the chance that those few are reported */
    Lanes uncounted; /* that people who are there are in no count */
    Lanes unnamed;   /* that people who are counted are in the residual */
    Lanes room;      /* as in the features */
} Forecasts;

ALWAYS_INLINE void forecast_from(const Gaps *gaps, const Coefficients *coefficients,
                                 Direction direction, Forecasts *restrict forecasts) {
    Features features;
    Lanes linear[PREDICTORS];
    features_find(&gaps->anchors[direction], &gaps->targets, &features);
    features_predict(&features, coefficients->of[direction], CENTRE, PREDICTORS, linear);
    FOR_LANES(i) {
        const float scale = scale_of_logit(linear[SCALE][i]);
        const Chance nobody = chance_of_logit(linear[NOBODY][i]);
        forecasts->centre[i] = features.logarithm[i] + linear[CENTRE][i];
        forecasts->variance[i] = scale * scale;
        forecasts->somebody[i] = nobody.no;
        forecasts->nobody[i] = nobody.yes;
        forecasts->listed[i] = chance_of_logit(linear[LISTED][i]).yes;
        forecasts->uncounted[i] = chance_of_logit(linear[UNCOUNTED][i] + features.spell[i]).yes;
        forecasts->unnamed[i] = features.room[i] * chance_of_logit(linear[UNNAMED][i]).yes;
        forecasts->room[i] = features.room[i];
    }
}

/* Where two estimates disagree, their average is as unsure as a mixture of them. The quarter turns
   that spread into the square of a t's scale. */
ALWAYS_INLINE float discord(float weight, float difference) {
    return weight * (1 - weight) * difference * difference / 4;
}

/* The two sides are independent evidence. A stock that was there throughout must also make them
   agree, so its weight gains their difference's density. */
ALWAYS_INLINE void combine(const Forecasts *restrict other, Forecasts *restrict own) {
    FOR_LANES(i) {
        const float variance = own->variance[i] + other->variance[i];
        const float weight = own->variance[i] / variance;
        const float difference = other->centre[i] - own->centre[i];
        const float agreement = t2_density(difference, sqrtf(variance + RECOUNT_VARIANCE));
        own->centre[i] += weight * difference;
        own->variance[i] = weight * other->variance[i] + discord(weight, difference);
        own->somebody[i] *= other->somebody[i] * agreement * NEW_RANGE;
        own->nobody[i] *= other->nobody[i];
        own->listed[i] = (own->listed[i] + other->listed[i]) / 2;
        own->uncounted[i] = (own->uncounted[i] + other->uncounted[i]) / 2;
        own->unnamed[i] = (own->unnamed[i] + other->unnamed[i]) / 2;
        own->room[i] = (own->room[i] + other->room[i]) / 2;
    }
}

/* An imputer's 0, where many would be expected, is a vote that nobody was there and not a size. */
ALWAYS_INLINE float denial(const Gaps *gaps, const Forecasts *forecasts, size_t lane) {
    const float many = 1 / (1 + MANY_PEOPLE * math_expf(-forecasts->centre[lane]));
    return gaps->imputed[lane] == 0 ? many : 0;
}

/* An average, not a product, since the imputer may have read the same evidence. To it comes a share
   of what the pair would get of the residual, if that went by discounted arrivals alone. */
ALWAYS_INLINE void pool_sizes(const Gaps *restrict gaps, const Forecasts *restrict forecasts,
                              const Constants *constants, float *restrict expected,
                              Priors *restrict priors) {
    const float imputer = (float)constants->imputer;
    const float share = (float)constants->share;
    FOR_LANES(i) {
        const float apart = math_logf(1 + gaps->imputed[i]) - forecasts->centre[i];
        const float difference = isnan(apart) ? 0 : (1 - denial(gaps, forecasts, i)) * apart;
        const float pooled = math_expf(forecasts->centre[i] + imputer * difference);
        const float staying = smaller(gaps->targets.residual[i] / (gaps->intake[i] + 1e-9F), 1);
        expected[i] = within(pooled + share * staying * gaps->targets.at.recent[i], 1, 1e13F);
        priors->centre[i] = math_logf(expected[i]);
        priors->scale[i] = sqrtf(forecasts->variance[i] + discord(imputer, difference));
    }
}

/* Bayes' rule, given that the cell is missing and below its ceiling. A silent host counts nobody,
   but seldom stays silent for long once people have come. */
ALWAYS_INLINE void weigh_states(const Gaps *restrict gaps, const Forecasts *restrict forecasts,
                                const Ceilings *restrict ceilings, const Constants *constants,
                                Priors *restrict priors) {
    const float unseen = gaps->position == TRAILING ? 1 : (float)constants->unseen;
    const float doubt = constants->strict ? 0 : unseen;
    const float spill = (float)constants->spill;
    const float claim = (float)constants->claim;
    const float widening = (float)constants->widening;
    const bool leading = gaps->position == LEADING;
    const float vote = leading ? (float)constants->vote : 0;
    const float log_silence = leading ? math_logf((float)constants->silence) : 0;
    const float misdated = (float)constants->misdated;
    FOR_LANES(i) {
        const Size size = {priors->centre[i], priors->scale[i]};
        const float ceiling =
            smaller(ceilings->counted[i], RESIDUAL_SLACK * gaps->targets.residual[i]);
        const float top = math_logf(1 + ceiling);
        const float reach = size_cdf(size, top);
        const Size wider = {size.centre, widening * size.scale};
        const float uncounted_reach = size_rank(wider, ceilings->uncounted[i]);
        const float traced_reach = size_rank(wider, ceilings->traced[i]);
        const float dated_reach = misdated * uncounted_reach + (1 - misdated) * traced_reach;
        const float is_misdated = misdated * uncounted_reach / dated_reach; /* if they are there */
        const float reporting = gaps->reporting[i];
        const float overlooked = forecasts->uncounted[i] * doubt * (1 + spill * forecasts->room[i]);
        const float wait = gaps->anchors[BACKWARD].at.time[i] - gaps->targets.at.time[i];
        const float silent = math_expf(log_silence * larger(wait - 1, 0));
        const float unlisted =
            forecasts->nobody[i] *
            (1 + 1e-6F - reporting * forecasts->listed[i] * (1 - forecasts->unnamed[i]));
        const float uncounted = forecasts->somebody[i] * dated_reach *
                                (reporting * overlooked + (1 - reporting) * silent);
        const float counted = forecasts->somebody[i] * reach * (1 - forecasts->uncounted[i]) *
                              forecasts->unnamed[i] * claim;
        /* The imputer's vote counts only where the host's total has not already spoken. */
        const float unrefuted = counted + (1 - reporting * (1 - forecasts->room[i])) * uncounted;
        const float nobody = larger(unlisted, vote * denial(gaps, forecasts, i) * unrefuted);
        priors->top[i] = top;
        priors->uncounted_reach[i] =
            UNCOUNTED_REACH * (traced_reach + is_misdated * (uncounted_reach - traced_reach));
        /* Short of 1, so that a residual with room for nobody is never impossible. */
        priors->counted[i] = (1 - 1e-6F) * counted / (counted + uncounted + nobody);
        priors->uncounted[i] = uncounted / (uncounted + nobody);
    }
}

/* The mean size is Gauss's sum over four of its quantiles. */
ALWAYS_INLINE void find_claims(Priors *priors) {
    static const float POINT[] = {0.0694F, 0.33F, 0.67F, 0.9306F};
    static const float WEIGHT[] = {0.1739F, 0.3261F, 0.3261F, 0.1739F};
    FOR_LANES(i) {
        const Size size = {priors->centre[i], priors->scale[i]};
        const float reach = size_cdf(size, priors->top[i]);
        float mean = 0;
#pragma GCC unroll 4
        for (size_t k = 0; k < 4; k++) {
            mean += WEIGHT[k] * size_quantile(size, POINT[k] * reach);
        }
        priors->claim[i] = priors->counted[i] * mean;
    }
}

VECTOR_CLONES static void find_all(const Gaps *gaps, const Coefficients *coefficients,
                                   const Constants *constants, Priors *restrict priors) {
    Forecasts forecasts;
    forecast_from(gaps, coefficients, gaps->position == LEADING ? BACKWARD : FORWARD, &forecasts);
    if (gaps->position == BETWEEN) {
        Forecasts from_next;
        forecast_from(gaps, coefficients, BACKWARD, &from_next);
        combine(&from_next, &forecasts);
    }
    Lanes expected;
    Ceilings ceilings;
    pool_sizes(gaps, &forecasts, constants, expected, priors);
    ceilings_find(gaps, constants, expected, &ceilings);
    weigh_states(gaps, &forecasts, &ceilings, constants, priors);
    find_claims(priors);
}

void priors_find(const Gaps *gaps, const Coefficients *coefficients, const Constants *constants,
                 Priors *priors) {
    find_all(gaps, coefficients, constants, priors);
}
