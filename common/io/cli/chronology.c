#include "io/cli/chronology.h"

#include "frame/calendar.h"
#include "io/import/moment.h"

/* The first day of a period. Stata's weeks start on 1 January, and its last takes the rest. */
static int64_t first_day(TimeUnit unit, int64_t count) {
    if (unit == TIME_DAY || unit == TIME_WEEK) {
        return unit == TIME_DAY ? count : calendar_monday(count);
    }
    const int64_t periods = unit == TIME_YEAR ? 1 : (int64_t)time_season(unit);
    const int year = (int)(count / periods);
    const int64_t part = count % periods;
    if (unit == TIME_STATA_WEEK) {
        return calendar_days((Date){year, 1, 1}) + DAYS_A_WEEK * part;
    }
    return calendar_days((Date){year, (int)(part * MONTHS_A_YEAR / periods) + 1, 1});
}

static bool has_year(Text text) {
    size_t digits = 0;
    for (size_t i = 0; i < text.length && digits < strlen("2020"); i++) {
        digits = text.start[i] >= '0' && text.start[i] <= '9' ? digits + 1 : 0;
    }
    return digits == strlen("2020");
}

bool interval_read(Text text, Interval *interval) {
    *interval = (Interval){0};
    if (!has_year(text)) {
        return false;
    }
    TimeUnit unit = TIME_YEAR;
    double count = text_plain_number(text);
    if (moment_read(VARIABLE_CLOCK, text, &interval->first)) {
        interval->last = interval->first;
        return true;
    }
    if (text_is_digits(text) ? count < 1000 || count > 9999 : !time_parse(text, &unit, &count)) {
        return false;
    }
    const double instant = 0.001;
    interval->unit = unit;
    interval->first = (double)first_day(unit, (int64_t)count) * SECONDS_A_DAY;
    interval->last = (double)first_day(unit, (int64_t)count + 1) * SECONDS_A_DAY - instant;
    return true;
}

int column_time_units(const Column *column) {
    unsigned units = 0;
    for (size_t code = 0; code < column->entries; code++) {
        Interval interval;
        units |= interval_read(column_entry(column, code), &interval) ? 1U << interval.unit : 0;
    }
    return __builtin_popcount(units);
}

bool intervals_compare(Interval left, Text sign, Interval right) {
    const bool before = left.last < right.first;
    const bool after = left.first > right.last;
    if (!before && !after) {
        return sign.length == 2 && sign.start[0] != '~';
    }
    return sign.start[0] == '~' || sign.start[0] == (before ? '<' : '>');
}
