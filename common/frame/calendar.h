/* The Gregorian calendar, in days since 1970-01-01. */
#ifndef LACUNA_FRAME_CALENDAR_H
#define LACUNA_FRAME_CALENDAR_H

#include <stdint.h>

enum { MONTHS_A_YEAR = 12, DAYS_A_WEEK = 7 };

typedef struct {
    int year;
    int month; /* from 1 */
    int day;   /* from 1 */
} Date;

/* Rounds down, also below zero. */
static inline int64_t floor_divide(int64_t dividend, int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0);
}

int calendar_month_length(int year, int month);
int64_t calendar_days(Date date);
Date calendar_date(int64_t days);
/* Weeks start on Mondays, and week 0 holds day 0. */
int64_t calendar_week(int64_t days);
int64_t calendar_monday(int64_t week);
/* The first ISO week of a year: the one that holds 4 January. */
int64_t calendar_first_week(int year);

#endif
