/* A table with what a typed file (Stata, R, a map) says of its columns, and how to build one. */
#ifndef LACUNA_IO_IMPORT_DATASET_H
#define LACUNA_IO_IMPORT_DATASET_H

#include "frame/limits.h"
#include "frame/table.h"
#include "io/import/bytes.h"

/* Each time has the spelling, and the number behind it, that is shown here. */
typedef enum {
    VARIABLE_UNTYPED,
    VARIABLE_TEXT,
    VARIABLE_NUMBER,
    VARIABLE_DATE,    /* 2015-12-31: days since 1970 */
    VARIABLE_CLOCK,   /* 2015-12-31 23:59:00: seconds since 1970, in UTC */
    VARIABLE_WEEK,    /* 2015w52: Stata's periods, since the year 0 */
    VARIABLE_MONTH,   /* 2015m12 */
    VARIABLE_QUARTER, /* 2015q4 */
    VARIABLE_HALF     /* 2015h2 */
} VariableType;

typedef struct ValueLabel ValueLabel;
struct ValueLabel {
    int32_t value;
    const char *label;
    ValueLabel *next;
};

/* What R makes of a column beyond its type. */
typedef enum { R_PLAIN, R_DOUBLE, R_LOGICAL, R_FACTOR, R_ORDERED, R_LABELLED, R_ZOO } RClass;

typedef struct {
    VariableType type;
    const char *label;        /* NULL if there is none */
    const char *format;       /* Stata's display format of a number or a time, or NULL */
    ValueLabel *value_labels; /* of numbers; or the levels of a factor, which is text */
    bool integer64;           /* its numbers may have more digits than a double holds */
    bool for_r;               /* the label and the format are R's attributes too */
    RClass r_class;
    const char *zone; /* in which R shows a clock: empty for the local one, and NULL for UTC */
} ColumnTraits;

/* Everything lives in the table's arena. */
typedef struct {
    Table table;
    ColumnTraits *variables; /* of each column; NULL if the file was text */
} Dataset;

/* To build one: begin, name each column, add to the columns, then finish. */
bool dataset_begin(Dataset *dataset, const char *source, size_t rows, size_t columns, Error *error);
void dataset_name(Dataset *dataset, size_t column, Text name);
/* False once the table has grown past a limit, which dataset_finish then reports. */
bool dataset_fits(const Dataset *dataset);
bool dataset_finish(Dataset *dataset, Error *error);

/* Begins one whose fields come from another table, and whose numbers are in that table's style. */
bool dataset_derive(Dataset *dataset, const Header *from, size_t rows, size_t columns,
                    Error *error);

/* The code of any text as a field: trimmed, and with blanks for its tabs and line ends. */
uint32_t column_enter_cell(Column *column, Text text);

static inline void column_add_cell(Column *column, Text text) {
    column_add(column, column_enter_cell(column, text), 1);
}

enum { CACHE_BITS = 9 };

/* Most columns have few numbers, which are then written only once. Start with {0}. */
typedef struct {
    uint64_t bits[1U << CACHE_BITS];
    uint32_t code_after[1U << CACHE_BITS]; /* plus 1 */
} ValueCache;

/* The code of a number, or of the time that it stands for. NAN is missing. */
uint32_t column_enter_value(Column *column, VariableType type, double value);

static inline uint32_t column_enter_cached(Column *column, ValueCache *cache, VariableType type,
                                           double value) {
    const uint64_t bits = bits_of_double(value);
    const size_t slot = (bits ^ bits >> 32U) * UINT64_C(0x9E3779B97F4A7C15) >> (64U - CACHE_BITS);
    if (cache->code_after[slot] == 0 || cache->bits[slot] != bits) {
        cache->bits[slot] = bits;
        cache->code_after[slot] = column_enter_value(column, type, value) + 1;
    }
    return cache->code_after[slot] - 1;
}

#endif
