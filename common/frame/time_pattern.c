#include "frame/time_pattern.h"

#include "frame/calendar.h"

#include <stdio.h>

enum { YEAR_DIGITS = 4, SHORT_NAME = 3, MOST_FIELDS = 4 };

const TimePattern TIME_PATTERNS[] = {{"Y-M-DZ", TIME_DAY},
                                     {"Y/M/DZ", TIME_DAY},
                                     {"D.M.YZ", TIME_DAY},
                                     {"M/D/YZ", TIME_DAY},
                                     {"D/M/YZ", TIME_DAY},
                                     {"D_B_YZ", TIME_DAY},
                                     {"YwS", TIME_STATA_WEEK},
                                     {"Y_wW", TIME_WEEK},
                                     {"Y-M", TIME_MONTH},
                                     {"Y/M", TIME_MONTH},
                                     {"M/Y", TIME_MONTH},
                                     {"Y_mM", TIME_MONTH},
                                     {"B_Y", TIME_MONTH},
                                     {"Y_B", TIME_MONTH},
                                     {"Y_qQ", TIME_QUARTER},
                                     {"qQ_Y", TIME_QUARTER},
                                     {"Y_hH", TIME_HALF},
                                     {"Y_sH", TIME_HALF},
                                     {"yrY", TIME_YEAR},
                                     {"Y [yrY]", TIME_YEAR},
                                     {"YmM [YmM]", TIME_MONTH},
                                     {"YqQ [YqQ]", TIME_QUARTER},
                                     {0}};

static const char *const MONTH_NAMES[] = {"January",   "February", "March",    "April",
                                          "May",       "June",     "July",     "August",
                                          "September", "October",  "November", "December"};

typedef struct {
    char letter;
    Text text;
    int value;
} Field;

static size_t take_digits(Text text, size_t most, int *value) {
    size_t length = 0;
    *value = 0;
    for (; length < most && length < text.length && text_is_digits((Text){text.start + length, 1});
         length++) {
        *value = 10 * *value + text.start[length] - '0';
    }
    return length;
}

static size_t take_month_name(Text text, int *month) {
    for (*month = 1; *month <= MONTHS_A_YEAR; ++*month) {
        const char *const name = MONTH_NAMES[*month - 1];
        const size_t lengths[] = {strlen(name), SHORT_NAME};
        for (size_t i = 0; i < COUNT_OF(lengths); i++) {
            if (lengths[i] <= text.length &&
                text_equal_folded((Text){text.start, lengths[i]}, (Text){name, lengths[i]})) {
                return lengths[i];
            }
        }
    }
    return 0;
}

/* The length of the field at the start of the text, or 0. */
static size_t take_field(char letter, Text text, int *value) {
    if (letter == 'B') {
        return take_month_name(text, value);
    }
    if (letter == 'Y') {
        return take_digits(text, YEAR_DIGITS, value) == YEAR_DIGITS ? YEAR_DIGITS : 0;
    }
    return take_digits(text, 2, value);
}

static bool is_midnight(Text text) {
    static const char *const endings[] = {"",          " 00:00:00",  " 00:00",       " 0:00",
                                          "T00:00:00", "T00:00:00Z", " 00:00:00 UTC"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (text_is(text, endings[i])) {
            return true;
        }
    }
    return false;
}

/* Gives the number of fields, or 0 if the text does not have the pattern's shape. */
static size_t split_fields(const char *letters, Text text, Field *fields) {
    size_t count = 0;
    for (; *letters != '\0' && *letters != 'Z'; letters++) {
        size_t length = text.length > 0;
        if (*letters == '_') {
            length = length > 0 && strchr("-/ ", text.start[0]) != NULL;
        } else if (*letters >= 'A' && *letters <= 'Z') {
            length = take_field(*letters, text, &fields[count].value);
            fields[count].letter = *letters;
            fields[count++].text = (Text){text.start, length};
        } else if (!text_equal_folded((Text){text.start, length}, (Text){letters, 1}) ||
                   (letters[1] == 'S' && text.start[0] != 'w')) { /* 2020W05 is ISO's */
            length = 0;
        }
        if (length == 0 && *letters != '_') {
            return 0;
        }
        text = text_after(text, length);
    }
    return text.length == 0 || (*letters == 'Z' && is_midnight(text)) ? count : 0;
}

