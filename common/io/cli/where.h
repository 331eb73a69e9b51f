/* --where: rows picked by a Lua expression over the columns. */
#ifndef LACUNA_IO_CLI_WHERE_H
#define LACUNA_IO_CLI_WHERE_H

#include "frame/selection.h"

#define WHERE_HELP                                                                                 \
    "keep the rows where this Lua expression is true, such as 'year >= 1989 and micro == 0'"

/* A NULL expression keeps every row. Several threads may call this at once. */
bool where_select(const char *expression, const Table *table, Arena *arena, Selection *selection,
                  Error *error);

#endif
