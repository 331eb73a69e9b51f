/* The gaps of one host in one year, and samples of how they share its residual. */
#ifndef LACUNA_METHODS_RECONCILE_YEAR_H
#define LACUNA_METHODS_RECONCILE_YEAR_H

#include "methods/reconcile/model.h"

typedef struct {
    float claim;
    uint32_t pair;
} Claimant;

/* The uniforms of a sample that are of no one gap. */
enum { FOR_TOTAL, FOR_NODE, FOR_TILT, SHARED_UNIFORMS };

/* One thread's, with room for any year of one host. */
typedef struct {
    Sum sum;
    Claimant *claimants; /* of each gap, the largest claim first */
    size_t samples;
    uint8_t *node;   /* of each sample */
    double *total;   /* of each sample: the people in the gaps */
    double *uniform; /* by samples: for each gap, and then for each of the shared ones */
    double *people;  /* gaps by samples */
    bool *counted;   /* gaps by samples: whether they are in the residual */
    Ways *ways;
} Year;

bool year_allocate(const Stocks *stocks, size_t host, size_t samples, Arena *arena, Year *year);

/* Lists the gaps, and finds the distribution of their sum. */
void year_open(const Model *model, size_t host, size_t period, double residual, Year *year);

/* Turns the uniforms into people. */
void year_sample(const Model *model, const BaseYear *base, Year *year);

#endif
