/* Powers of ten, and decimal digits a word at a time. */
#ifndef LACUNA_FRAME_DIGITS_H
#define LACUNA_FRAME_DIGITS_H

#include "frame/field.h"

/* A word holds eight digits, one to a byte. */
enum { EXACT_DIGITS = 15, WORD_POWER = 100000000 };
#define EACH_BYTE UINT64_C(0x0101010101010101)

/* All exact in a double. */
static const double POWERS[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

typedef unsigned __int128 Wide;

/* Up to 10^38. */
static inline Wide wide_power(size_t exponent) {
    const size_t part = exponent < EXACT_DIGITS ? exponent : EXACT_DIGITS;
    const Wide power = (uint64_t)(int64_t)POWERS[part];
    return part == exponent ? power : power * wide_power(exponent - part);
}

static inline uint64_t get_word(const char *at) {
    uint64_t word = 0;
    memcpy(&word, at, sizeof word);
    return word ^ EACH_BYTE * '0';
}

/* The top bit of each byte that is above 9. */
static inline uint64_t non_digits(uint64_t word) {
    return (((word & EACH_BYTE * 0x7F) + EACH_BYTE * (0x80 - 10)) | word) & EACH_BYTE * 0x80;
}

/* Eight digits, the first in the lowest byte, as a number. */
static inline int64_t gather_digits(uint64_t word) {
    word = (word * 10 + (word >> 8U)) & UINT64_C(0x00FF00FF00FF00FF);
    word = (word * 100 + (word >> 16U)) & UINT64_C(0x0000FFFF0000FFFF);
    return (int64_t)((word * 10000 + (word >> 32U)) & UINT32_MAX);
}

/* False unless a field, which lies in a Buffer, is one to eight digits. */
static inline bool digits_read(Text field, double *value) {
    if (field.length - 1 >= WORD) {
        return false;
    }
    const uint64_t digits = get_word(field.start) << (64 - 8 * field.length);
    *value = (double)gather_digits(digits);
    return non_digits(digits) == 0;
}

#endif
