/* Text that lies in a table or another Buffer, and so may be read and moved in whole words. */
#ifndef LACUNA_FRAME_FIELD_H
#define LACUNA_FRAME_FIELD_H

#include "base/buffer.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a word's first byte is its lowest");

/* Up to eight bytes from `at`, as a number. */
static inline uint64_t field_word(Text field, size_t at) {
    static const uint64_t masks[] = {0,          0xFF,         0xFFFF,         0xFFFFFF,
                                     0xFFFFFFFF, 0xFFFFFFFFFF, 0xFFFFFFFFFFFF, 0xFFFFFFFFFFFFFF,
                                     UINT64_MAX};
    const size_t left = field.length - at;
    uint64_t word = 0;
    memcpy(&word, field.start + at, sizeof word);
    return word & masks[left < WORD ? left : WORD];
}

static inline bool field_equal(Text a, Text b) {
    return a.length == b.length && field_word(a, 0) == field_word(b, 0) &&
           (a.length <= WORD ||
            (field_word(a, WORD) == field_word(b, WORD) &&
             (a.length <= 2 * WORD || memcmp(a.start, b.start, a.length) == 0)));
}

enum { SHORT_FIELD = 16 };

/* Into a Buffer's reserved room. Gives the end of the copy. */
static inline char *field_put(char *out, Text field) {
    if (field.length > SHORT_FIELD) {
        memcpy(out, field.start, field.length);
    } else {
        memcpy(out, field.start, SHORT_FIELD);
    }
    return out + field.length;
}

static inline void buffer_add_field(Buffer *buffer, Text field) {
    if (buffer_reserve(buffer, field.length)) {
        buffer_end_at(buffer, field_put(buffer_end(buffer), field));
    }
}

#endif
