/* Output that appears whole or not at all. */
#ifndef LACUNA_IO_TEXT_WRITER_H
#define LACUNA_IO_TEXT_WRITER_H

#include "frame/table.h"

/* What becomes of the bytes that a writer is given. By name, they are rows of the stream: a name
   that ends in .csv makes them CSV, and that of a binary format is refused. */
typedef enum { FORM_BY_NAME, FORM_CSV, FORM_AS_GIVEN } Form;

typedef struct {
    const char *path; /* gzip if it ends in .gz; NULL or "-" is standard output */
    bool plain;       /* standard output is gzip unless it is a terminal or this is set */
    bool packed;      /* gzip whatever the name */
    Form form;
} Destination;

/* Whether the name ends in .EXTENSION or .EXTENSION.gz, in any case. */
bool destination_ends_in(Destination destination, const char *extension);

/* The name's extension if it is that of a format other than delimited text; else NULL. */
const char *destination_foreign_format(Destination destination);

typedef struct Writer Writer;

enum { WRITER_SPILL_BYTES = 1 << 20 };

/* NULL on failure. */
Writer *writer_open(Destination destination, Error *error);
bool writer_is_terminal(const Writer *writer);
/* Writes the buffer's bytes and empties it. Rows for CSV must be whole. */
bool writer_drain(Writer *writer, Buffer *buffer, Error *error);
/* The same, but only once the buffer has grown large: call it after each row. */
bool writer_spill(Writer *writer, Buffer *buffer, Error *error);
/* Writes a table's rows, below its header if nothing has been written yet. In TSV, a field that
   holds a quote is quoted, since R and pandas would otherwise read on into later rows. */
bool writer_table(Writer *writer, const Table *table, Error *error);
/* Writes all that is left, so that only putting the file in place remains to writer_close. */
bool writer_finish(Writer *writer, Error *error);
/* Frees the writer, which may be NULL. If `whole`, ends the gzip stream and puts the file in
   place; if not, leaves the stream unfinished and any old file as it was, and is false. */
bool writer_close(Writer *writer, bool whole, Error *error);

/* Open, drain and close in one. */
bool writer_save(Destination destination, Buffer *buffer, Error *error);

#endif
