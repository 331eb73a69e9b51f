/* The names in a Lua expression, and what each is used as. Lua takes 0 and all text for true, and
   values of two types for unequal, so an expression in R's or Stata's manner would pick the wrong
   rows in silence. */
#ifndef LACUNA_IO_CLI_MENTION_H
#define LACUNA_IO_CLI_MENTION_H

#include "frame/table.h"

typedef enum { USE_ANY, USE_NUMBER, USE_TEXT, USE_TRUTH } Use;

typedef struct {
    const char *name;
    Use use;
    Text equals; /* the quoted text on the other side of == or ~=; otherwise empty */
} Mention;

typedef struct {
    Mention *mention;
    size_t count;
} Mentions;

/* Fails where Lua would give the expression another meaning than it seems to have. */
bool mentions_find(const char *expression, Arena *arena, Mentions *mentions, Error *error);

#endif
