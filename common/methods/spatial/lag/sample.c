#include "methods/spatial/lag/sample.h"

#include "stats/dense.h"

#include <math.h>
#include <string.h>

/* A column is collinear if less than this share of its length is its own. */
static const double COLLINEAR = 1e-9;

static bool find_holes(Sample *sample, Error *error) {
    for (size_t i = 0; i < sample->units; i++) {
        sample->holes += isnan(sample->y[i]) ? 1 : 0;
    }
    sample->observed = sample->units - sample->holes;
    sample->hole = ARENA_ARRAY(&sample->arena, uint32_t, sample->holes);
    if (sample->hole == NULL) {
        return error_memory(error);
    }
    for (uint32_t i = 0, h = 0; i < sample->units; i++) {
        if (isnan(sample->y[i])) {
            sample->hole[h++] = i;
        }
    }
    if (sample->holes == 0) {
        return true;
    }
    sample->block = cholesky_of_precision(&sample->map->weights, &sample->map->transpose,
                                          sample->hole, sample->holes, error);
    return sample->block != NULL;
}

static bool add_lags(const Regressors *observations, bool lags, Sample *sample, Error *error) {
    const size_t units = sample->units;
    const size_t most = sample->plain * (lags ? 2 : 1);
    sample->basis = ARENA_ARRAY(&sample->arena, double, (most * units));
    sample->names = ARENA_ARRAY(&sample->arena, const char *, most);
    if (sample->arena.failed) {
        return error_memory(error);
    }
    memcpy(sample->basis, observations->x, sample->plain * units * sizeof(double));
    sample->lagged = sample->plain;
    for (size_t j = 0; j < sample->plain; j++) {
        sample->names[j] = observations->names[j];
        if (lags && j != observations->constant) {
            sample->names[sample->lagged++] =
                arena_printf(&sample->arena, "lag.%s", observations->names[j]);
        }
    }
    if (lags) {
        const size_t before = observations->constant < sample->plain ? observations->constant : 0;
        const size_t after = sample->lagged - sample->plain - before;
        const Weights *const weights = &sample->map->weights;
        weights_lag_columns(weights, observations->x, before,
                            sample->basis + sample->plain * units);
        weights_lag_columns(weights, observations->x + (sample->plain - after) * units, after,
                            sample->basis + (sample->lagged - after) * units);
    }
    return !sample->arena.failed || error_memory(error);
}

/* Takes the first `count` columns of the basis out of the next, by modified Gram-Schmidt on the
   observed rows. The holes' rows are set aside. Our own loops give the same bits on every machine,
   which LAPACK's would not, and the search for rho would magnify the difference. */
static bool project_out(const Sample *sample, size_t count, double *aside, double *triangle) {
    const size_t units = sample->units;
    const double *const observed = sample->basis;
    double *const column = sample->basis + count * units;
    for (size_t h = 0; h < sample->holes; h++) {
        aside[count * sample->holes + h] = column[sample->hole[h]];
        column[sample->hole[h]] = 0;
    }
    const double length = sqrt(dense_dot(column, column, units));
    for (size_t k = 0; k < count; k++) {
        triangle[k] = dense_dot(observed + k * units, column, units);
        dense_add_scaled(observed + k * units, units, -triangle[k], column);
    }
    triangle[count] = sqrt(dense_dot(column, column, units));
    const double scale = 1 / triangle[count];
    for (size_t i = 0; i < units; i++) {
        column[i] *= scale;
    }
    return count < sample->observed && triangle[count] > COLLINEAR * length;
}

static void restore_holes(const Sample *sample, double *aside) {
    dense_divide(aside, sample->holes, sample->usable, sample->triangle, sample->rank);
    for (size_t j = 0; j < sample->usable; j++) {
        for (size_t h = 0; h < sample->holes; h++) {
            sample->basis[j * sample->units + sample->hole[h]] = aside[j * sample->holes + h];
        }
    }
}

static void swap_names(const Sample *sample, size_t to, size_t from) {
    const char *const name = sample->names[to];
    sample->names[to] = sample->names[from];
    sample->names[from] = name;
}

/* A lag that the columns before it span adds nothing, and is left out. That of a region's dummy is
   the dummy itself if the region has no link to the rest. */
static bool orthonormalise(Sample *sample, Error *error) {
    const size_t units = sample->units;
    Arena scratch = {0};
    double *const aside = ARENA_ARRAY(&scratch, double, (sample->lagged * sample->holes));
    sample->rank = sample->lagged;
    sample->triangle = ARENA_ARRAY(&sample->arena, double, (sample->rank * sample->rank));
    const bool ok = aside != NULL && sample->triangle != NULL;
    size_t next = 0;
    for (; ok && next < sample->lagged; next++) {
        const size_t kept = sample->usable;
        memmove(sample->basis + kept * units, sample->basis + next * units, units * sizeof(double));
        if (project_out(sample, kept, aside, sample->triangle + kept * sample->rank)) {
            swap_names(sample, sample->usable++, next);
        } else if (next < sample->plain || kept + 1 >= sample->observed) {
            break;
        }
    }
    if (ok && next == sample->lagged) {
        sample->omitted = sample->lagged - sample->usable;
        sample->lagged = sample->usable;
    }
    if (ok) {
        restore_holes(sample, aside);
    }
    arena_free(&scratch);
    return ok || error_memory(error);
}

bool sample_create(PreparedMap *map, const Regressors *observations, bool lags, Sample *sample,
                   Error *error) {
    *sample = (Sample){.map = map,
                       .units = map->weights.units,
                       .y = observations->y,
                       .plain = observations->columns};
    return find_holes(sample, error) && add_lags(observations, lags, sample, error) &&
           orthonormalise(sample, error);
}

void sample_free(Sample *sample) {
    cholesky_free(sample->block);
    arena_free(&sample->arena);
}
