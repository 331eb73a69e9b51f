/* The model relates variables by straight lines. Where squares, products, bends or jumps of the
   others predict one much better, their fitted sum is a curve, which it can take as one more
   variable. */
#ifndef LACUNA_METHODS_JOINT_CURVES_H
#define LACUNA_METHODS_JOINT_CURVES_H

#include "methods/joint/model.h"

typedef struct Curves Curves;

/* The problem needs its scalings. NULL if it has too few or too many columns, or memory ran out. */
Curves *curves_create(const Problem *problem, Arena *arena);
/* False if variable p needs no curve. */
bool curves_fit(Curves *curves, size_t p);
/* The last curve that was fitted, at unit * periods + period; NAN if one of its inputs is a gap. */
double curves_at(const Curves *curves, size_t place);

#endif
