#include "io/text/scan.h"

#include "base/vector.h"

#include <limits.h>
#ifdef __SSE2__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

enum { BLOCK = 64 };

/* Bit i is set where block[i] is the byte. */
typedef uint64_t Find(const char *block, char byte);

static inline uint64_t find_128(const char *block, char byte) {
    uint64_t bits = 0;
#ifdef __SSE2__
    for (unsigned at = 0; at < BLOCK; at += sizeof(__m128i)) {
        const __m128i bytes = _mm_loadu_si128((const void *)(block + at));
        bits |= (uint64_t)(unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte)))
                << at;
    }
#elif defined(__aarch64__)
    /* Each match keeps its own bit, and neighbours are added until eight share a byte. */
    const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t matches[4];
    for (unsigned part = 0; part < 4; part++) {
        const uint8x16_t bytes = vld1q_u8((const uint8_t *)block + part * sizeof(uint8x16_t));
        matches[part] = vandq_u8(vceqq_u8(bytes, vdupq_n_u8((uint8_t)byte)), weights);
    }
    const uint8x16_t fours =
        vpaddq_u8(vpaddq_u8(matches[0], matches[1]), vpaddq_u8(matches[2], matches[3]));
    bits = vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)), 0);
#else
    for (unsigned at = 0; at < BLOCK; at++) {
        bits |= (uint64_t)(block[at] == byte) << at;
    }
#endif
    return bits;
}

/* SCAN defines scan_LOOP, which runs the loop with the widest Find there is. */
#ifdef VECTOR_BITS
VECTOR_256 static inline uint64_t find_256(const char *block, char byte) {
    uint64_t bits = 0;
    for (unsigned at = 0; at < BLOCK; at += sizeof(__m256i)) {
        const __m256i bytes = _mm256_loadu_si256((const void *)(block + at));
        bits |= (uint64_t)(unsigned)_mm256_movemask_epi8(
                    _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte)))
                << at;
    }
    return bits;
}

#define SCAN(Result, loop, PARAMETERS, ...)                                                        \
    VECTOR_256 static Result loop##_256 PARAMETERS {                                               \
        return loop(find_256, __VA_ARGS__);                                                        \
    }                                                                                              \
    Result scan_##loop PARAMETERS {                                                                \
        return VECTOR_BITS >= 256 ? loop##_256(__VA_ARGS__) : loop(find_128, __VA_ARGS__);         \
    }
#else
#define SCAN(Result, loop, PARAMETERS, ...)                                                        \
    Result scan_##loop PARAMETERS {                                                                \
        return loop(find_128, __VA_ARGS__);                                                        \
    }
#endif

