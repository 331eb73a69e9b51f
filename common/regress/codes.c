#include "regress/codes.h"

static bool is_pointed(Text code) {
    return text_without_point(code).length < code.length;
}

Spelling spelling_of(const Factor *factor, size_t part) {
    Spelling spelling = {0};
    for (size_t level = 0; level < factor->levels; level++) {
        spelling.pointed |= is_pointed(factor_key(factor, level, part));
    }
    return spelling;
}

Text spelling_apply(Spelling *spelling, Text code) {
    code = text_without_point(code);
    if (!spelling->pointed || !text_is_digits(code) || code.length + 2 > sizeof spelling->room) {
        return code;
    }
    memcpy(spelling->room, code.start, code.length);
    spelling->room[code.length] = '.';
    spelling->room[code.length + 1] = '0';
    return (Text){spelling->room, code.length + 2};
}

uint32_t codes_find_padded(const Factor *factor, Text code) {
    enum { LONGEST = 24 };
    uint32_t found = factor_find(factor, &code);
    if (found != NO_LEVEL || code.length > LONGEST || !text_is_digits(text_without_point(code))) {
        return found;
    }
    while (code.length > 1 && code.start[0] == '0' && code.start[1] != '.') {
        code = (Text){code.start + 1, code.length - 1};
    }
    char padded[LONGEST];
    memset(padded, '0', sizeof padded);
    memcpy(padded + LONGEST - code.length, code.start, code.length);
    for (size_t length = code.length; found == NO_LEVEL && length <= LONGEST; length++) {
        found = factor_find(factor, &(Text){padded + LONGEST - length, length});
    }
    return found;
}
