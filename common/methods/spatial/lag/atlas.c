#include "methods/spatial/lag/atlas.h"

#include "base/text.h"

/* About 100 MB of pages. The first is kept whatever its size. */
enum { ATLAS_SIZE = 1000000 };

static PreparedMap *look_up(const Atlas *atlas, uint64_t hash, const uint32_t *units,
                            size_t count) {
    for (const AtlasPage *page = atlas->pages; page < atlas->pages + atlas->count; page++) {
        if (page->hash == hash && page->map->weights.units == count &&
            memcmp(page->units, units, count * sizeof *units) == 0) {
            return page->map;
        }
    }
    return NULL;
}

static void keep(Atlas *atlas, uint64_t hash, const uint32_t *units, PreparedMap **own) {
    PreparedMap *const map = *own;
    const size_t count = map->weights.units;
    uint32_t *const copy = atlas->count < ATLAS_PAGES && atlas->size < ATLAS_SIZE
                               ? ARENA_ARRAY(&map->arena, uint32_t, count)
                               : NULL;
    if (copy != NULL) {
        memcpy(copy, units, count * sizeof *units);
        atlas->pages[atlas->count++] = (AtlasPage){hash, copy, map};
        atlas->size += count + map->weights.first[count];
        *own = NULL;
    }
}

bool atlas_find(Atlas *atlas, const uint32_t *units, size_t count, PreparedMap **map,
                PreparedMap **own, Error *error) {
    const uint64_t hash = text_hash((Text){(const char *)units, count * sizeof *units}, 0);
    const bool whole = count == atlas->weights->units && units[count - 1] == count - 1;
    *own = NULL;
#pragma omp critical(atlas)
    {
        *map = look_up(atlas, hash, units, count);
        if (*map == NULL) {
            *map = *own = prepared_create(atlas->weights, whole ? NULL : units, count, error);
            if (*own != NULL) {
                keep(atlas, hash, units, own);
            }
        }
    }
    return *map != NULL;
}

void atlas_free(Atlas *atlas) {
    while (atlas->count > 0) {
        prepared_free(atlas->pages[--atlas->count].map);
    }
}
