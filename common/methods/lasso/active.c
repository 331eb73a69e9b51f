#include "methods/lasso/active.h"

#include "base/vector.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* If less of a predictor's squared length lies outside the span, one pass of Gram-Schmidt leaves
   it short of orthogonal. */
static const double WELL_APART = 1e-3;

/* Vectors are a multiple of this many Lanes long, so that as many sums are under way at once. */
enum { BLOCK = 4 };

ALWAYS_INLINE size_t whole_blocks(size_t lanes) {
    return (lanes + BLOCK - 1) / BLOCK * BLOCK;
}

/* Centred vectors on n rows span n - 1 dimensions. */
static size_t most_members(size_t training, size_t predictors) {
    return training - 1 < predictors ? training - 1 : predictors;
}

void lasso_active_allocate(size_t rows, size_t predictors, Arena *arena, LassoActive *active) {
    const size_t capacity = most_members(rows, predictors);
    const size_t stride = whole_blocks(lanes_for(rows) + 1 + lanes_for(capacity));
    active->members = ARENA_ARRAY(arena, LassoMember, capacity);
    active->basis = ARENA_ARRAY(arena, Lanes, (capacity + BLOCK) * stride);
    active->level = ARENA_ARRAY(arena, Lanes, stride);
    active->slope = ARENA_ARRAY(arena, Lanes, stride);
    active->spare = ARENA_ARRAY(arena, Lanes, stride);
    active->signs = ARENA_ARRAY(arena, double, capacity + LANES);
    active->exits = ARENA_ARRAY(arena, double, capacity + LANES);
    active->products = ARENA_ARRAY(arena, double, capacity + BLOCK);
}

void lasso_active_start(const LassoDesign *design, LassoActive *active) {
    active->count = 0;
    active->capacity = most_members(design->split.training, design->count);
    active->training = design->split.training;
    active->testing_at = lanes_for(design->split.training);
    active->weights_at = active->testing_at + lanes_for(design->split.testing);
    active->stride = whole_blocks(active->weights_at + lanes_for(active->capacity));
    active->level_square = 0;
    active->slope_square = 0;
    memset(active->level, 0, active->stride * sizeof(Lanes));
    memset(active->slope, 0, active->stride * sizeof(Lanes));
}

ALWAYS_INLINE double *weights_of(const LassoActive *active, Lanes *vector) {
    return (double *)(vector + active->weights_at);
}

/* The Lanes of a vector that can be other than 0. */
ALWAYS_INLINE size_t lanes_in_use(const LassoActive *active) {
    return whole_blocks(active->weights_at + lanes_for(active->count));
}

/* Subtracts products[i] times each vector of the basis. */
ALWAYS_INLINE void subtract_combination(const LassoActive *active, Lanes *vector) {
    const size_t length = lanes_in_use(active);
    const size_t stride = active->stride;
    const size_t count = active->count;
    for (size_t at = 0; at < length; at += BLOCK) {
        Lanes rest[BLOCK];
        for (size_t k = 0; k < BLOCK; k++) {
            rest[k] = vector[at + k];
        }
        for (size_t i = 0; i < count; i++) {
            for (size_t k = 0; k < BLOCK; k++) {
                rest[k] -= active->products[i] * active->basis[i * stride + at + k];
            }
        }
        for (size_t k = 0; k < BLOCK; k++) {
            vector[at + k] = rest[k];
        }
    }
}

/* Gives the squared length of what is left. */
ALWAYS_INLINE double project_out(LassoActive *active, Lanes *vector) {
    /* The products past `count` go unused. */
    for (size_t i = 0; i < active->count; i += BLOCK) {
        Lanes sums[BLOCK] = {0};
        for (size_t at = 0; at < active->testing_at; at++) {
            for (size_t k = 0; k < BLOCK; k++) {
                sums[k] += active->basis[(i + k) * active->stride + at] * vector[at];
            }
        }
        for (size_t k = 0; k < BLOCK; k++) {
            active->products[i + k] = lanes_sum(&sums[k]);
        }
    }
    subtract_combination(active, vector);
    return lanes_dot(vector, vector, active->testing_at);
}

ALWAYS_INLINE void recentre(double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
    }
    for (size_t i = 0; i < count; i++) {
        values[i] -= sum / (double)count;
    }
}

/* Scales the vector to a unit, and moves the solution along it. */
ALWAYS_INLINE LassoTurn move_along(Lanes *vector, double scale, double level, double slope,
                                   LassoActive *active) {
    const size_t length = lanes_in_use(active);
    for (size_t at = 0; at < length; at++) {
        vector[at] *= scale;
        active->level[at] += level * vector[at];
        active->slope[at] += slope * vector[at];
    }
    return (LassoTurn){(const double *)vector, level, slope};
}

