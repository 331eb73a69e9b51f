/* Works out from the start of a file how it is separated, and where its header is. */
#ifndef LACUNA_IO_TEXT_DIALECT_H
#define LACUNA_IO_TEXT_DIALECT_H

#include "frame/table.h"

typedef struct {
    Header header;
    bool verbatim;    /* our own stream, in which quotes and spaces are text */
    bool row_numbers; /* R's or pandas's, in a first field that is left out */
    size_t margin;    /* empty fields at the start of each line */
    size_t padding;   /* empty fields at the end of most lines */
    size_t body;      /* the offset of the first line below the header */
    size_t body_line; /* and its number */
} Dialect;

/* The fields of a line that come before its first column. */
static inline size_t dialect_lead(const Dialect *dialect) {
    return dialect->margin + dialect->row_numbers;
}

/* `sample` is whole lines. */
bool dialect_detect(Text sample, const char *source, Arena *arena, Dialect *dialect, Error *error);

#endif
