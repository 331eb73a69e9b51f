#include "frame/time.h"

#include "frame/calendar.h"
#include "frame/column.h"
#include "frame/number.h"
#include "frame/time_pattern.h"

#include <stdio.h>
#include <stdlib.h>

/* Digits are taken for a calendar only in these years. */
enum { FIRST_YEAR = 1700, LAST_YEAR = 2200, LAST_DAY = 31, YEAR_DIGITS = 4 };

typedef struct {
    const Table *table;
    size_t index;
    const Column *column; /* its spellings, each once */
    TimeForm *form;
    double *times;
    Error *error;
} Reading;

static Text entry(const Reading *reading, size_t code) {
    return text_trim(column_entry(reading->column, code));
}

static size_t first_row(const Reading *reading, size_t code) {
    size_t row = 0;
    while (!text_equal(table_field(reading->table, row, reading->index),
                       column_entry(reading->column, code))) {
        row++;
    }
    return row;
}

#define entry_error(reading, code, ...)                                                            \
    table_error((reading)->table, first_row(reading, code), (reading)->index, (reading)->error,    \
                __VA_ARGS__)

/* How a pattern fits a column. */
typedef struct {
    size_t matched; /* entries, before the first that it does not fit */
    int least_part;
    int most_part;
} Fit;

/* Leaves the times and the form as that pattern has them. */
static Fit try_pattern(const Reading *reading, TimePattern pattern) {
    Fit fit = {0, INT32_MAX, 0};
    bool padded = false;
    bool unpadded = false;
    Text example = {"", 0};
    for (TimeMatch match; fit.matched < reading->column->entries &&
                          time_pattern_match(pattern, entry(reading, fit.matched), &match);
         fit.matched++) {
        reading->times[fit.matched] = (double)match.count;
        fit.least_part = match.part < fit.least_part ? match.part : fit.least_part;
        fit.most_part = match.part > fit.most_part ? match.part : fit.most_part;
        padded |= match.padded;
        unpadded |= match.unpadded;
        if (entry(reading, fit.matched).length > example.length) {
            example = entry(reading, fit.matched);
        }
    }
    /* With only two-digit parts to go by: Stata's 2020m11 is followed by 2021m1. */
    const bool from_stata = example.length > YEAR_DIGITS && pattern.letters[0] == 'Y' &&
                            strchr("mw", example.start[YEAR_DIGITS]) != NULL;
    *reading->form = (TimeForm){.unit = pattern.unit,
                                .written = pattern.unit,
                                .pattern = pattern.letters,
                                .padded = padded || !(unpadded || from_stata)};
    snprintf(reading->form->example, TIME_BYTES, "%.*s", (int)example.length, example.start);
    return fit;
}

static bool fits(const Reading *reading, TimePattern pattern) {
    return try_pattern(reading, pattern).matched == reading->column->entries;
}

/* Makes `size` of the present unit one period, if all times lie at the same place in theirs. */
static bool coarsen(const Reading *reading, TimeUnit unit, int64_t size, int64_t offset) {
    double *const times = reading->times;
    const int64_t first = (int64_t)times[0] + offset;
    const int64_t phase = first - size * floor_divide(first, size);
    for (size_t code = 0; code < reading->column->entries; code++) {
        if (((int64_t)times[code] + offset - first) % size != 0) {
            return false;
        }
    }
    for (size_t code = 0; code < reading->column->entries; code++) {
        times[code] = (double)floor_divide((int64_t)times[code] + offset, size);
    }
    reading->form->unit = unit;
    reading->form->phase = phase;
    return true;
}

/* Dates stand for months if each is on one day of its month, or on the last if that is earlier. */
static bool dates_to_months(const Reading *reading) {
    const size_t entries = reading->column->entries;
    int day = 1;
    bool ends = true;
    for (size_t code = 0; code < entries; code++) {
        const Date date = calendar_date((int64_t)reading->times[code]);
        day = date.day > day ? date.day : day;
        ends = ends && date.day == calendar_month_length(date.year, date.month);
    }
    day = ends ? LAST_DAY : day;
    for (size_t code = 0; code < entries; code++) {
        const Date date = calendar_date((int64_t)reading->times[code]);
        if (date.day != day && date.day != calendar_month_length(date.year, date.month)) {
            return false;
        }
    }
    for (size_t code = 0; code < entries; code++) {
        const Date date = calendar_date((int64_t)reading->times[code]);
        reading->times[code] = date.year * MONTHS_A_YEAR + date.month - 1;
    }
    reading->form->unit = TIME_MONTH;
    reading->form->day = day;
    return true;
}

/* R writes a month, a quarter or a year as one of its dates. */
static void find_period(const Reading *reading) {
    if (reading->column->entries < 2 || reading->form->unit != TIME_DAY) {
        return;
    }
    if (!dates_to_months(reading)) {
        coarsen(reading, TIME_WEEK, DAYS_A_WEEK, -calendar_monday(0));
    } else if (!coarsen(reading, TIME_YEAR, MONTHS_A_YEAR, 0)) {
        coarsen(reading, TIME_QUARTER, MONTHS_A_YEAR / 4, 0);
    }
}

