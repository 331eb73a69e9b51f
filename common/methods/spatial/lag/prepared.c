#include "methods/spatial/lag/prepared.h"

#include <math.h>
#include <stdlib.h>

PreparedMap *prepared_create(const Weights *weights, const uint32_t *units, size_t count,
                             Error *error) {
    PreparedMap *const map = calloc(1, sizeof *map);
    if (map == NULL) {
        (void)error_memory(error);
        return NULL;
    }
    for (size_t j = 0; j < NODE_COUNT; j++) {
        map->nodes[j] = j == NODE_COUNT / 2 ? 0 : NAN;
    }
    map->radius = 1;
    map->weights = *weights;
    if ((units != NULL &&
         !weights_select(weights, units, count, &map->arena, &map->weights, error)) ||
        !weights_transpose(&map->weights, &map->arena, &map->transpose, error)) {
        prepared_free(map);
        return NULL;
    }
    return map;
}

void prepared_free(PreparedMap *map) {
    if (map != NULL) {
        prepared_free(map->wider);
        autoregression_free(map->matrix);
        arena_free(&map->arena);
        free(map);
    }
}

static PreparedMap *create_wider(const Weights *weights, Error *error) {
    PreparedMap *const map = prepared_create(weights, NULL, 0, error);
    if (map != NULL) {
        map->matrix = autoregression_create(weights, error);
    }
    if (map == NULL || map->matrix == NULL) {
        prepared_free(map);
        return NULL;
    }
    map->radius = (1 - autoregression_least_rho(map->matrix)) / 2;
    map->nodes[NODE_COUNT / 2] = NAN;
    return map;
}

PreparedMap *prepared_widen(PreparedMap *map, Error *error) {
    PreparedMap *wider = NULL;
#pragma omp critical(spatial_prepared)
    wider = map->wider = map->wider != NULL ? map->wider : create_wider(&map->weights, error);
    return wider;
}

static bool compute_node(PreparedMap *map, int node, Error *error) {
    if (map->matrix == NULL) {
        map->matrix = autoregression_create(&map->weights, error);
    }
    const double t = (double)node / NODES_PER_UNIT - T_LIMIT;
    if (map->matrix == NULL || !autoregression_set(map->matrix, prepared_rho(map, t), error)) {
        return false;
    }
    map->nodes[node] = autoregression_log_determinant(map->matrix);
    return true;
}

static bool node_value(PreparedMap *map, int node, double *value, Error *error) {
    bool ok = true;
    if (isnan(map->nodes[node])) {
#pragma omp critical(spatial_prepared)
        ok = !isnan(map->nodes[node]) || compute_node(map, node, error);
    }
    *value = map->nodes[node];
    return ok;
}

/* Lagrange interpolation in barycentric form: at even spacing its weights are the binomial
   coefficients, with alternating signs. */
bool prepared_log_determinant(PreparedMap *map, double t, Fineness fineness, double *value,
                              Error *error) {
    const int stride = fineness == DETERMINANT_ROUGH ? 16 : 1;
    const int points = fineness == DETERMINANT_ROUGH ? 4 : 8;
    const int last = (NODE_COUNT - 1) / stride;
    const double place = (t + T_LIMIT) * NODES_PER_UNIT / stride;
    if (place == floor(place) && place >= 0 && place <= last) {
        return node_value(map, (int)place * stride, value, error);
    }
    const int first = (int)fmax(0, fmin(ceil(place) - points / 2.0, last + 1 - points));
    double binomial = 1;
    double weighted = 0;
    double total = 0;
    for (int j = 0; j < points; j++) {
        double exact = 0;
        if (!node_value(map, (first + j) * stride, &exact, error)) {
            return false;
        }
        const double weight = binomial / (place - (first + j));
        weighted += weight * exact;
        total += weight;
        binomial *= (double)(j + 1 - points) / (j + 1);
    }
    *value = weighted / total;
    return true;
}
