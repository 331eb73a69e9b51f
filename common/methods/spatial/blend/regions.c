#include "methods/spatial/blend/regions.h"

#include "base/sets.h"

/* About as many as a unit of a map has neighbours. */
enum { NEAREST_GAPS = 6 };

static void join_linked(const Weights *weights, const double *y, uint32_t *region) {
    for (uint32_t i = 0; i < weights->units; i++) {
        for (size_t p = weights->first[i]; isnan(y[i]) && p < weights->first[i + 1]; p++) {
            if (isnan(y[weights->neighbor[p]])) {
                sets_join(region, i, weights->neighbor[p]);
            }
        }
    }
}

static double squared_distance(const Place *a, const Place *b) {
    double sum = 0;
    for (size_t axis = 0; axis < AXES; axis++) {
        sum += (a->at[axis] - b->at[axis]) * (a->at[axis] - b->at[axis]);
    }
    return sum;
}

/* With no links, a gap joins those that are no further from it than its nearest value. */
static bool join_near(const Blend *blend, const double *y, uint32_t *region, Error *error) {
    const Place *const places = blend->process.ground.places;
    const Stencils *const values = &blend->process.near.stencils;
    Arena scratch = {0};
    uint32_t *const gap = ARENA_ARRAY(&scratch, uint32_t, values->count);
    UnitList gaps = {gap, 0};
    for (uint32_t i = 0; gap != NULL && i < values->count; i++) {
        gap[gaps.count] = i;
        gaps.count += isnan(y[i]) != 0;
    }
    Stencils near = {0};
    const bool ok = (gap != NULL || error_memory(error)) &&
                    (gaps.count == 0 || stencils_find(places, gaps, gaps, SOURCES_OTHERS,
                                                      NEAREST_GAPS, &scratch, &near, error));
    for (size_t k = 0; ok && k < near.count * near.width; k++) {
        const uint32_t unit = near.target[k / near.width];
        const Place *const value = &places[values->source[unit * values->width]];
        if (near.source[k] != NO_UNIT && squared_distance(&places[unit], &places[near.source[k]]) <=
                                             squared_distance(&places[unit], value)) {
            sets_join(region, unit, near.source[k]);
        }
    }
    arena_free(&scratch);
    return ok;
}

bool regions_find(const Blend *blend, const double *y, uint32_t *region, Error *error) {
    const size_t units = blend->input.outcome.units;
    const PreparedMap *const map = blend->input.geography.map;
    for (uint32_t i = 0; i < units; i++) {
        region[i] = i;
    }
    for (uint32_t i = 0; i < units; i++) {
        if (is_in_missing_state(blend, y, i)) {
            sets_join(region, i, blend->input.geography.states.first[i]);
        }
    }
    if (map != NULL) {
        join_linked(&map->weights, y, region);
    } else if (!join_near(blend, y, region, error)) {
        return false;
    }
    for (uint32_t i = 0; i < units; i++) {
        region[i] = sets_first(region, i);
    }
    return true;
}
