#include "frame/words.h"

#include "base/vector.h"
#include "frame/number.h"

#include <stdlib.h>

enum {
    FIRST_SLOTS = 64,
    TRIAL_ENTRIES = 256,   /* after which a column may be found to have few repeats */
    CACHED_ENTRIES = 16384 /* past which looking one up costs more than keeping it twice */
};

/* An entry's signature is its own bytes if they fit in a word. Otherwise it is a hash whose top
   byte no UTF-8 has, and only then must the text be compared as well. */
#define HASHED (UINT64_C(0xFF) << 56U)

typedef struct {
    uint64_t signature;
    uint32_t code_after; /* the code plus 1, or 0 in a free slot */
} Slot;

/* A product's high bytes are its best mixed, and a slot is chosen by the low ones. */
ALWAYS_INLINE uint64_t scramble(uint64_t bits) {
    return __builtin_bswap64(bits * UINT64_C(0x9E3779B97F4A7C15));
}

ALWAYS_INLINE uint64_t sign(Text field) {
    uint64_t signature = field_word(field, 0);
    if (field.length <= WORD) {
        return signature;
    }
    for (size_t at = WORD; at < field.length; at += WORD) {
        signature = scramble(signature) ^ field_word(field, at);
    }
    return scramble(signature) | HASHED;
}

/* The slot that holds the field, or the free one where it belongs. */
ALWAYS_INLINE Slot *find_slot(const Column *column, Text field, uint64_t signature) {
    Slot *const slots = (void *)column->slots.bytes;
    const size_t mask = column->slots.length / sizeof(Slot) - 1;
    for (size_t at = scramble(signature);; at++) {
        Slot *const slot = &slots[at & mask];
        if (slot->code_after == 0 ||
            (slot->signature == signature &&
             (signature < HASHED ||
              field_equal(field, column_entry(column, slot->code_after - 1))))) {
            return slot;
        }
    }
}

ALWAYS_INLINE bool is_crowded(const Column *column) {
    return 4 * column->entries >= column->slots.length / sizeof(Slot);
}

/* Keeps the hash table at most a quarter full, or gives it up. */
static void make_slots(Column *column) {
    const size_t entries = column->entries;
    const bool varied = entries >= TRIAL_ENTRIES && 2 * entries > column->rows;
    size_t count = FIRST_SLOTS;
    while (count < 16 * entries) {
        count *= 2;
    }
    column->slots.length = 0;
    column->repeats = (!column->distinct && (varied || entries >= CACHED_ENTRIES)) ||
                      !buffer_reserve(&column->slots, count * sizeof(Slot));
    if (column->repeats) {
        return;
    }
    column->slots.length = count * sizeof(Slot);
    memset(column->slots.bytes, 0, column->slots.length);
    for (uint32_t code = 0; code < entries; code++) {
        const Text entry = column_entry(column, code);
        *find_slot(column, entry, sign(entry)) = (Slot){sign(entry), code + 1};
    }
}

/* Makes the codes 32 bits, in place and from the end. */
static bool widen(Column *column) {
    Buffer *const codes = &column->codes;
    const size_t reserved = codes->capacity - codes->length;
    if (!buffer_reserve(codes, codes->length + 2 * reserved)) {
        return false;
    }
    for (size_t row = column->rows; row-- > 0;) {
        uint16_t narrow = 0;
        memcpy(&narrow, codes->bytes + row * sizeof narrow, sizeof narrow);
        const uint32_t code = narrow;
        memcpy(codes->bytes + row * sizeof code, &code, sizeof code);
    }
    codes->length *= 2;
    column->wide = true;
    return true;
}

ALWAYS_INLINE bool reserve_entry(Column *column, size_t bytes) {
    column->text.failed |= column->text.length + bytes >= UINT32_MAX;
    return !column->text.failed && buffer_reserve(&column->text, bytes + 1) &&
           buffer_reserve(&column->starts, 2 * sizeof(uint32_t)) &&
           (column->wide || column->entries <= UINT16_MAX || widen(column));
}

