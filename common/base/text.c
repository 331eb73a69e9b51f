#include "base/text.h"

enum { SHOWN_BYTES = 100, DISTANCE_BYTES = 128, ASCII_RUN = 128 };

static bool is_continuation(char byte) {
    return ((unsigned char)byte & 0xC0U) == 0x80U;
}

int text_shown_length(Text text) {
    size_t length = text.length < SHOWN_BYTES ? text.length : SHOWN_BYTES;
    while (length > 0 && length < text.length && is_continuation(text.start[length])) {
        length--;
    }
    return (int)length;
}

static int folded(char byte) {
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

bool text_equal_folded(Text a, Text b) {
    size_t i = 0;
    while (i < a.length && a.length == b.length && folded(a.start[i]) == folded(b.start[i])) {
        i++;
    }
    return a.length == b.length && i == a.length;
}

/* The length of the space, tab, line end or no-break space that starts at `at`, or 0. */
static size_t space_at(Text text, size_t at) {
    const char byte = text.start[at];
    if (byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n') {
        return 1;
    }
    return at + 1 < text.length && byte == '\xC2' && text.start[at + 1] == '\xA0' ? 2 : 0;
}

Text text_trim(Text text) {
    for (size_t space = 0; text.length > 0 && (space = space_at(text, 0)) > 0;) {
        text = (Text){text.start + space, text.length - space};
    }
    while (text.length > 0) {
        if (space_at(text, text.length - 1) == 1) {
            text.length--;
        } else if (text.length > 1 && space_at(text, text.length - 2) == 2) {
            text.length -= 2;
        } else {
            break;
        }
    }
    return text;
}

bool text_split(Text *rest, char separator, Text *part) {
    if (rest->start == NULL) {
        return false;
    }
    const char *const end = memchr(rest->start, separator, rest->length);
    *part = (Text){rest->start, end == NULL ? rest->length : (size_t)(end - rest->start)};
    *rest = end == NULL ? (Text){NULL, 0} : (Text){end + 1, rest->length - part->length - 1};
    return true;
}

size_t text_count(Text text, char byte) {
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++) {
        count += text.start[i] == byte;
    }
    return count;
}

Text text_without_bom(Text text) {
    const Text mark = text_of("\xEF\xBB\xBF");
    return text_starts_with(text, mark.start) ? text_after(text, mark.length) : text;
}

void text_flatten(char *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        bytes[i] =
            (char)(bytes[i] == '\t' || bytes[i] == '\n' || bytes[i] == '\r' ? ' ' : bytes[i]);
    }
}

bool text_is_digits(Text text) {
    size_t i = 0;
    while (i < text.length && text.start[i] >= '0' && text.start[i] <= '9') {
        i++;
    }
    return i > 0 && i == text.length;
}

Text text_without_point(Text text) {
    if (text.length < 3 || !text_is(text_after(text, text.length - 2), ".0")) {
        return text;
    }
    const Text whole = {text.start, text.length - 2};
    return text_is_digits(whole) ? whole : text;
}

static Text without_leading_zeros(Text text) {
    while (text.length > 1 && text.start[0] == '0') {
        text = (Text){text.start + 1, text.length - 1};
    }
    return text;
}

static int compare_bytes(Text a, Text b) {
    const size_t shared = a.length < b.length ? a.length : b.length;
    const int order = shared > 0 ? memcmp(a.start, b.start, shared) : 0;
    return order != 0 ? order : (a.length > b.length) - (a.length < b.length);
}

int text_compare(Text a, Text b) {
    const bool a_number = text_is_digits(a);
    if (a_number != text_is_digits(b)) {
        return a_number ? -1 : 1;
    }
    if (a_number) {
        const Text a_digits = without_leading_zeros(a);
        const Text b_digits = without_leading_zeros(b);
        if (a_digits.length != b_digits.length) {
            return a_digits.length < b_digits.length ? -1 : 1;
        }
        const int order = compare_bytes(a_digits, b_digits);
        if (order != 0) {
            return order;
        }
    }
    return compare_bytes(a, b);
}

/* FNV-1a, then a multiply and shift so that the low bits can index a table. */
uint64_t text_hash(Text text, uint64_t seed) {
    uint64_t hash = seed ^ UINT64_C(0xCBF29CE484222325);
    for (size_t i = 0; i < text.length; i++) {
        hash = (hash ^ (unsigned char)text.start[i]) * UINT64_C(0x100000001B3);
    }
    hash = (hash ^ (hash >> 32U)) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ (hash >> 29U);
}

size_t text_distance(Text a, Text b) {
    const size_t rows = a.length < DISTANCE_BYTES ? a.length : DISTANCE_BYTES;
    const size_t columns = b.length < DISTANCE_BYTES ? b.length : DISTANCE_BYTES;
    size_t cost[DISTANCE_BYTES + 1];
    for (size_t j = 0; j <= columns; j++) {
        cost[j] = j;
    }
    for (size_t i = 1; i <= rows; i++) {
        size_t diagonal = cost[0];
        cost[0] = i;
        for (size_t j = 1; j <= columns; j++) {
            const size_t replace = diagonal + (folded(a.start[i - 1]) != folded(b.start[j - 1]));
            const size_t shift = 1 + (cost[j] < cost[j - 1] ? cost[j] : cost[j - 1]);
            diagonal = cost[j];
            cost[j] = replace < shift ? replace : shift;
        }
    }
    return cost[columns];
}

/* The length of the well-formed character at `at` (Unicode's table 3-7), or 0. */
static size_t character_at(Text text, size_t at) {
    const unsigned lead = (unsigned char)text.start[at];
    if (lead < 0x80) {
        return lead != 0;
    }
    const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4 || at + length > text.length) {
        return 0;
    }
    const unsigned second = (unsigned char)text.start[at + 1];
    const unsigned lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const unsigned highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    bool valid = second >= lowest && second <= highest;
    for (size_t i = 2; i < length; i++) {
        valid = valid && is_continuation(text.start[at + i]);
    }
    return valid ? length : 0;
}

/* Whether the bytes are all in 1..127. */
static bool is_ascii(const char *bytes) {
    unsigned char bits = 0;
    for (size_t i = 0; i < ASCII_RUN; i++) {
        bits |= (unsigned char)(bytes[i] | (bytes[i] - 1));
    }
    return bits < 0x80;
}

size_t text_valid_length(Text text) {
    size_t at = 0;
    while (at < text.length) {
        const size_t end = text.length - at < ASCII_RUN ? text.length : at + ASCII_RUN;
        at = end - at == ASCII_RUN && is_ascii(text.start + at) ? end : at;
        for (size_t step = 0; at < end; at += step) {
            if ((step = character_at(text, at)) == 0) {
                return at;
            }
        }
    }
    return at;
}
