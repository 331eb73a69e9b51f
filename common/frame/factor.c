#include "frame/factor.h"

#include "base/sort.h"
#include "frame/number.h"

#include <math.h>

/* A column's entries in their natural order. Entries with the same text have the same rank. */
typedef struct {
    const Column *column;
    uint32_t *plain; /* of each entry: its text_plain_number, which is quick to compare */
    uint32_t *rank;
    size_t ranks;
} Ranking;

static int compare_entries(uint32_t a, uint32_t b, const void *context) {
    const Ranking *const ranking = context;
    const uint32_t *const plain = ranking->plain;
    if (plain[a] != NOT_PLAIN && plain[b] != NOT_PLAIN) {
        return (plain[a] > plain[b]) - (plain[a] < plain[b]);
    }
    return text_compare(column_entry(ranking->column, a), column_entry(ranking->column, b));
}

/* Plain numbers that are not much larger than their count, as ids often are, need no comparisons.
   NULL if memory ran out. */
static const uint32_t *order_entries(const Ranking *ranking, Arena *arena) {
    const size_t entries = ranking->column->entries;
    size_t largest = 0;
    for (size_t code = 0; code < entries; code++) {
        largest = ranking->plain[code] > largest ? ranking->plain[code] : largest;
    }
    if (largest == NOT_PLAIN || largest > 8 * entries) {
        return sort_order(entries, compare_entries, ranking, arena);
    }
    Error ignored;
    Grouping by_number = {0};
    (void)grouping_build(ranking->plain, entries, largest + 1, arena, &by_number, &ignored);
    return by_number.member;
}

static bool rank_distinct(const Column *column, Arena *arena, Ranking *ranking) {
    *ranking = (Ranking){column, ARENA_ARRAY(arena, uint32_t, column->entries),
                         ARENA_ARRAY(arena, uint32_t, column->entries), column->entries};
    for (size_t code = 0; !arena->failed && code < column->entries; code++) {
        ranking->plain[code] = text_plain_number(column_entry(column, code));
    }
    const uint32_t *const order = arena->failed ? NULL : order_entries(ranking, arena);
    for (uint32_t rank = 0; order != NULL && rank < column->entries; rank++) {
        ranking->rank[order[rank]] = rank;
    }
    return order != NULL;
}

static bool rank_entries(const Column *column, Arena *arena, Ranking *ranking) {
    if (!column->repeats) {
        return rank_distinct(column, arena, ranking);
    }
    Column distinct = column_distinct(column);
    uint32_t *const rank = ARENA_ARRAY(arena, uint32_t, column->entries);
    const bool ok =
        rank != NULL && !column_failed(&distinct) && rank_distinct(&distinct, arena, ranking);
    for (size_t code = 0; ok && code < column->entries; code++) {
        rank[code] = ranking->rank[column_code(&distinct, code)];
    }
    ranking->column = column;
    ranking->rank = rank;
    column_free(&distinct);
    return ok;
}

/* Splits each level by a further column, where a list of all combinations is affordable. */
static bool split_by_list(Factor *factor, const Ranking *ranking, Arena *scratch) {
    const size_t combinations = factor->levels * ranking->ranks;
    uint32_t *const found = ARENA_ARRAY(scratch, uint32_t, combinations);
    if (found == NULL) {
        return false;
    }
    const Column column = *ranking->column;
    const uint32_t ranks = (uint32_t)ranking->ranks;
    uint32_t *const level = factor->level;
    for (size_t row = 0; row < column.rows; row++) {
        level[row] = level[row] * ranks + ranking->rank[column_code(&column, row)];
        found[level[row]] = 1;
    }
    factor->levels = 0;
    for (size_t i = 0; i < combinations; i++) {
        factor->levels += found[i];
        found[i] = (uint32_t)factor->levels - 1;
    }
    for (size_t row = 0; factor->levels < combinations && row < column.rows; row++) {
        level[row] = found[level[row]];
    }
    return true;
}

