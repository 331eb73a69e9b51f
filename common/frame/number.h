/* Numbers as the stream writes them, whatever the locale. */
#ifndef LACUNA_FRAME_NUMBER_H
#define LACUNA_FRAME_NUMBER_H

#include "base/buffer.h"

/* A finite decimal number, with a point and an optional exponent, and nothing else. */
bool number_parse(Text text, double *value);
/* The same, and faster, for text that lies in a table or another Buffer. */
bool field_number(Text field, double *value);
/* No number's text is longer. */
enum { NUMBER_BYTES = 32 };

/* These write into a Buffer's reserved room, and give the end of the text. NAN has no text. */

/* Ten significant digits, or all digits of a whole number. */
char *number_put(char *out, double value);

/* Enough digits to read back the same double. */
char *number_put_exact(char *out, double value);

char *number_put_integer(char *out, int64_t value);

static inline void buffer_add_number(Buffer *buffer, double value) {
    if (buffer_reserve(buffer, NUMBER_BYTES)) {
        buffer_end_at(buffer, number_put(buffer_end(buffer), value));
    }
}

static inline void buffer_add_exact(Buffer *buffer, double value) {
    if (buffer_reserve(buffer, NUMBER_BYTES)) {
        buffer_end_at(buffer, number_put_exact(buffer_end(buffer), value));
    }
}

static inline void buffer_add_integer(Buffer *buffer, int64_t value) {
    if (buffer_reserve(buffer, NUMBER_BYTES)) {
        buffer_end_at(buffer, number_put_integer(buffer_end(buffer), value));
    }
}

#endif
