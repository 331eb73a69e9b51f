#include "frame/number.h"

#include "frame/digits.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIGNIFICANT = 10 };

/* Each of a word's halves, below 10,000, becomes four digits, the first in the lowest byte. Each
 * step splits every lane in two. */
static inline uint64_t spread_fours(uint64_t fours) {
    const uint64_t hundreds = (fours * 10486 >> 20U) & UINT64_C(0x0000007F0000007F);
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16U;
    const uint64_t tens = (twos * 103 >> 10U) & UINT64_C(0x000F000F000F000F);
    return tens | (twos - 10 * tens) << 8U;
}

static inline uint64_t spread_digits(uint64_t below_1e8) {
    return spread_fours(below_1e8 / 10000 | (below_1e8 % 10000) << 32U);
}

static inline void put_word(char *at, uint64_t digits) {
    digits |= EACH_BYTE * '0';
    memcpy(at, &digits, sizeof digits);
}

/* Puts digits / 10^decimals, for at most 23 decimals. */
static char *put_decimal(char *out, bool negative, uint64_t digits, size_t decimals) {
    enum { PLACES = 3 * WORD };
    const uint64_t words[] = {spread_digits(digits / WORD_POWER / WORD_POWER),
                              spread_digits(digits / WORD_POWER % WORD_POWER),
                              spread_digits(digits % WORD_POWER)};
    char text[2 * PLACES] = "";
    size_t first = PLACES;
    size_t end = 0;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        put_word(text + i * WORD, words[i]);
        if (words[i] != 0) {
            first = first < PLACES ? first : i * WORD + (size_t)__builtin_ctzll(words[i]) / 8;
            end = (i + 1) * WORD - (size_t)__builtin_clzll(words[i]) / 8;
        }
    }
    const size_t point = PLACES - decimals;
    first = first < point ? first : point - 1;
    *out = '-';
    out = (char *)memcpy(out + negative, text + first, PLACES) + (point - first);
    *out = '.';
    memcpy(out + 1, text + point, PLACES);
    return out + (end > point ? end - point + 1 : 0);
}

char *number_put_integer(char *out, int64_t value) {
    if (value < 0 || value >= WORD_POWER) {
        return put_decimal(out, value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value, 0);
    }
    /* Codes and years are most of a table. */
    if (value < 10000) {
        const unsigned length = 1U + (value > 9) + (value > 99) + (value > 999);
        put_word(out, spread_fours((uint64_t)value) >> (32 - 8 * length));
        return out + length;
    }
    const uint64_t digits = spread_digits((uint64_t)value);
    const unsigned zeros = (unsigned)__builtin_ctzll(digits | UINT64_C(1) << 56U) / 8;
    put_word(out, digits >> (8 * zeros));
    return out + WORD - zeros;
}

/* NULL unless the value needs no rounding. */
static inline char *put_unrounded(char *out, double value) {
    if (fabs(value) < POWERS[EXACT_DIGITS] && value == (double)(int64_t)value) {
        return number_put_integer(out, (int64_t)value);
    }
    if (isinf(value)) {
        return out + snprintf(out, NUMBER_BYTES, "%sInf", value > 0 ? "" : "-");
    }
    return isnan(value) ? out : NULL;
}

/* The same text as "%.10g", which is left only the extremes and the near ties. */
char *number_put(char *out, double value) {
    char *const end = put_unrounded(out, value);
    if (end != NULL) {
        return end;
    }
    const double size = fabs(value);
    if (size >= 1e-4 && size < POWERS[SIGNIFICANT - 1]) {
        size_t decimals = 0;
        for (size_t i = 0; i < SIGNIFICANT + 3; i++) {
            decimals += size * POWERS[i] < POWERS[SIGNIFICANT - 1];
        }
        const double scaled = size * POWERS[decimals];
        const int64_t below = (int64_t)scaled;
        const double excess = scaled - (double)below;
        if (fabs(excess - 0.5) > 1e-4) {
            return put_decimal(out, value < 0, (uint64_t)below + (excess > 0.5), decimals);
        }
    }
    return out + snprintf(out, NUMBER_BYTES, "%.*g", SIGNIFICANT, value);
}

/* The first of 15, 16 and 17 digits that reads back, found in whole numbers. With size = m / 2^s, a
   decimal d / 10^k reads back if |d 2^s - m 10^k| < 10^k / 2, which is half a step of m. NULL for
   extremes. */
static char *put_shortest(char *out, double value) {
    const double size = fabs(value);
    if (size < 1e-4 || size >= POWERS[EXACT_DIGITS - 1]) {
        return NULL;
    }
    int exponent = 0;
    const uint64_t mantissa = (uint64_t)(int64_t)(frexp(size, &exponent) * 0x1p53);
    const unsigned shift = (unsigned)(53 - exponent);
    /* log10(2) is nearly 1233 / 4096; the guess is right or one too many. */
    size_t decimals = (size_t)(EXACT_DIGITS - 1 - (((exponent + 4095) * 1233 >> 12) - 1233));
    decimals -= (mantissa * wide_power(decimals)) >> shift >= wide_power(EXACT_DIGITS);
    Wide power = wide_power(decimals);
    for (int tries = 0; tries < 3; tries++, decimals++, power *= 10) {
        const Wide scaled = mantissa * power;
        const Wide half = (Wide)1 << (shift - 1);
        const Wide rest = scaled & (2 * half - 1);
        const uint64_t below = (uint64_t)(scaled >> shift);
        const bool up = rest > half || (rest == half && below % 2 == 1);
        /* Below a power of two the steps are half as long. */
        const unsigned margin = !up && mantissa == UINT64_C(1) << 52U ? 4 : 2;
        if ((up ? 2 * half - rest : rest) * margin < power) {
            return put_decimal(out, value < 0, below + up, decimals);
        }
    }
    return NULL;
}

__attribute__((nonnull)) char *number_put_exact(char *out, double value) {
    char *end = put_unrounded(out, value);
    end = end != NULL ? end : put_shortest(out, value);
    for (int digits = EXACT_DIGITS; end == NULL; digits++) {
        const int length = snprintf(out, NUMBER_BYTES, "%.*g", digits, value);
        end = strtod(out, NULL) == value ? out + length : NULL;
    }

    return end;
}
