/* The variables that one model fills together. That is all of them, unless a long table has many
   indicators. */
#ifndef LACUNA_METHODS_JOINT_BLOCK_H
#define LACUNA_METHODS_JOINT_BLOCK_H

#include "methods/joint/given.h"

#define NOT_FILLED SIZE_MAX

typedef struct {
    size_t value;       /* its place among the value columns, or NOT_FILLED */
    uint32_t indicator; /* the level whose rows it has */
    const double *given;
    Domain domain;
    bool curved; /* as in a Scaling */
} Measure;

typedef struct {
    Measure *measures;
    size_t count;
    Model model;
} Block;

typedef struct {
    const Layout *layout;
    Grouping rows; /* of each indicator */
    Block *blocks;
    size_t count;
    size_t unobserved; /* variables that stay missing for want of a value */
} Blocks;

/* Finds the domains, of which it tells `notes`, and fits the models. `bounds` is by value column.
 */
bool blocks_fit(const Layout *layout, const Given *given, const Bounds *bounds,
                const Observer *notes, const Observer *progress, Blocks *blocks, Error *error);
/* These set the gaps in the fill of each value column: all of it, or only the values. */
bool blocks_summarize(const Blocks *blocks, Fill *fills, Error *error);
bool blocks_draw(const Blocks *blocks, DrawKey key, Fill *fills, Error *error);

#endif
