/* A column of times. Each is a count of days, weeks, months, quarters, half-years or years, so that
   periods are evenly spaced whatever their length. Any other number is a time as it stands. */
#ifndef LACUNA_FRAME_TIME_H
#define LACUNA_FRAME_TIME_H

#include "frame/table.h"

typedef enum {
    TIME_NUMBER,
    TIME_DAY,        /* since 1970-01-01 */
    TIME_WEEK,       /* since the Monday before it */
    TIME_STATA_WEEK, /* 52 to a year; this and the rest count from the year 0 */
    TIME_MONTH,
    TIME_QUARTER,
    TIME_HALF,
    TIME_YEAR
} TimeUnit;

enum { TIME_BYTES = 48 };

/* What a column's times are, and how they are written. Dates that are a week, a month, a quarter
   or a year apart have that unit. */
typedef struct {
    TimeUnit unit;
    const char *pattern;      /* NULL for plain numbers */
    char example[TIME_BYTES]; /* one of the column's times */
    TimeUnit written;         /* the unit that the pattern shows */
    int64_t phase;            /* where in its period a time lies, in written units */
    int day;                  /* of the month, for dates that are whole months apart */
    bool padded;              /* 03, not 3 */
} TimeForm;

/* Fills times[code] for each entry of the column. Digits such as 202011 are read as a calendar
   where they plainly are one, and refused where they may be either. */
bool table_times(const Table *table, size_t column, TimeForm *form, double *times, Error *error);

/* One time whose spelling shows its unit, as 2020-03-01 and 2020m3 do and 202003 does not. */
bool time_parse(Text text, TimeUnit *unit, double *time);
/* Writes a time as its column would, into `room`, which has TIME_BYTES. */
Text time_write(const TimeForm *form, double time, char *room);

/* Whether two columns' times can be compared. Years are plain numbers too. */
static inline bool time_units_agree(TimeUnit a, TimeUnit b) {
    return (a == TIME_YEAR ? TIME_NUMBER : a) == (b == TIME_YEAR ? TIME_NUMBER : b);
}

/* The periods in a year, or for days in a week; 0 where there is no such cycle. */
size_t time_season(TimeUnit unit);
/* "months", and so on. */
const char *time_unit_name(TimeUnit unit);

#endif
