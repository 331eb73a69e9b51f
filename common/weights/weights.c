#include "weights/weights.h"

#include <math.h>

static bool allocate(size_t units, size_t links, Arena *arena, Weights *weights, Error *error) {
    *weights = (Weights){.units = units,
                         .first = ARENA_ARRAY(arena, uint32_t, units + 2),
                         .neighbor = ARENA_ARRAY(arena, uint32_t, links),
                         .weight = ARENA_ARRAY(arena, double, links)};
    return !arena->failed || error_memory(error);
}

/* A counting sort tallies row i in first[i + 2]. After this first[i + 1] is where its next entry
   goes, and once all are placed it is where the row ends. */
static void accumulate(Weights *weights) {
    for (size_t i = 2; i < weights->units + 2; i++) {
        weights->first[i] += weights->first[i - 1];
    }
}

static void place(Weights *weights, uint32_t row, uint32_t neighbor, double weight) {
    const uint32_t at = weights->first[row + 1]++;
    weights->neighbor[at] = neighbor;
    weights->weight[at] = weight;
}

bool weights_transpose(const Weights *weights, Arena *arena, Weights *transpose, Error *error) {
    const size_t links = weights->first[weights->units];
    if (!allocate(weights->units, links, arena, transpose, error)) {
        return false;
    }
    for (size_t p = 0; p < links; p++) {
        transpose->first[weights->neighbor[p] + 2]++;
    }
    accumulate(transpose);
    for (uint32_t i = 0; i < weights->units; i++) {
        for (size_t p = weights->first[i]; p < weights->first[i + 1]; p++) {
            place(transpose, weights->neighbor[p], i, weights->weight[p]);
        }
    }
    return true;
}

static void merge_repeats(Weights *weights) {
    uint32_t kept = 0;
    for (size_t i = 0, p = 0; i < weights->units; i++) {
        const uint32_t start = kept;
        for (; p < weights->first[i + 1]; p++) {
            if (kept > start && weights->neighbor[kept - 1] == weights->neighbor[p]) {
                weights->weight[kept - 1] = fmax(weights->weight[kept - 1], weights->weight[p]);
            } else {
                weights->neighbor[kept] = weights->neighbor[p];
                weights->weight[kept++] = weights->weight[p];
            }
        }
        weights->first[i + 1] = kept;
    }
}

/* Row by row, the links into a unit arrive in the order of its own sorted row. `next`
   is scratch. */
static bool is_symmetric(const Weights *weights, uint32_t *next) {
    for (size_t i = 0; i < weights->units; i++) {
        next[i] = weights->first[i];
    }
    for (size_t i = 0; i < weights->units; i++) {
        for (size_t p = weights->first[i]; p < weights->first[i + 1]; p++) {
            const uint32_t j = weights->neighbor[p];
            const uint32_t back = next[j]++;
            if (back == weights->first[j + 1] || weights->neighbor[back] != i ||
                fabs(weights->weight[back] - weights->weight[p]) > 1e-14 * weights->weight[p]) {
                return false;
            }
        }
    }
    return true;
}

static void standardise(Weights *weights) {
    for (size_t i = 0; i < weights->units; i++) {
        double total = 0;
        for (size_t p = weights->first[i]; p < weights->first[i + 1]; p++) {
            total += weights->weight[p];
        }
        for (size_t p = weights->first[i]; p < weights->first[i + 1]; p++) {
            weights->weight[p] /= total;
        }
        weights->total[i] = total > 0 ? total : 1;
    }
}

bool weights_build(size_t units, const WeightLink *links, size_t count, Arena *arena,
                   Weights *weights, Error *error) {
    Arena scratch = {0};
    Weights inward;
    bool ok = allocate(units, count, &scratch, &inward, error);
    if (ok) {
        for (size_t p = 0; p < count; p++) {
            inward.first[links[p].to + 2]++;
        }
        accumulate(&inward);
        for (size_t p = 0; p < count; p++) {
            place(&inward, links[p].to, links[p].from, links[p].value);
        }
        /* Transposing sorts each row. */
        ok = weights_transpose(&inward, arena, weights, error);
    }
    if (ok) {
        weights->total = ARENA_ARRAY(arena, double, units);
        ok = !arena->failed || error_memory(error);
    }
    if (ok) {
        merge_repeats(weights);
        weights->symmetric = is_symmetric(weights, inward.first);
        standardise(weights);
    }
    arena_free(&scratch);
    return ok;
}

