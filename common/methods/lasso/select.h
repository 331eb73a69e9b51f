/* The predictors of one series, from the stream and the context, in the order of their keys. */
#ifndef LACUNA_METHODS_LASSO_SELECT_H
#define LACUNA_METHODS_LASSO_SELECT_H

#include "methods/lasso/pool.h"
#include "methods/lasso/solver.h"

enum { FROM_STREAM, FROM_CONTEXT, SOURCE_COUNT };

typedef struct {
    const LassoPool *pools[SOURCE_COUNT]; /* the context's may be empty */
    const bool *shadowed;                 /* by series of the context */
    uint32_t *rank; /* of each predictor of the stream, among those of the context */
} LassoSources;

bool lasso_sources_join(const LassoPool *stream, const LassoPool *context, const bool *shadowed,
                        Arena *arena, LassoSources *sources, Error *error);

/* For one thread. Start with {0}, and free its arena. */
typedef struct {
    Arena arena;
    size_t most_rows;
    size_t most_predictors;
    uint64_t *chosen;
    double *times;
    double *resampled;
    const double **columns;
} LassoSelection;

/* No less than the number of a series' predictors. Of a group with more than `most`, it gets those
   whose keys are nearest to its own. `key` is room for the parts of a key. */
size_t lasso_select_bound(const LassoSources *sources, size_t series, size_t most, Text *key);

/* The regression for a series of the stream, without the predictors that never vary in its years.
   It lasts until the next call. False if memory is short. */
bool lasso_select(const LassoSources *sources, size_t series, size_t most, Text *key,
                  LassoProblem *problem, LassoSelection *selection);

#endif
