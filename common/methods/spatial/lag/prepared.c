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

/* The next unknown nodes above it and then below, in steps of `stride`, may come with it. */
static bool compute_node(PreparedMap *map, int node, int stride, Error *error) {
    if (map->matrix == NULL) {
        map->matrix = autoregression_create(&map->weights, error);
    }
    int nodes[THIN_LANES];
    double rho[THIN_LANES] = {0};
    size_t count = 0;
    for (int step = 0; step < 2 * THIN_LANES && count < THIN_LANES; step++) {
        const int next = node + stride * (step < THIN_LANES ? step : THIN_LANES - 1 - step);
        if (next >= 0 && next < NODE_COUNT && isnan(map->nodes[next])) {
            nodes[count] = next;
            rho[count++] = prepared_rho(map, (double)next / NODES_PER_UNIT - T_LIMIT);
        }
    }
    double logarithms[THIN_LANES];
    const bool ok =
        map->matrix != NULL && autoregression_log_determinants(map->matrix, rho, logarithms, error);
    for (size_t i = 0; ok && i < count; i++) {
        map->nodes[nodes[i]] = isfinite(logarithms[i]) ? logarithms[i] : NAN;
    }
    return ok;
}

static bool node_value(PreparedMap *map, int node, int stride, double *value, Error *error) {
    bool ok = true;
    if (isnan(map->nodes[node])) {
#pragma omp critical(spatial_prepared)
        ok = !isnan(map->nodes[node]) || compute_node(map, node, stride, error);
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
        return node_value(map, (int)place * stride, stride, value, error);
    }
    const int first = (int)fmax(0, fmin(ceil(place) - points / 2.0, last + 1 - points));
    double binomial = 1;
    double weighted = 0;
    double total = 0;
    for (int j = 0; j < points; j++) {
        double exact = 0;
        if (!node_value(map, (first + j) * stride, stride, &exact, error)) {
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
