/* The systems are too small for vector code within one, so sixteen are solved side by side. They
   are in single precision, whose error is far below that of using only the nearest units. */
#include "methods/spatial/field/kriging.h"

#include "stats/elementary.h"

#include <string.h>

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
static const float LEAST_DISTANCE = 1e-12F; /* to divide by */

typedef float Lanes[LANES];

/* The sources come first, and the target last. Places are counted from the target's, in ranges,
   and variances are in sills. The triangle is packed by rows. */
typedef struct {
    _Alignas(64) Lanes at[MOST_SIZE][AXES];
    uint32_t unit[MOST_SIZE][LANES]; /* the target's, where no source is present */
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
        batch->unit[width][lane] = stencils->target[position];
        for (size_t k = 0; k < width; k++) {
            batch->unit[k][lane] = stencils->source[position * width + k];
        }
    }
    const double rate = (1 + covariance->smoothness) / covariance->range;
    const float along = (float)(rate * covariance->stretch);
    const float askew = (float)(rate * covariance->shear);
    const float across = (float)(rate / covariance->stretch);
    const Place *const places = ground->places;
    for (size_t k = 0; k <= width; k++) {
#pragma omp simd
        for (size_t lane = 0; lane < LANES; lane++) {
            const uint32_t target = batch->unit[width][lane];
            const bool present = batch->unit[k][lane] != NO_UNIT;
            const uint32_t unit = present ? batch->unit[k][lane] : target;
            const float x = (float)(places[unit].at[0] - places[target].at[0]);
            const float y = (float)(places[unit].at[1] - places[target].at[1]);
            const float z = (float)(places[unit].at[2] - places[target].at[2]);
            batch->at[k][0][lane] = along * x + askew * y;
            batch->at[k][1][lane] = across * y;
            batch->at[k][2][lane] = (float)rate * z;
            batch->unit[k][lane] = unit;
            batch->present[k][lane] = present ? 1 : 0;
            batch->diagonal[k][lane] = (float)(own_variance(ground, covariance, unit) * per_sill);
        }
    }
}

/* Two units: their steps along the first two axes, their distance u, and exp(-u). */
typedef struct {
    float x;
    float y;
    float u;
    float decay;
} Pair;

ALWAYS_INLINE Pair pair_at(const Batch *batch, size_t i, size_t j, size_t lane) {
    const float x = batch->at[i][0][lane] - batch->at[j][0][lane];
    const float y = batch->at[i][1][lane] - batch->at[j][1][lane];
    const float z = batch->at[i][2][lane] - batch->at[j][2][lane];
    const float distance = sqrtf(x * x + y * y + z * z);
    const float u = distance < REACH ? distance : REACH;
    const float both = batch->present[i][lane] * batch->present[j][lane];
    return (Pair){x, y, u, (u < REACH ? both : 0) * math_expf(-u)};
}

