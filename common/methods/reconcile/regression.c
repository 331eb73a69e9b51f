#include "methods/reconcile/regression.h"

/* The information of a t with n = 2 degrees of freedom is (n + 1) / (n + 3) / scale^2 for its
   centre, and 2 n / (n + 3) for the logarithm of its scale. */
VECTOR_CLONES static void score_size(const Lessons *restrict lessons, const double *coefficients,
                                     Scores *restrict scores) {
    Lanes linear[PREDICTORS];
    features_predict(&lessons->features, coefficients, CENTRE, NOBODY, linear);
    FOR_LANES(i) {
        const float used = lessons->found[FOUND_STOCK][i];
        const float scale = scale_of_logit(linear[SCALE][i]);
        const float sharpness = 1 / scale;
        const float z = (lessons->change[i] - linear[CENTRE][i]) * sharpness;
        const float weight = 3 / (2 + z * z);
        const float free_part = scale - LEAST_SCALE;
        const float slope = free_part * (1 - free_part / SCALE_RANGE) * sharpness; /* of ln scale */
        scores->value[i] = used * math_logf(weight * sqrtf(weight) * sharpness);
        scores->slope[CENTRE][i] = used * weight * z * sharpness;
        scores->slope[SCALE][i] = used * (weight * z * z - 1) * slope;
        scores->information[CENTRE][CENTRE][i] = used * 0.6F * sharpness * sharpness;
        scores->information[SCALE][CENTRE][i] = 0;
        scores->information[SCALE][SCALE][i] = used * 0.8F * slope * slope;
    }
}

/* A stock is reported with the chance (1 - nobody) (1 - uncounted) (1 - unnamed), a few people with
   the chance nobody listed (1 - unnamed), and otherwise there is a gap. */
VECTOR_CLONES static void score_gap(const Lessons *restrict lessons, const double *coefficients,
                                    Scores *restrict scores) {
    Lanes linear[PREDICTORS];
    features_predict(&lessons->features, coefficients, NOBODY, PREDICTORS, linear);
    FOR_LANES(i) {
        const Chance nobody = chance_of_logit(linear[NOBODY][i]);
        const Chance listed = chance_of_logit(linear[LISTED][i]);
        const Chance given_room = chance_of_logit(linear[UNNAMED][i]);
        const Chance uncounted = chance_of_logit(linear[UNCOUNTED][i] + lessons->features.spell[i]);
        const float room = lessons->features.room[i];
        const float unnamed = room * given_room.yes;
        const float named = (1 - room) + room * given_room.no;
        const float stock = nobody.no * uncounted.no * named;
        const float few = nobody.yes * listed.yes * named;
        const float gap = unnamed + named * (nobody.no * uncounted.yes + nobody.yes * listed.no);

        /* The derivatives of the logarithms of the first two chances, by each logit. */
        const float by_unnamed = -unnamed * given_room.no / named;
        const float of_stock[PREDICTORS] = {[NOBODY] = -nobody.yes, 0, by_unnamed, -uncounted.yes};
        const float of_few[PREDICTORS] = {[NOBODY] = nobody.no, listed.no, by_unnamed, 0};
        float of_gap[PREDICTORS];
        const float is_stock = lessons->found[FOUND_STOCK][i];
        const float is_few = lessons->found[FOUND_FEW][i];
        const float is_gap = lessons->found[FOUND_GAP][i];
        const float used = is_stock + is_few + is_gap;
        scores->value[i] = math_logf(is_stock * stock + is_few * few + is_gap * gap + (1 - used));
#pragma GCC unroll PREDICTORS
        for (size_t p = NOBODY; p < PREDICTORS; p++) {
            of_gap[p] = -(stock * of_stock[p] + few * of_few[p]) / gap;
            scores->slope[p][i] = is_stock * of_stock[p] + is_few * of_few[p] + is_gap * of_gap[p];
#pragma GCC unroll PREDICTORS
            for (size_t q = NOBODY; q <= p; q++) {
                scores->information[p][q][i] =
                    used * (stock * of_stock[p] * of_stock[q] + few * of_few[p] * of_few[q] +
                            gap * of_gap[p] * of_gap[q]);
            }
        }
    }
}

const Regression REGRESSION[REGRESSIONS] = {{CENTRE, NOBODY, score_size},
                                            {NOBODY, PREDICTORS, score_gap}};
