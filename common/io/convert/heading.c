#include "io/convert/heading.h"

#include "frame/calendar.h"

#include <ctype.h>

enum { YEAR_DIGITS = 4, FIRST_YEAR = 1000, LAST_YEAR = 2999, LONGEST_MARK = 4 };

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

/* What stands before a time, without the mark between or the X that R adds. */
static Text stem_before(const char *name, size_t length) {
    while (length > 0 && strchr("_.- ", name[length - 1]) != NULL) {
        length--;
    }
    return (Text){name, length == 1 && name[0] == 'X' ? 0 : length};
}

/* Where a name's year would end: before a mark as in "1990 [YR1990]", "2019 (p)", "2020*" or
   "2018.0", but not in 1990-1995 or "2001 census". */
static size_t year_end(const char *name) {
    const size_t first = name[0] == 'X';
    if (strspn(name + first, "0123456789") != YEAR_DIGITS) {
        return strlen(name);
    }
    const char *const mark = name + first + YEAR_DIGITS;
    const bool marked = strstr(mark, "YR") != NULL ||
                        (strlen(mark) <= LONGEST_MARK && strpbrk(mark, "123456789") == NULL);
    return marked ? first + YEAR_DIGITS : strlen(name);
}

/* The "pop" of "1990_pop", or NULL. */
static const char *stem_after_year(const char *name) {
    const char *const year = name + (name[0] == 'X');
    const bool follows = strspn(year, "0123456789") == YEAR_DIGITS && year[YEAR_DIGITS] == '_' &&
                         isalpha((unsigned char)year[YEAR_DIGITS + 1]) &&
                         strstr(year, "YR") == NULL;
    return follows ? year + YEAR_DIGITS + 1 : NULL;
}

static Heading read_year(const char *name) {
    const char *const after = stem_after_year(name);
    const size_t end = after != NULL ? (size_t)(after - 1 - name) : year_end(name);
    size_t start = end;
    while (start > 0 && is_digit(name[start - 1])) {
        start--;
    }
    const Text written = {name + start, end - start};
    const uint32_t year = text_plain_number(written);
    if (year < FIRST_YEAR || year > LAST_YEAR) {
        return (Heading){TIME_NUMBER};
    }
    return (Heading){TIME_YEAR, year, written,
                     after != NULL ? text_of(after) : stem_before(name, start)};
}

static bool read_shorter_than_year(Text text, Heading *heading) {
    heading->written = text;
    return time_parse(text, &heading->unit, &heading->time) && heading->unit != TIME_YEAR;
}

/* "Q1 2020" and "Mar 2020" are times, but q1_2020 and mar2020 are a variable and its year. */
static Heading read_period(const char *name) {
    Heading heading = {.stem = text_of("")};
    /* The World Bank repeats the time in brackets, which R turns into points. */
    const char *const bracket = strstr(name, name[0] == 'X' ? ".." : " [");
    const Text whole = {name, bracket != NULL ? (size_t)(bracket - name) : strlen(name)};
    if (strpbrk(name, " -") != NULL && read_shorter_than_year(whole, &heading)) {
        return heading;
    }
    for (size_t at = 0; at < whole.length; at++) {
        const bool starts_number = is_digit(name[at]) && (at == 0 || !is_digit(name[at - 1]));
        if (starts_number && read_shorter_than_year(text_after(whole, at), &heading)) {
            heading.stem = stem_before(name, at);
            return heading;
        }
        if (name[at] == '_' && is_digit(name[0]) &&
            read_shorter_than_year((Text){name, at}, &heading)) {
            heading.stem = text_after(whole, at + 1);
            return heading;
        }
    }
    return (Heading){TIME_NUMBER};
}

/* As 2010-11 may be a fiscal year. */
static bool may_span_years(const Heading *heading) {
    const int64_t month = (int64_t)heading->time;
    return heading->unit == TIME_MONTH && heading->written.length == strlen("2010-11") &&
           !isalpha((unsigned char)heading->written.start[YEAR_DIGITS]) &&
           (month / MONTHS_A_YEAR) % 100 == month % MONTHS_A_YEAR;
}

void headings_read(const Header *header, Heading *headings) {
    bool fiscal = true;
    for (size_t column = 0; column < header->columns; column++) {
        Heading *const heading = &headings[column];
        *heading = read_period(header->names[column]);
        fiscal &= heading->unit != TIME_MONTH || may_span_years(heading);
        if (heading->unit == TIME_NUMBER) {
            *heading = read_year(header->names[column]);
        }
    }
    for (size_t column = 0; fiscal && column < header->columns; column++) {
        if (headings[column].unit == TIME_MONTH) {
            headings[column].unit = TIME_NUMBER;
        }
    }
}
