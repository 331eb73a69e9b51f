/* What all fits on one map share: its weights both ways, and ln|I - rho W| as a function of t,
   in which it is smooth and the likelihood is nearly quadratic. As tanh(t) goes from -1 to 1, rho
   goes through its range. */
#ifndef LACUNA_METHODS_SPATIAL_LAG_PREPARED_H
#define LACUNA_METHODS_SPATIAL_LAG_PREPARED_H

#include "methods/spatial/lag/autoregression.h"

#include "stats/elementary.h"

/* ln|A| is exact at t = j / NODES_PER_UNIT, and |t| is at most T_LIMIT: |tanh t| <= 0.99991. */
enum { T_LIMIT = 5, NODES_PER_UNIT = 32, NODE_COUNT = 2 * T_LIMIT * NODES_PER_UNIT + 1 };

typedef enum {
    DETERMINANT_ROUGH, /* a cubic through every 16th node, to spare a large map's factorings */
    DETERMINANT_FINE   /* through the 8 nearest nodes: about 1e-13 per unit off */
} Fineness;

/* A node is worked out when it is first needed, and its value does not depend on who asked: any
   number of threads may share a map. */
typedef struct PreparedMap {
    Weights weights;
    Weights transpose;
    double radius;             /* half of rho's range, which ends at 1 */
    struct PreparedMap *wider; /* NULL until it is asked for */
    Autoregression *matrix;
    _Atomic double nodes[NODE_COUNT]; /* NAN until known */
    Arena arena;
} PreparedMap;

/* Of the given units, as weights_select takes them. With NULL it is of all, and the weights must
   outlive it. NULL on failure. */
PreparedMap *prepared_create(const Weights *weights, const uint32_t *units, size_t count,
                             Error *error);
void prepared_free(PreparedMap *map);
/* The range starts at -1. This gives the map with all of the range that its weights allow, which
   takes some twenty factorings to find. It is freed with the first. NULL on failure. */
PreparedMap *prepared_widen(PreparedMap *map, Error *error);

static inline bool weights_is_island(const Weights *weights, size_t unit) {
    return weights->first[unit] == weights->first[unit + 1];
}

static inline double prepared_rho(const PreparedMap *map, double t) {
    return 1 - map->radius + map->radius * math_tanh(t);
}

bool prepared_log_determinant(PreparedMap *map, double t, Fineness fineness, double *value,
                              Error *error);

#endif
