/* What is believed of a missing cell before its host's gaps are made to add up. */
#ifndef LACUNA_METHODS_RECONCILE_PRIOR_H
#define LACUNA_METHODS_RECONCILE_PRIOR_H

#include "methods/reconcile/learn.h"
#include "methods/reconcile/size.h"

typedef struct {
    Size size;
    float reach;           /* the quantile at which its size is cut off */
    float uncounted_reach; /* the same, if its people are uncounted */
    float counted;         /* the chance that its people are in the residual */
    float uncounted;       /* if they are not, the chance that they are there all the same */
    float most;            /* of people outside the residual */
    uint32_t gap;          /* the period in which its run of missing cells begins */
} Prior;

/* Sets the prior of each of the pair's gaps; `priors` has a place for each period. */
void prior_of_pair(const Evidence *evidence, const Coefficients coefficients[DIRECTIONS],
                   const Constants *constants, size_t pair, Prior *priors);

/* The quantile of a cell whose people are not in the residual: few or none, or uncounted. */
double prior_outside(const Prior *prior, double p);

enum { MOST_SAMPLES = 191 };

/* Sets the people of each sample that is not counted to that quantile. They must be 0 before. */
void prior_add_outside(const Prior *prior, size_t samples, const double *p, const bool *counted,
                       double *people);

#endif
