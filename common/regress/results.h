/* The rows of a regression's result, and their pooling over draws of the data. */
#ifndef LACUNA_REGRESS_RESULTS_H
#define LACUNA_REGRESS_RESULTS_H

#include "base/arena.h"
#include "base/buffer.h"
#include "regress/fit/covariance.h"
#include "regress/fit/pool.h"

typedef enum { RESULT_COEF, RESULT_AME, RESULT_FIT } ResultKind;

typedef struct {
    ResultKind kind;
    const char *term;
    double estimate; /* NAN for a term that was dropped */
    double variance; /* NAN for RESULT_FIT */
    double df;
    double fmi; /* NAN unless pooled */
    Pool pool;
} Result;

/* Start with `Results results = {0}`. */
typedef struct {
    Buffer rows;
    Arena arena;
    double *covariance; /* of the first rows, the coefficients; NULL unless it was wanted */
    size_t coefficients;
    double *between; /* likewise: the sums of products of their deviations over the draws */
    size_t draws;    /* how many results_pool has taken */
} Results;

static inline size_t results_count(const Results *results) {
    return results->rows.length / sizeof(Result);
}

static inline Result *results_at(const Results *results, size_t index) {
    return (Result *)(void *)results->rows.bytes + index;
}

/* Copies the term. */
void results_add(Results *results, ResultKind kind, const char *term, double estimate,
                 Spread spread);
void results_add_omitted(Results *results, ResultKind kind, const char *term);
void results_add_fit(Results *results, const char *term, double value);
bool results_check(const Results *results, Error *error);

/* Adds one draw's results, which must have the same terms as the earlier ones. */
bool results_pool(Results *pooled, const Results *draw, Error *error);
/* Applies Rubin's rules, if there were several draws. A measure of fit becomes its mean. */
void results_finish(Results *pooled, const Observer *observer);
void results_free(Results *results);

#endif
