/* Names and text for libraries and formats that are stricter about them than a table is. */
#ifndef LACUNA_IO_EXPORT_NAMES_H
#define LACUNA_IO_EXPORT_NAMES_H

#include "base/arena.h"
#include "base/buffer.h"

/* At most `bytes` of the text, and no part of a character. */
Text text_cut(Text text, size_t bytes);
/* A copy that lasts until the scratch is used again. */
const char *text_terminated(Text text, Buffer *scratch);
enum { STATA_NAME_BYTES = 32 };
/* The nearest name that Stata allows. */
const char *stata_name(const char *name, Arena *arena);
/* Ends a name that came before with its place in the list, as in name_7, within `bytes`. */
bool names_make_distinct(const char **names, size_t count, size_t bytes, bool ignore_case,
                         Arena *arena, Error *error);

#endif
