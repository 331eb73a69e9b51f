/* A table in memory: named columns of one length, and where each row came from. */
#ifndef LACUNA_FRAME_TABLE_H
#define LACUNA_FRAME_TABLE_H

#include "frame/header.h"
#include "frame/words.h"

/* From `row` on, rows are consecutive lines of `source`. */
typedef struct {
    size_t row;
    size_t line;
    const char *source;
} LineMark;

/* Call table_free whether or not the function that made it succeeded. */
typedef struct {
    const Header *header;
    size_t columns;
    size_t rows;
    Column *column;
    size_t cursor; /* the column that table_put fills next */
    Buffer text;   /* rows as clean tab-separated lines, which wait for table_index */
    Buffer marks;  /* LineMarks */
    Arena arena;   /* freed with the table: a home for whatever is derived from it */
} Table;

static inline Text table_field(const Table *table, size_t row, size_t column) {
    return column_entry(&table->column[column], column_code(&table->column[column], row));
}

/* A table with no rows. The header must outlive it. */
bool table_start(Table *table, const Header *header, Error *error);
/* The same, with a header of its own that has those comma-separated names. */
bool table_start_named(Table *table, const char *names, Error *error);
/* A table that shows the columns of another, which must outlive it, and may then get its own. */
bool table_view(const Table *from, Table *view, Error *error);

/* The next four change a table's columns, and give it a header of its own. Failure is kept for
   table_check. */

/* Puts an empty column at that place, and gives it. It stays valid until the next of these. */
Column *table_insert_column(Table *table, size_t at, const char *name);
/* The column of that name, ready to be changed. If absent it is added last, all of it missing. */
Column *table_change_column(Table *table, const char *name);
void table_remove_column(Table *table, size_t column);
/* The name must outlive the table. */
void table_rename_column(Table *table, size_t column, const char *name);

/* These fill a table field by field, and row after row. End with table_check. */
void table_put(Table *table, Text text);
void table_put_number(Table *table, double value);
void table_put_exact(Table *table, double value);
/* A field of another table, with its type. */
void table_put_field(Table *table, const Table *from, size_t row, size_t column);
/* Whether all additions were kept. */
bool table_check(const Table *table, Error *error);

/* For readers: moves the rows of `text`, which `rows` counts already, into the columns. */
bool table_index(Table *table, Error *error);
/* Makes a table of such rows, and takes the buffer over. */
bool table_from_rows(Buffer *rows, const Header *header, Table *table, Error *error);
/* Adds the rows first..end-1 as tab-separated lines. */
void table_write_rows(const Table *table, size_t first, size_t end, Buffer *out);

/* Copies the given rows, in that order. The copy shares the header and keeps the line numbers. */
bool table_select(const Table *table, const uint32_t *rows, size_t count, Table *selection,
                  Error *error);
/* Adds the rows of another table with the same columns, to one that has at least its header. */
bool table_append(Table *table, const Table *more, Error *error);
/* Refuses a table that is, or would be, past a limit. */
bool table_check_size(const char *source, size_t bytes, size_t rows, size_t columns, Error *error);
/* Records that `row`, and the rows after it, come from consecutive lines of a file. */
void table_mark(Table *table, size_t row, const char *source, size_t line);
/* Marks the next `count` rows of `to`, yet to be added, as those of `from` from `first` on. */
void table_copy_marks(const Table *from, size_t first, size_t count, Table *to);
LineMark table_locate(const Table *table, size_t row);
void table_free(Table *table);

/* Sets "FILE, line N, column NAME: ..."; the column may be NO_COLUMN. */
void table_format_error(const Table *table, size_t row, size_t column, Error *error,
                        const char *format, ...) PRINTF_LIKE(5);
#define table_error(...) (table_format_error(__VA_ARGS__), error_failure())

#endif
