/* Finds the column, such as that of the states, some of whose groups are missing as a whole. */
#ifndef LACUNA_METHODS_SPATIAL_FILL_STATES_H
#define LACUNA_METHODS_SPATIAL_FILL_STATES_H

#include "methods/spatial/blend/blend.h"
#include "model/design.h"

/* `rows` has one row for each unit, and `blank` says which units have no value. Where no column
   has such a group, `states` is left alone. */
bool states_find(const Table *table, Rows rows, const bool *blank, Arena *arena, States *states,
                 Error *error);

#endif
