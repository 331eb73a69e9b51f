/* All of convert-table: read, reshape, select, write. */
#ifndef LACUNA_IO_CONVERT_CONVERT_H
#define LACUNA_IO_CONVERT_CONVERT_H

#include "io/convert/reshape.h"
#include "io/export/export.h"
#include "io/geometry/geometry.h"

typedef enum { DECIMAL_UNSTATED = -1, DECIMAL_POINT, DECIMAL_COMMA } DecimalMark;

typedef struct {
    int format;        /* a TableFormat */
    const char *table; /* which of several in the file */
    int decimal;       /* a DecimalMark, for numbers such as 1,234 */
    bool cells;        /* a workbook's cells as they are, and nothing else */
    bool from_wide;
    Where where;
    bool complete;
    int stack;           /* a StackStyle */
    const Table *labels; /* its columns are `column` and `label` */
    MapRequest map;      /* its path is NULL unless the rows are to be joined to one */
} Conversion;

bool convert_table(const Run *run, const char *input, Destination output,
                   const Conversion *conversion, Error *error);

#endif