/* `position` is each unit's place in the selection plus 1, or 0. */
static size_t select_links(const Weights *weights, const uint32_t *units, size_t count,
                           const uint32_t *position, WeightLink *links) {
    size_t kept = 0;
    for (uint32_t a = 0; a < count; a++) {
        const uint32_t i = units[a];
        if (i >= weights->units) {
            continue;
        }
        for (size_t p = weights->first[i]; p < weights->first[i + 1]; p++) {
            const uint32_t b = position[weights->neighbor[p]];
            if (b > 0) {
                links[kept++] = (WeightLink){a, b - 1, weights->weight[p] * weights->total[i]};
            }
        }
    }
    return kept;
}

bool weights_select(const Weights *weights, const uint32_t *units, size_t count, Arena *arena,
                    Weights *selection, Error *error) {
    Arena scratch = {0};
    uint32_t *const position = ARENA_ARRAY(&scratch, uint32_t, weights->units);
    size_t most = 0;
    for (uint32_t a = 0; position != NULL && a < count; a++) {
        if (units[a] < weights->units) {
            position[units[a]] = a + 1;
            most += weights->first[units[a] + 1] - weights->first[units[a]];
        }
    }
    WeightLink *const links = ARENA_ARRAY(&scratch, WeightLink, most);
    const bool ok =
        position != NULL && links != NULL
            ? weights_build(count, links, select_links(weights, units, count, position, links),
                            arena, selection, error)
            : error_memory(error);
    arena_free(&scratch);
    return ok;
}

static WeightLink *add_both_ways(const Weights *weights, WeightLink *next) {
    for (uint32_t i = 0; i < weights->units; i++) {
        for (size_t p = weights->first[i]; p < weights->first[i + 1]; p++) {
            *next++ = (WeightLink){i, weights->neighbor[p], 1};
            *next++ = (WeightLink){weights->neighbor[p], i, 1};
        }
    }
    return next;
}

bool weights_join(const Weights *more, Arena *arena, Weights *weights, Error *error) {
    Arena scratch = {0};
    const size_t count = 2 * ((size_t)weights->first[weights->units] + more->first[more->units]);
    WeightLink *const links = ARENA_ARRAY(&scratch, WeightLink, count);
    if (links != NULL) {
        add_both_ways(more, add_both_ways(weights, links));
    }
    const bool ok = links != NULL ? weights_build(more->units, links, count, arena, weights, error)
                                  : error_memory(error);
    arena_free(&scratch);
    return ok;
}

void weights_lag(const Weights *weights, const double *x, double *lag) {
    for (size_t i = 0; i < weights->units; i++) {
        lag[i] = weights_lag_at(weights, x, i);
    }
}

/* Short rows of unforeseeable length cost more than their sums, so columns share the walk. */
void weights_lag_columns(const Weights *weights, const double *x, size_t columns, double *lag) {
    enum { TOGETHER = 4 };
    const size_t units = weights->units;
    for (; columns >= TOGETHER; columns -= TOGETHER) {
        for (size_t i = 0; i < units; i++) {
            double sum[TOGETHER] = {0};
            for (size_t p = weights->first[i]; p < weights->first[i + 1]; p++) {
                for (size_t j = 0; j < TOGETHER; j++) {
                    sum[j] += weights->weight[p] * x[j * units + weights->neighbor[p]];
                }
            }
            for (size_t j = 0; j < TOGETHER; j++) {
                lag[j * units + i] = sum[j];
            }
        }
        x += TOGETHER * units;
        lag += TOGETHER * units;
    }
    for (size_t j = 0; j < columns; j++) {
        weights_lag(weights, x + j * units, lag + j * units);
    }
}

static double observed_mean(const double *x, size_t count) {
    double sum = 0;
    double observed = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isnan(x[i])) {
            sum += x[i];
            observed++;
        }
    }
    return sum / observed;
}

/* I = (n / S0) z'Wz / z'z, where z is x less its mean and S0 is the sum of the weights. */
double weights_moran(const Weights *weights, const double *x) {
    const double mean = observed_mean(x, weights->units);
    double squares = 0;
    double products = 0;
    double total = 0;
    double count = 0;
    for (size_t i = 0; i < weights->units; i++) {
        if (isnan(x[i])) {
            continue;
        }
        for (size_t p = weights->first[i]; p < weights->first[i + 1]; p++) {
            const double other = x[weights->neighbor[p]];
            if (!isnan(other)) {
                products += weights->weight[p] * (x[i] - mean) * (other - mean);
                total += weights->weight[p];
            }
        }
        squares += (x[i] - mean) * (x[i] - mean);
        count++;
    }
    return count / total * products / squares;
}
