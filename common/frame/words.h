/* One column of a table: a list of entries, and for each row the code of its entry. Keys, times and
   statuses have few entries, so whatever is learned of one is learned once for all its rows. */
#ifndef LACUNA_FRAME_WORDS_H
#define LACUNA_FRAME_WORDS_H

#include "frame/field.h"

/* A column that was read from text is untyped until someone asks for its numbers or times. */
typedef enum { COLUMN_UNTYPED, COLUMN_TEXT, COLUMN_NUMBER } ColumnType;

/* Start with `Column column = {0}`. If memory runs out, additions are lost: see column_failed. */
typedef struct {
    Buffer codes;  /* of each row: 16 bits, or 32 once the column is `wide` */
    Buffer text;   /* the entries, each followed by a tab; numbers are written as in a stream */
    Buffer starts; /* entries + 1 offsets into the text, of 32 bits */
    Buffer slots;  /* the hash table that finds an entry */
    size_t entries;
    size_t rows;
    ColumnType type;
    bool wide;
    bool repeats;       /* most values differ, so entries are no longer looked up, and may repeat */
    bool distinct;      /* never let it come to that */
    bool borrowed;      /* another column owns the buffers */
    bool settled;       /* its numbers have a decimal point, whatever the file's style */
    bool doubtful;      /* it has numbers such as 1.050 that may be in either style */
    uint32_t last_code; /* of the number that was added last, plus 1 */
    double last_number;
} Column;

static inline uint32_t column_code(const Column *column, size_t row) {
    const void *const codes = column->codes.bytes;
    return column->wide ? ((const uint32_t *)codes)[row] : ((const uint16_t *)codes)[row];
}

static inline Text column_entry(const Column *column, size_t code) {
    const uint32_t *const starts = (const void *)column->starts.bytes;
    return (Text){column->text.bytes + starts[code], starts[code + 1] - starts[code] - 1};
}

static inline bool column_failed(const Column *column) {
    return column->codes.failed || column->text.failed || column->starts.failed ||
           column->slots.failed;
}

/* These give the code of an entry, which they add if it is new. NAN is the empty entry. */
uint32_t column_enter(Column *column, Text text);
/* With ten significant digits, or all digits of a whole number. */
uint32_t column_enter_number(Column *column, double value);
/* With enough digits to read back the same double. */
uint32_t column_enter_exact(Column *column, double value);

/* Adds `count` rows with that code. */
void column_add(Column *column, uint32_t code, size_t count);

static inline void column_set(Column *column, size_t row, uint32_t code) {
    void *const codes = column->codes.bytes;
    if (row >= column->rows) {
        return; /* memory ran out */
    }
    if (column->wide) {
        ((uint32_t *)codes)[row] = code;
    } else {
        ((uint16_t *)codes)[row] = (uint16_t)code;
    }
}

/* The rows from `first` to `end` - 1. */
static inline void column_set_run(const Column *column, size_t first, size_t end, uint32_t code) {
    Column own = *column; /* which the stores then cannot change */
    for (size_t row = first; row < end && row < own.rows; row++) {
        column_set(&own, row, code);
    }
}

static inline void column_push(Column *column, uint32_t code) {
    const size_t bytes = column->wide ? sizeof(uint32_t) : sizeof(uint16_t);
    if (buffer_reserve(&column->codes, bytes)) {
        column->codes.length += bytes;
        column_set(column, column->rows++, code);
    }
}

/* Adds `count` fields of `text`, which lies in a Buffer. Field i starts at starts[i * step], and
   ends one byte before starts[i * step + 1]. */
void column_add_fields(Column *column, const char *text, const uint32_t *starts, size_t step,
                       size_t count);
/* Adds the listed rows of another column, or given NULL its first `count`. */
void column_add_rows(Column *column, const Column *from, const uint32_t *rows, size_t count);
/* The column of another's entries, each as a row, in which no entry repeats. */
Column column_distinct(const Column *column);
/* Makes a borrowed column a copy of its own, which may then be changed. */
void column_own(Column *column);
/* The first row with that code, or the number of rows. */
size_t column_first_row(const Column *column, size_t code);
void column_free(Column *column);

#endif
