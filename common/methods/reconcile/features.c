#include "methods/reconcile/features.h"

/* One step of this size is assumed, so that a short series is not taken for a smooth one. */
static const float USUAL_STEP = 0.3F;

typedef struct {
    float trend;     /* the step that led to the report */
    float usual;     /* the mean logarithm behind it, less its own */
    float roughness; /* the logarithm of the mean step behind it */
    float alone;     /* 1 if the period behind it has no report */
} Course;

ALWAYS_INLINE Course read_course(const Anchors *anchors, float logarithm, size_t lane) {
    Course course = {0};
    float steps = USUAL_STEP;
    float reports = 1;
    float nearer = logarithm;
#pragma GCC unroll HISTORY
    for (size_t lag = 0; lag < HISTORY; lag++) {
        const float count = anchors->behind[lag][lane];
        const float known = count < 0 ? 0.0F : 1.0F;
        const float there = math_logf(1 + fabsf(count));
        if (lag == 0) {
            course.alone = 1 - known;
            course.trend = known * within(logarithm - there, -2, 2);
        }
        course.usual += known * (there - logarithm);
        steps += known * fabsf(there - nearer);
        nearer += known * (there - nearer);
        reports += known;
    }
    course.usual = within(course.usual / reports, -3, 3);
    course.roughness = math_logf(steps / (reports * USUAL_STEP));
    return course;
}

ALWAYS_INLINE float damped_change(float from, float to, float damping) {
    return math_logf((to + damping) / (from + damping));
}

VECTOR_CLONES static void find_all(const Anchors *restrict anchors, const Targets *restrict targets,
                                   Features *restrict features) {
    const Moments *const then = &anchors->at;
    const Moments *const now = &targets->at;
    FOR_LANES(i) {
        const float count = anchors->count[i];
        const float logarithm = math_logf(1 + count);
        const Course course = read_course(anchors, logarithm, i);
        const float distance = math_logf(larger(1, fabsf(now->time[i] - then->time[i])));
        const float size = (logarithm - 6) / 3; /* 0 at 400 people, 1 at 8,000 */

        /* The origin's stock in other hosts says little where this pair dwarfs them. */
        const float elsewhere =
            damped_change(then->reported[i], now->reported[i], 10 + 0.02F * count);
        const float fall = smaller(elsewhere, 0);
        const float rise = elsewhere - fall;

        /* The balance is the change if all who came in between had stayed. The pull is that of
           discounted arrivals that are many times the report. */
        const float stayed = larger(0, count + (now->came[i] - then->came[i]));
        const float balance = damped_change(count, stayed, 1 + 0.05F * count);
        const float inflow = damped_change(then->recent[i], now->recent[i], 1 + 0.05F * count);
        const float pull = math_logf(1 + 0.1F * now->recent[i] / (1 + count));
        const float ebb = smaller(inflow, 0);
        const float drain = within(balance, -3, 1);
        const float signal = fabsf(elsewhere) + fabsf(inflow) + fabsf(balance);
        const float residual = targets->residual[i];
        // clang-format off
        const float row[FEATURES] = {
            /* CENTRE */ 1, distance, size, distance * size, course.trend, course.usual, fall,
            fall * size, rise, balance, balance * size, ebb, inflow - ebb, pull,
            (1 - targets->has_flows[i]) * ebb,
            /* SCALE */ 1, distance, size, course.roughness, math_logf(0.2F + signal), course.alone,
            distance * course.roughness, math_logf(0.1F + fabsf(course.trend)),
            /* NOBODY */ 1, distance, size, distance * size, smaller(rise, 1), course.alone, fall,
            fall * size, drain, drain * size, ebb, smaller(pull, 0.5F), ebb * size,
            ebb * (1 - math_expf(fall)),
            /* LISTED */ 1, size,
            /* UNNAMED */ 1, within(damped_change(targets->named[i], residual, 1), -8, 8), size,
            /* UNCOUNTED */ 1, larger(size, -0.5F)};
        // clang-format on
#pragma GCC unroll FEATURES
        for (size_t j = 0; j < FEATURES; j++) {
            features->value[j][i] = row[j];
        }
        features->logarithm[i] = logarithm;
        features->spell[i] = distance / 2;
        features->room[i] = residual / (1 + residual + 0.1F * count);
    }
}

void features_find(const Anchors *anchors, const Targets *targets, Features *features) {
    find_all(anchors, targets, features);
}

VECTOR_CLONES static void predict_all(const Features *restrict features,
                                      const double *restrict coefficients, size_t first, size_t end,
                                      Lanes *restrict linear) {
    for (size_t p = first; p < end; p++) {
        Lanes sum = {0};
        for (size_t j = FIRST_FEATURE[p]; j < FIRST_FEATURE[p + 1]; j++) {
            FOR_LANES(i) {
                sum[i] += (float)coefficients[j] * features->value[j][i];
            }
        }
        FOR_LANES(i) {
            linear[p][i] = sum[i];
        }
    }
}

void features_predict(const Features *features, const double *coefficients, Predictor first,
                      Predictor end, Lanes linear[PREDICTORS]) {
    predict_all(features, coefficients, first, end, linear);
}
