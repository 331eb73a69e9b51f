/* A table from any file that users bring, told by its bytes and never by its name: text, a zip,
   R's .rda or .rds, Stata's .dta, or a workbook. */
#ifndef LACUNA_IO_IMPORT_IMPORT_H
#define LACUNA_IO_IMPORT_IMPORT_H

#include "io/import/dataset.h"
#include "io/text/reader.h"

/* "-" is standard input. Of a zip, the one table is read, and footnotes or metadata beside it are
   left. A missing value of R or Stata is an empty field, a factor is its label, and a labelled
   Stata number is the number. Call table_free whether or not this succeeds. */
bool import_table(const char *path, Table *table, Error *error);

typedef struct {
    const char *wanted; /* which of several tables in a file; NULL if there must be just one */
    bool maps;          /* a map's attributes count as a table */
    Buffer *cells;      /* if not NULL, takes a workbook's cells as text, in place of a table */
} Importer;

/* The same, but given a `reader`, text is left to that, to be taken in parts. Call
   reader_close, and table_free on the dataset's table, whether or not this succeeds. */
bool import_open(const char *path, Importer importer, Reader **reader, Dataset *dataset,
                 Error *error);
/* The same for a file in memory. */
bool import_bytes(Text bytes, const char *name, Dataset *dataset, Error *error);

#endif
