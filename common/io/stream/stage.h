/* The guard around a user's own method: what it may see, and what it must give back. */
#ifndef LACUNA_IO_STREAM_STAGE_H
#define LACUNA_IO_STREAM_STAGE_H

#include "call/run.h"

/* Writes the stream without `truth`, and with a replicate column if it had none. Given a context,
   writes that too, without the series that the stream has. */
bool stage_input(const Run *run, const char *context, const char *context_output, Error *error);

/* Writes the stream with the values, and any intervals, that the method returned for its gaps. */
bool stage_check(const Run *run, const char *method, const char *returned, Error *error);

#endif