/* Keeps the `length` bytes that stand at the end of the text as an entry. */
ALWAYS_INLINE uint32_t keep_entry(Column *column, size_t length) {
    uint32_t *const starts = (void *)column->starts.bytes;
    starts[column->entries] = (uint32_t)column->text.length;
    column->text.bytes[column->text.length + length] = '\t';
    column->text.length += length + 1;
    starts[++column->entries] = (uint32_t)column->text.length;
    column->starts.length = (column->entries + 1) * sizeof *starts;
    return (uint32_t)column->entries - 1;
}

/* The code of the `length` bytes that stand at the end of the text, which are kept if new. */
static uint32_t enter_last(Column *column, size_t length) {
    if (!column->repeats && is_crowded(column)) {
        make_slots(column);
    }
    if (column->repeats) {
        return keep_entry(column, length);
    }
    const Text field = {buffer_end(&column->text), length};
    const uint64_t signature = sign(field);
    Slot *const slot = find_slot(column, field, signature);
    if (slot->code_after == 0) {
        *slot = (Slot){signature, keep_entry(column, length) + 1};
    }
    return slot->code_after - 1;
}

uint32_t column_enter(Column *column, Text text) {
    if (!reserve_entry(column, text.length)) {
        return 0;
    }
    if (text.length > 0) {
        memcpy(buffer_end(&column->text), text.start, text.length);
    }
    return enter_last(column, text.length);
}

static uint32_t enter_written(Column *column, double value, char *(*put)(char *, double)) {
    if (!reserve_entry(column, NUMBER_BYTES)) {
        return 0;
    }
    char *const start = buffer_end(&column->text);
    return enter_last(column, (size_t)(put(start, value) - start));
}

uint32_t column_enter_number(Column *column, double value) {
    const bool both_missing = value != value && column->last_number != column->last_number;
    if (column->last_code == 0 || !(value == column->last_number || both_missing)) {
        column->last_code = enter_written(column, value, number_put) + 1;
        column->last_number = value;
    }
    return column->last_code - 1;
}

uint32_t column_enter_exact(Column *column, double value) {
    return enter_written(column, value, number_put_exact);
}

static size_t code_bytes(const Column *column) {
    return column->wide ? sizeof(uint32_t) : sizeof(uint16_t);
}

/* Into reserved room. */
ALWAYS_INLINE void push(Column *column, uint32_t code) {
    column_set(column, column->rows++, code);
    column->codes.length += code_bytes(column);
}

void column_add(Column *column, uint32_t code, size_t count) {
    if (buffer_reserve(&column->codes, count * code_bytes(column))) {
        const size_t first = column->rows;
        column->rows += count;
        column->codes.length += count * code_bytes(column);
        column_set_run(column, first, column->rows, code);
    }
}

ALWAYS_INLINE Text field_at(const char *text, const uint32_t *starts) {
    return (Text){text + starts[0], starts[1] - starts[0] - 1};
}

/* Gives the code plus 1, or 0 if the hash table must first change. */
__attribute__((noinline)) static uint32_t enter_hashed(Column *column, Text field) {
    const uint64_t signature = sign(field);
    Slot *const slot = find_slot(column, field, signature);
    if (slot->code_after == 0 && !is_crowded(column) && column->entries < UINT16_MAX &&
        reserve_entry(column, field.length)) {
        field_put(buffer_end(&column->text), field);
        *slot = (Slot){signature, keep_entry(column, field.length) + 1};
    }
    return slot->code_after;
}

/* Adds fields for as long as the hash table keeps its size, and gives their number. Most are short,
   and lie in the first slot that is tried. */