/* The bits of the first `count` bytes of a block. */
ALWAYS_INLINE uint64_t first_bits(size_t count) {
    return count >= BLOCK ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

ALWAYS_INLINE bool is_clean(Find *find, Text lines, size_t columns, bool verbatim, size_t *rows) {
    size_t tabs_before = 0;
    size_t line_start = 0;
    size_t count = 0;
    uint64_t last_edge = 1;
    uint64_t last_space = 0;
    uint64_t faults = 0;
    for (size_t at = 0; at < lines.length && faults == 0; at += BLOCK) {
        const char *const block = lines.start + at;
        const uint64_t inside = first_bits(lines.length - at);
        const uint64_t tabs = find(block, '\t');
        uint64_t ends = find(block, '\n') & inside;
        uint64_t spaces = find(block, ' ');
        faults = find(block, '\r');
        if (!verbatim) {
            /* The two bytes of a no-break space count as spaces, wherever they are. */
            spaces |= find(block, '\xC2') | find(block, '\xA0');
            faults |= find(block, '"');
        }
        const uint64_t edges = tabs | ends;
        faults |= (spaces & (edges << 1U | last_edge)) | (edges & (spaces << 1U | last_space));
        faults &= inside;
        last_edge = edges >> (BLOCK - 1U);
        last_space = spaces >> (BLOCK - 1U);
        for (; ends != 0; ends &= ends - 1) {
            const size_t end = at + (size_t)__builtin_ctzll(ends);
            const size_t seen =
                tabs_before + (size_t)__builtin_popcountll(tabs & (ends ^ (ends - 1)));
            faults |= (seen ^ (++count * (columns - 1))) | (end - line_start < columns);
            line_start = end + 1;
        }
        tabs_before += (size_t)__builtin_popcountll(tabs);
    }
    *rows = count;
    return faults == 0;
}

SCAN(bool, is_clean, (Text lines, size_t columns, bool verbatim, size_t *rows), lines, columns,
     verbatim, rows)

/* Bit i is set where bits 0..i hold an odd number of ones. */
ALWAYS_INLINE uint64_t odd_so_far(uint64_t bits) {
    for (unsigned shift = 1; shift < BLOCK; shift *= 2) {
        bits ^= bits << shift;
    }
    return bits;
}

/* Copies a block's first `count` bytes but those in `dropped`, and gives the end of the copy. */
ALWAYS_INLINE char *copy_without(const char *block, size_t count, uint64_t dropped, char *out) {
    size_t from = 0;
    for (; dropped != 0; dropped &= dropped - 1) {
        const size_t at = (size_t)__builtin_ctzll(dropped);
        memcpy(out, block + from, BLOCK);
        out += at - from;
        from = at + 1;
    }
    memcpy(out, block + from, BLOCK);
    return out + (count - from);
}

ALWAYS_INLINE size_t unquote(Find *find, Text lines, char separator, char *out) {
    char *const start = out;
    char tabbed[2 * BLOCK] = {0};
    uint64_t last_quoted = 0; /* all ones or none; of the other two, the lowest bit counts */
    uint64_t last_edge = 1;
    uint64_t last_closing = 0;
    uint64_t last_return = 0;
    uint64_t faults = 0;
    for (size_t at = 0; at < lines.length && faults == 0; at += BLOCK) {
        const char *const block = lines.start + at;
        const size_t count = lines.length - at < BLOCK ? lines.length - at : BLOCK;
        const uint64_t inside = first_bits(count);
        const uint64_t quotes = find(block, '"') & inside;
        const uint64_t returns = find(block, '\r') & inside;
        const uint64_t ends = find(block, '\n');
        const uint64_t tabs = find(block, '\t');
        const uint64_t separators = find(block, separator);
        const uint64_t quoted = odd_so_far(quotes) ^ last_quoted;
        const uint64_t edges = (separators | ends) & ~quoted;
        const uint64_t closing = quotes & ~quoted;
        faults = inside & ((quoted & (ends | tabs)) | (tabs & ~separators) |
                           (quotes & quoted & ~(edges << 1U | last_edge)) |
                           ((closing << 1U | last_closing) & ~(edges | returns)) |
                           ((returns << 1U | last_return) & ~ends));
        last_quoted = -(quoted >> (BLOCK - 1U));
        last_edge = edges >> (BLOCK - 1U);
        last_closing = closing >> (BLOCK - 1U);
        last_return = returns >> (BLOCK - 1U);
        for (size_t i = 0; i < BLOCK; i++) {
            tabbed[i] = (char)(block[i] == separator ? '\t' : block[i]);
        }
        for (uint64_t text = separators & quoted; text != 0; text &= text - 1) {
            tabbed[__builtin_ctzll(text)] = separator;
        }
        out = copy_without(tabbed, count, quotes | returns, out);
    }
    return faults == 0 ? (size_t)(out - start) : 0;
}

SCAN(size_t, unquote, (Text lines, char separator, char *out), lines, separator, out)

ALWAYS_INLINE bool is_plain_csv(Find *find, Text lines) {
    uint64_t last_edge = 1;
    uint64_t faults = 0;
    for (size_t at = 0; at < lines.length && faults == 0; at += BLOCK) {
        const char *const block = lines.start + at;
        const uint64_t edges = find(block, '\t') | find(block, '\n');
        const uint64_t signs =
            find(block, '=') | find(block, '+') | find(block, '-') | find(block, '@');
        faults = find(block, ',') | find(block, ';') | find(block, '"') |
                 (signs & (edges << 1U | last_edge));
        faults &= first_bits(lines.length - at);
        last_edge = edges >> (BLOCK - 1U);
    }
    return faults == 0;
}

SCAN(bool, is_plain_csv, (Text lines), lines)

/* For each pattern of eight bits, the places that follow its ones. */
typedef uint32_t Places[1U << CHAR_BIT][SCAN_SPARE];

ALWAYS_INLINE void list_places(Places places) {
    memset(places[0], 0, sizeof places[0]);
    for (unsigned bits = 1; bits < 1U << CHAR_BIT; bits++) {
        places[bits][0] = (uint32_t)__builtin_ctz(bits) + 1;
        memcpy(places[bits] + 1, places[bits & (bits - 1)], sizeof places[0] - sizeof(uint32_t));
    }
}

/* Eight bytes give eight offsets at once, of which the needless ones are overwritten next. */
ALWAYS_INLINE size_t fields(Find *find, Text lines, uint32_t *restrict offsets) {
    Places places;
    list_places(places);
    size_t count = 0;
    for (size_t at = 0; at < lines.length; at += BLOCK) {
        const char *const block = lines.start + at;
        const uint64_t edges =
            (find(block, '\t') | find(block, '\n')) & first_bits(lines.length - at);
        for (uint32_t byte = 0; byte < BLOCK; byte += CHAR_BIT) {
            const uint8_t bits = (uint8_t)(edges >> byte);
#pragma omp simd
            for (size_t i = 0; i < SCAN_SPARE; i++) {
                offsets[count + i] = (uint32_t)at + byte + places[bits][i];
            }
            count += (size_t)__builtin_popcount(bits);
        }
    }
    return count;
}

SCAN(size_t, fields, (Text lines, uint32_t *offsets), lines, offsets)

Text scan_cut_lines(Text *lines, size_t bytes) {
    Text first = *lines;
    if (bytes < first.length) {
        const char *const end = memchr(first.start + bytes, '\n', first.length - bytes);
        first.length = (size_t)(end + 1 - first.start);
    }
    *lines = (Text){first.start + first.length, lines->length - first.length};
    return first;
}

void scan_replace(char *bytes, size_t length, char from, char to) {
    for (size_t i = 0; i < length; i++) {
        bytes[i] = (char)(bytes[i] == from ? to : bytes[i]);
    }
}
