/* A table with what a typed file (Stata, R, a map) says of its columns, and how to build one. */
#ifndef LACUNA_IO_IMPORT_DATASET_H
#define LACUNA_IO_IMPORT_DATASET_H

#include "frame/limits.h"
#include "frame/table.h"

/* A date is written as 2015-12-31. */
typedef enum { VARIABLE_UNTYPED, VARIABLE_TEXT, VARIABLE_NUMBER, VARIABLE_DATE } VariableType;

typedef struct ValueLabel ValueLabel;
struct ValueLabel {
    int32_t value;
    const char *label;
    ValueLabel *next;
};

typedef struct {
    VariableType type;
    const char *label;  /* NULL if there is none */
    const char *format; /* Stata's display format of a number, or NULL */
    ValueLabel *value_labels;
} ColumnTraits;

/* Everything lives in the table's arena. */
typedef struct {
    Table table;
    ColumnTraits *variables; /* of each column; NULL if the file was text */
} Dataset;

/* To build one: begin, name each column, add each field's text and end the field, then finish. */
bool dataset_begin(Dataset *dataset, const char *source, size_t rows, size_t columns, Error *error);
void dataset_name(Dataset *dataset, size_t column, const char *name);
bool dataset_finish(Dataset *dataset, Error *error);
/* Begins one whose fields come from another table, and whose numbers are in that table's style. */
bool dataset_derive(Dataset *dataset, const Header *from, size_t rows, size_t columns,
                    Error *error);
/* The same, with that table's columns. */
bool dataset_copy_header(Dataset *dataset, const Header *from, size_t rows, Error *error);

/* False once the table has grown past its limit, which dataset_finish then reports. */
static inline bool dataset_fits(const Dataset *dataset) {
    return dataset->table.text.length <= LIMIT_TABLE_BYTES;
}

/* Gives dataset_fits. */
static inline bool dataset_end_field(Dataset *dataset, size_t column) {
    const bool last = column + 1 == dataset->table.columns;
    buffer_add_byte(&dataset->table.text, last ? '\n' : '\t');
    dataset->table.rows += last;
    return dataset_fits(dataset);
}

/* A library's string, which may be NULL, as a field. */
void buffer_add_cell(Buffer *buffer, const char *text);
/* From the start of 1970, in UTC. NAN adds nothing. */
void buffer_add_date(Buffer *buffer, double days);
void buffer_add_time(Buffer *buffer, double seconds);

/* Stata counts days from the start of 1960. */
enum { STATA_DAYS_BEFORE_1970 = 3653, SECONDS_A_DAY = 86400 };

#endif
