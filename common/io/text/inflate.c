#include "io/text/inflate.h"

#include "base/vector.h"
#include "frame/field.h"

#include <stdlib.h>

enum { WINDOW = 1 << 15, STEP_BYTES = 1 << 17, LONGEST_MATCH = 258, STRIDE = 16 };
enum { LONGEST_CODE = 15, QUICK_BITS = 10, END_SYMBOL = 256, LETTERS = 288, DISTANCES = 32 };

typedef enum { MEANS_NOTHING, MEANS_ITSELF, MEANS_NUMBER, MEANS_END } Meaning;

/* A number is `base` plus the bits after the code. */
typedef struct {
    uint8_t bits; /* of the code and those after it */
    uint8_t code_bits : 4;
    uint8_t meaning : 4;
    uint16_t base;
} Symbol;

/* A canonical Huffman code. Short codes are looked up at once, and the others counted out. */
typedef struct {
    Symbol quick[1U << QUICK_BITS];
    Symbol sorted[LETTERS];
    uint16_t count[LONGEST_CODE + 1]; /* by length */
} Code;

struct Inflater {
    enum { BEFORE_BLOCK, IN_STORED, IN_CODED } state;
    bool final;     /* the block is the last */
    unsigned spent; /* bits of the input's first byte */
    size_t stored;  /* bytes that the block still has */
    Code letters;
    Code distances;
    size_t length; /* of the text, which keeps a window of earlier output */
    char text[WINDOW + STEP_BYTES + LONGEST_MATCH + 2 * STRIDE];
};

typedef struct {
    const char *next; /* the first byte that is not wholly in the word */
    uint64_t word;
    unsigned count;
} Bits;

/* To 56 bits or more, which hold any match. */
ALWAYS_INLINE void refill(Bits *bits) {
    bits->word |= field_word((Text){bits->next, WORD}, 0) << bits->count;
    bits->next += (63 - bits->count) / 8;
    bits->count |= 56U;
}

ALWAYS_INLINE size_t take(Bits *bits, unsigned count) {
    const size_t taken = bits->word & ((UINT64_C(1) << count) - 1);
    bits->word >>= count;
    bits->count -= count;
    return taken;
}

static size_t read_bits(Bits *bits, unsigned count) {
    refill(bits);
    return take(bits, count);
}

/* The byte with the next bit. */
ALWAYS_INLINE const char *position(const Bits *bits) {
    return bits->next - (bits->count + 7) / 8;
}

/* Lengths and distances count up in runs of 2^k symbols, each run with one more extra bit. */
static Symbol number_symbol(unsigned index, unsigned k, unsigned least) {
    const unsigned run = 1U << k;
    const unsigned extra = index < run ? 0 : index / run - 1;
    const unsigned base = index < run ? index : (run + index % run) << extra;
    return (Symbol){(uint8_t)extra, 0, MEANS_NUMBER, (uint16_t)(least + base)};
}

static Symbol letter_symbol(unsigned index) {
    const unsigned longest = 285;
    if (index <= END_SYMBOL) {
        return (Symbol){0, 0, index < END_SYMBOL ? MEANS_ITSELF : MEANS_END, (uint16_t)index};
    }
    if (index < longest) {
        return number_symbol(index - END_SYMBOL - 1, 2, 3);
    }
    return (Symbol){0, 0, index == longest ? MEANS_NUMBER : MEANS_NOTHING, LONGEST_MATCH};
}

static Symbol distance_symbol(unsigned index) {
    return index < DISTANCES - 2 ? number_symbol(index, 1, 1) : (Symbol){0};
}

