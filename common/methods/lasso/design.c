#include "methods/lasso/design.h"

#include "base/vector.h"
#include "methods/lasso/lanes.h"

#include <float.h>
#include <math.h>

/* Merging the loops over rows would push a tile's sums out of the vector registers. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("no-loop-unroll-and-jam")
#endif

/* Predictors are taken this many at a time: their sums stay in registers. */
enum { TILE = 32 };

/* A predictor with a smaller level lies in the span of the active ones. Leaving it out breaks the
   optimality conditions by no more than this. */
static const double LEAST_LEVEL = 1e-8;
/* Correlations that differ by less are tied. */
static const double TIE = 1e-12;

struct LassoTileRow {
    _Alignas(64) double of[TILE];
};

struct LassoTile {
    _Alignas(64) double level[TILE];
    double slope[TILE];
    double scale[TILE]; /* 0 for a predictor that is constant on the training rows */
    double mean[TILE];  /* of the shifted values */
};

static size_t tiles_for(size_t predictors) {
    return (predictors + TILE - 1) / TILE;
}

void lasso_design_allocate(size_t rows, size_t predictors, Arena *arena, LassoDesign *design) {
    const size_t tiles = tiles_for(predictors);
    design->source = ARENA_ARRAY(arena, uint32_t, predictors);
    design->tiles = ARENA_ARRAY(arena, LassoTile, tiles);
    design->values = ARENA_ARRAY(arena, LassoTileRow, tiles * rows);
    design->shifted = ARENA_ARRAY(arena, LassoTileRow, tiles * rows);
}

static bool varies(const double *x, LassoSplit split) {
    for (size_t i = split.training; i-- > 1;) {
        if (x[split.row[i]] != x[split.row[0]]) {
            return true;
        }
    }
    return false;
}

void lasso_design_load(const LassoProblem *problem, LassoSplit all, LassoDesign *design) {
    const size_t rows = problem->rows;
    size_t count = 0;
    for (size_t j = 0; j < problem->predictors; j++) {
        design->source[count] = (uint32_t)j;
        count += varies(problem->x[j], all);
    }
    design->rows = rows;
    design->count = count;
    design->tile_count = tiles_for(count);
    for (size_t j = 0; j < design->tile_count * TILE; j++) {
        LassoTileRow *const values = design->values + j / TILE * rows;
        const double *const x = j < count ? problem->x[design->source[j]] : NULL;
        for (size_t i = 0; i < rows; i++) {
            values[i].of[j % TILE] = x != NULL ? x[i] : 0;
        }
    }
}

/* The penalty at which |level + penalty * slope| = penalty. */
ALWAYS_INLINE double entry_penalty(double level, double slope) {
    const double closing = 1 - copysign(1, level) * slope;
    const double size = fabs(level) > LEAST_LEVEL ? fabs(level) : 0;
    return size / larger(closing, DBL_EPSILON);
}

/* The first predictor whose correlation reaches the largest of the entry penalties. */
ALWAYS_INLINE LassoEntry first_to_enter(const LassoDesign *design, double limit) {
    double largest[TILE] = {0};
    for (size_t t = 0; t < design->tile_count; t++) {
        const LassoTile *const tile = &design->tiles[t];
        for (size_t j = 0; j < TILE; j++) {
            largest[j] = larger(largest[j], entry_penalty(tile->level[j], tile->slope[j]));
        }
    }
    double penalty = 0;
#pragma omp simd reduction(max : penalty)
    for (size_t j = 0; j < TILE; j++) {
        penalty = largest[j] > penalty ? largest[j] : penalty;
    }
    penalty = penalty < limit ? penalty : limit;
    const double reach = penalty - TIE;
    /* For each lane, the start of the first tile in which it does so. No branch to mispredict. */
    const int64_t count = (int64_t)design->count;
    int64_t start[TILE];
    for (size_t j = 0; j < TILE; j++) {
        start[j] = count;
    }
    for (size_t t = design->tile_count; t-- > 0;) {
        const LassoTile *const tile = &design->tiles[t];
        for (size_t j = 0; j < TILE; j++) {
            const double level = tile->level[j];
            const double correlation = copysign(1, level) * (level + penalty * tile->slope[j]);
            const bool reached = (correlation >= reach) & (fabs(level) > LEAST_LEVEL);
            start[j] = reached ? (int64_t)(t * TILE) : start[j];
        }
    }
    int64_t first = count;
    for (int64_t j = 0; j < TILE; j++) {
        first = start[j] + j < first ? start[j] + j : first;
    }
    return (LassoEntry){first < count ? penalty : 0, (size_t)first};
}