VECTOR_CLONES LassoTurn lasso_active_add(const LassoDesign *design, size_t index,
                                         LassoActive *active) {
    Lanes *const vector = active->basis + active->count * active->stride;
    memset(vector, 0, active->stride * sizeof(Lanes));
    const LassoColumn column = lasso_design_column(design, index, (double *)vector,
                                                   (double *)(vector + active->testing_at));
    weights_of(active, vector)[active->count] = 1;
    double square = project_out(active, vector);
    if (square < WELL_APART) {
        recentre((double *)vector, active->training);
        square = project_out(active, vector);
    }
    const double sign = copysign(1, column.level);
    active->signs[active->count] = sign;
    active->members[active->count++] = (LassoMember){(uint32_t)index, column.scale};

    /* The move takes the predictor's level to 0 and its slope to its sign. */
    const double scale = 1 / sqrt(square);
    const double level = column.level * scale;
    const double slope = (sign - column.slope) * scale;
    active->level_square += level * level;
    active->slope_square += slope * slope;
    return move_along(vector, scale, level, slope, active);
}

ALWAYS_INLINE size_t first_to_exit(const LassoActive *active) {
    size_t first = 0;
    double largest = 0;
    for (size_t i = 0; i < active->count; i++) {
        first = active->exits[i] > largest ? i : first;
        largest = larger(largest, active->exits[i]);
    }
    return first;
}

/* Moves the last member's coefficient into the place of the one that left. */
ALWAYS_INLINE void close_up(const LassoActive *active, size_t member, Lanes *vector) {
    double *const weights = weights_of(active, vector);
    weights[member] = weights[active->count];
    weights[active->count] = 0;
}

/* Let h hold the member's coefficients in the basis vectors, scaled to length 1. Their combination
   by h is the direction that the span loses. The Householder reflection that takes h to the last
   axis leaves a basis whose other vectors do without the member. */
VECTOR_CLONES LassoTurn lasso_active_remove(LassoActive *active) {
    const size_t member = first_to_exit(active);
    const size_t last = active->count - 1;
    const size_t length = lanes_in_use(active);
    double *const h = active->products;
    double square = 0;
    for (size_t i = 0; i <= last; i++) {
        h[i] = weights_of(active, active->basis + i * active->stride)[member];
        square += h[i] * h[i];
    }
    const double scale = 1 / sqrt(square);
    Lanes *const lost = active->spare;
    memset(lost, 0, length * sizeof(Lanes));
    subtract_combination(active, lost);
    const double level = weights_of(active, active->level)[member] * scale;
    const double slope = weights_of(active, active->slope)[member] * scale;
    active->level_square -= level * level;
    active->slope_square -= slope * slope;
    const LassoTurn turn = move_along(lost, scale, level, slope, active);

    const Lanes *const final = active->basis + last * active->stride;
    const double side = copysign(1, h[last]);
    const double reach = scale / (1 + fabs(h[last]) * scale);
    active->count = last;
    for (size_t i = 0; i < last; i++) {
        Lanes *const vector = active->basis + i * active->stride;
        const double share = h[i] * reach;
        for (size_t at = 0; at < length; at++) {
            vector[at] += share * (lost[at] - side * final[at]);
        }
        close_up(active, member, vector);
    }
    close_up(active, member, active->level);
    close_up(active, member, active->slope);
    active->members[member] = active->members[last];
    active->signs[member] = active->signs[last];
    return turn;
}

VECTOR_CLONES double lasso_active_next_exit(LassoActive *active) {
    const double *const level = weights_of(active, active->level);
    const double *const slope = weights_of(active, active->slope);
    double *const penalties = active->exits;
    const size_t padded = lanes_for(active->count) * LANES;
    double largest[LANES] = {0};
    for (size_t at = 0; at < padded; at += LANES) {
#pragma omp simd
        for (size_t lane = 0; lane < LANES; lane++) {
            /* Only a coefficient that would end with the wrong sign passes through 0. */
            const size_t i = at + lane;
            const double overshoot = larger(-active->signs[i] * level[i], 0);
            penalties[i] = overshoot / larger(-active->signs[i] * slope[i], DBL_EPSILON);
            largest[lane] = larger(largest[lane], penalties[i]);
        }
    }
    return larger(larger(largest[0], largest[1]), larger(largest[2], largest[3]));
}
