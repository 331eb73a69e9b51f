/* A table's columns, and finding them by name. */
#ifndef LACUNA_FRAME_HEADER_H
#define LACUNA_FRAME_HEADER_H

#include "base/arena.h"
#include "base/buffer.h"

#define NO_COLUMN SIZE_MAX

/* The columns by which a stream tells later tools what they need. Each has one value throughout. */
#define STATUS_OF_COLUMN "status_of"
#define LEVEL_COLUMN "interval_level"
#define DEFAULT_LEVEL 0.9

/* What is known of a file before its rows. */
typedef struct {
    const char *source;   /* its name in messages */
    const char *preamble; /* the lines above the header, as they were written */
    const char **names;
    size_t columns;
    char separator; /* the file's own; fields in memory are always tab-separated */
    bool stream;    /* written by a tool of ours, so the point is the decimal mark */
    char decimal;   /* the mark in 1,234 and 1.234, if the user has said; otherwise 0 */
    /* What a stream's first row tells later tools. */
    const char *status_of; /* the column that `status` is about; NULL if it does not say */
    double level;          /* the probability between lower and upper; 0 if it does not say */
} Header;

/* Columns of a header, in the order in which they were named. */
typedef struct {
    size_t *index;
    size_t count;
} ColumnList;

static inline bool column_list_has(ColumnList list, size_t column) {
    for (size_t i = 0; i < list.count; i++) {
        if (list.index[i] == column) {
            return true;
        }
    }
    return false;
}

/* The columns first..first+count-1. If memory runs out, the arena says so. */
ColumnList columns_from(size_t first, size_t count, Arena *arena);

/* An exact match wins; then one that differs only in case. NO_COLUMN if there is none. */
size_t header_find(const Header *header, const char *name);
/* The same, but absence or a doubled name is an error that lists the columns there are. */
bool header_require(const Header *header, const char *name, size_t *column, Error *error);
/* `names` is comma-separated; NULL gives an empty list. */
bool header_require_list(const Header *header, const char *names, Arena *arena, ColumnList *list,
                         Error *error);
/* The level of a stream's intervals. `given` is the user's, or 0, and may not contradict it. */
bool header_level(const Header *header, double given, double *level, Error *error);
/* Adds the names, tab-separated, without a line end. */
void header_write(const Header *header, Buffer *out);

#endif
