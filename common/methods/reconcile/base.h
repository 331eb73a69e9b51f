/* A host's base: the people in its residual who belong to none of its gaps. It is a hidden Markov
   chain over the years in which the host reports, solved by the forward-backward algorithm. */
#ifndef LACUNA_METHODS_RECONCILE_BASE_H
#define LACUNA_METHODS_RECONCILE_BASE_H

#include "methods/reconcile/sum.h"

enum { MOST_STATES = 160 };

/* In state k the base is from least[k] to least[k + 1] - 1. The states are fine where the base is
   small, and where the rest of the residual is. */
typedef struct {
    double residual; /* a whole number */
    size_t states;
    double *least;
    double *chance; /* the result, as running totals */
} Base;

bool base_lay_out(double residual, Arena *arena, Base *base);

typedef struct {
    Base *base;
    double time;
    double old;                 /* the least residual of late; a base beyond it is new */
    double named_before, named; /* the people of the pairs that both years report */
    double persistence;         /* the correlation of the sum's rank with that of the year before */
    double more[MOST_STATES + 1]; /* the prior chance that the gaps hold more than in state k */
    double later[MOST_STATES];    /* the likelihood of the later years */
} BaseYear;

/* Sets `more`, from the distribution of the gaps' sum on the grid. */
void base_weigh(const Masses *sum, size_t nodes, BaseYear *year);

/* False if memory runs out. */
bool base_infer(const Constants *constants, BaseYear *years, size_t count);

/* The people in the year's gaps, at rising uniforms. */
void base_draw_totals(const Base *base, const float *uniform, size_t samples, double *total);

/* The node of each total's sum. */
void base_draw_nodes(const Masses *sum, size_t nodes, const double *total, const float *uniform,
                     size_t samples, int *node);

#endif
