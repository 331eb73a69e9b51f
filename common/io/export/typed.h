/* A table whose columns have types, as Stata, R and a GeoPackage need them. */
#ifndef LACUNA_IO_EXPORT_TYPED_H
#define LACUNA_IO_EXPORT_TYPED_H

#include "io/import/dataset.h"

typedef struct {
    const char *name;
    ColumnTraits variable; /* never untyped */
    double *values; /* of each entry of numbers or times, as dataset.h has them; NAN if missing */
    bool whole;     /* no number has a fraction */
    bool digits;    /* text that is codes in digits, among which NA is missing */
    double least;
    double most;
    const char *usual_label; /* of one of the stream's own columns; otherwise NULL */
} TypedColumn;

typedef struct TypedTable {
    const Table *table;
    TypedColumn *columns;
    Arena arena;
} TypedTable;

/* A column keeps the type and labels that it had, by name, in `origin`, which may be NULL. Of the
   others, a column holds numbers or times if reading it so loses nothing: 007 stays text.
   Free the result's arena whether or not this succeeds. */
bool table_type(const Table *table, const Dataset *origin, TypedTable *typed, Error *error);
/* The same for one column. */
bool column_type(const Table *table, size_t column, const Dataset *origin, Arena *arena,
                 TypedColumn *typed, Error *error);

/* What `origin` says of a column that it had. */
ColumnTraits column_traits(const Table *table, size_t column, const Dataset *origin);

static inline double typed_value(const TypedTable *typed, size_t row, size_t column) {
    return typed->columns[column].values[column_code(&typed->table->column[column], row)];
}

/* A field of a column of text; empty where it is missing. */
Text typed_text(const TypedTable *typed, size_t row, size_t column);

static inline bool column_fits(const TypedColumn *column, double least, double most) {
    return column->whole && column->least >= least && column->most <= most;
}

#endif
