/* --where: rows picked by an expression over the columns. */
#ifndef LACUNA_IO_CLI_WHERE_H
#define LACUNA_IO_CLI_WHERE_H

#include "frame/selection.h"

#define WHERE_HELP                                                                                 \
    "keep the rows where this is true, written as in R, Stata or Lua: 'year >= 1989 & micro != 1'"

/* A NULL expression keeps every row. Several threads may call this at once. */
bool where_select(const char *expression, const Table *table, Arena *arena, Selection *selection,
                  Error *error);

#endif
