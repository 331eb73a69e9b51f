/* The keys that `aggregate` sums by: columns of the data, or their groups in a table of groups. */
#ifndef LACUNA_PANEL_TOTALS_GROUPS_H
#define LACUNA_PANEL_TOTALS_GROUPS_H

#include "frame/factor.h"

typedef struct {
    ColumnList by;        /* the data's columns */
    size_t *group_column; /* of each: the column of `groups` that replaces it, or NO_COLUMN */
    Header header;        /* the keys' names */
    Factor codes;         /* the first column of `groups` */
} Keys;

/* `groups`, which may be NULL, has codes in its first column. If `by` names another of its columns,
   that is looked up by the data's column of the first one's name. Otherwise its second column
   replaces that data column or, if there is none, host and origin. */
bool keys_plan(const Header *data, const char *by, const Table *groups, Arena *arena, Keys *keys,
               Error *error);
/* Makes a table with the keys of those rows of the data. */
bool keys_translate(const Keys *keys, const Table *data, const uint32_t *rows, size_t count,
                    Table *table, Error *error);

#endif
