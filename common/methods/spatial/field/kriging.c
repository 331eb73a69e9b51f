/* The systems are too small for vector code within one, so sixteen are solved side by side. They
   are in single precision, whose error is far below that of using only the nearest units. */
#include "methods/spatial/field/kriging.h"

#include "stats/elementary.h"

enum {
    LANES = 16,
    BLOCK = 8,
    MOST_SIZE = MOST_STENCIL + 1,
    MOST_ENTRIES = MOST_SIZE * (MOST_SIZE + 1) / 2,
    THREADED_TARGETS = 2000
};

/* Of the sill. It keeps two units in one place from making a system singular. */
static const double LEAST_NUGGET = 2e-5;
static const float LEAST_PIVOT = 1e-5F;
/* Farther units do not covary, since their products would be slow subnormal numbers. */
static const float REACH = 18;

typedef float Lanes[LANES];

/* The sources come first, and the target last. Places are counted from the target's, in ranges,
   and variances are in sills. The triangle is packed by rows. */
typedef struct {
    _Alignas(64) Lanes at[MOST_SIZE][AXES];
    Lanes present[MOST_SIZE];
    Lanes diagonal[MOST_SIZE];
    Lanes inverse[MOST_SIZE];
    Lanes explained; /* of the target's variance */
    Lanes triangle[MOST_ENTRIES];
} Batch;

ALWAYS_INLINE size_t row_start(size_t row) {
    return row * (row + 1) / 2;
}

ALWAYS_INLINE double own_variance(const Ground *ground, const Covariance *covariance, size_t unit) {
    return covariance->sill * (1 + LEAST_NUGGET) + covariance->nugget +
           covariance->sampling * ground->imprecision[unit] + ground->noise[unit];
}

ALWAYS_INLINE void gather(const Ground *ground, const Covariance *covariance,
                          const Stencils *stencils, size_t first, Batch *batch) {
    const double per_sill = 1 / covariance->sill;
    const size_t width = stencils->width;
    for (size_t lane = 0; lane < LANES; lane++) {
        const size_t position = first + lane < stencils->count ? first + lane : first;
        const uint32_t target = stencils->target[position];
        const Place origin = ground->places[target];
        for (size_t k = 0; k <= width; k++) {
            const uint32_t source = k < width ? stencils->source[position * width + k] : target;
            const uint32_t unit = source != NO_UNIT ? source : target;
            for (size_t axis = 0; axis < AXES; axis++) {
                batch->at[k][axis][lane] = (float)(ground->places[unit].at[axis] - origin.at[axis]);
            }
            batch->present[k][lane] = source != NO_UNIT ? 1 : 0;
            batch->diagonal[k][lane] = (float)(own_variance(ground, covariance, unit) * per_sill);
        }
    }
    const double rate = (1 + covariance->smoothness) / covariance->range;
    const float along = (float)(rate * covariance->stretch);
    const float askew = (float)(rate * covariance->shear);
    const float across = (float)(rate / covariance->stretch);
    for (size_t k = 0; k <= width; k++) {
#pragma omp simd
        for (size_t lane = 0; lane < LANES; lane++) {
            batch->at[k][0][lane] = along * batch->at[k][0][lane] + askew * batch->at[k][1][lane];
            batch->at[k][1][lane] *= across;
            batch->at[k][2][lane] *= (float)rate;
        }
    }
}

ALWAYS_INLINE void covary(const Covariance *covariance, size_t size, Batch *batch) {
    const float smoothness = (float)covariance->smoothness;
    for (size_t i = 1; i < size; i++) {
        for (size_t j = 0; j < i; j++) {
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++) {
                const float x = batch->at[i][0][lane] - batch->at[j][0][lane];
                const float y = batch->at[i][1][lane] - batch->at[j][1][lane];
                const float z = batch->at[i][2][lane] - batch->at[j][2][lane];
                const float distance = sqrtf(x * x + y * y + z * z);
                const float u = distance < REACH ? distance : REACH;
                const float both = batch->present[i][lane] * batch->present[j][lane];
                batch->triangle[row_start(i) + j][lane] =
                    (u < REACH ? both : 0) * (1 + smoothness * u) * math_expf(-u);
            }
        }
    }
}

