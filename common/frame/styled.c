#include "frame/styled.h"

#include "frame/number.h"

enum { LONGEST_STYLED = 64 };

bool field_is_missing(Text field) {
    static const char *const marks[] = {"NA",   ".", "..",  "NaN",  "N/A",
                                        "n.a.", ":", "...", "#N/A", "NULL"};
    if (field.length > 0 && field.start[0] >= '0' && field.start[0] <= '9') {
        return false;
    }
    field = text_trim(field);
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (text_equal_folded(field, text_of(marks[i]))) {
            return true;
        }
    }
    /* Stata's .a to .z */
    return field.length == 0 || (field.length == 2 && field.start[0] == '.' &&
                                 field.start[1] >= 'a' && field.start[1] <= 'z');
}

/* The length of the prefix if the text has it at `at`, or 0. */
static size_t starts_with(Text text, size_t at, const char *prefix) {
    return text_starts_with(text_after(text, at), prefix) ? strlen(prefix) : 0;
}

/* The length of the thousands separator at `at`, or 0. */
static size_t separator_at(Text text, size_t at, char decimal) {
    const char *const separators[] = {
        decimal == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F", "\u2019"};
    size_t length = 0;
    for (size_t i = 0; length == 0 && i < COUNT_OF(separators); i++) {
        length = starts_with(text, at, separators[i]);
    }
    return length;
}

/* Takes a percent sign off the end, with the space that some languages put before it. */
static bool strip_percent(Text *field) {
    static const char *const endings[] = {"\u00A0%", "\u202F%", " %", "%"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const size_t length = strlen(endings[i]);
        if (field->length > length && starts_with(*field, field->length - length, endings[i])) {
            field->length -= length;
            return true;
        }
    }
    return false;
}

bool styled_is_percent(Text field) {
    field = text_trim(field);
    return strip_percent(&field);
}

bool styled_parse(Text field, char decimal, double *value) {
    field = text_trim(field);
    static const char hundredths[] = "e-2";
    const bool percent = strip_percent(&field);
    char plain[LONGEST_STYLED + sizeof hundredths];
    size_t length = 0;
    size_t at = starts_with(field, 0, "-") + starts_with(field, 0, "\u2212");
    if (field.length >= LONGEST_STYLED || field.length == at) {
        return false;
    }
    plain[length++] = at > 0 ? '-' : '+';
    at += at == 0 && field.start[0] == '+';
    size_t run = 0;
    bool grouped = false;
    while (at < field.length) {
        if (field.start[at] >= '0' && field.start[at] <= '9') {
            plain[length++] = field.start[at++];
            run++;
            continue;
        }
        const size_t separator = field.start[at] == decimal ? 0 : separator_at(field, at, decimal);
        if (separator == 0) {
            break;
        }
        if (run < (grouped ? 2U : 1U) || run > THOUSANDS_GROUP || plain[1] == '0') {
            return false;
        }
        at += separator;
        run = 0;
        grouped = true;
    }
    for (; at < field.length; at++) {
        if (field.start[at] == '.' && decimal != '.') {
            return false;
        }
        plain[length++] = (char)(field.start[at] == decimal ? '.' : field.start[at]);
    }
    if (percent) {
        memcpy(plain + length, hundredths, sizeof hundredths);
        length += strlen(hundredths);
    }
    return (!grouped || run == THOUSANDS_GROUP) && number_parse((Text){plain, length}, value);
}
