#include "panel/overlap.h"

#include "frame/number.h"

#include <stdlib.h>

/* The same for 007, 7 and 7.0, into which R, Stata and spreadsheets turn one another. */
static uint64_t hash_by_number(const Factor *unit, size_t level) {
    uint64_t hash = 0;
    for (size_t part = 0; part < unit->columns.count; part++) {
        const Text key = factor_key(unit, level, part);
        double number = 0;
        hash = text_hash(
            field_number(key, &number) ? (Text){(const char *)&number, sizeof number} : key, hash);
    }
    return hash;
}

static int compare_hashes(const void *a, const void *b) {
    return memcmp(a, b, sizeof(uint64_t));
}

/* A series under a second spelling would serve as its own predictor, hidden values and all. */
static bool refuse_respelled(const Factor *other, const bool *shared, uint64_t *unmatched,
                             size_t count, Error *error) {
    qsort(unmatched, count, sizeof *unmatched, compare_hashes);
    for (size_t level = 0; count > 0 && level < other->levels; level++) {
        const uint64_t hash = hash_by_number(other, level);
        if (!shared[level] &&
            bsearch(&hash, unmatched, count, sizeof hash, compare_hashes) != NULL) {
            return table_error(other->table, other->first_row[level], NO_COLUMN, error,
                               "the input has this series too, with its key written differently, "
                               "as 7 for 007 or 7.0; write the keys alike in both");
        }
    }
    return true;
}

bool overlap_mark(const Factor *unit, const Factor *other, Arena *arena, bool *shared,
                  Error *error) {
    Text *const key = ARENA_ARRAY(arena, Text, unit->columns.count);
    uint64_t *const unmatched = ARENA_ARRAY(arena, uint64_t, unit->levels);
    if (arena->failed) {
        return error_memory(error);
    }
    size_t count = 0;
    for (size_t series = 0; series < unit->levels; series++) {
        for (size_t part = 0; part < unit->columns.count; part++) {
            key[part] = factor_key(unit, series, part);
        }
        const uint32_t match = factor_find(other, key);
        if (match != NO_LEVEL) {
            shared[match] = true;
        } else {
            unmatched[count++] = hash_by_number(unit, series);
        }
    }
    return refuse_respelled(other, shared, unmatched, count, error);
}
