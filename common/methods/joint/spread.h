/* How much wider or narrower than the model's each series' errors are, by leaving out one reported
   cell at a time. */
#ifndef LACUNA_METHODS_JOINT_SPREAD_H
#define LACUNA_METHODS_JOINT_SPREAD_H

#include "methods/joint/evidence.h"
#include "methods/joint/fit.h"

/* The series' errors are the model's, times `scale` and Student's t in place of a normal. */
typedef struct {
    double scale;
    double usual; /* the scale that would give them the model's variance */
    double df;
    /* Of a dichotomy: its mean, and the slope of its values on their predictions. */
    double mean;
    double reliability;
} Spread;

/* The scale for a cell with the variance of so many steps. A series' past errors say less of cells
   that are far from its values. */
double spread_at(Spread spread, double steps);

/* By series; NULL if memory ran out. */
Spread *spreads_find(const Grid *grid, const Timing *timing, const Fit *fit, const Effects *effects,
                     Arena *arena);

#endif