static int parts_in_year(TimeUnit unit, int year) {
    if (unit == TIME_WEEK) {
        return (int)(calendar_first_week(year + 1) - calendar_first_week(year));
    }
    if (unit == TIME_DAY) {
        return MONTHS_A_YEAR;
    }
    return unit == TIME_YEAR ? 1 : (int)time_season(unit);
}

bool time_pattern_match(TimePattern pattern, Text text, TimeMatch *match) {
    Field fields[MOST_FIELDS];
    const size_t count =
        text.length < TIME_BYTES / 2 ? split_fields(pattern.letters, text, fields) : 0;
    Date date = {0, 1, 1}; /* its month is any part of the year */
    *match = (TimeMatch){0};
    for (const Field *field = fields; field < fields + count; field++) {
        if (field->letter == 'Y') {
            date.year = field->value;
        } else {
            *(field->letter == 'D' ? &date.day : &date.month) = field->value;
            match->padded |= field->text.start[0] == '0';
            match->unpadded |= field->text.length == 1;
        }
    }
    const int parts = parts_in_year(pattern.unit, date.year);
    if (count == 0 || date.month < 1 || date.month > parts) {
        return false;
    }
    match->part = date.month;
    if (pattern.unit == TIME_DAY) {
        match->count = calendar_days(date);
        return date.day >= 1 && date.day <= calendar_month_length(date.year, date.month);
    }
    const int64_t first =
        pattern.unit == TIME_WEEK ? calendar_first_week(date.year) : (int64_t)date.year * parts;
    match->count = first + date.month - 1;
    return true;
}

/* As a Date whose month is any part of the year. */
static Date date_of(TimeUnit unit, int64_t count) {
    enum { MONDAY_TO_THURSDAY = 3 };
    if (unit == TIME_DAY) {
        return calendar_date(count);
    }
    if (unit == TIME_WEEK) {
        const int year = calendar_date(calendar_monday(count) + MONDAY_TO_THURSDAY).year;
        return (Date){year, (int)(count - calendar_first_week(year)) + 1, 1};
    }
    const int64_t parts = parts_in_year(unit, 0);
    return (Date){(int)(count / parts), (int)(count % parts) + 1, 1};
}

/* In the example's case and length. */
static int put_month_name(Text example, int month, char *out) {
    const char *const name = MONTH_NAMES[month - 1];
    const size_t length = example.length > SHORT_NAME ? strlen(name) : SHORT_NAME;
    for (size_t i = 0; i < length; i++) {
        const bool lower = example.start[i > 0] >= 'a';
        out[i] = (char)(lower ? name[i] | ('a' - 'A') : name[i] & ~('a' - 'A'));
    }
    return (int)length;
}

static int put_field(const Field *field, Date date, bool padded, char *out) {
    enum { ROOM = 12 };
    switch (field->letter) {
    case 'Y':
        return snprintf(out, ROOM, "%04d", date.year);
    case 'B':
        return put_month_name(field->text, date.month, out);
    case 'Q':
    case 'H':
        return snprintf(out, ROOM, "%0*d", (int)field->text.length, date.month);
    default:
        return snprintf(out, ROOM, "%0*d", padded ? 2 : 1,
                        field->letter == 'D' ? date.day : date.month);
    }
}

Text time_pattern_write(TimePattern pattern, Text example, bool padded, int64_t count, char *room) {
    Field fields[MOST_FIELDS];
    const size_t field_count = split_fields(pattern.letters, example, fields);
    const Date date = date_of(pattern.unit, count);
    const char *from = example.start;
    char *out = room;
    for (const Field *field = fields; field < fields + field_count; field++) {
        out = (char *)memcpy(out, from, (size_t)(field->text.start - from)) +
              (field->text.start - from);
        out += put_field(field, date, padded, out);
        from = field->text.start + field->text.length;
    }
    const size_t rest = (size_t)(example.start + example.length - from);
    memcpy(out, from, rest);
    return (Text){room, (size_t)(out - room) + rest};
}
