/* Growing bytes. Start with `Buffer buffer = {0}`. */
#ifndef LACUNA_BASE_BUFFER_H
#define LACUNA_BASE_BUFFER_H

#include "base/error.h"
#include "base/text.h"

/* This many bytes past the reserved ones may be read or scribbled on, so that loops can move
   whole words. */
enum { BUFFER_SLACK = 64 };

typedef struct {
    char *bytes;
    size_t length;
    size_t capacity;
    bool failed; /* memory ran out and additions were lost: check it once, at the end */
} Buffer;

bool buffer_grow(Buffer *buffer, size_t extra);

/* Makes room for `extra` more bytes at bytes + length. */
static inline bool buffer_reserve(Buffer *buffer, size_t extra) {
    return buffer->capacity - buffer->length > extra || buffer_grow(buffer, extra);
}

/* A loop that writes many short texts into reserved room keeps the end in a register. */
static inline char *buffer_end(const Buffer *buffer) {
    return buffer->bytes + buffer->length;
}

static inline void buffer_end_at(Buffer *buffer, const char *end) {
    buffer->length = (size_t)(end - buffer->bytes);
}

static inline void buffer_add(Buffer *buffer, Text text) {
    if (text.length > 0 && buffer_reserve(buffer, text.length)) {
        memcpy(buffer->bytes + buffer->length, text.start, text.length);
        buffer->length += text.length;
    }
}

static inline void buffer_add_byte(Buffer *buffer, char byte) {
    if (buffer_reserve(buffer, 1)) {
        buffer->bytes[buffer->length++] = byte;
    }
}

static inline void buffer_add_string(Buffer *buffer, const char *string) {
    buffer_add(buffer, text_of(string));
}

static inline Text buffer_text(const Buffer *buffer) {
    return (Text){buffer->bytes != NULL ? buffer->bytes : "", buffer->length};
}

void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
/* Tabs and line ends become spaces, since no field of a stream can hold them. */
void buffer_add_flat(Buffer *buffer, Text text);

/* Removes the first `count` bytes. */
void buffer_drop(Buffer *buffer, size_t count);
void buffer_free(Buffer *buffer);

#endif
