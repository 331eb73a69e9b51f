/* Names of places and columns, compared as a reader would compare them. */
#ifndef LACUNA_BASE_NAMES_H
#define LACUNA_BASE_NAMES_H

#include "base/text.h"

enum { NAME_BYTES = 96 };

/* Two spellings of one name have equal keys. */
typedef struct {
    char letters[NAME_BYTES];
} NameKey;

/* Drops case, accents, spaces and punctuation, and shortens Republic, Democratic and Saint as UNHCR
   does. A key that would not fit is cut, and is then longer than that of any name we know. */
NameKey name_key(Text name);

static inline bool name_keys_equal(const NameKey *a, const NameKey *b) {
    return strcmp(a->letters, b->letters) == 0;
}

/* Whether the key is that of one of the names in "a|b|c". */
bool name_is_among(const NameKey *key, const char *names);
/* Whether a column is named as R and pandas name the row numbers that they write. */
bool name_is_row_number(const char *name);

#endif
