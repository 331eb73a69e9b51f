#include "regress/fit/ambiguity.h"

#include "stats/dense.h"
#include "stats/elementary.h"

#include <math.h>

/* Well above the rounding of columns that are collinear only to single precision. */
static const double ORTHOGONAL = 1e-6;

bool ambiguity_find(Matrix x, const Qr *qr, Arena *arena, Ambiguity *ambiguity, Error *error) {
    *ambiguity = (Ambiguity){0};
    if (qr->rank == x.columns) {
        return true;
    }
    *ambiguity = (Ambiguity){x.columns, ARENA_ARRAY(arena, double, x.columns),
                             ARENA_ARRAY(arena, double, x.columns)};
    double *const blend = ARENA_ARRAY(arena, double, x.rows);
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t j = 0; j < x.columns; j++) {
        const double *const column = x.cell + j * x.rows;
        const double length = vector_length(column, x.rows);
        ambiguity->length[j] = length > 0 ? length : 1;
        if (qr->dropped[j]) {
            /* No sum of these weights with small whole factors is 0. */
            ambiguity->direction[j] = (2 + math_sin((double)(j * j))) / ambiguity->length[j];
            dense_add_scaled(column, x.rows, ambiguity->direction[j], blend);
        }
    }
    LeastSquares fit;
    if (!least_squares_fit(x, blend, arena, &fit, error)) {
        return false;
    }
    dense_add_scaled(fit.coefficient, x.columns, -1, ambiguity->direction);
    return true;
}

bool ambiguity_spares(const Ambiguity *ambiguity, const double *gradient) {
    double along = 0;
    double size = 0;
    for (size_t j = 0; j < ambiguity->columns; j++) {
        along += gradient[j] * ambiguity->direction[j];
        size += fabs(gradient[j]) / ambiguity->length[j];
    }
    return fabs(along) <= ORTHOGONAL * size;
}
