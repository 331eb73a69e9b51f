/* A panel's series, as the hierarchical imputer sees them. */
#ifndef LACUNA_METHODS_HIER_SAMPLE_H
#define LACUNA_METHODS_HIER_SAMPLE_H

#include "methods/hier/series.h"
#include "panel/panel.h"

/* Adds the series that have an observed value and are not in `skip`, which may be NULL, to those of
   `sample`, in a new array. A redacted cell counts as an observed 2. False if memory ran out. */
bool hier_sample_extend(const Panel *panel, const bool *skip, Arena *arena, HierSample *sample);

#endif
