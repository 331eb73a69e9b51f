/* The data as the Gaussian model sees them: units by periods by variables, in standard units. */
#ifndef LACUNA_METHODS_JOINT_GRID_H
#define LACUNA_METHODS_JOINT_GRID_H

#include "frame/factor.h"

#include <math.h>

enum { MOST_LAYERS = 6 };

/* A partition of the units into groups, each with time effects of its own. */
typedef struct {
    size_t group_count;
    const uint32_t *group; /* of each unit */
    Grouping units;
} Layer;

/* Consecutive periods. */
typedef struct {
    size_t start;
    size_t length;
} Stretch;

/* A cell's index is (unit * periods + period) * variables + variable, and a series' is
   unit * variables + variable. On its variable's scale, a cell is
   centre + size * (time effects + volatility * z). */
typedef struct {
    size_t units;
    size_t periods;
    size_t variables;
    size_t season; /* 1 if there is none */
    double *value;
    double *certainty;     /* the precision of each value: INFINITY if reported, 0 for a gap */
    const bool *dichotomy; /* by variable */
    const bool *uniform;   /* by variable: all its series have one size and volatility */

    double *centre; /* by series; NAN if it is empty */
    double *size;
    double *volatility;
    Stretch *extent; /* from its first value to its last; all periods if it is empty */
    double *weight;  /* by unit: its say in the time effects */
    Stretch *span;   /* by unit: from its first value to its last */
    double *step;    /* by variable: the variance of a change from one period to the next */
    /* By variable: a series' size times volatility is about `measure` times its typical change,
       relative to the others', to this power. */
    double *adaptation;
    double *measure;
    size_t *known; /* by variable: its cells that are not gaps */

    Layer layers[MOST_LAYERS];
    size_t layer_count;
} Grid;

static inline size_t grid_unit_cells(const Grid *grid) {
    return grid->periods * grid->variables;
}

static inline size_t grid_series_of(const Grid *grid, size_t cell) {
    return cell / grid_unit_cells(grid) * grid->variables + cell % grid->variables;
}

/* From its variable's scale, once the grid is in standard units. */
static inline void grid_set(const Grid *grid, size_t cell, double value, double certainty) {
    const size_t series = grid_series_of(grid, cell);
    grid->value[cell] = certainty > 0 ? (value - grid->centre[series]) / grid->size[series] : 0;
    grid->certainty[cell] = certainty * grid->size[series] * grid->size[series];
}

static inline bool grid_is_empty(const Grid *grid, size_t series) {
    return isnan(grid->centre[series]);
}

/* Adds a layer, unless its groups are too small to tell from their units, or there are too many
   layers. */
bool grid_add_layer(Grid *grid, const uint32_t *group, size_t group_count, Arena *arena,
                    Error *error);
/* Given values and certainties on the variables' scales, finds the rest and rescales them. */
void grid_standardize(Grid *grid, Arena *arena);

#endif