ALWAYS_INLINE void covary(const Covariance *covariance, size_t size, Batch *batch) {
    const float smoothness = (float)covariance->smoothness;
    for (size_t i = 1; i < size; i++) {
        for (size_t j = 0; j < i; j++) {
            for (size_t lane = 0; lane < LANES; lane++) {
                const Pair pair = pair_at(batch, i, j, lane);
                batch->triangle[row_start(i) + j][lane] = (1 + smoothness * pair.u) * pair.decay;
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

/* Solves L' w = weight in place, with the sources' factor L. */
ALWAYS_INLINE void substitute(size_t width, const Batch *batch, Lanes *weight) {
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

/* K^-1 values, for the sources' covariance K. The values are in standard deviations of the field.
 */
ALWAYS_INLINE void solve_values(size_t width, const Batch *batch, const double *values,
                                double per_sd, Lanes *solved) {
    for (size_t j = 0; j < width; j++) {
        for (size_t lane = 0; lane < LANES; lane++) {
            solved[j][lane] =
                batch->present[j][lane] * (float)(values[batch->unit[j][lane]] * per_sd);
        }
        for (size_t k = 0; k < j; k++) {
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++) {
                solved[j][lane] -= batch->triangle[row_start(j) + k][lane] * solved[k][lane];
            }
        }
#pragma omp simd
        for (size_t lane = 0; lane < LANES; lane++) {
            solved[j][lane] *= batch->inverse[j][lane];
        }
    }
    substitute(width, batch, solved);
}

/* With b = (weights, -1) and a = (K^-1 values, 0), a change D in the covariances moves the error by
   a'Db and the variance by b'Db. Every derivative is a mixture of these D: the first two are
   diagonal, and g is the slope of the correlation in u. */
enum { ONES, IMPRECISIONS, SILLS, G_TIMES_U, U_TIMES_DECAY, G_ALONG, G_ASKEW, CHANGES };
enum { OF_ERROR, OF_VARIANCE, MOVED };

typedef struct {
    _Alignas(64) Lanes a[MOST_SIZE];
    Lanes b[MOST_SIZE];
    Lanes sum[MOVED][CHANGES];
} Forms;

ALWAYS_INLINE void add_change(Forms *forms, size_t change, size_t lane, float size, float ab,
                              float bb) {
    forms->sum[OF_ERROR][change][lane] += size * ab;
    forms->sum[OF_VARIANCE][change][lane] += size * bb;
}

ALWAYS_INLINE void sum_forms(const Ground *ground, float smoothness, size_t size,
                             const Batch *batch, Forms *forms) {
    for (size_t i = 0; i < size; i++) {
        for (size_t lane = 0; lane < LANES; lane++) {
            const float ab = forms->a[i][lane] * forms->b[i][lane];
            const float bb = forms->b[i][lane] * forms->b[i][lane];
            const float imprecision = (float)ground->imprecision[batch->unit[i][lane]];
            add_change(forms, ONES, lane, 1, ab, bb);
            add_change(forms, IMPRECISIONS, lane, imprecision, ab, bb);
            add_change(forms, SILLS, lane, (float)(1 + LEAST_NUGGET), ab, bb);
        }
        for (size_t j = 0; j < i; j++) {
            for (size_t lane = 0; lane < LANES; lane++) {
                const Pair pair = pair_at(batch, i, j, lane);
                const float ab =
                    forms->a[i][lane] * forms->b[j][lane] + forms->a[j][lane] * forms->b[i][lane];
                const float bb = 2 * forms->b[i][lane] * forms->b[j][lane];
                const float correlation = (1 + smoothness * pair.u) * pair.decay;
                const float g = smoothness * pair.decay - correlation;
                const float per_u = g / (pair.u + LEAST_DISTANCE);
                const float along = per_u * pair.x * pair.x - per_u * pair.y * pair.y;
                add_change(forms, SILLS, lane, correlation, ab, bb);
                add_change(forms, G_TIMES_U, lane, g * pair.u, ab, bb);
                add_change(forms, U_TIMES_DECAY, lane, pair.u * pair.decay, ab, bb);
                add_change(forms, G_ALONG, lane, along, ab, bb);
                add_change(forms, G_ASKEW, lane, per_u * pair.x * pair.y, ab, bb);
            }
        }
    }
}

/* The chain rule, from one target's sums to its derivatives, which lie `stride` apart. */
ALWAYS_INLINE void mix_changes(const Covariance *covariance, Lanes *sum, size_t lane, double scale,
                               size_t stride, double *slope) {
    const double c = covariance->smoothness;
    const double per_sill = scale / covariance->sill;
    const double askew = covariance->stretch * sum[G_ASKEW][lane];
    slope[BY_SILL * stride] = scale * sum[SILLS][lane];
    slope[BY_NUGGET * stride] = per_sill * covariance->nugget * sum[ONES][lane];
    slope[BY_RANGE * stride] = -scale * sum[G_TIMES_U][lane];
    slope[BY_SMOOTHNESS * stride] =
        scale * c * (1 - c) * (sum[U_TIMES_DECAY][lane] + 1 / (1 + c) * sum[G_TIMES_U][lane]);
    slope[BY_STRETCH * stride] = scale * (sum[G_ALONG][lane] - covariance->shear * askew);
    slope[BY_SHEAR * stride] = scale * askew;
    slope[BY_SAMPLING * stride] = per_sill * covariance->sampling * sum[IMPRECISIONS][lane];
}

typedef struct {
    const Ground *ground;
    const Covariance *covariance;
    const Kriging *kriging;
    const double *values; /* NULL unless derivatives are wanted */
    double *slopes;
} Task;

ALWAYS_INLINE void differentiate(const Task *task, const Batch *batch, size_t first, size_t used) {
    const Covariance covariance = *task->covariance;
    const size_t width = task->kriging->stencils.width;
    const size_t count = task->kriging->stencils.count;
    const double sd = sqrt(covariance.sill);
    Forms forms;
    memset(forms.sum, 0, sizeof forms.sum);
    memcpy(forms.b, batch->triangle + row_start(width), width * sizeof(Lanes));
    solve_values(width, batch, task->values, 1 / sd, forms.a);
    for (size_t lane = 0; lane < LANES; lane++) {
        forms.a[width][lane] = 0;
        forms.b[width][lane] = -1;
    }
    sum_forms(task->ground, (float)covariance.smoothness, width + 1, batch, &forms);
    for (size_t lane = 0; lane < used; lane++) {
        double *const slope = task->slopes + first + lane;
        mix_changes(&covariance, forms.sum[OF_ERROR], lane, sd, 2 * count, slope);
        mix_changes(&covariance, forms.sum[OF_VARIANCE], lane, sd * sd, 2 * count, slope + count);
    }
}

VECTOR_CLONES static void solve_batch(const Task *task, size_t first) {
    const Kriging *const kriging = task->kriging;
    const size_t width = kriging->stencils.width;
    const size_t left = kriging->stencils.count - first;
    const size_t used = left < LANES ? left : LANES;
    Batch batch;
    Lanes *const weight = batch.triangle + row_start(width);
    gather(task->ground, task->covariance, &kriging->stencils, first, &batch);
    covary(task->covariance, width + 1, &batch);
    factor(width + 1, &batch);
    substitute(width, &batch, weight);
    for (size_t lane = 0; lane < used; lane++) {
        kriging->variance[first + lane] =
            own_variance(task->ground, task->covariance, batch.unit[width][lane]) -
            task->covariance->sill * math_clamp(batch.explained[lane], 0, 1);
        for (size_t k = 0; k < width; k++) {
            kriging->weight[(first + lane) * width + k] = weight[k][lane];
        }
    }
    if (task->values != NULL) {
        differentiate(task, &batch, first, used);
    }
}

bool kriging_create(Stencils stencils, Arena *arena, Kriging *kriging, Error *error) {
    *kriging = (Kriging){stencils, ARENA_ARRAY(arena, double, (stencils.count * stencils.width)),
                         ARENA_ARRAY(arena, double, stencils.count)};
    return !arena->failed || error_memory(error);
}

void kriging_differentiate(const Ground *ground, const Covariance *covariance,
                           const Kriging *kriging, const double *values, double *slopes) {
    Task task = {ground, covariance, kriging, values};
    task.slopes = slopes;
    const size_t count = kriging->stencils.count;
#pragma omp parallel for schedule(static) if (count >= THREADED_TARGETS)
    for (size_t first = 0; first < count; first += LANES) {
        solve_batch(&task, first);
    }
}

void kriging_solve(const Ground *ground, const Covariance *covariance, const Kriging *kriging) {
    kriging_differentiate(ground, covariance, kriging, NULL, NULL);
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
