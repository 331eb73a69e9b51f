/* A table in memory: clean tab-separated text, and where each field starts. */
#ifndef LACUNA_FRAME_TABLE_H
#define LACUNA_FRAME_TABLE_H

#include "frame/header.h"

#include <endian.h>

/* From `row` on, rows are consecutive lines of `source`. */
typedef struct {
    size_t row;
    size_t line;
    const char *source;
} LineMark;

typedef struct {
    const Header *header;
    size_t columns;
    size_t rows;
    Buffer text;      /* the rows, each ended by LF */
    uint32_t *starts; /* rows * columns + 1 offsets into the text */
    Buffer marks;     /* LineMarks */
    Arena arena;      /* freed with the table: a home for whatever is derived from it */
} Table;

/* Fields first..last of a row, with the tabs between them. */
static inline Text table_span(const Table *table, size_t row, size_t first, size_t last) {
    const uint32_t *const starts = table->starts + row * table->columns;
    return (Text){table->text.bytes + starts[first], starts[last + 1] - starts[first] - 1};
}

static inline Text table_field(const Table *table, size_t row, size_t column) {
    return table_span(table, row, column, column);
}

/* Without its LF. */
static inline Text table_row(const Table *table, size_t row) {
    return table_span(table, row, 0, table->columns - 1);
}

/* The next four take text that lies in a table or another Buffer, and move it in whole words. */

/* Up to eight bytes from `at`, as a number. */
static inline uint64_t field_word(Text field, size_t at) {
    const size_t left = field.length - at;
    uint64_t word = 0;
    memcpy(&word, field.start + at, sizeof word);
    return left < sizeof word ? le64toh(word) & ((UINT64_C(1) << (8 * left)) - 1) : le64toh(word);
}

static inline bool field_equal(Text a, Text b) {
    return a.length == b.length && field_word(a, 0) == field_word(b, 0) &&
           (a.length <= WORD ||
            (field_word(a, WORD) == field_word(b, WORD) &&
             (a.length <= 2 * WORD || memcmp(a.start, b.start, a.length) == 0)));
}

enum { SHORT_FIELD = 32 };

/* Into a Buffer's reserved room. Gives the end of the copy. */
static inline char *field_put(char *out, Text field) {
    if (field.length > SHORT_FIELD) {
        memcpy(out, field.start, field.length);
    } else {
        memcpy(out, field.start, SHORT_FIELD);
    }
    return out + field.length;
}

static inline void buffer_add_field(Buffer *buffer, Text field) {
    if (buffer_reserve(buffer, field.length)) {
        buffer_end_at(buffer, field_put(buffer_end(buffer), field));
    }
}

/* Finds the fields of `text`, given `header`. The rows must be clean, as the reader leaves them. */
bool table_index(Table *table, Error *error);
/* Makes a table of clean rows that a tool wrote, and takes the buffer over. */
bool table_from_rows(Buffer *rows, const Header *header, Table *table, Error *error);

/* Copies the given rows, in that order. The copy shares the header and keeps the line numbers. */
bool table_select(const Table *table, const uint32_t *rows, size_t count, Table *selection,
                  Error *error);
/* Adds the rows of another table with the same columns, and leaves table_index to the caller. */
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
