/* Samples of the people in the gaps of one host in one year. */
#ifndef LACUNA_METHODS_RECONCILE_YEAR_H
#define LACUNA_METHODS_RECONCILE_YEAR_H

#include "methods/reconcile/model.h"

/* A sample has a uniform for each of these, and then for each major gap and for the pool. */
enum { FOR_TOTAL, FOR_NODE, FOR_SOLE, FOR_PARTS };

/* One thread's, with room for any year. */
typedef struct {
    Sum sum;
    size_t samples;
    float uniform[FOR_PARTS + MOST_PARTS][MOST_SAMPLES]; /* those for the total must rise */
    double total[MOST_SAMPLES];                          /* the people in the gaps */
    float factor[MOST_SAMPLES]; /* that scales the counted people to that total */
    /* Block by sample: each gap's uniform, and then its people, negative outside the residual. */
    Lanes *people;
} Year;

/* What is done with each host. */
typedef bool HostWork(const Model *model, size_t host, Year *year, const void *context);

/* False if memory runs out, or the work fails. */
bool year_for_each_host(const Model *model, HostWork *work, const void *context);

/* Finds the distribution of the gaps' sum, in a year with a residual. */
void year_convolve(const Grid *grid, const Claims *claims, double residual, Year *year);

/* Turns the uniforms into people. `base` is NULL in a year without a residual. */
void year_sample(const Model *model, size_t at, Year *year);

#endif
