/* Reads tables as people save them: gzip or plain; tabs, commas or semicolons; quoted or not; with
   a title above the header. Whatever came in, the rows come out as clean tab-separated text. */
#ifndef LACUNA_IO_TEXT_READER_H
#define LACUNA_IO_TEXT_READER_H

#include "frame/table.h"
#include "io/text/source.h"

typedef struct Reader Reader;

/* Takes the source over, on failure too. A NULL source is a failure that is already described. */
Reader *reader_open_source(Source *source, Error *error);
/* Lives until the reader is closed. */
const Header *reader_header(const Reader *reader);
/* By column; NULL for all. Past a table's first rows, the others are left empty. */
void reader_narrow(Reader *reader, const bool *wanted);
/* Reads the next run of rows that agree in the key columns: all rows, given no keys. At the end
   there are no rows. */
bool reader_next(Reader *reader, ColumnList keys, Table *table, Error *error);
/* The same, for rows of about that many bytes, whatever their keys. */
bool reader_next_piece(Reader *reader, size_t bytes, Table *table, Error *error);
/* Whether all rows have been read. */
bool reader_done(const Reader *reader);
void reader_close(Reader *reader);

/* Whole tables, which own their header. Call table_free whether or not these succeed. */
bool table_read_source(Source *source, Table *table, Error *error);
bool table_parse(Text text, const char *name, Table *table, Error *error);

#endif
