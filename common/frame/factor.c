#include "frame/factor.h"

#include "base/vector.h"
#include "frame/number.h"

#include <math.h>
#include <stdlib.h>

enum { FIRST_SLOTS = 256, CACHED_SLOTS = 1 << 16, KEYS_AHEAD = 4 };

/* A key's signature is its own bytes, with a tab between parts, if they fit in a word. Otherwise it
   is a hash whose top byte no UTF-8 has, and only then must the text be compared as well. */
#define HASHED (UINT64_C(0xFF) << 56U)

/* As field_word, for text that may not be read past its end. */
static inline uint64_t text_word(Text text, size_t at) {
    uint64_t word = 0;
    memcpy(&word, text.start + at, text.length - at < WORD ? text.length - at : WORD);
    return le64toh(word);
}

static inline uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 32U) * UINT64_C(0x9E3779B97F4A7C15);
    return bits ^ bits >> 32U;
}

/* `length` counts the bytes so far, with a tab after each part. */
ALWAYS_INLINE uint64_t sign_part(uint64_t signature, size_t *length, Text part, bool in_table) {
    const size_t before = *length;
    *length += part.length + 1;
    if (before + part.length <= WORD && before < WORD) {
        const uint64_t word = in_table ? field_word(part, 0) : text_word(part, 0);
        return before == 0 ? word : signature | (word << 8U | '\t') << (8 * (before - 1));
    }
    signature = scramble(signature + 1);
    for (size_t at = 0; at < part.length; at += WORD) {
        signature = scramble(signature ^ (in_table ? field_word(part, at) : text_word(part, at)));
    }
    return signature | HASHED;
}

ALWAYS_INLINE uint64_t sign_row(const Table *table, ColumnList columns, size_t row) {
    uint64_t signature = 0;
    size_t length = 0;
    for (size_t part = 0; part < columns.count; part++) {
        signature =
            sign_part(signature, &length, table_field(table, row, columns.index[part]), true);
    }
    return signature;
}

static inline bool same_key(const Table *table, ColumnList columns, size_t row, size_t other) {
    for (size_t part = 0; part < columns.count; part++) {
        const size_t column = columns.index[part];
        if (!field_equal(table_field(table, row, column), table_field(table, other, column))) {
            return false;
        }
    }
    return true;
}

/* Makes room for half as many levels as slots. */
static bool make_slots(Factor *factor, size_t count, Arena *arena) {
    FactorSlot *const slots = ARENA_ARRAY(arena, FactorSlot, count);
    uint32_t *const first_row = ARENA_ARRAY(arena, uint32_t, count / 2 + 1);
    uint64_t *const signature = ARENA_ARRAY(arena, uint64_t, count / 2 + 2);
    if (slots == NULL || first_row == NULL || signature == NULL) {
        return false;
    }
    for (uint32_t level = 0; level < factor->levels; level++) {
        first_row[level] = factor->first_row[level];
        signature[level] = factor->signature[level];
        size_t slot = scramble(signature[level]) & (count - 1);
        while (slots[slot].level_after != 0) {
            slot = (slot + 1) & (count - 1);
        }
        slots[slot] = (FactorSlot){signature[level], level + 1, first_row[level]};
    }
    signature[factor->levels] = signature[factor->levels + 1] = HASHED;
    factor->slots = slots;
    factor->slot_count = count;
    factor->first_row = first_row;
    factor->signature = signature;
    return true;
}

/* Keys mostly come in runs of one length, which tells the row of a later new key. */
ALWAYS_INLINE void prefetch_slot(const Factor *factor, size_t row) {
    const size_t later = row + KEYS_AHEAD * (row - factor->first_row[factor->levels - 1]);
    if (later < factor->table->rows) {
        const uint64_t signature = sign_row(factor->table, factor->columns, later);
        __builtin_prefetch(&factor->slots[scramble(signature) & (factor->slot_count - 1)], 1);
    }
}

