#include "refugees/preamble.h"

#include "base/names.h"

static Text preamble_of(const Header *header) {
    return text_of(header->preamble != NULL ? header->preamble : "");
}

bool preamble_says_all(const Header *header, Side side) {
    const char *const phrases = side == SIDE_HOST ? "Country of asylum: all|Asylum: all"
                                                  : "Origin: all|Country of origin: all";
    Text line;
    for (Text rest = preamble_of(header); text_split(&rest, '\n', &line);) {
        const NameKey key = name_key(line);
        if (name_is_among(&key, phrases)) {
            return true;
        }
    }
    return false;
}

/* Takes the next run of digits off the text; 0 if there is none. */
static size_t take_number(Text *text) {
    enum { TOO_LARGE = 100000 };
    while (text->length > 0 && (text->start[0] < '0' || text->start[0] > '9')) {
        *text = text_after(*text, 1);
    }
    size_t number = 0;
    while (text->length > 0 && text->start[0] >= '0' && text->start[0] <= '9') {
        number = number < TOO_LARGE ? 10 * number + (size_t)(text->start[0] - '0') : number;
        *text = text_after(*text, 1);
    }
    return number;
}

/* The date is written 2015-11-29 or 29/04/2023. */
bool preamble_precedes_end_figures(const Header *header, size_t year) {
    enum { JUNE = 6 };
    Text line;
    for (Text rest = preamble_of(header); text_split(&rest, '\n', &line);) {
        const NameKey key = name_key(line);
        if (text_starts_with(text_of(key.letters), "dateextracted")) {
            const size_t first = take_number(&line);
            const size_t month = take_number(&line);
            const size_t third = take_number(&line);
            const size_t extracted = first > third ? first : third;
            return extracted == year || (extracted == year + 1 && month < JUNE);
        }
    }
    return false;
}
