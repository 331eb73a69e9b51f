/* All of convert-table: read, reshape, select, write. */
#ifndef LACUNA_IO_CONVERT_CONVERT_H
#define LACUNA_IO_CONVERT_CONVERT_H

#include "frame/selection.h"
#include "io/convert/reshape.h"
#include "io/export/export.h"
#include "io/export/gpkg.h"

#define FORMAT_CHOICES "tsv|csv|dta|rds"
typedef TableFormat Format;

typedef struct {
    int format;        /* a Format */
    const char *table; /* which of several in the file */
    char decimal;      /* the mark in numbers such as 1,234; 0 if it is not known */
    bool cells;        /* a workbook's cells as they are, and nothing else */
    bool from_wide;
    Where where;

    bool complete;
    int stack; /* a StackStyle */
    MapJoin map;
} Conversion;

bool convert_table(const Run *run, const Conversion *conversion, Error *error);

#endif