static bool refuse_day_or_month(const Reading *reading) {
    return entry_error(reading, 0,
                       "'%.*s' may have its day or its month first; write dates as 2020-03-31",
                       TEXT_ARGS(entry(reading, 0)));
}

static bool read_spelled(const Reading *reading) {
    const TimePattern day_first = {"D/M/YZ", TIME_DAY};
    size_t fault = 0;
    for (const TimePattern *pattern = TIME_PATTERNS; pattern->letters != NULL; pattern++) {
        const size_t matched = try_pattern(reading, *pattern).matched;
        if (matched < reading->column->entries) {
            fault = matched > fault ? matched : fault;
            continue;
        }
        if (pattern->letters[0] == 'M' && pattern->unit == TIME_DAY) {
            if (fits(reading, day_first)) {
                return refuse_day_or_month(reading);
            }
            try_pattern(reading, *pattern);
        }
        find_period(reading);
        return true;
    }
    double number = 0;
    while (fault + 1 < reading->column->entries &&
           styled_parse(entry(reading, fault), '.', &number)) {
        fault++;
    }
    return entry_error(reading, fault,
                       "'%.*s' is not a time like the others; every row needs one, in one form "
                       "such as 2020, 2020-Q1, 2020-03, 2020-W05 or 2020-03-31",
                       TEXT_ARGS(entry(reading, fault)));
}

static bool refuse_digits(const Reading *reading, size_t code) {
    return entry_error(reading, code,
                       "'%.*s' may be a date or a plain number; write times as 2020-Q1, 2020-03, "
                       "2020-W05 or 2020-03-31, or number the periods from 1",
                       TEXT_ARGS(entry(reading, code)));
}

/* What the entries look like as digits that begin with a year. */
typedef struct {
    bool dated;    /* all begin with a likely year, and go on */
    bool crosses;  /* the years differ */
    bool one_part; /* the rest does not */
    size_t length; /* of all of them, or 0 */
    char mark;     /* after the year in all of them: a point, a comma or 0 */
} Digits;

static Digits survey_digits(const Reading *reading) {
    const Text first = entry(reading, 0);
    Digits digits = {first.length > YEAR_DIGITS, false, true, first.length};
    digits.mark = (char)(digits.dated && !text_is_digits(first) ? first.start[YEAR_DIGITS] : 0);
    for (size_t code = 0; digits.dated && code < reading->column->entries; code++) {
        const Text text = entry(reading, code);
        const size_t rest = YEAR_DIGITS + (digits.mark != 0);
        const uint32_t year =
            text.length > rest ? text_plain_number((Text){text.start, YEAR_DIGITS}) : 0;
        digits.dated = year >= FIRST_YEAR && year <= LAST_YEAR &&
                       text_is_digits(text_after(text, rest)) &&
                       (digits.mark == 0 || text.start[YEAR_DIGITS] == digits.mark);
        digits.crosses |= digits.dated && memcmp(text.start, first.start, YEAR_DIGITS) != 0;
        digits.one_part &=
            digits.dated && text_equal(text_after(text, rest), text_after(first, rest));
        digits.length = text.length == digits.length ? digits.length : 0;
    }
    return digits;
}

typedef enum { PLAIN, CALENDAR, EITHER } Verdict;

/* 202011, 20204 and 2020.4: the largest part tells quarters from months and weeks. Within one year
   all readings have the same spacing, so only a turn of the year can be in doubt. */
static Verdict judge_parts(const Reading *reading, Digits digits) {
    enum { QUARTERS = 4, LATE_WEEK = 52 };
    const size_t entries = reading->column->entries;
    const bool marked = digits.mark != 0;
    const bool pointed = digits.mark == '.';
    const TimePattern quarters = {marked ? (pointed ? "Y.Q" : "Y,Q") : "YQ", TIME_QUARTER};
    const TimePattern months = {marked ? (pointed ? "Y.M" : "Y,M") : "YM", TIME_MONTH};
    const size_t part_digits = digits.length - YEAR_DIGITS - marked;
    if (part_digits == 1) {
        const Fit fit = try_pattern(reading, quarters);
        if (digits.one_part) {
            return PLAIN;
        }
        if (fit.matched == entries) {
            const bool turns = fit.least_part == 1 && fit.most_part == QUARTERS;
            return turns || !digits.crosses ? CALENDAR : EITHER;
        }
        return marked && digits.crosses && fits(reading, months) ? EITHER : PLAIN;
    }
    const Fit fit = try_pattern(reading, months);
    if (fit.matched == entries && (digits.length == 0 || part_digits == 2)) {
        /* A spreadsheet turns 2020.10 into 2020.1, so parts of mixed length cannot be trusted. */
        const bool clear = fit.most_part > QUARTERS || digits.one_part || !digits.crosses;
        return clear && digits.length > 0 ? CALENDAR : EITHER;
    }
    const Fit weeks = try_pattern(reading, (TimePattern){"YW", TIME_WEEK});
    if (weeks.matched < entries || !digits.crosses) {
        return PLAIN;
    }
    return weeks.most_part >= LATE_WEEK ? CALENDAR : EITHER;
}

