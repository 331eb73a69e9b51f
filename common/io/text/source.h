/* The bytes of a file, a pipe or memory, unpacked if they are gzip. */
#ifndef LACUNA_IO_TEXT_SOURCE_H
#define LACUNA_IO_TEXT_SOURCE_H

#include "base/buffer.h"

typedef struct Source Source;

/* "-" is standard input. NULL on failure. */
Source *source_open(const char *path, Error *error);
/* The bytes must outlive the source. */
Source *source_open_memory(Text bytes, const char *name, Error *error);
const char *source_name(const Source *source);
/* The next `count` bytes, or all that are left, without taking them. */
bool source_peek(Source *source, size_t count, Text *bytes, Error *error);
/* Appends up to `count` bytes; fewer only at the end. A cut-off gzip stream is an error. */
bool source_read(Source *source, size_t count, Buffer *out, Error *error);
/* Appends all that is left, up to LIMIT_TABLE_BYTES. */
bool source_read_all(Source *source, Buffer *out, Error *error);
void source_close(Source *source);

#endif
