/* Rows grouped by the text of some columns, as R's factor() or interaction() does. */
#ifndef LACUNA_FRAME_FACTOR_H
#define LACUNA_FRAME_FACTOR_H

#include "frame/table.h"

#define NO_LEVEL UINT32_MAX

/* Levels are numbered in the natural order of their keys, so nothing depends on the rows' order. */
typedef struct {
    const Table *table;
    ColumnList columns;
    size_t levels;
    uint32_t *level;     /* of each row */
    uint32_t *first_row; /* of each level */
    uint32_t *slots;     /* the hash table behind factor_find: a level's first row plus 1, or 0 */
    size_t slot_count;
} Factor;

/* With no columns, all rows have one level. */
bool factor_build(const Table *table, ColumnList columns, Arena *arena, Factor *factor,
                  Error *error);
bool factor_build_column(const Table *table, size_t column, Arena *arena, Factor *factor,
                         Error *error);
/* Puts the levels of one column that are numbers first, by value: negative ones and
   fractions too. */
bool factor_order_by_value(Factor *factor, Arena *arena, Error *error);
/* `key` has a text for each of the factor's columns. NO_LEVEL if no row has it. */
uint32_t factor_find(const Factor *factor, const Text *key);

static inline Text factor_key(const Factor *factor, size_t level, size_t part) {
    return table_field(factor->table, factor->first_row[level], factor->columns.index[part]);
}

/* Whether another column of the table is constant within every level. */
bool factor_fixes(const Factor *factor, size_t column);
/* Depends on the key's text alone: it keys random numbers. */
uint64_t factor_hash(const Factor *factor, size_t level);
/* Adds each part of the key, and a tab after it. */
void factor_write(const Factor *factor, size_t level, Buffer *out);

/* Puts each part of the key into a table that is being filled. */
void factor_put(const Factor *factor, size_t level, Table *out);

/* The members of group g are member[first[g]] to member[first[g + 1] - 1], in rising order. */
typedef struct {
    uint32_t *first;
    uint32_t *member;
} Grouping;

/* Sorts 0..count-1 by group[i], leaving out those whose group is NO_LEVEL. */
bool grouping_build(const uint32_t *group, size_t count, size_t groups, Arena *arena,
                    Grouping *grouping, Error *error);
/* Sorts 0..count-1 by first[i], then by second[i], in linear time. NULL if memory ran out. */
uint32_t *order_by_two(const uint32_t *first, size_t firsts, const uint32_t *second, size_t seconds,
                       size_t count, Arena *arena);

#endif
