/* A whole table, in any format that we write. */
#ifndef LACUNA_IO_EXPORT_EXPORT_H
#define LACUNA_IO_EXPORT_EXPORT_H

#include "io/import/dataset.h"
#include "io/text/writer.h"

/* The extensions, in the order of TableFormat. */
#define FORMAT_CHOICES "tsv|csv|dta|rds"
typedef enum { FORMAT_BY_NAME = -1, FORMAT_TSV, FORMAT_CSV, FORMAT_DTA, FORMAT_RDS } TableFormat;

/* The format that the name ends in, before any .gz; otherwise TSV. */
TableFormat export_format(Destination destination);

/* Such a format takes the whole table at once. */
static inline bool format_is_binary(TableFormat format) {
    return format >= FORMAT_DTA;
}

/* A writer for that format, which refuses a name such as x.xlsx. NULL on failure. */
Writer *export_open(Destination destination, TableFormat format, Error *error);

/* Writes a binary format. A column keeps the type, labels and format that it had, by name, in
   `origin`, of which only the header and the variables are read. It may be NULL. */
bool export_table(const Table *table, const Dataset *origin, TableFormat format, Writer *writer,
                  Error *error);

#endif
