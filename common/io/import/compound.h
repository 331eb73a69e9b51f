/* Microsoft's compound file ([MS-CFB]): the small file system in which an .xls keeps its data. */
#ifndef LACUNA_IO_IMPORT_COMPOUND_H
#define LACUNA_IO_IMPORT_COMPOUND_H

#include "base/buffer.h"

typedef enum { STREAM_FOUND, STREAM_ABSENT, STREAM_DAMAGED } StreamSearch;

/* Adds the bytes of the stream of that name, which is ASCII, at the top of the file. */
StreamSearch compound_extract(Text file, const char *name, Buffer *out);

#endif
