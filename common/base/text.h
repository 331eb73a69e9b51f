/* A view of bytes that someone else owns. It is not terminated. */
#ifndef LACUNA_BASE_TEXT_H
#define LACUNA_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { WORD = sizeof(uint64_t) }; /* bytes that are compared, hashed or parsed at once */

typedef struct {
    const char *start;
    size_t length;
} Text;

/* The arguments for "%.*s" in a message; a long text is cut. */
#define TEXT_ARGS(text) text_shown_length(text), (text).start

static inline Text text_of(const char *string) {
    return (Text){string, strlen(string)};
}

static inline bool text_equal(Text a, Text b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.start, b.start, a.length) == 0);
}

static inline bool text_is(Text text, const char *string) {
    return text_equal(text, text_of(string));
}

static inline bool text_starts_with(Text text, const char *prefix) {
    return text.length >= strlen(prefix) && memcmp(text.start, prefix, strlen(prefix)) == 0;
}

static inline bool text_ends_with(Text text, const char *suffix) {
    const size_t length = strlen(suffix);
    return text.length >= length && memcmp(text.start + text.length - length, suffix, length) == 0;
}

/* Without its first `count` bytes. */
static inline Text text_after(Text text, size_t count) {
    return (Text){text.start + count, text.length - count};
}

#define NOT_PLAIN UINT32_MAX

/* The value of up to nine digits with no leading zero, as most ids are; otherwise NOT_PLAIN. */
static inline uint32_t text_plain_number(Text text) {
    if (text.length == 0 || text.length > 9 || (text.start[0] == '0' && text.length > 1)) {
        return NOT_PLAIN;
    }
    uint32_t number = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (text.start[i] < '0' || text.start[i] > '9') {
            return NOT_PLAIN;
        }
        number = 10 * number + (uint32_t)(text.start[i] - '0');
    }
    return number;
}

/* The ending of a regular noun in a message. */
static inline const char *plural_ending(size_t count) {
    return count == 1 ? "" : "s";
}

int text_shown_length(Text text);
/* Ignores the case of ASCII letters. */
bool text_equal_folded(Text a, Text b);
Text text_trim(Text text);
/* Cuts the part before the next separator off `rest`. False once all parts are taken. */
bool text_split(Text *rest, char separator, Text *part);
size_t text_count(Text text, char byte);

/* Without a byte-order mark. */
Text text_without_bom(Text text);

/* Turns tabs and line ends into spaces. */
void text_flatten(char *bytes, size_t length);

/* One digit or more, and nothing else. */
bool text_is_digits(Text text);
/* 2 for 2.0, as pandas writes a code in a column with gaps; any other text as it is. */
Text text_without_point(Text text);

/* Natural order: whole numbers by value and first, then all else by bytes. */
int text_compare(Text a, Text b);
/* Stable across machines and versions, since it keys random numbers. */
uint64_t text_hash(Text text, uint64_t seed);
/* Edits (insert, delete, replace) between two texts, ignoring ASCII case. */
size_t text_distance(Text a, Text b);
/* The offset of the first byte that is NUL or not UTF-8; the length if there is none. */
size_t text_valid_length(Text text);

#endif
