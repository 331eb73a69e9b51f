/* Unpacks a DEFLATE stream (RFC 1951). On tables, whose matches are many and short, it takes about
   half of zlib's time, which was half of a filter's. */
#ifndef LACUNA_IO_TEXT_INFLATE_H
#define LACUNA_IO_TEXT_INFLATE_H

#include "base/text.h"

/* A step may read this far past its input, and wants this much unless the input is the last. */
enum { INFLATE_MARGIN = 1024 };

typedef struct Inflater Inflater;

typedef enum { INFLATE_MORE, INFLATE_END, INFLATE_TRUNCATED, INFLATE_DAMAGED } InflateStatus;

/* NULL if memory ran out. Release it with free. After its end it is ready for another stream. */
Inflater *inflater_create(void);
/* Takes some of the input, and gives what that unpacks to, which lasts until the next step. */
InflateStatus inflater_step(Inflater *inflater, Text *input, bool last, Text *output);

#endif
