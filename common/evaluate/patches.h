/* Contiguous patches of a map. */
#ifndef LACUNA_EVALUATE_PATCHES_H
#define LACUNA_EVALUATE_PATCHES_H

#include "panel/panel.h"
#include "weights/map.h"

/* The first key column names the units. Each period, and each value of other keys, is a layer. */
typedef struct {
    const Panel *panel;
    const Weights *weights;
    uint32_t *unit; /* of each series, on the map */
    Factor layers;
    Grouping cells;    /* the reported ones of each layer */
    uint32_t *cell_at; /* workspaces, by unit of the map */
    bool *visit;
    uint32_t *queue;
    uint32_t *starts;
    bool *hidden; /* by cell */
} Patches;

bool patches_prepare(const Panel *panel, size_t time_column, const Map *map, Arena *arena,
                     Patches *patches, Error *error);
/* Lists that share of each layer's reported rows, series by series, and gives their number. */
size_t patches_draw(const Patches *patches, double share, uint64_t seed, uint64_t replicate,
                    uint32_t *rows);

#endif
