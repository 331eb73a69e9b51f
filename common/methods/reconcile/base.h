/* A host's base: the people in its residual who belong to none of its gaps. It is a hidden Markov
   chain over the years in which the host reports, solved by the forward-backward algorithm. */
#ifndef LACUNA_METHODS_RECONCILE_BASE_H
#define LACUNA_METHODS_RECONCILE_BASE_H

#include "methods/reconcile/sum.h"

enum { MOST_STATES = 160 };

typedef struct {
    double time;
    double residual;    /* a whole number */
    double persistence; /* the correlation of the sum's normal score with that of the year before */
    size_t nodes;
    double sum[MOST_NODES]; /* the distribution of the gaps' sum, on the grid */
    /* In state k the base is from least[k] to least[k + 1] - 1. The states are fine where the base
       is small, and where the rest of the residual is. */
    size_t states;
    double least[MOST_STATES + 1];
    double more[MOST_STATES + 1];  /* the prior chance that the gaps hold more than in state k */
    double score[MOST_STATES + 1]; /* its normal score */
    double later[MOST_STATES];     /* the likelihood of the later years */
    double chance[MOST_STATES];    /* the result, as running totals */
} BaseYear;

/* Given the fields down to `sum`. */
void base_infer(const Constants *constants, BaseYear *years, size_t count);

/* The people in the year's gaps at a uniform, and at another the node of their sum. */
double base_draw_total(const BaseYear *year, double uniform);
uint8_t base_draw_node(const BaseYear *year, double total, double uniform);

#endif
