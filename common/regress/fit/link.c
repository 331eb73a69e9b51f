#include "regress/fit/link.h"

#include "stats/normal.h"

static void predict_probit(const double *t, size_t count, double *value, double *slope,
                           double *bend) {
    normal_evaluate(t, count, value, slope);
    for (size_t i = 0; i < count; i++) {
        bend[i] = -t[i] * slope[i];
    }
}

static void predict_linear(const double *t, size_t count, double *value, double *slope,
                           double *bend) {
    for (size_t i = 0; i < count; i++) {
        value[i] = t[i];
        slope[i] = 1;
        bend[i] = 0;
    }
}

VECTOR_CLONES static void predict_logit(const double *t, size_t count, double *restrict value,
                                        double *restrict slope, double *restrict bend) {
    for (size_t i = 0; i < count; i++) {
        const double other = math_logistic(-t[i]);
        value[i] = math_logistic(t[i]);
        slope[i] = value[i] * other;
        bend[i] = slope[i] * (other - value[i]);
    }
}

/* ln F(t) = min(t, 0) - ln(1 + exp(-|t|)) */
VECTOR_CLONES static void log_logistic(const double *t, size_t count, double *restrict value,
                                       double *restrict slope, double *restrict curvature) {
    for (size_t i = 0; i < count; i++) {
        const double odds = math_exp(-fabs(t[i]));
        value[i] = (t[i] < 0 ? t[i] : 0) - math_log1p(odds);
        slope[i] = (t[i] < 0 ? 1 : odds) / (1 + odds);
        curvature[i] = odds / ((1 + odds) * (1 + odds));
    }
}

const Link LINKS[] = {[LINK_PROBIT] = {"probit", predict_probit, normal_log_cdf},
                      [LINK_LINEAR] = {"linear", predict_linear},
                      [LINK_LOGIT] = {"logit", predict_logit, log_logistic}};
