/* Gaps that lie side by side, or in one missing state, make up a missing region. */
#ifndef LACUNA_METHODS_SPATIAL_BLEND_REGIONS_H
#define LACUNA_METHODS_SPATIAL_BLEND_REGIONS_H

#include "methods/spatial/blend/blend.h"

/* A covariate, whose map is its outcome's, may have values there. */
static inline bool is_in_missing_state(const Blend *blend, const double *y, size_t unit) {
    const States *const states = &blend->input.geography.states;
    return states->first != NULL && states->missing[unit] && isnan(y[unit]) &&
           isnan(y[states->first[unit]]);
}

/* `y` is NAN in the gaps. By unit, `region` gets the first gap of its region. */
bool regions_find(const Blend *blend, const double *y, uint32_t *region, Error *error);

#endif
