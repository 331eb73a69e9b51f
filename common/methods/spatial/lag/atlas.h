/* The parts of a map that groups of rows cover, each prepared once for all replicates. */
#ifndef LACUNA_METHODS_SPATIAL_LAG_ATLAS_H
#define LACUNA_METHODS_SPATIAL_LAG_ATLAS_H

#include "methods/spatial/lag/prepared.h"

enum { ATLAS_PAGES = 4096 };

typedef struct {
    uint64_t hash;
    const uint32_t *units;
    PreparedMap *map;
} AtlasPage;

/* Start with `Atlas atlas = {.weights = ...}`. Threads may share it. */
typedef struct {
    const Weights *weights;
    AtlasPage pages[ATLAS_PAGES];
    size_t count;
    size_t size; /* units and links on all pages */
} Atlas;

/* The map of these units, which are in rising order; those past the weights' own are islands. Once
   the atlas is full the map is not kept: then `*own` is set to it, for the caller to free. */
bool atlas_find(Atlas *atlas, const uint32_t *units, size_t count, PreparedMap **map,
                PreparedMap **own, Error *error);
void atlas_free(Atlas *atlas);

#endif
