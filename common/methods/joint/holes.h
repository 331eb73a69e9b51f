/* A Gaussian vector with precision Q, of which the cells h are not known exactly. Given the others,
   they have the precision Q_hh plus their own certainty, so only that block need be factored. */
#ifndef LACUNA_METHODS_JOINT_HOLES_H
#define LACUNA_METHODS_JOINT_HOLES_H

#include "methods/joint/band.h"

#include <stdint.h>

/* Start with {0}. Its memory grows as need be, and is used again for the next vector. */
typedef struct {
    size_t count;
    uint32_t *cell;
    Band factor;
    Band covariance; /* after holes_invert */
    double *work;    /* a number for each hole */
    size_t cell_room;
    size_t band_room;
    Arena arena; /* `failed` is set, and there are no holes, if memory ran out */
} Holes;

void holes_factor(Holes *holes, Band precision, const double *certainty);
/* Moves the holes of x, which hold what is said of them or anything at all, to their means. */
void holes_fill(const Holes *holes, Band precision, double *x);
void holes_invert(const Holes *holes);
/* After that: the covariance of hole a with the next of the same variable; 0 past the band. */
double holes_covariance_with_next(const Holes *holes, size_t a, size_t variables);
/* Adds the covariance to the same cells of a dense matrix. */
void holes_add_covariance(const Holes *holes, double scale, Band sum);

#endif
