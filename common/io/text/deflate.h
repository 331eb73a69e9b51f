/* Packs text as DEFLATE blocks (RFC 1951). It takes the first match that it finds, so it is about
   three times as fast as zlib at its fastest, and its bytes depend on no library's version. */
#ifndef LACUNA_IO_TEXT_DEFLATE_H
#define LACUNA_IO_TEXT_DEFLATE_H

#include "base/buffer.h"

/* Both append whole bytes, so that blocks can be laid end to end. False if memory ran out. */
bool deflate_pack(Text text, bool last, Buffer *out);
bool deflate_store(Text text, bool last, Buffer *out);

#endif
