/* The powers of ten that reading and writing numbers share. */
#ifndef LACUNA_TABLE_DIGITS_H
#define LACUNA_TABLE_DIGITS_H

#include <stddef.h>
#include <stdint.h>

/* A word holds eight digits, one to a byte. */
enum { EXACT_DIGITS = 15, WORD = sizeof(uint64_t), WORD_POWER = 100000000 };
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

#endif
