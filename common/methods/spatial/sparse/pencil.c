#include "methods/spatial/sparse/pencil.h"

#include <math.h>

/* Forming W'W takes the sum of the squared numbers of neighbours. */
static const double LIMIT_PRODUCTS = 2e10;
static const size_t LIMIT_ENTRIES = 100000000;

static bool reserve(Pencil *pencil, size_t extra, Error *error) {
    pencil->entries.length = pencil->count * sizeof(PencilEntry);
    return buffer_reserve(&pencil->entries, extra * sizeof(PencilEntry)) || error_memory(error);
}

bool pencil_similar(const Weights *weights, Pencil *pencil, Error *error) {
    *pencil = (Pencil){.size = weights->units};
    if (!reserve(pencil, weights->units + weights->first[weights->units] / 2, error)) {
        return false;
    }
    PencilEntry *const entries = pencil_entries(pencil);
    for (uint32_t j = 0; j < weights->units; j++) {
        for (size_t p = weights->first[j]; p < weights->first[j + 1]; p++) {
            const uint32_t i = weights->neighbor[p];
            if (i < j) {
                entries[pencil->count++] = (PencilEntry){
                    i, j, -weights->weight[p] * sqrt(weights->total[j] / weights->total[i]), 0};
            }
        }
        entries[pencil->count++] = (PencilEntry){j, j, 0, 0};
    }
    return true;
}

typedef struct {
    const Weights *weights;
    const Weights *transpose;
    uint32_t *position; /* of each unit in the pencil, from 1; 0 if it is left out */
    size_t *latest;     /* by row: its latest entry, from 1 */
    size_t start;       /* the first entry of the column */
    uint32_t column;
    Pencil *pencil;
} Builder;

static inline void add(Builder *builder, uint32_t unit, double linear, double quadratic) {
    const uint32_t row = builder->position[unit] - 1;
    if (row > builder->column) {
        return;
    }
    PencilEntry *const entries = pencil_entries(builder->pencil);
    if (builder->latest[row] <= builder->start) {
        entries[builder->pencil->count] = (PencilEntry){row, builder->column, linear, quadratic};
        builder->latest[row] = ++builder->pencil->count;
    } else {
        entries[builder->latest[row] - 1].linear += linear;
        entries[builder->latest[row] - 1].quadratic += quadratic;
    }
}

static void add_column(Builder *builder, uint32_t unit) {
    const Weights *const out = builder->weights;
    const Weights *const in = builder->transpose;
    add(builder, unit, 0, 0);
    for (size_t p = out->first[unit]; p < out->first[unit + 1]; p++) {
        add(builder, out->neighbor[p], -out->weight[p], 0);
    }
    for (size_t p = in->first[unit]; p < in->first[unit + 1]; p++) {
        const uint32_t between = in->neighbor[p];
        add(builder, between, -in->weight[p], 0);
        for (size_t q = out->first[between]; q < out->first[between + 1]; q++) {
            add(builder, out->neighbor[q], 0, in->weight[p] * out->weight[q]);
        }
    }
}

static size_t count_neighbors(const Weights *weights, size_t unit) {
    return weights->first[unit + 1] - weights->first[unit];
}

/* How often add_column calls add. */
static size_t count_products(const Builder *builder, uint32_t unit) {
    const Weights *const in = builder->transpose;
    size_t products = 1 + count_neighbors(builder->weights, unit);
    for (size_t p = in->first[unit]; p < in->first[unit + 1]; p++) {
        products += 1 + count_neighbors(builder->weights, in->neighbor[p]);
    }
    return products;
}

static bool build(Builder *builder, const uint32_t *units, Error *error) {
    Pencil *const pencil = builder->pencil;
    double products = 0;
    for (uint32_t j = 0; j < pencil->size; j++) {
        builder->position[units != NULL ? units[j] : j] = j + 1;
        products += (double)count_products(builder, units != NULL ? units[j] : j);
    }
    for (uint32_t j = 0; j < pencil->size; j++) {
        if (products > LIMIT_PRODUCTS || pencil->count > LIMIT_ENTRIES) {
            return error_set(error, "the weights are too dense for a map of this size; give each "
                                    "unit fewer neighbours, as `neighbors --knn 8` does");
        }
        if (!reserve(pencil, (size_t)j + 1, error)) {
            return false;
        }
        builder->column = j;
        builder->start = pencil->count;
        add_column(builder, units != NULL ? units[j] : j);
    }
    return true;
}

bool pencil_precision(const Weights *weights, const Weights *transpose, const uint32_t *units,
                      size_t count, Pencil *pencil, Error *error) {
    Arena scratch = {0};
    *pencil = (Pencil){.size = count};
    Builder builder = {.weights = weights,
                       .transpose = transpose,
                       .position = ARENA_ARRAY(&scratch, uint32_t, weights->units),
                       .latest = ARENA_ARRAY(&scratch, size_t, count),
                       .pencil = pencil};
    const bool ok = scratch.failed ? error_memory(error) : build(&builder, units, error);
    arena_free(&scratch);
    return ok;
}
