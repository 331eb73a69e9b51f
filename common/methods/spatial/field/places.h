/* Units as points in space, and the nearest of them. */
#ifndef LACUNA_METHODS_SPATIAL_FIELD_PLACES_H
#define LACUNA_METHODS_SPATIAL_FIELD_PLACES_H

#include "weights/weights.h"

enum { AXES = 3, MOST_STENCIL = 32 };

typedef struct {
    double at[AXES];
} Place;

/* Degrees become kilometres on a sphere that is turned so that the first two axes run east and
   north at the map's centre. Distances are then chords. */
void places_from_coordinates(const double *x, const double *y, size_t count, bool degrees,
                             Place *places);
/* Lays units out so that their distances are about the numbers of links between them. Parts of the
   map with no link between them lie far apart. */
bool places_from_links(const Weights *weights, Place *places, Error *error);
/* The root mean square distance from the centre, or 1 if all are in one place. */
double places_spread(const Place *places, size_t count);

/* For each target, the units from which it is predicted. Short lists end in NO_UNIT. */
typedef struct {
    size_t count;
    size_t width;
    const uint32_t *target;
    uint32_t *source; /* source[target's position * width + k], nearest first */
} Stencils;

typedef enum {
    SOURCES_OTHERS, /* any source but the target itself */
    SOURCES_EARLIER /* the targets are the last of the sources, and each sees those before it */
} SourceRule;

typedef struct {
    const uint32_t *index;
    size_t count;
} UnitList;

bool stencils_find(const Place *places, UnitList sources, UnitList targets, SourceRule rule,
                   size_t width, Arena *arena, Stencils *stencils, Error *error);

/* A fixed shuffle. In this order the first units span the map and later ones fill it in, so that a
   few nearest earlier units carry both the long and the short distances (Guinness 2018). */
void units_scatter(uint32_t *units, size_t count);

#endif
