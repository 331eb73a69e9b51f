#include "weights/ids.h"

#include "frame/number.h"

#include <math.h>
#include <stdio.h>

size_t ids_width(const Factor *ids) {
    size_t width = 0;
    for (size_t unit = 0; unit < ids->levels; unit++) {
        const Text id = factor_key(ids, unit, 0);
        width = id.length > 1 && id.start[0] == '0' ? id.length : width;
    }
    return width;
}

static uint32_t find_exact(const Factor *ids, Text id) {
    _Static_assert(NO_UNIT == NO_LEVEL, "a unit is a level");
    return factor_find(ids, &id);
}

static uint32_t find_printed(const Factor *ids, const char *printed) {
    return find_exact(ids, text_of(printed));
}

static uint32_t find_number(const Factor *ids, size_t width, double number) {
    char printed[32];
    snprintf(printed, sizeof printed, "%.0f", number);
    uint32_t unit = find_printed(ids, printed);
    if (unit == NO_UNIT && width < sizeof printed) {
        snprintf(printed, sizeof printed, "%0*.0f", (int)width, number);
        unit = find_printed(ids, printed);
    }
    /* R prints 100000 as 1e+05. */
    snprintf(printed, sizeof printed, "%.0e", number);
    double rounded = 0;
    if (unit == NO_UNIT && number_parse(text_of(printed), &rounded) && rounded == number) {
        unit = find_printed(ids, printed);
    }
    return unit;
}

void ids_join_words(char *id, size_t length) {
    for (size_t i = 0; i < length; i++) {
        id[i] = (char)(id[i] == ' ' ? '_' : id[i]);
    }
}

static uint32_t find_loosely(const Factor *ids, size_t width, Text id) {
    char joined[256] = "";
    if (id.length >= sizeof joined) {
        return NO_UNIT;
    }
    id = text_trim(id);
    double number = 0;
    if (number_parse(id, &number) && number == floor(number) && fabs(number) < 1e15) {
        return find_number(ids, width, number);
    }
    memcpy(joined, id.start, id.length);
    ids_join_words(joined, id.length);
    return find_printed(ids, joined);
}

uint32_t ids_find(const Factor *ids, size_t width, Text id) {
    const uint32_t unit = find_exact(ids, id);
    return unit != NO_UNIT ? unit : find_loosely(ids, width, id);
}
