/* An operation's output, as a file in the format that its name asks for. */
#ifndef LACUNA_IO_STREAM_OUTPUT_H
#define LACUNA_IO_STREAM_OUTPUT_H

#include "call/port.h"
#include "io/export/export.h"

typedef struct {
    Output output;
    TableFormat format;
    Writer *writer;
    const Dataset *origin; /* whose labels and types the columns keep; or NULL */
    MemoryOutput whole;    /* for a format that is written at once */
} FileOutput;

/* Call file_output_close whether or not this succeeds. */
bool file_output_open(FileOutput *output, Destination destination, Error *error);
/* Writes all that is left, but does not put the file in place. */
bool file_output_finish(FileOutput *output, Error *error);
/* Puts it in place if it is `whole`, and is false if not. */
bool file_output_close(FileOutput *output, bool whole, Error *error);

#endif