/* False if there are more codes than their lengths allow. Unused ones mean nothing. */
static bool build_code(const uint8_t *lengths, size_t count, Symbol (*symbol_of)(unsigned),
                       Code *code) {
    *code = (Code){0};
    for (size_t i = 0; i < count; i++) {
        code->count[lengths[i]]++;
    }
    unsigned next_code[LONGEST_CODE + 1] = {0};
    unsigned next_place[LONGEST_CODE + 1] = {0};
    for (unsigned length = 1, first = 0, place = 0; length <= LONGEST_CODE; length++) {
        if (first + code->count[length] > 1U << length) {
            return false;
        }
        next_code[length] = first;
        next_place[length] = place;
        first = 2 * (first + code->count[length]);
        place += code->count[length];
    }
    for (unsigned i = 0; i < count; i++) {
        const unsigned length = lengths[i];
        if (length == 0) {
            continue;
        }
        Symbol symbol = symbol_of(i);
        symbol.bits = (uint8_t)(symbol.bits + length);
        symbol.code_bits = length & 0xFU;
        code->sorted[next_place[length]++] = symbol;
        /* A code comes with its highest bit first. */
        unsigned reversed = 0;
        for (unsigned bit = 0, own = next_code[length]++; bit < length; bit++) {
            reversed = reversed << 1U | (own >> bit & 1U);
        }
        for (; length <= QUICK_BITS && reversed < COUNT_OF(code->quick); reversed += 1U << length) {
            code->quick[reversed] = symbol;
        }
    }
    return true;
}

static Symbol count_out(const Code *code, uint64_t word) {
    size_t rank = 0; /* among the codes of this length */
    for (size_t length = 1, place = 0; length <= LONGEST_CODE; length++, word >>= 1U) {
        rank = 2 * rank + (word & 1U);
        if (rank < code->count[length]) {
            return code->sorted[place + rank];
        }
        rank -= code->count[length];
        place += code->count[length];
    }
    return (Symbol){0};
}

ALWAYS_INLINE Meaning decode(const Code *code, Bits *bits, size_t *value) {
    Symbol symbol = code->quick[bits->word % COUNT_OF(code->quick)];
    if (__builtin_expect(symbol.bits == 0, 0)) {
        symbol = count_out(code, bits->word);
    }
    *value = symbol.base + (take(bits, symbol.bits) >> symbol.code_bits);
    return (Meaning)symbol.meaning;
}

static bool build_codes(Inflater *inflater, const uint8_t *lengths, size_t letters,
                        size_t distances) {
    inflater->state = IN_CODED;
    return build_code(lengths, letters, letter_symbol, &inflater->letters) &&
           build_code(lengths + letters, distances, distance_symbol, &inflater->distances);
}

static bool start_fixed(Inflater *inflater) {
    uint8_t lengths[LETTERS + DISTANCES];
    memset(lengths, 8, LETTERS);
    memset(lengths + 144, 9, END_SYMBOL - 144);
    memset(lengths + END_SYMBOL, 7, 24);
    memset(lengths + LETTERS, 5, DISTANCES);
    return build_codes(inflater, lengths, LETTERS, DISTANCES);
}

/* The codes' lengths have a code of their own, whose last three symbols are runs. */
static bool start_dynamic(Inflater *inflater, Bits *bits) {
    static const uint8_t ORDER[] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                    11, 4,  12, 3, 13, 2, 14, 1, 15};
    static const uint8_t RUN_BITS[] = {2, 3, 7};
    static const uint8_t SHORTEST_RUN[] = {3, 3, 11};
    const size_t letters = END_SYMBOL + 1 + read_bits(bits, 5);
    const size_t all = letters + 1 + read_bits(bits, 5);
    const size_t listed = 4 + read_bits(bits, 4);
    uint8_t lengths[LETTERS + DISTANCES] = {0};
    for (size_t i = 0; i < listed; i++) {
        lengths[ORDER[i]] = (uint8_t)read_bits(bits, 3);
    }
    if (!build_code(lengths, COUNT_OF(ORDER), letter_symbol, &inflater->letters)) {
        return false;
    }
    for (size_t count = 0, symbol = 0; count < all;) {
        refill(bits);
        if (decode(&inflater->letters, bits, &symbol) == MEANS_NOTHING) {
            return false;
        }
        if (symbol <= LONGEST_CODE) {
            lengths[count++] = (uint8_t)symbol;
            continue;
        }
        const size_t kind = symbol - LONGEST_CODE - 1;
        const size_t run = SHORTEST_RUN[kind] + take(bits, RUN_BITS[kind]);
        if (count + run > all || (kind == 0 && count == 0)) {
            return false;
        }
        memset(lengths + count, kind == 0 ? lengths[count - 1] : 0, run);
        count += run;
    }
    return build_codes(inflater, lengths, letters, all - letters);
}

