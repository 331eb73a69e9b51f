#include "evaluate/patches.h"

#include "stats/random.h"

/* About the districts of a state. More hidden units make more patches, not larger ones. */
enum { LARGEST_PATCH = 30 };

static bool find_units(const Map *map, Patches *patches, Error *error) {
    const Panel *const panel = patches->panel;
    for (size_t series = 0; series < panel->series_count; series++) {
        const Text id = factor_key(&panel->unit, series, 0);
        patches->unit[series] = map_find(map, id);
        if (patches->unit[series] == NO_UNIT && map->unnamed == 0 && panel->has_value[series]) {
            return table_error(panel->cells.table, panel->unit.first_row[series],
                               panel->unit.columns.index[0], error,
                               "'%.*s' is not in %s; name the map's ids first in --unit",
                               TEXT_ARGS(id), map->header.source);
        }
    }
    return true;
}

static bool find_layers(size_t time_column, Arena *arena, Patches *patches, Error *error) {
    const Panel *const panel = patches->panel;
    const ColumnList unit = panel->unit.columns;
    ColumnList key = {ARENA_ARRAY(arena, size_t, unit.count), unit.count - 1};
    uint32_t *const layer = ARENA_ARRAY(arena, uint32_t, panel->cell_count);
    if (arena->failed) {
        return error_memory(error);
    }
    memcpy(key.index, unit.index + 1, key.count * sizeof *key.index);
    if (time_column != NO_COLUMN) {
        key.index[key.count++] = time_column;
    }
    if (!factor_build(panel->cells.table, key, arena, &patches->layers, error)) {
        return false;
    }
    for (size_t cell = 0; cell < panel->cell_count; cell++) {
        const uint32_t row = panel->row[cell];
        const bool mapped = patches->unit[panel->unit.level[row]] != NO_UNIT;
        layer[cell] =
            mapped && !isnan(panel->observed[cell]) ? patches->layers.level[row] : NO_LEVEL;
    }
    return grouping_build(layer, panel->cell_count, patches->layers.levels, arena, &patches->cells,
                          error);
}

bool patches_prepare(const Panel *panel, size_t time_column, const Map *map, Arena *arena,
                     Patches *patches, Error *error) {
    const size_t units = map->weights.units;
    if (panel->unit.columns.count == 0) {
        return error_usage(error, "--weights needs --unit, the column of the map's ids");
    }
    *patches = (Patches){.panel = panel,
                         .weights = &map->weights,
                         .unit = ARENA_ARRAY(arena, uint32_t, panel->series_count),
                         .cell_at = ARENA_ARRAY(arena, uint32_t, units),
                         .visit = ARENA_ARRAY(arena, bool, units),
                         .queue = ARENA_ARRAY(arena, uint32_t, units),
                         .starts = ARENA_ARRAY(arena, uint32_t, panel->series_count),
                         .hidden = ARENA_ARRAY(arena, bool, panel->cell_count)};
    if (arena->failed) {
        return error_memory(error);
    }
    memset(patches->cell_at, UINT8_MAX, units * sizeof *patches->cell_at);
    return find_units(map, patches, error) && find_layers(time_column, arena, patches, error);
}

/* Hides up to `wanted` cells in rings around a unit, and gives their number. The rings pass through
   units that have no value or are hidden already, but only so far. */
static size_t grow_patch(const Patches *patches, uint32_t start, size_t wanted) {
    const Weights *const weights = patches->weights;
    size_t queued = 0;
    size_t hidden = 0;
    patches->queue[queued++] = start;
    patches->visit[start] = true;
    for (size_t at = 0; at < queued && hidden < wanted && at < LARGEST_PATCH * wanted; at++) {
        const uint32_t unit = patches->queue[at];
        if (patches->cell_at[unit] != NO_LEVEL && !patches->hidden[patches->cell_at[unit]]) {
            patches->hidden[patches->cell_at[unit]] = true;
            hidden++;
        }
        for (size_t link = weights->first[unit]; link < weights->first[unit + 1]; link++) {
            if (!patches->visit[weights->neighbor[link]]) {
                patches->visit[weights->neighbor[link]] = true;
                patches->queue[queued++] = weights->neighbor[link];
            }
        }
    }
    for (size_t at = 0; at < queued; at++) {
        patches->visit[patches->queue[at]] = false;
    }
    return hidden;
}

static void draw_layer(const Patches *patches, size_t layer, double share, Random *random) {
    const Panel *const panel = patches->panel;
    const uint32_t *const cells = patches->cells.member + patches->cells.first[layer];
    const size_t count = patches->cells.first[layer + 1] - patches->cells.first[layer];
    for (size_t i = 0; i < count; i++) {
        patches->starts[i] = patches->unit[panel->unit.level[panel->row[cells[i]]]];
        patches->cell_at[patches->starts[i]] = cells[i];
    }
    random_shuffle(random, patches->starts, count);
    size_t left = (size_t)fmin(fmax(1, round(share * (double)count)), fmax(0, (double)count - 1));
    for (size_t i = 0; i < count && left > 0; i++) {
        const uint32_t start = patches->starts[i];
        const bool island = patches->weights->first[start] == patches->weights->first[start + 1];
        if (!island && !patches->hidden[patches->cell_at[start]]) {
            const size_t patches_left = (left + LARGEST_PATCH - 1) / LARGEST_PATCH;
            left -= grow_patch(patches, start, left / patches_left);
        }
    }
    for (size_t i = 0; i < count; i++) {
        patches->cell_at[patches->starts[i]] = NO_LEVEL;
    }
}

size_t patches_draw(const Patches *patches, double share, uint64_t seed, uint64_t replicate,
                    uint32_t *rows) {
    const Panel *const panel = patches->panel;
    for (size_t layer = 0; layer < patches->layers.levels; layer++) {
        Random random =
            random_start(seed, "mask patches", replicate, 0, factor_hash(&patches->layers, layer));
        draw_layer(patches, layer, share, &random);
    }
    size_t count = 0;
    for (size_t cell = 0; cell < panel->cell_count; cell++) {
        if (patches->hidden[cell]) {
            patches->hidden[cell] = false;
            rows[count++] = panel->row[cell];
        }
    }
    return count;
}