/* The same by sorting the rows. */
static bool split_by_sorting(Factor *factor, const Ranking *ranking, Arena *scratch) {
    const size_t rows = factor->table->rows;
    uint32_t *const rank = ARENA_ARRAY(scratch, uint32_t, rows);
    for (size_t row = 0; rank != NULL && row < rows; row++) {
        rank[row] = ranking->rank[column_code(ranking->column, row)];
    }
    const uint32_t *const order = rank != NULL ? order_by_two(factor->level, factor->levels, rank,
                                                              ranking->ranks, rows, scratch)
                                               : NULL;
    factor->levels = 0;
    uint64_t last = UINT64_MAX;
    for (size_t i = 0; order != NULL && i < rows; i++) {
        const uint64_t both = (uint64_t)factor->level[order[i]] << 32U | rank[order[i]];
        factor->levels += both != last;
        factor->level[order[i]] = (uint32_t)factor->levels - 1;
        last = both;
    }
    return order != NULL;
}

static bool split_levels(Factor *factor, size_t column) {
    Arena scratch = {0};
    Ranking ranking;
    const bool ok = rank_entries(&factor->table->column[column], &scratch, &ranking) &&
                    (factor->levels * ranking.ranks <= 2 * factor->table->rows + 1024
                         ? split_by_list(factor, &ranking, &scratch)
                         : split_by_sorting(factor, &ranking, &scratch));
    arena_free(&scratch);
    return ok;
}

static bool index_levels(Factor *factor, Arena *arena) {
    for (factor->slot_count = 2; factor->slot_count < 2 * factor->levels;) {
        factor->slot_count *= 2;
    }
    factor->slots = ARENA_ARRAY(arena, uint32_t, factor->slot_count);
    factor->first_row = ARENA_ARRAY(arena, uint32_t, factor->levels + 1);
    if (factor->slots == NULL || factor->first_row == NULL) {
        return false;
    }
    uint32_t *const first_row = factor->first_row;
    const uint32_t *const levels = factor->level;
    for (size_t row = factor->table->rows; row-- > 0;) {
        first_row[levels[row]] = (uint32_t)row;
    }
    for (size_t level = 0; level < factor->levels; level++) {
        size_t at = factor_hash(factor, level);
        while (factor->slots[at & (factor->slot_count - 1)] != 0) {
            at++;
        }
        factor->slots[at & (factor->slot_count - 1)] = factor->first_row[level] + 1;
    }
    return true;
}

bool factor_build(const Table *table, ColumnList columns, Arena *arena, Factor *factor,
                  Error *error) {
    *factor = (Factor){.table = table,
                       .columns = columns,
                       .levels = table->rows > 0,
                       .level = ARENA_ARRAY(arena, uint32_t, table->rows)};
    bool ok = !arena->failed;
    for (size_t part = 0; ok && table->rows > 0 && part < columns.count; part++) {
        ok = split_levels(factor, columns.index[part]);
    }
    return (ok && index_levels(factor, arena)) || error_memory(error);
}

bool factor_order_by_value(Factor *factor, Arena *arena, Error *error) {
    double *const value = ARENA_ARRAY(arena, double, factor->levels);
    uint32_t *const rank = ARENA_ARRAY(arena, uint32_t, factor->levels);
    for (size_t level = 0; !arena->failed && level < factor->levels; level++) {
        if (!number_parse(factor_key(factor, level, 0), &value[level])) {
            value[level] = INFINITY;
        }
    }
    uint32_t *const order =
        arena->failed ? NULL : sort_order(factor->levels, sort_by_value, value, arena);
    if (order == NULL) {
        return error_memory(error);
    }
    for (uint32_t level = 0; level < factor->levels; level++) {
        rank[order[level]] = level;
        order[level] = factor->first_row[order[level]];
    }
    factor->first_row = order;
    for (size_t row = 0; row < factor->table->rows; row++) {
        factor->level[row] = rank[factor->level[row]];
    }
    return true;
}

