/* The systems are too small for vector code within one, so eight are solved side by side. */
#include "methods/spatial/field/kriging.h"

#include "stats/elementary.h"

enum {
    LANES = 8,
    MOST_SIZE = MOST_STENCIL + 1,
    MOST_ENTRIES = MOST_SIZE * (MOST_SIZE + 1) / 2,
    THREADED_TARGETS = 2000
};

/* Keeps two units in one place from making a system singular. */
static const double LEAST_NUGGET = 1e-8;

typedef double Lanes[LANES];

/* The sources come first, and the target last. The triangle is packed by rows. */
typedef struct {
    _Alignas(64) Lanes at[MOST_SIZE][AXES];
    Lanes present[MOST_SIZE];
    Lanes diagonal[MOST_SIZE];
    Lanes inverse[MOST_SIZE];
    Lanes triangle[MOST_ENTRIES];
} Batch;

ALWAYS_INLINE size_t row_start(size_t row) {
    return row * (row + 1) / 2;
}

ALWAYS_INLINE void gather(const Ground *ground, const Covariance *covariance,
                          const Stencils *stencils, size_t first, Batch *batch) {
    const double rate = (1 + covariance->smoothness) / covariance->range;
    const double along = rate * covariance->stretch;
    const double askew = rate * covariance->shear;
    const double across = rate / covariance->stretch;
    const double common = covariance->sill * (1 + LEAST_NUGGET) + covariance->nugget;
    const size_t width = stencils->width;
    for (size_t lane = 0; lane < LANES; lane++) {
        const size_t position = first + lane < stencils->count ? first + lane : first;
        const uint32_t target = stencils->target[position];
        for (size_t k = 0; k <= width; k++) {
            const uint32_t source = k < width ? stencils->source[position * width + k] : target;
            const uint32_t unit = source != NO_UNIT ? source : target;
            const double *const at = ground->places[unit].at;
            batch->at[k][0][lane] = along * at[0] + askew * at[1];
            batch->at[k][1][lane] = across * at[1];
            batch->at[k][2][lane] = rate * at[2];
            batch->present[k][lane] = source != NO_UNIT;
            batch->diagonal[k][lane] =
                common + covariance->sampling * ground->imprecision[unit] + ground->noise[unit];
        }
    }
}

ALWAYS_INLINE void covary(const Covariance *covariance, size_t size, Batch *batch) {
    const double sill = covariance->sill;
    const double smoothness = covariance->smoothness;
    for (size_t i = 1; i < size; i++) {
        for (size_t j = 0; j < i; j++) {
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++) {
                const double x = batch->at[i][0][lane] - batch->at[j][0][lane];
                const double y = batch->at[i][1][lane] - batch->at[j][1][lane];
                const double z = batch->at[i][2][lane] - batch->at[j][2][lane];
                /* Beyond 30 ranges, products of correlations would be slow subnormal numbers. */
                const double u = math_clamp(sqrt(x * x + y * y + z * z), 0, 30);
                const double both = batch->present[i][lane] * batch->present[j][lane];
                batch->triangle[row_start(i) + j][lane] =
                    both * sill * (1 + smoothness * u) * math_exp(-u);
            }
        }
    }
}

/* Cholesky by columns. The diagonal is left as the pivots, whose last is the target's variance. */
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
                    batch->diagonal[j][lane] -= sum[lane];
                    batch->inverse[j][lane] = 1 / sqrt(batch->diagonal[j][lane]);
                }
            } else {
                double *const entry = batch->triangle[row_start(i) + j];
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
        kriging->variance[first + lane] = batch.diagonal[width][lane];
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
        for (size_t start = 0; start < stride; start += LANES) {
            Lanes sum = {0};
            for (size_t k = 0; k < width && source[k] != NO_UNIT; k++) {
#pragma omp simd
                for (size_t lane = 0; lane < LANES; lane++) {
                    sum[lane] += weight[k] * rows[source[k] * stride + start + lane];
                }
            }
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++) {
                filtered[position * stride + start + lane] = own[start + lane] - sum[lane];
            }
        }
    }
}
