/* Comparisons of times in --where. As text, 2020m10 would come before 2020m9. */
#ifndef LACUNA_IO_CLI_CHRONOLOGY_H
#define LACUNA_IO_CLI_CHRONOLOGY_H

#include "frame/time.h"

/* In seconds since 1970. */
typedef struct {
    double first;
    double last;
    TimeUnit unit; /* TIME_NUMBER for an instant */
} Interval;

/* A time whose spelling shows its unit, or a year of four digits. */
bool interval_read(Text text, Interval *interval);
/* How many units the column's times have, if it has any: years beside quarters are two. */
int column_time_units(const Column *column);
/* `sign` is one of Lua's six. Times that overlap are equal: a day equals the month that it is in.
 */
bool intervals_compare(Interval left, Text sign, Interval right);

#endif
