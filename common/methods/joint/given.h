/* The columns of --given, which inform the model and are not filled. */
#ifndef LACUNA_METHODS_JOINT_GIVEN_H
#define LACUNA_METHODS_JOINT_GIVEN_H

#include "methods/joint/layout.h"

/* A column that changes within units is one more variable, or for text one for each common value.
   One that does not is a trait of the units, or for text a partition of them. */
typedef struct {
    const double **variables; /* each by row */
    size_t variable_count;
    double *traits; /* by trait and unit */
    size_t trait_count;
} Given;

/* `names` may be NULL. It adds the partitions to the layout. */
bool given_read(const char *names, Layout *layout, Given *given, Error *error);

#endif
