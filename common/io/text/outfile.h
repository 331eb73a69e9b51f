/* A file that has no name until it is complete, so that not even a kill leaves part of it. */
#ifndef LACUNA_IO_TEXT_OUTFILE_H
#define LACUNA_IO_TEXT_OUTFILE_H

#include "base/error.h"
#include "base/text.h"

typedef struct {
    const char *name; /* for messages */
    int descriptor;
    char *target; /* where it goes when complete; NULL for standard output, a device or a pipe */
} Outfile;

/* NULL is standard output. Call outfile_close whether or not this succeeds. */
bool outfile_open(const char *path, Outfile *file, Error *error);
bool outfile_write(const Outfile *file, Text bytes, Error *error);
bool outfile_commit(const Outfile *file, Error *error);
void outfile_close(Outfile *file);

#endif