static bool read_plain(const Reading *reading) {
    bool years = true;
    *reading->form = (TimeForm){0};
    for (size_t code = 0; code < reading->column->entries; code++) {
        double *const time = &reading->times[code];
        if (!number_parse(entry(reading, code), time) &&
            !styled_parse(entry(reading, code), ',', time)) {
            return read_spelled(reading);
        }
        years = years && *time == floor(*time) && *time >= FIRST_YEAR && *time <= LAST_YEAR;
    }
    reading->form->unit = reading->form->written = years ? TIME_YEAR : TIME_NUMBER;
    return true;
}

static bool read_times(const Reading *reading) {
    enum { DATE_DIGITS = 8 };
    const Digits digits = reading->column->entries > 0 ? survey_digits(reading) : (Digits){0};
    if (!digits.dated || (digits.mark != 0 && digits.mark != '.' && digits.mark != ',') ||
        (digits.mark == 0 && digits.length == 0)) {
        return read_plain(reading);
    }
    if (digits.mark == 0 && digits.length == DATE_DIGITS) {
        const size_t matched = try_pattern(reading, (TimePattern){"YMD", TIME_DAY}).matched;
        if (matched < reading->column->entries) {
            return matched == 0 ? read_plain(reading) : refuse_digits(reading, matched);
        }
        find_period(reading);
        return true;
    }
    const Verdict verdict = judge_parts(reading, digits);
    return verdict == PLAIN ? read_plain(reading)
                            : verdict == CALENDAR || refuse_digits(reading, 0);
}

bool table_times(const Table *table, size_t column, TimeForm *form, double *times, Error *error) {
    const Column *const own = &table->column[column];
    Column distinct = column_distinct(own);
    const Reading reading = {
        table, column, &distinct, form, calloc(distinct.entries + 1, sizeof *times), error};
    const bool ok = column_failed(&distinct) || reading.times == NULL ? error_memory(error)
                                                                      : read_times(&reading);
    for (size_t code = 0; ok && code < own->entries; code++) {
        times[code] = reading.times[column_code(&distinct, code)];
    }
    free(reading.times);
    column_free(&distinct);
    return ok;
}

bool time_parse(Text text, TimeUnit *unit, double *time) {
    for (const TimePattern *pattern = TIME_PATTERNS; pattern->letters != NULL; pattern++) {
        TimeMatch match;
        /* One date cannot tell whether its day or its month is first. */
        const bool unsure = strstr(pattern->letters, "/YZ") != NULL;
        if (!unsure && time_pattern_match(*pattern, text_trim(text), &match)) {
            *unit = pattern->unit;
            *time = (double)match.count;
            return true;
        }
    }
    return false;
}

/* The day that stands for a longer period. */
static int64_t day_of(const TimeForm *form, int64_t period) {
    if (form->unit == TIME_WEEK) {
        return calendar_monday(period) + form->phase;
    }
    const int64_t months =
        form->unit == TIME_YEAR ? MONTHS_A_YEAR : MONTHS_A_YEAR / (int64_t)time_season(form->unit);
    const int64_t month = period * months + form->phase;
    Date date = {(int)(month / MONTHS_A_YEAR), (int)(month % MONTHS_A_YEAR) + 1, form->day};
    const int length = calendar_month_length(date.year, date.month);
    date.day = date.day < length ? date.day : length;
    return calendar_days(date);
}

Text time_write(const TimeForm *form, double time, char *room) {
    if (form->pattern == NULL) {
        char text[NUMBER_BYTES + BUFFER_SLACK];
        const size_t length = (size_t)(number_put_exact(text, time) - text);
        return (Text){memcpy(room, text, length), length};
    }
    const int64_t count = form->unit == form->written ? (int64_t)time : day_of(form, (int64_t)time);
    return time_pattern_write((TimePattern){form->pattern, form->written}, text_of(form->example),
                              form->padded, count, room);
}

static const struct {
    const char *name;
    size_t season;
} UNITS[] = {[TIME_NUMBER] = {"plain numbers", 0}, [TIME_DAY] = {"days", 7},
             [TIME_WEEK] = {"weeks", 52},          [TIME_STATA_WEEK] = {"Stata's weeks", 52},
             [TIME_MONTH] = {"months", 12},        [TIME_QUARTER] = {"quarters", 4},
             [TIME_HALF] = {"half-years", 2},      [TIME_YEAR] = {"years", 0}};

size_t time_season(TimeUnit unit) {
    return UNITS[unit].season;
}

const char *time_unit_name(TimeUnit unit) {
    return UNITS[unit].name;
}
