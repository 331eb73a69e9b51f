#include "frame/censored.h"

#include "frame/styled.h"

enum { LONGEST_RANGE = 140 }; /* two numbers and a word; it bounds the search for the dash */
static const double LAST_DIGIT = 1e-9;

typedef struct {
    const char *text;
    bool upper; /* it marks the upper end */
    bool strict;
} Sign;

/* A sign stands before any that it begins with. */
static const Sign BEFORE[] = {
    {"<=", true, false},         {"=<", true, false},         {"\u2264", true, false},
    {"\u2266", true, false},     {"\u2A7D", true, false},     {"<", true, true},
    {"\uFF1C", true, true},      {"under ", true, true},      {"below ", true, true},
    {"less than ", true, true},  {"fewer than ", true, true}, {"up to ", true, false},
    {"at most ", true, false},   {">=", false, false},        {"=>", false, false},
    {"\u2265", false, false},    {"\u2267", false, false},    {"\u2A7E", false, false},
    {">", false, true},          {"\uFF1E", false, true},     {"over ", false, true},
    {"above ", false, true},     {"more than ", false, true}, {"greater than ", false, true},
    {"at least ", false, false},
};

static const Sign AFTER[] = {
    {"+", false, false},       {" or more", false, false}, {" and over", false, false},
    {" or less", true, false}, {" or fewer", true, false},
};

static const char *const DASHES[] = {"-", "\u2013", "\u2014", "\u2212", "\u2010", " to "};

static bool begins(Text text, const char *word) {
    const size_t length = strlen(word);
    return text.length >= length && text_equal_folded((Text){text.start, length}, text_of(word));
}

static bool ends(Text text, const char *word) {
    const size_t length = strlen(word);
    return text.length >= length && begins(text_after(text, text.length - length), word);
}

/* Also of the no-break spaces that word processors put around a sign. */
static Text trimmed(Text text) {
    static const char *const spaces[] = {"\u00A0", "\u202F", "\u2009"};
    text = text_trim(text);
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        if (begins(text, spaces[i])) {
            text = text_after(text, strlen(spaces[i]));
        }
        if (ends(text, spaces[i])) {
            text.length -= strlen(spaces[i]);
        }
    }
    return text_trim(text);
}

static bool parse_one_end(Text number, const Sign *sign, char decimal, Censored *cell) {
    *cell = (Censored){RANGE_ALL, sign->strict};
    return styled_parse(trimmed(number), decimal,
                        sign->upper ? &cell->ends.most : &cell->ends.least);
}

static bool parse_two_ends(Text low, Text high, char decimal, Censored *cell) {
    low = trimmed(low);
    high = trimmed(high);
    *cell = (Censored){RANGE_ALL, false};
    if (!styled_parse(low, decimal, &cell->ends.least) ||
        !styled_parse(high, decimal, &cell->ends.most)) {
        return false;
    }
    if (ends(high, "%") && !ends(low, "%")) {
        cell->ends.least /= 100; /* 1-4% */
    }
    return cell->ends.least <= cell->ends.most;
}

bool censored_parse(Text field, char decimal, Censored *cell) {
    field = trimmed(field);
    double plain = 0;
    if (field.length > LONGEST_RANGE || styled_parse(field, decimal, &plain)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(BEFORE); i++) {
        if (begins(field, BEFORE[i].text)) {
            const Text number = text_after(field, strlen(BEFORE[i].text));
            return parse_one_end(number, &BEFORE[i], decimal, cell);
        }
    }
    for (size_t i = 0; i < COUNT_OF(AFTER); i++) {
        if (ends(field, AFTER[i].text)) {
            const Text number = {field.start, field.length - strlen(AFTER[i].text)};
            return parse_one_end(number, &AFTER[i], decimal, cell);
        }
    }
    /* A dash may also be a minus, as in -5--1 or 1e-3-1, so each one is tried. */
    for (size_t at = 1; at < field.length; at++) {
        for (size_t i = 0; i < COUNT_OF(DASHES); i++) {
            if (begins(text_after(field, at), DASHES[i]) &&
                parse_two_ends((Text){field.start, at}, text_after(field, at + strlen(DASHES[i])),
                               decimal, cell)) {
                return true;
            }
        }
    }
    return false;
}

/* The largest value that is less than `end`. */
static double just_below(double end, bool whole) {
    if (whole && end == floor(end)) {
        return end - 1;
    }
    return end - LAST_DIGIT * (end != 0 ? fabs(end) : 1);
}

Range censored_range(Censored cell, bool whole) {
    Range range = cell.ends;
    if (cell.strict && isfinite(range.most)) {
        range.most = just_below(range.most, whole);
    } else if (cell.strict) {
        range.least = -just_below(-range.least, whole);
    }
    return range;
}

bool censored_is_word(Text field) {
    static const char *const stems[] = {"suppr",    "censor",       "redact",
                                        "withheld", "confidential", "masked",
                                        "secret",   "unreliable",   "too few"};
    static const char *const marks[] = {"*", "**", "***", "s", "c", "x", "d", "supp", "dsu", "lne"};
    field = trimmed(field);
    if (field.length > 2 && (begins(field, "(") || begins(field, "["))) {
        field = (Text){field.start + 1, field.length - 2};
    }
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (text_equal_folded(field, text_of(marks[i]))) {
            return true;
        }
    }
    for (size_t at = 0; at < field.length && at < LONGEST_RANGE; at++) {
        for (size_t i = 0; i < COUNT_OF(stems); i++) {
            if (begins(text_after(field, at), stems[i])) {
                return true;
            }
        }
    }
    return false;
}
