#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool buffer_grow(Buffer *buffer, size_t extra) {
    /* Large blocks are remapped, not copied, so short steps cost little and spare address space. */
    enum { SMALLEST = 256, LONGEST_STEP = 64 << 20 };
    const size_t step = buffer->capacity / 2 + SMALLEST;
    const size_t needed = buffer->length + extra + 1;
    const size_t ample = buffer->capacity + (step < LONGEST_STEP ? step : LONGEST_STEP);
    const size_t capacity = needed > ample ? needed : ample;
    const bool fits = !buffer->failed && extra < PTRDIFF_MAX / 4;
    char *const bytes = fits ? realloc(buffer->bytes, capacity + BUFFER_SLACK) : NULL;
    if (bytes == NULL) {
        buffer->failed = true;
        return false;
    }

    buffer->bytes = bytes;
    buffer->capacity = capacity;
    return true;
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length > 0 && buffer_reserve(buffer, (size_t)length)) {
        va_start(arguments, format);
        vsnprintf(buffer->bytes + buffer->length, (size_t)length + 1, format, arguments);
        va_end(arguments);
        buffer->length += (size_t)length;
    }
}

void buffer_add_flat(Buffer *buffer, Text text) {
    const size_t start = buffer->length;
    buffer_add(buffer, text);
    if (buffer->length > start) {
        text_flatten(buffer->bytes + start, text.length);
    }
}

void buffer_drop(Buffer *buffer, size_t count) {
    if (count > 0) {
        buffer->length -= count;
        memmove(buffer->bytes, buffer->bytes + count, buffer->length);
    }
}

void buffer_free(Buffer *buffer) {
    free(buffer->bytes);
    *buffer = (Buffer){0};
}
