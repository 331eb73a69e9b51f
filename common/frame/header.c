#include "frame/header.h"

#include <math.h>

enum { LISTED_COLUMNS = 40 };

ColumnList columns_from(size_t first, size_t count, Arena *arena) {
    const ColumnList list = {ARENA_ARRAY(arena, size_t, count), count};
    for (size_t i = 0; list.index != NULL && i < count; i++) {
        list.index[i] = first + i;
    }
    return list;
}

/* The first column from `start` on with the name. */
static size_t search(const Header *header, Text name, bool (*equal)(Text, Text), size_t start) {
    for (size_t column = start; column < header->columns; column++) {
        if (equal(text_of(header->names[column]), name)) {
            return column;
        }
    }
    return NO_COLUMN;
}

size_t header_find(const Header *header, const char *name) {
    const size_t exact = search(header, text_of(name), text_equal, 0);
    return exact != NO_COLUMN ? exact : search(header, text_of(name), text_equal_folded, 0);
}

bool header_require(const Header *header, const char *name, size_t *column, Error *error) {
    *column = header_find(header, name);
    if (*column != NO_COLUMN) {
        const bool exact = strcmp(header->names[*column], name) == 0;
        return search(header, text_of(name), exact ? text_equal : text_equal_folded, *column + 1) ==
                   NO_COLUMN ||
               error_set(error, "%s: two columns are named '%s'; rename one", header->source, name);
    }
    (void)error_set(error, "%s: no column '%s'; its columns are ", header->source, name);
    for (size_t i = 0; i < header->columns && i < LISTED_COLUMNS; i++) {
        error_append(error, "%s%.*s", i > 0 ? ", " : "", TEXT_ARGS(text_of(header->names[i])));
    }
    error_append(error, "%s", header->columns > LISTED_COLUMNS ? ", ..." : "");
    return false;
}

bool header_require_list(const Header *header, const char *names, Arena *arena, ColumnList *list,
                         Error *error) {
    *list = (ColumnList){.index = ARENA_ARRAY(arena, size_t, header->columns + 1)};
    Text rest = names != NULL ? text_of(names) : (Text){0};
    for (Text part; text_split(&rest, ',', &part);) {
        part = text_trim(part);
        const char *const name = arena_string(arena, part.start, part.length);
        size_t column = 0;
        if (!(arena->failed ? error_memory(error) : header_require(header, name, &column, error))) {
            return false;
        }
        for (size_t i = 0; i < list->count; i++) {
            if (list->index[i] == column) {
                return error_usage(error, "'%s' names the column %s twice", names, name);
            }
        }
        list->index[list->count++] = column;
    }
    return true;
}

bool header_level(const Header *header, double given, double *level, Error *error) {
    const double fallback = given > 0 ? given : DEFAULT_LEVEL;
    *level = header->level > 0 ? header->level : fallback;
    return given == 0 || fabs(given - *level) < 1e-9 ||
           error_usage(error,
                       "%s: its intervals have the level %.10g, not %.10g; leave out --level",
                       header->source, *level, given);
}

void header_write(const Header *header, Buffer *out) {
    for (size_t column = 0; column < header->columns; column++) {
        buffer_printf(out, "%s%s", column > 0 ? "\t" : "", header->names[column]);
    }
}
