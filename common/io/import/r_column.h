/* One of R's vectors as a column, with what its class and attributes say. */
#ifndef LACUNA_IO_IMPORT_R_COLUMN_H
#define LACUNA_IO_IMPORT_R_COLUMN_H

#include "io/import/dataset.h"
#include "io/import/r_object.h"

#include <iconv.h>

typedef struct {
    RFile *file;
    Dataset *dataset;
    iconv_t converters[2]; /* from the file's own encoding and from Latin-1, once needed */
    Buffer converted;
} RReading;

/* The string at that offset, which moves past it, as UTF-8. It lasts until the next call. */
Text r_take_text(RReading *reading, size_t *at);
/* The vector holds numbers or strings. Threads may do this at once, each with its own reading and
   its own copy of the RFile. */
void r_read_column(RReading *reading, const RObject *vector, size_t column);
void r_reading_free(RReading *reading);

#endif