/* Shifting by a training row makes a constant exactly 0, and keeps the one-pass variance accurate.
   Products with centred vectors do not see the shift. */
ALWAYS_INLINE void standardise_tile(const LassoTileRow *restrict values, LassoSplit split,
                                    const double *y, LassoTileRow *restrict shifted,
                                    LassoTile *restrict tile) {
    const double *const origin = values[split.row[0]].of;
    double sum[TILE] = {0};
    double squares[TILE] = {0};
    double product[TILE] = {0};
    for (size_t i = 0; i < split.training; i++) {
        const double *const x = values[split.row[i]].of;
        for (size_t j = 0; j < TILE; j++) {
            const double value = x[j] - origin[j];
            shifted[i].of[j] = value;
            sum[j] += value;
            squares[j] += value * value;
            product[j] += value * y[i];
        }
    }
    for (size_t i = split.training; i < split.training + split.testing; i++) {
        for (size_t j = 0; j < TILE; j++) {
            shifted[i].of[j] = values[split.row[i]].of[j] - origin[j];
        }
    }
    const double share = 1 / (double)split.training;
    for (size_t j = 0; j < TILE; j++) {
        const double spread = squares[j] - sum[j] * sum[j] * share;
        tile->mean[j] = sum[j] * share;
        tile->scale[j] = (spread > DBL_MIN ? 1 : 0) / sqrt(spread > DBL_MIN ? spread : 1);
        tile->level[j] = product[j] * tile->scale[j];
        tile->slope[j] = 0;
    }
}

VECTOR_CLONES LassoEntry lasso_design_start(LassoSplit split, const double *y,
                                            LassoDesign *design) {
    design->split = split;
    for (size_t t = 0; t < design->tile_count; t++) {
        standardise_tile(design->values + t * design->rows, split, y,
                         design->shifted + t * (split.training + split.testing), &design->tiles[t]);
    }
    return first_to_enter(design, INFINITY);
}

VECTOR_CLONES LassoEntry lasso_design_turn(const LassoTurn *turn, double penalty,
                                           LassoDesign *design) {
    const LassoSplit split = design->split;
    const LassoTurn by = *turn;
    for (size_t t = 0; t < design->tile_count; t++) {
        const LassoTileRow *const shifted = design->shifted + t * (split.training + split.testing);
        LassoTile *const tile = &design->tiles[t];
        double product[TILE] = {0};
        for (size_t i = 1; i < split.training; i++) {
            for (size_t j = 0; j < TILE; j++) {
                product[j] += shifted[i].of[j] * by.direction[i];
            }
        }
        for (size_t j = 0; j < TILE; j++) {
            const double cosine = product[j] * tile->scale[j];
            tile->level[j] -= by.level * cosine;
            tile->slope[j] += by.slope * cosine;
        }
    }
    return first_to_enter(design, penalty);
}

LassoColumn lasso_design_column(const LassoDesign *design, size_t index, double *training,
                                double *testing) {
    const LassoSplit split = design->split;
    const size_t j = index % TILE;
    const LassoTile *const tile = &design->tiles[index / TILE];
    const LassoTileRow *const shifted =
        design->shifted + index / TILE * (split.training + split.testing);
    const double mean = tile->mean[j];
    const double scale = tile->scale[j];
    for (size_t i = 0; i < split.training; i++) {
        training[i] = (shifted[i].of[j] - mean) * scale;
    }
    for (size_t i = 0; i < split.testing; i++) {
        testing[i] = (shifted[split.training + i].of[j] - mean) * scale;
    }
    return (LassoColumn){tile->level[j], tile->slope[j], scale};
}