VECTOR_CLONES static size_t add_hashed(Column *column, const char *text, const uint32_t *starts,
                                       size_t step, size_t count) {
    uint16_t *const codes = (void *)buffer_end(&column->codes);
    const Slot *const slots = (const void *)column->slots.bytes;
    const size_t mask = column->slots.length / sizeof(Slot) - 1;
    size_t i = 0;
    for (; i < count; i++, starts += step) {
        const Text field = field_at(text, starts);
        const uint64_t word = field_word(field, 0);
        const Slot *const slot = &slots[scramble(word) & mask];
        uint32_t code_after = slot->code_after;
        if (__builtin_expect(slot->signature != word || field.length > WORD || code_after == 0,
                             0) &&
            (code_after = enter_hashed(column, field)) == 0) {
            break;
        }
        codes[i] = (uint16_t)(code_after - 1);
    }
    column->rows += i;
    column->codes.length += i * sizeof *codes;
    return i;
}

/* Without the hash table, only a run of one value shares an entry. */
static void add_runs(Column *restrict column, const char *text, const uint32_t *starts, size_t step,
                     size_t count) {
    Text last = {text, SIZE_MAX};
    uint32_t code = 0;
    for (size_t i = 0; i < count; i++, starts += step) {
        const Text field = field_at(text, starts);
        if (!field_equal(field, last)) {
            if (!reserve_entry(column, field.length)) {
                return;
            }
            field_put(buffer_end(&column->text), field);
            code = column->repeats ? keep_entry(column, field.length)
                                   : enter_last(column, field.length);
            last = field;
        }
        push(column, code);
    }
}

void column_add_fields(Column *column, const char *text, const uint32_t *starts, size_t step,
                       size_t count) {
    if (!buffer_reserve(&column->codes, count * code_bytes(column))) {
        return;
    }
    for (size_t i = 0; i < count && !column_failed(column);) {
        const bool hashed = !column->repeats && !column->wide;
        if (hashed && column->slots.length > 0) {
            i += add_hashed(column, text, starts + i * step, step, count - i);
        }
        const size_t rest = hashed && i < count ? 1 : count - i;
        add_runs(column, text, starts + i * step, step, rest);
        i += rest;
    }
}

void column_add_rows(Column *column, const Column *from, const uint32_t *rows, size_t count) {
    /* Each entry is entered once, unless the rows are too few to pay for a list of the entries. */
    const size_t listed = from->entries <= 8 * count ? from->entries : 0;
    uint32_t *const code_after = calloc(listed + 1, sizeof *code_after);
    column->type = column->rows == 0 || column->type == from->type ? from->type : COLUMN_UNTYPED;
    column->settled |= from->settled;
    column->doubtful |= from->doubtful;
    column->codes.failed |= code_after == NULL || column_failed(from);
    const bool roomy = !column->codes.failed && code_after != NULL &&
                       buffer_reserve(&column->codes, count * code_bytes(column));
    for (size_t i = 0; roomy && i < count; i++) {
        const uint32_t code = column_code(from, rows != NULL ? rows[i] : i);
        uint32_t *const known = &code_after[listed > 0 ? code : 0];
        if (listed == 0 || *known == 0) {
            *known = column_enter(column, column_entry(from, code)) + 1;
        }
        push(column, *known - 1);
    }
    free(code_after);
}

Column column_distinct(const Column *column) {
    Column distinct = {.distinct = true};
    column_add_fields(&distinct, column->text.bytes, (const void *)column->starts.bytes, 1,
                      column->entries);
    return distinct;
}

void column_own(Column *column) {
    if (!column->borrowed) {
        return;
    }
    Buffer *const buffers[] = {&column->codes, &column->text, &column->starts, &column->slots};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        const Text bytes = buffer_text(buffers[i]);
        *buffers[i] = (Buffer){0};
        buffer_add(buffers[i], bytes);
    }
    column->borrowed = false;
    if (column_failed(column)) {
        column_free(column);
        column->codes.failed = true;
    }
}

size_t column_first_row(const Column *column, size_t code) {
    size_t row = 0;
    while (row < column->rows && column_code(column, row) != code) {
        row++;
    }
    return row;
}

void column_free(Column *column) {
    if (!column->borrowed) {
        buffer_free(&column->codes);
        buffer_free(&column->text);
        buffer_free(&column->starts);
        buffer_free(&column->slots);
    }
    *column = (Column){0};
}
