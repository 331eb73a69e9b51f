/* With collinear columns, many sets of coefficients fit equally well. A function of them can be
   estimated only if it is the same for all: if its gradient is orthogonal to the null space
   of X. */
#ifndef LACUNA_REGRESS_FIT_AMBIGUITY_H
#define LACUNA_REGRESS_FIT_AMBIGUITY_H

#include "stats/least_squares.h"

typedef struct {
    size_t columns;    /* 0 if no column was dropped */
    double *direction; /* one vector in general position stands for the whole null space */
    double *length;    /* of each column; 1 for a column of zeros */
} Ambiguity;

bool ambiguity_find(Matrix x, const Qr *qr, Arena *arena, Ambiguity *ambiguity, Error *error);
/* Whether the function with this gradient can be estimated. */
bool ambiguity_spares(const Ambiguity *ambiguity, const double *gradient);

#endif
