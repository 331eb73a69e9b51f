/* What is believed of a missing cell before its host's gaps are made to add up. */
#ifndef LACUNA_METHODS_RECONCILE_PRIOR_H
#define LACUNA_METHODS_RECONCILE_PRIOR_H

#include "methods/reconcile/gaps.h"
#include "methods/reconcile/learn.h"
#include "methods/reconcile/size.h"

typedef struct {
    Size size;
    float top;             /* ln(1 + the ceiling of its people in the residual) */
    float uncounted_reach; /* the quantile of the size at the ceiling of uncounted people */
    float counted;         /* the chance that its people are in the residual */
    float uncounted;       /* if they are not, the chance that they are there all the same */
    float claim;           /* the people that it is expected to have in the residual */
} Prior;

/* The same fields. */
typedef struct {
    Lanes centre, scale, top, uncounted_reach, counted, uncounted, claim;
} Priors;

void priors_find(const Gaps *gaps, const Coefficients *coefficients, const Constants *constants,
                 Priors *priors);

static inline Prior prior_at(const Priors *priors, size_t lane) {
    return (Prior){{priors->centre[lane], priors->scale[lane]},
                   priors->top[lane],
                   priors->uncounted_reach[lane],
                   priors->counted[lane],
                   priors->uncounted[lane],
                   priors->claim[lane]};
}

static inline void prior_set(const Prior *prior, size_t lane, Priors *priors) {
    priors->centre[lane] = prior->size.centre;
    priors->scale[lane] = prior->size.scale;
    priors->top[lane] = prior->top;
    priors->uncounted_reach[lane] = prior->uncounted_reach;
    priors->counted[lane] = prior->counted;
    priors->uncounted[lane] = prior->uncounted;
    priors->claim[lane] = prior->claim;
}

#endif
