#include "methods/spatial/fill/states.h"

#include "stats/elementary.h"

#include <string.h>

/* It takes this many groups with values to tell how groups differ. */
enum { LEAST_SEEN = 3 };
/* A group counts as missing if random holes would empty any of its size less often than this. */
static const double CHANCE = 0.01;

typedef struct {
    uint32_t units;
    uint32_t blanks;
    bool missing;
} Census;

/* `census` is by entry. Gives the number of units in missing groups. */
static size_t take_census(const Column *column, Rows rows, const bool *blank, Census *census) {
    memset(census, 0, column->entries * sizeof *census);
    double blanks = 0;
    for (size_t i = 0; i < rows.count; i++) {
        Census *const own = &census[column_code(column, rows.index[i])];
        own->units++;
        own->blanks += blank[i];
        blanks += blank[i];
    }
    const double least =
        math_log(CHANCE / (double)column->entries) / math_log(blanks / (double)rows.count);
    size_t seen = 0;
    size_t missing = 0;
    for (size_t code = 0; code < column->entries; code++) {
        Census *const own = &census[code];
        own->missing = own->blanks == own->units && own->units > fmax(least, 1) &&
                       column_entry(column, code).length > 0;
        seen += own->blanks < own->units;
        missing += own->missing ? own->units : 0;
    }
    return seen >= LEAST_SEEN ? missing : 0;
}

/* The column that explains the most gaps, and of two that do, the coarser. */
static const Column *choose_column(const Table *table, Rows rows, const bool *blank,
                                   Census *census) {
    const Column *best = NULL;
    size_t most = 0;
    for (const Column *column = table->column; column < table->column + table->columns; column++) {
        if (column->repeats || column->entries < LEAST_SEEN || 2 * column->entries > rows.count) {
            continue;
        }
        const size_t missing = take_census(column, rows, blank, census);
        if (missing > most ||
            (missing == most && best != NULL && column->entries < best->entries)) {
            best = column;
            most = missing;
        }
    }
    return best;
}

bool states_find(const Table *table, Rows rows, const bool *blank, Arena *arena, States *states,
                 Error *error) {
    Census *const census = ARENA_ARRAY(arena, Census, rows.count / 2);
    if (arena->failed) {
        return error_memory(error);
    }
    const Column *const column = choose_column(table, rows, blank, census);
    if (column == NULL) {
        return true;
    }
    uint32_t *const state = ARENA_ARRAY(arena, uint32_t, rows.count);
    uint32_t *const first = ARENA_ARRAY(arena, uint32_t, column->entries);
    bool *const missing = ARENA_ARRAY(arena, bool, rows.count);
    if (arena->failed) {
        return error_memory(error);
    }
    (void)take_census(column, rows, blank, census);
    for (size_t i = rows.count; i-- > 0;) {
        first[column_code(column, rows.index[i])] = (uint32_t)i;
    }
    for (size_t i = 0; i < rows.count; i++) {
        state[i] = first[column_code(column, rows.index[i])];
        missing[i] = census[column_code(column, rows.index[i])].missing;
    }
    *states = (States){table->header->names[column - table->column], state, missing};
    return true;
}
