/* A panel's series as predictors: interpolated, transformed, and grouped by who may use them. */
#ifndef LACUNA_METHODS_LASSO_POOL_H
#define LACUNA_METHODS_LASSO_POOL_H

#include "panel/panel.h"

/* Related series differ in one part of the key: they share the host or the origin, and with one
   unit column all are related. */
typedef enum { PREDICTORS_RELATED, PREDICTORS_ALL } PredictorRule;

typedef struct {
    const double *values; /* of the series' cells */
    uint32_t series;
    uint32_t first_period;
    uint32_t unbroken; /* the number of its cells if they skip no period; else 0 */
    bool varies;
} Predictor;

static inline bool values_vary(const double *values, size_t count) {
    while (count > 1 && values[count - 1] == values[0]) {
        count--;
    }
    return count > 1;
}

/* Predictors grouped by their key without one of its parts. */
typedef struct {
    size_t *parts; /* those that remain */
    Factor shared;
    Grouping groups;
} Relation;

typedef struct {
    const Panel *panel;
    size_t count;
    Predictor *predictors; /* the series with an observed value, in the order of their keys */
    Table keys;            /* a row of each */
    size_t relation_count;
    Relation *relations;
} LassoPool;

typedef struct {
    const uint32_t *members; /* rising places in a pool */
    size_t count;
} PoolGroup;

/* The pool must not move afterwards. Free it even if this fails. */
bool lasso_pool_build(const Panel *panel, PredictorRule rule, Arena *arena, LassoPool *pool,
                      Error *error);
void lasso_pool_free(LassoPool *pool);

/* The predictors in one relation to a series of any panel. `key` is room for its parts. */
PoolGroup lasso_pool_group(const LassoPool *pool, size_t relation, const Factor *unit,
                           size_t series, Text *key);

/* How many predictors have a key that comes before that of a series of any panel. */
size_t lasso_pool_rank(const LassoPool *pool, const Factor *unit, size_t series);

/* Where `times` start among the pool's periods, if they are a run of them; else NO_LEVEL. */
uint32_t lasso_pool_align(const LassoPool *pool, const double *times, size_t count);

/* A predictor's values at rising times. */
void lasso_pool_resample(const LassoPool *pool, const Predictor *predictor, const double *times,
                         size_t count, double *out);

#endif
