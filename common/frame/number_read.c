#include "frame/number.h"

#include "frame/digits.h"

#include <math.h>
#include <stdlib.h>

enum { WORD_DIGITS = 19, LONGEST_NUMBER = 400 };

/* digits / 10^decimals, correctly rounded: a quotient of 63 or 64 bits, with its last bit set if
   there is a remainder, rounds as the exact one does. */
static double divide_exactly(uint64_t digits, size_t decimals) {
    if (digits == 0) {
        return 0;
    }
    const uint64_t power = (uint64_t)wide_power(decimals);
    const int shift = __builtin_clzll(digits) - __builtin_clzll(power) + 63;
    const Wide scaled = (Wide)digits << (unsigned)shift;
    const uint64_t quotient = (uint64_t)(scaled / power);
    return ldexp((double)(quotient | ((Wide)quotient * power != scaled)), -shift);
}

static inline const char *read_digits(const char *at, const char *end, uint64_t *digits) {
    for (; at < end && (unsigned char)(*at - '0') < 10; at++) {
        *digits = 10 * *digits + (uint64_t)(*at - '0');
    }
    return at;
}

static bool parse_in_full(Text text, double *value) {
    char copy[LONGEST_NUMBER + 1];
    if (text.length > LONGEST_NUMBER) {
        return false;
    }
    memcpy(copy, text.start, text.length);
    copy[text.length] = '\0';
    char *end = NULL;
    *value = strtod(copy, &end);
    return end == copy + text.length && isfinite(*value);
}

bool number_parse(Text text, double *value) {
    if (text.length == 0) {
        return false;
    }
    const char *const end = text.start + text.length;
    const char *const whole = text.start + (text.start[0] == '-' || text.start[0] == '+');
    uint64_t digits = 0;
    const char *at = read_digits(whole, end, &digits);
    size_t count = (size_t)(at - whole);
    size_t decimals = 0;
    if (at < end && *at == '.') {
        const char *const fraction = at + 1;
        at = read_digits(fraction, end, &digits);
        decimals = (size_t)(at - fraction);
        count += decimals;
    }
    if (count == 0 || (at < end && *at != 'e' && *at != 'E')) {
        return false;
    }
    if (at < end || count > WORD_DIGITS) {
        return parse_in_full(text, value);
    }
    if (count > EXACT_DIGITS) {
        *value = copysign(divide_exactly(digits, decimals), text.start[0] == '-' ? -1 : 1);
        return true;
    }
    /* Both operands are exact, so the quotient is correctly rounded (Clinger 1990). */
    const double size =
        decimals > 0 ? (double)(int64_t)digits / POWERS[decimals] : (double)(int64_t)digits;
    *value = text.start[0] == '-' ? -size : size;
    return true;
}

/* False for all but the commonest forms. */
static inline bool parse_unsigned(Text field, double *value) {
    if (digits_read(field, value)) {
        return true;
    }
    const uint64_t head = get_word(field.start);

    /* Up to 15 digits with a point among the first eight: close the gap, and read them as one. */
    const size_t point = (size_t)__builtin_ctzll(non_digits(head) | UINT64_C(1) << 63U) / 8;
    if (field.length < 2 || field.length > 2 * WORD || point >= field.length ||
        field.start[point] != '.') {
        return false;
    }
    const Wide bytes = (Wide)get_word(field.start + WORD) << 64U | head;
    const Wide before = (UINT64_C(1) << (8 * point)) - 1;
    const Wide digits = ((bytes & before) | (bytes >> 8U & ~before)) << (136 - 8 * field.length);
    const uint64_t low = (uint64_t)(digits >> 64U);
    if ((non_digits((uint64_t)digits) | non_digits(low)) != 0) {
        return false;
    }
    *value = (double)(gather_digits((uint64_t)digits) * WORD_POWER + gather_digits(low)) /
             POWERS[field.length - 1 - point];
    return true;
}

bool field_number(Text field, double *value) {
    const bool negative = field.length > 0 && field.start[0] == '-';
    if (!parse_unsigned((Text){field.start + negative, field.length - negative}, value)) {
        return number_parse(field, value);
    }
    *value = negative ? -*value : *value;
    return true;
}
