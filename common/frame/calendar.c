#include "frame/calendar.h"

enum { DAYS_BEFORE_1970 = 719162, DAYS_IN_400_YEARS = 146097, MONDAY_TO_DAY_0 = 3 };

int calendar_month_length(int year, int month) {
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    const int leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return lengths[month - 1] + (month == 2 ? leap : 0);
}

int64_t calendar_days(Date date) {
    const int64_t past = date.year - 1;
    int64_t days = 365 * past + floor_divide(past, 4) - floor_divide(past, 100) +
                   floor_divide(past, 400) - DAYS_BEFORE_1970;
    for (int month = 1; month < date.month; month++) {
        days += calendar_month_length(date.year, month);
    }
    return days + date.day - 1;
}

Date calendar_date(int64_t days) {
    /* The mean year gives the right one, or the one after it. */
    Date date = {(int)floor_divide((days + DAYS_BEFORE_1970 + 2) * 400, DAYS_IN_400_YEARS) + 1, 1,
                 1};
    date.year -= calendar_days(date) > days;
    date.day += (int)(days - calendar_days(date));
    while (date.day > calendar_month_length(date.year, date.month)) {
        date.day -= calendar_month_length(date.year, date.month++);
    }
    return date;
}

int64_t calendar_week(int64_t days) {
    return floor_divide(days + MONDAY_TO_DAY_0, DAYS_A_WEEK);
}

int64_t calendar_monday(int64_t week) {
    return week * DAYS_A_WEEK - MONDAY_TO_DAY_0;
}

int64_t calendar_first_week(int year) {
    return calendar_week(calendar_days((Date){year, 1, 4}));
}