bool factor_build_column(const Table *table, size_t column, Arena *arena, Factor *factor,
                         Error *error) {
    size_t *const index = ARENA_ARRAY(arena, size_t, 1);
    if (index == NULL) {
        return error_memory(error);
    }
    *index = column;
    return factor_build(table, (ColumnList){index, 1}, arena, factor, error);
}

uint32_t factor_find(const Factor *factor, const Text *key) {
    const ColumnList columns = factor->columns;
    uint64_t hash = 0;
    for (size_t part = 0; part < columns.count; part++) {
        hash = text_hash(key[part], hash);
    }
    for (uint32_t after; (after = factor->slots[hash & (factor->slot_count - 1)]) != 0; hash++) {
        bool same = true;
        for (size_t part = 0; same && part < columns.count; part++) {
            same =
                text_equal(table_field(factor->table, after - 1, columns.index[part]), key[part]);
        }
        if (same) {
            return factor->level[after - 1];
        }
    }
    return NO_LEVEL;
}

bool factor_fixes(const Factor *factor, size_t column) {
    const Table *const table = factor->table;
    for (size_t row = 0; row < table->rows; row++) {
        const size_t first = factor->first_row[factor->level[row]];
        if (!field_equal(table_field(table, row, column), table_field(table, first, column))) {
            return false;
        }
    }
    return true;
}

uint64_t factor_hash(const Factor *factor, size_t level) {
    uint64_t hash = 0;
    for (size_t part = 0; part < factor->columns.count; part++) {
        hash = text_hash(factor_key(factor, level, part), hash);
    }
    return hash;
}

void factor_write(const Factor *factor, size_t level, Buffer *out) {
    for (size_t part = 0; part < factor->columns.count; part++) {
        buffer_add(out, factor_key(factor, level, part));
        buffer_add_byte(out, '\t');
    }
}

void factor_put(const Factor *factor, size_t level, Table *out) {
    for (size_t part = 0; part < factor->columns.count; part++) {
        table_put_field(out, factor->table, factor->first_row[level], factor->columns.index[part]);
    }
}

bool grouping_build(const uint32_t *group, size_t count, size_t groups, Arena *arena,
                    Grouping *grouping, Error *error) {
    uint32_t *const first = ARENA_ARRAY(arena, uint32_t, groups + 2);
    uint32_t *const member = ARENA_ARRAY(arena, uint32_t, count);
    if (arena->failed) {
        return error_memory(error);
    }
    /* Counted two places on and placed one on, first[g] ends as the start of group g. */
    for (size_t i = 0; i < count; i++) {
        if (group[i] != NO_LEVEL) {
            first[group[i] + 2]++;
        }
    }
    for (size_t g = 2; g < groups + 2; g++) {
        first[g] += first[g - 1];
    }
    for (size_t i = 0; i < count; i++) {
        if (group[i] != NO_LEVEL) {
            member[first[group[i] + 1]++] = (uint32_t)i;
        }
    }
    *grouping = (Grouping){first, member};
    return true;
}

uint32_t *order_by_two(const uint32_t *first, size_t firsts, const uint32_t *second, size_t seconds,
                       size_t count, Arena *arena) {
    Arena scratch = {0};
    Error ignored;
    Grouping inner;
    Grouping outer = {0};
    uint32_t *const group = ARENA_ARRAY(&scratch, uint32_t, count);
    bool ok = grouping_build(second, count, seconds, &scratch, &inner, &ignored);
    for (size_t i = 0; ok && i < count; i++) {
        group[i] = first[inner.member[i]];
    }
    ok = ok && grouping_build(group, count, firsts, arena, &outer, &ignored);
    for (size_t i = 0; ok && i < count; i++) {
        outer.member[i] = inner.member[outer.member[i]];
    }
    arena_free(&scratch);
    return outer.member;
}
