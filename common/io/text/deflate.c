#include "io/text/deflate.h"

#include "base/vector.h"

#include <stdlib.h>

enum { WINDOW = 1 << 15, HASH_BITS = 14, SHORTEST_MATCH = 4, LONGEST_MATCH = 257 };
enum { LONGEST_CODE = 15, END_SYMBOL = 256, LETTERS = 286, DISTANCES = 30, HEADER_BYTES = 256 };

/* A letter or a length, and then a distance, each a symbol and the bits after its code. */
typedef struct {
    uint32_t letter : 9;
    uint32_t letter_rest : 5;
    uint32_t distance : 5; /* DISTANCES, whose code is empty, after a plain letter */
    uint32_t distance_rest : 13;
} Token;

typedef struct {
    uint32_t count[LETTERS];
    uint16_t bits[LETTERS]; /* in the order that they are written */
    uint8_t length[LETTERS];
    uint8_t with_rest[LETTERS]; /* the length, with the bits that follow */
} Code;

typedef struct {
    uint32_t latest[1U << HASH_BITS]; /* where four bytes of that hash last stood */
    Code letters;
    Code distances;
    size_t count;
    Token tokens[];
} Packer;

ALWAYS_INLINE uint64_t word_at(const char *at) {
    uint64_t word = 0;
    memcpy(&word, at, sizeof word);
    return word;
}

ALWAYS_INLINE uint32_t *slot_of(Packer *packer, const char *at) {
    return &packer->latest[(uint32_t)word_at(at) * UINT32_C(0x9E3779B1) >> (32U - HASH_BITS)];
}

/* Numbers have symbols in runs of 2^k, each run with one more bit after its code. */
ALWAYS_INLINE unsigned rest_bits(size_t number, unsigned k) {
    return 63U - (unsigned)__builtin_clzll(number | 1U << k) - k;
}

ALWAYS_INLINE Token match_token(size_t length, size_t distance) {
    const size_t l = length - 3;
    const size_t d = distance - 1;
    const unsigned of_l = rest_bits(l, 2);
    const unsigned of_d = rest_bits(d, 1);
    return (Token){(END_SYMBOL + 1 + (of_l << 2U) + (l >> of_l)) & 0x1FFU, l % (1U << of_l) & 0x1FU,
                   ((of_d << 1U) + (d >> of_d)) & 0x1FU, d % (1U << of_d) & 0x1FFFU};
}

/* A word may be read from anywhere before `most`. */
ALWAYS_INLINE size_t match_length(const char *a, const char *b, size_t most) {
    for (size_t length = 0; length < most; length += WORD) {
        const uint64_t differ = word_at(a + length) ^ word_at(b + length);
        if (differ != 0) {
            length += (size_t)__builtin_ctzll(differ) / 8;
            return length < most ? length : most;
        }
    }
    return most;
}

VECTOR_CLONES static void find_tokens(Text text, Packer *packer) {
    const size_t end = text.length > WORD ? text.length - WORD : 0;
    Token *next = packer->tokens;
    for (size_t at = 0; at < text.length; next++) {
        const char *const here = text.start + at;
        size_t length = 0;
        size_t distance = 0;
        if (at < end) {
            uint32_t *const slot = slot_of(packer, here);
            distance = at - *slot;
            *slot = (uint32_t)at;
            length = match_length(here, here - distance,
                                  end - at < LONGEST_MATCH ? end - at : LONGEST_MATCH);
        }
        if (length >= SHORTEST_MATCH && distance - 1 < WINDOW) {
            *next = match_token(length, distance);
            at += length;
            *slot_of(packer, here + 1) = (uint32_t)(at - length + 1);
            *slot_of(packer, here + length - 1) = (uint32_t)(at - 1);
            packer->distances.count[next->distance]++;
        } else {
            *next = (Token){(unsigned char)*here, 0, DISTANCES};
            at++;
        }
        packer->letters.count[next->letter]++;
    }
    *next++ = (Token){END_SYMBOL, 0, DISTANCES};
    packer->letters.count[END_SYMBOL]++;
    packer->count = (size_t)(next - packer->tokens);
}

static int by_size(const void *a, const void *b) {
    const uint64_t *const one = a;
    const uint64_t *const other = b;
    return (*one > *other) - (*one < *other);
}

/* Huffman's, for the counts over 2^shift, rounded up. Gives the longest. The leaves are sorted and
   the joins come in order, so the lightest node is first among the one or the other. */
static size_t find_lengths(Code *code, size_t symbols, unsigned shift) {
    uint64_t leaves[LETTERS];
    size_t count = 0;
    for (size_t symbol = 0; symbol < symbols; symbol++) {
        leaves[count] = (uint64_t)code->count[symbol] * LETTERS + symbol;
        count += code->count[symbol] > 0 || symbol < 2; /* a code needs two */
    }
    qsort(leaves, count, sizeof *leaves, by_size);
    uint64_t weight[2 * LETTERS] = {0};
    size_t parent[2 * LETTERS] = {0};
    for (size_t i = 0; i < count; i++) {
        weight[i] = (leaves[i] / LETTERS >> shift) + 1;
    }
    for (size_t node = count, leaf = 0, join = count; node + 1 < 2 * count; node++) {
        for (int child = 0; child < 2; child++) {
            const bool is_leaf = leaf < count && (join == node || weight[leaf] <= weight[join]);
            const size_t lightest = is_leaf ? leaf++ : join++;
            weight[node] += weight[lightest];
            parent[lightest] = node;
        }
    }
    size_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        size_t length = 0;
        for (size_t node = i; parent[node] != 0; node = parent[node]) {
            length++;
        }
        code->length[leaves[i] % LETTERS] = (uint8_t)length;
        longest = length > longest ? length : longest;
    }
    return longest;
}