/* The level of a row, which may be a new one; NO_LEVEL if memory ran out. */
__attribute__((noinline)) static uint32_t look_up(Factor *factor, uint64_t signature, size_t row,
                                                  Arena *arena) {
    FactorSlot *slot = NULL;
    for (size_t at = scramble(signature);
         (slot = &factor->slots[at & (factor->slot_count - 1)])->level_after != 0; at++) {
        if (slot->signature == signature &&
            (signature < HASHED || same_key(factor->table, factor->columns, row, slot->row))) {
            return slot->level_after - 1;
        }
    }
    if (factor->slot_count > CACHED_SLOTS) {
        prefetch_slot(factor, row);
    }
    const uint32_t level = (uint32_t)factor->levels++;
    *slot = (FactorSlot){signature, level + 1, (uint32_t)row};
    factor->first_row[level] = (uint32_t)row;
    factor->signature[level] = signature;
    factor->signature[level + 1] = HASHED;
    const bool roomy = 2 * factor->levels <= factor->slot_count ||
                       make_slots(factor, 4 * factor->slot_count, arena);
    return roomy ? level : NO_LEVEL;
}

/* Numbers the levels as they first appear. In sorted rows a key is mostly that of the row before,
   or the next level's. Two `adjacent` columns are compared as one text. */
ALWAYS_INLINE bool number_rows(Factor *factor, ColumnList columns, bool adjacent, Arena *arena) {
    const Table table = *factor->table;
    uint32_t *const levels = factor->level;
    Text last = {table.text.bytes, SIZE_MAX};
    uint32_t level = 0;
    for (size_t row = 0; row < table.rows; row++) {
        const Text both =
            adjacent ? table_span(&table, row, columns.index[0], columns.index[0] + 1) : last;
        if (!adjacent || !field_equal(both, last)) {
            last = both;
            const uint64_t signature = sign_row(&table, columns, row);
            if (signature != factor->signature[level]) {
                level++;
            }
            if ((signature != factor->signature[level] || signature >= HASHED) &&
                (level = look_up(factor, signature, row, arena)) == NO_LEVEL) {
                return false;
            }
        }
        levels[row] = level;
    }
    return true;
}

/* A copy of the loop for each usual shape of key. */
VECTOR_CLONES static bool number_levels(Factor *factor, Arena *arena) {
    const size_t *const index = factor->columns.index;
    if (factor->columns.count == 1) {
        return number_rows(factor, (ColumnList){(size_t[]){index[0]}, 1}, false, arena);
    }
    if (factor->columns.count != 2) {
        return number_rows(factor, factor->columns, false, arena);
    }
    const ColumnList pair = {(size_t[]){index[0], index[1]}, 2};
    return index[1] == index[0] + 1 ? number_rows(factor, pair, true, arena)
                                    : number_rows(factor, pair, false, arena);
}

static int compare_rows(const void *a, const void *b, void *context) {
    const Factor *const factor = context;
    int order = 0;
    for (size_t part = 0; order == 0 && part < factor->columns.count; part++) {
        const size_t column = factor->columns.index[part];
        const Text first = table_field(factor->table, *(const uint32_t *)a, column);
        const Text second = table_field(factor->table, *(const uint32_t *)b, column);
        order = field_equal(first, second) ? 0 : text_compare(first, second);
    }
    return order;
}

/* A level with the first parts of its key at hand as numbers, which spares reading the table. */
enum { QUICK_PARTS = 2 };
typedef struct {
    uint32_t number[QUICK_PARTS]; /* or NOT_PLAIN */
    uint32_t row;
} SortKey;

static int compare_keys(const void *first, const void *second, void *factor) {
    const SortKey *const a = first;
    const SortKey *const b = second;
    for (size_t part = 0;
         part < QUICK_PARTS && a->number[part] != NOT_PLAIN && b->number[part] != NOT_PLAIN;
         part++) {
        if (a->number[part] != b->number[part]) {
            return a->number[part] < b->number[part] ? -1 : 1;
        }
    }
    return compare_rows(&a->row, &b->row, factor);
}