static bool start_block(Inflater *inflater, Bits *bits) {
    enum { STORED, FIXED, DYNAMIC };
    inflater->final = read_bits(bits, 1) == 1;
    const size_t type = take(bits, 2);
    if (type != STORED) {
        return type == FIXED ? start_fixed(inflater)
                             : type == DYNAMIC && start_dynamic(inflater, bits);
    }
    take(bits, bits->count % 8);
    inflater->state = IN_STORED;
    inflater->stored = take(bits, 16);
    return (inflater->stored ^ take(bits, 16)) == UINT16_MAX;
}

static void copy_stored(Inflater *inflater, Bits *bits, const char *end) {
    const char *const from = position(bits);
    const size_t room = WINDOW + STEP_BYTES - inflater->length;
    size_t count = inflater->stored < room ? inflater->stored : room;
    count = count < (size_t)(end - from) ? count : (size_t)(end - from);
    memcpy(inflater->text + inflater->length, from, count);
    inflater->length += count;
    inflater->stored -= count;
    inflater->state = inflater->stored > 0 ? IN_STORED : BEFORE_BLOCK;
    *bits = (Bits){from + count};
}

/* It may write up to two strides more. */
ALWAYS_INLINE void copy_match(char *out, size_t distance, size_t length) {
    if (distance >= STRIDE) {
        memcpy(out, out - distance, STRIDE);
        for (size_t done = STRIDE; done < length; done += STRIDE) {
            memcpy(out + done, out + done - distance, STRIDE);
        }
        return;
    }
    char repeated[STRIDE];
    memcpy(repeated, out - distance, STRIDE);
    for (size_t done = 0; done < length; done += distance) {
        memcpy(out + done, repeated, STRIDE);
    }
}

/* Until the block ends, the text is full, or the bits are read past `limit`. */
VECTOR_CLONES static bool unpack(Inflater *inflater, Bits *shared, const char *limit) {
    Bits bits = *shared;
    size_t length = inflater->length;
    Meaning meaning = MEANS_ITSELF;
    while (bits.next <= limit && length < WINDOW + STEP_BYTES) {
        size_t value = 0;
        size_t distance = 0;
        refill(&bits);
        meaning = decode(&inflater->letters, &bits, &value);
        if (meaning == MEANS_ITSELF) {
            inflater->text[length++] = (char)value;
            continue;
        }
        if (meaning != MEANS_NUMBER) {
            break;
        }
        if (decode(&inflater->distances, &bits, &distance) == MEANS_NOTHING || distance > length) {
            meaning = MEANS_NOTHING;
            break;
        }
        copy_match(inflater->text + length, distance, value);
        length += value;
    }
    *shared = bits;
    inflater->length = length;
    inflater->state = meaning == MEANS_END ? BEFORE_BLOCK : IN_CODED;
    return meaning != MEANS_NOTHING;
}

Inflater *inflater_create(void) {
    return calloc(1, sizeof(Inflater));
}

InflateStatus inflater_step(Inflater *inflater, Text *input, bool last, Text *output) {
    if (inflater->length >= WINDOW + STEP_BYTES) {
        memmove(inflater->text, inflater->text + inflater->length - WINDOW, WINDOW);
        inflater->length = WINDOW;
    }
    const size_t before = inflater->length;
    const char *const end = input->start + input->length;
    Bits bits = {input->start};
    read_bits(&bits, inflater->spent);
    bool sound = true;
    if (inflater->state == BEFORE_BLOCK) {
        sound = start_block(inflater, &bits);
    } else if (inflater->state == IN_STORED) {
        copy_stored(inflater, &bits, end);
    } else {
        sound = unpack(inflater, &bits, last ? end + WORD : end - 2 * WORD);
    }
    const size_t used = (size_t)(position(&bits) - input->start);
    const size_t touched = used + (bits.count % 8 != 0);
    if (touched > input->length || (last && input->length == 0 && inflater->stored > 0)) {
        return INFLATE_TRUNCATED;
    }
    if (!sound) {
        return INFLATE_DAMAGED;
    }
    const bool ended = inflater->final && inflater->state == BEFORE_BLOCK;
    *output = (Text){inflater->text + before, inflater->length - before};
    *input = text_after(*input, ended ? touched : used);
    inflater->spent = ended ? 0 : (8 - bits.count % 8) % 8;
    inflater->length = ended ? 0 : inflater->length;
    return ended ? INFLATE_END : INFLATE_MORE;
}