static unsigned reverse(unsigned bits, unsigned length) {
    unsigned reversed = 0;
    for (unsigned bit = 0; bit < length; bit++) {
        reversed = reversed << 1U | (bits >> bit & 1U);
    }
    return reversed;
}

/* Numbers have the symbols from `first` on, in runs of 2^k. */
static void build_code(Code *code, size_t symbols, size_t first, unsigned k) {
    for (unsigned shift = 0; find_lengths(code, symbols, shift) > LONGEST_CODE;) {
        shift += 2;
    }
    for (unsigned length = 1, next = 0; length <= LONGEST_CODE; length++, next *= 2) {
        for (size_t symbol = 0; symbol < symbols; symbol++) {
            if (code->length[symbol] == length) {
                const size_t run = symbol > first ? (symbol - first) >> k : 0;
                code->bits[symbol] = (uint16_t)reverse(next++, length);
                code->with_rest[symbol] = (uint8_t)(length + run - (run > 0));
            }
        }
    }
}

typedef struct {
    char *next;
    uint64_t word;
    unsigned count; /* below 8 between calls */
} Bits;

/* At most 56. */
ALWAYS_INLINE void put(Bits *bits, uint64_t value, unsigned count) {
    bits->word |= value << bits->count;
    bits->count += count;
    memcpy(bits->next, &bits->word, sizeof bits->word);
    bits->next += bits->count / 8;
    bits->word >>= bits->count / 8 * 8;
    bits->count %= 8;
}

/* The codes' lengths have a code of their own: here four bits each, and none for runs. */
static void put_header(const Packer *packer, bool last, Bits *bits) {
    enum { DYNAMIC = 2, RUNS = 3, KINDS = RUNS + LONGEST_CODE + 1 };
    put(bits, last | DYNAMIC << 1U, 3);
    put(bits, LETTERS - END_SYMBOL - 1, 5);
    put(bits, DISTANCES - 1, 5);
    put(bits, KINDS - 4, 4);
    for (size_t kind = 0; kind < KINDS; kind++) {
        put(bits, kind < RUNS ? 0 : 4, 3);
    }
    for (size_t i = 0; i < LETTERS + DISTANCES; i++) {
        const unsigned length =
            i < LETTERS ? packer->letters.length[i] : packer->distances.length[i - LETTERS];
        put(bits, reverse(length, 4), 4);
    }
}

VECTOR_CLONES static void put_tokens(const Packer *packer, Bits *shared) {
    const Code *const letters = &packer->letters;
    const Code *const distances = &packer->distances;
    const Token *const end = packer->tokens + packer->count;
    Bits bits = *shared;
    for (const Token *next = packer->tokens; next < end; next++) {
        const Token token = *next;
        const uint64_t letter = letters->bits[token.letter] | (uint64_t)token.letter_rest
                                                                  << letters->length[token.letter];
        const uint64_t distance =
            distances->bits[token.distance] | (uint64_t)token.distance_rest
                                                  << distances->length[token.distance];
        const unsigned first = letters->with_rest[token.letter];
        put(&bits, letter | distance << first, first + distances->with_rest[token.distance]);
    }
    *shared = bits;
}

static void put_stored_header(size_t length, bool last, Bits *bits) {
    put(bits, last, 3);
    put(bits, 0, (8 - bits->count) % 8);
    put(bits, length | (length ^ UINT16_MAX) << 16U, 32);
}

bool deflate_store(Text text, bool last, Buffer *out) {
    do {
        const size_t length = text.length < UINT16_MAX ? text.length : UINT16_MAX;
        char header[2 * WORD];
        Bits bits = {header};
        put_stored_header(length, last && length == text.length, &bits);
        buffer_add(out, (Text){header, (size_t)(bits.next - header)});
        buffer_add(out, (Text){text.start, length});
        text = text_after(text, length);
    } while (text.length > 0);
    return !out->failed;
}

bool deflate_pack(Text text, bool last, Buffer *out) {
    Packer *const packer = malloc(sizeof *packer + (text.length + 1) * sizeof(Token));
    if (packer == NULL || !buffer_reserve(out, 2 * text.length + HEADER_BYTES)) {
        free(packer);
        return false;
    }
    memset(packer, 0, sizeof *packer);
    find_tokens(text, packer);
    build_code(&packer->letters, LETTERS, END_SYMBOL + 1, 2);
    build_code(&packer->distances, DISTANCES, 0, 1);
    Bits bits = {buffer_end(out)};
    put_header(packer, last, &bits);
    put_tokens(packer, &bits);
    free(packer);
    if (last) {
        put(&bits, 0, (8 - bits.count) % 8);
    } else {
        put_stored_header(0, false, &bits);
    }
    if ((size_t)(bits.next - buffer_end(out)) > text.length) {
        return deflate_store(text, last, out);
    }
    buffer_end_at(out, bits.next);
    return true;
}
