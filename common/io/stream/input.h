/* An operation's input, from files of any format that have the same columns. */
#ifndef LACUNA_IO_STREAM_INPUT_H
#define LACUNA_IO_STREAM_INPUT_H

#include "call/run.h"
#include "io/import/import.h"

typedef struct InputFile InputFile;

typedef struct {
    Input input;
    const Dataset *origin; /* the first file, for its labels and types */
    const char *const *paths;
    size_t path_count;
    size_t opened;
    ColumnNames names;
    InputFile *file; /* the latest; earlier ones stay, since rows refer to their names */
    Table ahead;     /* rows that were read to see whether they continue the last ones */
    Arena arena;
} FileInput;

/* "-" is standard input. Numbers are settled as they are read; `names` tells the keys, which are
   left alone, and the counts. Call file_input_close whether or not this succeeds. */
bool file_input_open(FileInput *input, const char *const *paths, size_t count, ColumnNames names,
                     Error *error);
void file_input_close(FileInput *input);

#endif
