/* Two regressions: how large a stock is at some distance from a report, and why it may be missing
   there. */
#ifndef LACUNA_METHODS_RECONCILE_REGRESSION_H
#define LACUNA_METHODS_RECONCILE_REGRESSION_H

#include "methods/reconcile/features.h"

/* Some counts are repeated for years, and a scale of 0 would fit them infinitely well. At the
   largest, the 90% interval spans a factor of 80 on either side. */
#define LEAST_SCALE 0.02F
#define SCALE_RANGE 1.5F

/* The change in ln(1 + count) from the report is Student's t with two degrees of freedom. */
ALWAYS_INLINE float scale_of_logit(float logit) {
    return LEAST_SCALE + SCALE_RANGE * chance_of_logit(logit).yes;
}

typedef enum { FOUND_STOCK, FOUND_FEW, FOUND_GAP, FINDINGS } Finding;

/* Reports, and what was found at some distance from them. */
typedef struct {
    Features features;
    Lanes found[FINDINGS]; /* 1 or 0; an unused lane has found nothing */
    Lanes change;          /* of a stock */
} Lessons;

/* Each lesson's log likelihood, its derivative by each predictor, and the lower triangle of their
   Fisher information. */
typedef struct {
    Lanes value;
    Lanes slope[PREDICTORS];
    Lanes information[PREDICTORS][PREDICTORS];
} Scores;

typedef struct {
    Predictor first;
    Predictor end;
    void (*score)(const Lessons *lessons, const double *coefficients, Scores *scores);
} Regression;

enum { REGRESSIONS = 2 };
extern const Regression REGRESSION[REGRESSIONS];

#endif
