/* Rows picked by a user's condition. Only cli/ knows Lua, so the tools hand its function down. */
#ifndef LACUNA_FRAME_SELECTION_H
#define LACUNA_FRAME_SELECTION_H

#include "frame/table.h"

typedef struct {
    bool *keep;     /* of each row */
    uint32_t *rows; /* those kept, rising */
    size_t count;
    size_t missing; /* rows left out because the expression met a missing value */
} Selection;

typedef struct {
    const char *expression; /* NULL keeps every row */
    bool (*select)(const char *expression, const Table *table, Arena *arena, Selection *selection,
                   Error *error);
} Where;

static inline void selection_note_missing(const Observer *observer, size_t rows) {
    if (rows > 0) {
        observer_note(observer, "left out %zu row%s in which --where met a missing value", rows,
                      plural_ending(rows));
    }
}

#endif