/* Cholesky by columns. */
ALWAYS_INLINE void factor(size_t size, Batch *batch) {
    for (size_t j = 0; j < size; j++) {
        for (size_t i = j; i < size; i++) {
            Lanes sum = {0};
            for (size_t k = 0; k < j; k++) {
#pragma omp simd
                for (size_t lane = 0; lane < LANES; lane++) {
                    sum[lane] += batch->triangle[row_start(i) + k][lane] *
                                 batch->triangle[row_start(j) + k][lane];
                }
            }
            if (i == j) {
#pragma omp simd
                for (size_t lane = 0; lane < LANES; lane++) {
                    const float pivot = batch->diagonal[j][lane] - sum[lane];
                    batch->inverse[j][lane] = 1 / sqrtf(pivot > LEAST_PIVOT ? pivot : LEAST_PIVOT);
                    batch->explained[lane] = sum[lane];
                }
            } else {
                float *const entry = batch->triangle[row_start(i) + j];
#pragma omp simd
                for (size_t lane = 0; lane < LANES; lane++) {
                    entry[lane] = (entry[lane] - sum[lane]) * batch->inverse[j][lane];
                }
            }
        }
    }
}

/* The last row of the factor becomes the weights. */
ALWAYS_INLINE void substitute(size_t width, Batch *batch) {
    Lanes *const weight = batch->triangle + row_start(width);
    for (size_t j = width; j-- > 0;) {
#pragma omp simd
        for (size_t lane = 0; lane < LANES; lane++) {
            weight[j][lane] *= batch->inverse[j][lane];
        }
        for (size_t k = 0; k < j; k++) {
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++) {
                weight[k][lane] -= batch->triangle[row_start(j) + k][lane] * weight[j][lane];
            }
        }
    }
}

VECTOR_CLONES static void solve_batch(const Ground *ground, const Covariance *covariance,
                                      const Kriging *kriging, size_t first) {
    const size_t width = kriging->stencils.width;
    Batch batch;
    gather(ground, covariance, &kriging->stencils, first, &batch);
    covary(covariance, width + 1, &batch);
    factor(width + 1, &batch);
    substitute(width, &batch);
    for (size_t lane = 0; lane < LANES && first + lane < kriging->stencils.count; lane++) {
        kriging->variance[first + lane] =
            own_variance(ground, covariance, kriging->stencils.target[first + lane]) -
            covariance->sill * math_clamp(batch.explained[lane], 0, 1);
        for (size_t k = 0; k < width; k++) {
            kriging->weight[(first + lane) * width + k] =
                batch.triangle[row_start(width) + k][lane];
        }
    }
}

bool kriging_create(Stencils stencils, Arena *arena, Kriging *kriging, Error *error) {
    *kriging = (Kriging){stencils, ARENA_ARRAY(arena, double, (stencils.count * stencils.width)),
                         ARENA_ARRAY(arena, double, stencils.count)};
    return !arena->failed || error_memory(error);
}

void kriging_solve(const Ground *ground, const Covariance *covariance, const Kriging *kriging) {
    const size_t count = kriging->stencils.count;
#pragma omp parallel for schedule(static) if (count >= THREADED_TARGETS)
    for (size_t first = 0; first < count; first += LANES) {
        solve_batch(ground, covariance, kriging, first);
    }
}

VECTOR_CLONES void kriging_filter(const Kriging *kriging, const double *rows, size_t stride,
                                  double *filtered) {
    const size_t width = kriging->stencils.width;
    for (size_t position = 0; position < kriging->stencils.count; position++) {
        const uint32_t *const source = kriging->stencils.source + position * width;
        const double *const weight = kriging->weight + position * width;
        const double *const own = rows + kriging->stencils.target[position] * stride;
        for (size_t start = 0; start < stride; start += BLOCK) {
            double sum[BLOCK] = {0};
            for (size_t k = 0; k < width && source[k] != NO_UNIT; k++) {
#pragma omp simd
                for (size_t lane = 0; lane < BLOCK; lane++) {
                    sum[lane] += weight[k] * rows[source[k] * stride + start + lane];
                }
            }
#pragma omp simd
            for (size_t lane = 0; lane < BLOCK; lane++) {
                filtered[position * stride + start + lane] = own[start + lane] - sum[lane];
            }
        }
    }
}
