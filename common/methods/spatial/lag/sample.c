#include "methods/spatial/lag/sample.h"

#include "stats/dense.h"
#include "stats/least_squares.h"

#include <math.h>
#include <string.h>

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
            weights_lag(&sample->map->weights, observations->x + j * units,
                        sample->basis + sample->lagged * units);
            sample->names[sample->lagged++] =
                arena_printf(&sample->arena, "lag.%s", observations->names[j]);
        }
    }
    return !sample->arena.failed || error_memory(error);
}

/* Exchanges the holes' rows of the basis with `aside`. */
static void swap_holes(Sample *sample, double *aside) {
    for (size_t j = 0; j < sample->lagged; j++) {
        for (size_t h = 0; h < sample->holes; h++, aside++) {
            double *const cell = &sample->basis[j * sample->units + sample->hole[h]];
            const double value = *cell;
            *cell = *aside;
            *aside = value;
        }
    }
}

/* A lag that the columns before it span adds nothing. That of a region's dummy is the dummy itself
   if the region has no link to the rest. */
static void omit_collinear_lags(Sample *sample, const Qr *qr) {
    for (size_t j = sample->usable; j < qr->rank; j++) {
        const size_t from = qr->kept[j];
        memcpy(sample->basis + j * sample->units, sample->basis + from * sample->units,
               sample->units * sizeof(double));
        const char *const name = sample->names[j];
        sample->names[j] = sample->names[from];
        sample->names[from] = name;
    }
    sample->omitted = sample->lagged - qr->rank;
    sample->usable = sample->lagged = qr->rank;
}

/* Rows of zeros change nothing in R, so the holes are zeroed for a moment instead of
   copied around. */
static bool orthonormalise(Sample *sample, Error *error) {
    Arena scratch = {0};
    double *const aside = ARENA_ARRAY(&scratch, double, (sample->lagged * sample->holes));
    if (aside == NULL) {
        return error_memory(error);
    }
    swap_holes(sample, aside);
    Qr qr;
    bool ok = false;
    /* The serial OpenBLAS is not safe to call from two threads at once. */
#pragma omp critical(blas)
    ok = qr_factor((Matrix){sample->basis, sample->units, sample->lagged}, NULL, &sample->arena,
                   &qr, error);
    swap_holes(sample, aside);
    arena_free(&scratch);
    if (ok) {
        while (sample->usable < sample->lagged && !qr.dropped[sample->usable]) {
            sample->usable++;
        }
        if (sample->usable >= sample->plain && qr.rank < sample->observed) {
            omit_collinear_lags(sample, &qr);
        }
        sample->triangle = qr.r;
        sample->rank = qr.rank;
        dense_divide(sample->basis, sample->units, sample->usable, qr.r, qr.rank);
    }
    return ok;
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
