/* The chances of a variable that has two values, such as 0 and 1. */
#ifndef LACUNA_METHODS_JOINT_DICHOTOMY_H
#define LACUNA_METHODS_JOINT_DICHOTOMY_H

#include "methods/joint/model.h"

typedef struct {
    double mean;
    double variance;
} Normal;

/* Of variable p's larger value, given what its series says alone, and with all other variables. */
double dichotomy_chance(const Model *model, size_t p, Normal alone, Normal joint);

/* By variable: of a dichotomy, the precision of its series by itself. NULL if memory ran out. */
Band *dichotomy_precisions(const Model *model, const Process *process, Arena *arena);
/* Takes variable p out of a unit's residual, and factors and fills its holes by that precision. */
void dichotomy_complete_alone(const Grid *grid, const Residual *joint, size_t p, Band precision,
                              Residual *alone);

#endif
