#include "io/import/moment.h"

#include "frame/calendar.h"

#include <math.h>
#include <stdio.h>

enum { STATA_YEAR = 1960, STATA_DAYS_BEFORE_1970 = 3653, MILLISECONDS_A_DAY = 86400000 };

static const struct {
    const char *format;
    int periods;
} TIMES[] = {[VARIABLE_DATE] = {"%td"},       [VARIABLE_CLOCK] = {"%tc"},
             [VARIABLE_WEEK] = {"%tw", 52},   [VARIABLE_MONTH] = {"%tm", MONTHS_A_YEAR},
             [VARIABLE_QUARTER] = {"%tq", 4}, [VARIABLE_HALF] = {"%th", 2}};

int moment_periods(VariableType type) {
    return TIMES[type].periods;
}

const char *stata_time_format(VariableType type) {
    return TIMES[type].format;
}

static int write_day(int64_t days, char *room) {
    const Date date = calendar_date(days);
    return snprintf(room, MOMENT_BYTES, "%04d-%02d-%02d", date.year, date.month, date.day);
}

static int write_clock(int64_t milliseconds, char *room) {
    const int64_t days = floor_divide(milliseconds, MILLISECONDS_A_DAY);
    const int left = (int)(milliseconds - days * MILLISECONDS_A_DAY);
    const int length = write_day(days, room);
    const int clock = snprintf(room + length, MOMENT_BYTES / 2, " %02d:%02d:%02d.%03d",
                               left / 3600000, left / 60000 % 60, left / 1000 % 60, left % 1000);
    return length + clock - (left % 1000 == 0 ? (int)strlen(".000") : 0);
}

Text moment_write(VariableType type, double value, char *room) {
    const double farthest = type == VARIABLE_CLOCK ? 1e14 : 1e9;
    if (!(fabs(value) < farthest)) {
        return text_of("");
    }
    const int64_t whole = (int64_t)floor(value);
    int length = 0;
    if (type == VARIABLE_DATE) {
        length = write_day(whole, room);
    } else if (type == VARIABLE_CLOCK) {
        length = write_clock(llround(value * 1000), room);
    } else {
        const int64_t year = floor_divide(whole, TIMES[type].periods);
        length = snprintf(room, MOMENT_BYTES, "%04d%c%d", (int)year, TIMES[type].format[2],
                          (int)(whole - year * TIMES[type].periods) + 1);
    }
    return (Text){room, (size_t)length};
}

void buffer_add_moment(Buffer *buffer, double seconds) {
    char room[MOMENT_BYTES];
    const double days = seconds / SECONDS_A_DAY;
    buffer_add(buffer, days == floor(days) ? moment_write(VARIABLE_DATE, days, room)
                                           : moment_write(VARIABLE_CLOCK, seconds, room));
}

/* Whatever the runs of digits give is the time only if it is written the same way. */
bool moment_read(VariableType type, Text text, double *value) {
    enum { YEAR, MONTH, DAY, HOUR, MINUTE, SECOND, MILLISECOND, PARTS, LARGEST = 99999 };
    int part[PARTS] = {0};
    for (size_t i = 0, at = 0; i < text.length; i++) {
        const int digit = text.start[i] - '0';
        if (digit >= 0 && digit <= 9) {
            part[at] = 10 * part[at] + digit;
        } else {
            at++;
        }
        if (at == PARTS || part[at] > LARGEST) {
            return false;
        }
    }
    if (type >= VARIABLE_WEEK) {
        *value = part[YEAR] * TIMES[type].periods + part[MONTH] - 1;
    } else if (part[MONTH] >= 1 && part[MONTH] <= MONTHS_A_YEAR) {
        const double days = (double)calendar_days((Date){part[YEAR], part[MONTH], part[DAY]});
        const int seconds = 3600 * part[HOUR] + 60 * part[MINUTE] + part[SECOND];
        *value = type == VARIABLE_DATE
                     ? days
                     : days * SECONDS_A_DAY + seconds + part[MILLISECOND] / 1000.0;
    } else {
        return false;
    }
    char room[MOMENT_BYTES];
    return text_equal(text, moment_write(type, *value, room));
}

VariableType stata_format_type(const char *format) {
    const char *const letters = format + strspn(format, "%-");
    for (VariableType type = VARIABLE_DATE; letters[0] == 't' && type < COUNT_OF(TIMES); type++) {
        if (letters[1] == TIMES[type].format[2] || (letters[1] == 'C' && type == VARIABLE_CLOCK)) {
            return type;
        }
    }
    return letters[0] == 'd' ? VARIABLE_DATE : VARIABLE_NUMBER;
}

static double stata_origin(VariableType type) {
    if (type == VARIABLE_DATE || type == VARIABLE_CLOCK) {
        return -STATA_DAYS_BEFORE_1970 * (type == VARIABLE_CLOCK ? (double)SECONDS_A_DAY : 1);
    }
    return STATA_YEAR * TIMES[type].periods;
}

double moment_from_stata(VariableType type, double value) {
    return (type == VARIABLE_CLOCK ? value / 1000 : value) + stata_origin(type);
}

double moment_to_stata(VariableType type, double value) {
    value -= stata_origin(type);
    return type == VARIABLE_CLOCK ? round(value * 1000) : value;
}
