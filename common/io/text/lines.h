/* One file's body, a chunk at a time, as clean rows. */
#ifndef LACUNA_IO_TEXT_LINES_H
#define LACUNA_IO_TEXT_LINES_H

#include "io/text/dialect.h"
#include "io/text/record.h"
#include "io/text/source.h"

typedef struct {
    Source *source;
    Dialect dialect;
    Record record;
    Buffer raw;         /* read, and not yet turned into rows */
    size_t line;        /* the number of its first line */
    size_t bytes;       /* that came before it */
    size_t record_line; /* where the record began */
    size_t open_bytes;  /* of a record that is still open */
    bool carriage;      /* lines end in a lone CR */
    bool drained;       /* the source has no more */
} Lines;

/* Takes the source over and reads the header, whose names go into the arena. Call lines_close
   whether or not this succeeds. */
bool lines_open(Lines *lines, Source *source, Arena *arena, Error *error);
/* Adds to the table's text, rows and marks. */
bool lines_read(Lines *lines, Table *table, Error *error);
bool lines_done(const Lines *lines);
void lines_close(Lines *lines);

#endif