/* Makes the levels follow the order that `first_row` has been given. */
static void renumber(Factor *factor, uint32_t *rank) {
    for (size_t level = 0; level < factor->levels; level++) {
        rank[factor->level[factor->first_row[level]]] = (uint32_t)level;
    }
    for (size_t row = 0; row < factor->table->rows; row++) {
        factor->level[row] = rank[factor->level[row]];
    }
    for (size_t slot = 0; slot < factor->slot_count; slot++) {
        uint32_t *const level_after = &factor->slots[slot].level_after;
        *level_after = *level_after != 0 ? rank[*level_after - 1] + 1 : 0;
    }
}

static SortKey sort_key(const Factor *factor, size_t level) {
    SortKey key = {.row = factor->first_row[level]};
    for (size_t part = 0; part < QUICK_PARTS; part++) {
        key.number[part] = part < factor->columns.count
                               ? text_plain_number(factor_key(factor, level, part))
                               : NOT_PLAIN;
    }
    return key;
}

static bool sort_levels(Factor *factor, Arena *arena) {
    uint32_t *const first_row = factor->first_row;
    uint32_t *const rank = ARENA_ARRAY(arena, uint32_t, factor->levels);
    SortKey *const keys = ARENA_ARRAY(arena, SortKey, factor->levels);
    if (rank == NULL || keys == NULL) {
        return false;
    }
    bool sorted = true;
    for (size_t level = 0; level < factor->levels; level++) {
        factor_prefetch(factor, level);
        keys[level] = sort_key(factor, level);
        sorted = sorted && (level == 0 || compare_keys(&keys[level - 1], &keys[level], factor) < 0);
    }
    if (sorted) {
        return true;
    }
    qsort_r(keys, factor->levels, sizeof *keys, compare_keys, factor);
    for (size_t level = 0; level < factor->levels; level++) {
        first_row[level] = keys[level].row;
    }
    renumber(factor, rank);
    return true;
}

static double value_of(const Factor *factor, size_t row) {
    const Text key = table_field(factor->table, row, factor->columns.index[0]);
    double value = 0;
    return number_parse(key, &value) ? value : INFINITY;
}

static int compare_values(const void *a, const void *b, void *context) {
    const Factor *const factor = context;
    const double first = value_of(factor, *(const uint32_t *)a);
    const double second = value_of(factor, *(const uint32_t *)b);
    return first != second ? (first > second) - (first < second) : compare_rows(a, b, context);
}

bool factor_order_by_value(Factor *factor, Arena *arena, Error *error) {
    uint32_t *const rank = ARENA_ARRAY(arena, uint32_t, factor->levels);
    if (arena->failed) {
        return error_memory(error);
    }
    qsort_r(factor->first_row, factor->levels, sizeof(uint32_t), compare_values, factor);
    renumber(factor, rank);
    return true;
}

bool factor_build(const Table *table, ColumnList columns, Arena *arena, Factor *factor,
                  Error *error) {
    *factor = (Factor){
        .table = table, .columns = columns, .level = ARENA_ARRAY(arena, uint32_t, table->rows)};
    return (!arena->failed && make_slots(factor, FIRST_SLOTS, arena) &&
            number_levels(factor, arena) && sort_levels(factor, arena)) ||
           error_memory(error);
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
    const size_t parts = factor->columns.count;
    uint64_t signature = 0;
    size_t length = 0;
    for (size_t part = 0; part < parts; part++) {
        signature = sign_part(signature, &length, key[part], false);
    }
    for (size_t at = scramble(signature);; at++) {
        const FactorSlot *const slot = &factor->slots[at & (factor->slot_count - 1)];
        if (slot->level_after == 0) {
            return NO_LEVEL;
        }
        bool same = slot->signature == signature;
        for (size_t part = 0; same && part < parts; part++) {
            same = text_equal(table_field(factor->table, slot->row, factor->columns.index[part]),
                              key[part]);
        }
        if (same) {
            return slot->level_after - 1;
        }
    }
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
