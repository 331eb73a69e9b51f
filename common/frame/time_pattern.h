/* The spellings of one time.

   In a pattern, Y is a year of four digits, D a day, M a month, B a month's name, Q a quarter, H a
   half-year, W an ISO week and S a week of Stata's. Z is midnight, or nothing. _ is a dash, a
   slash, a space or nothing. Other letters are in lower case, and match either case. */
#ifndef LACUNA_FRAME_TIME_PATTERN_H
#define LACUNA_FRAME_TIME_PATTERN_H

#include "frame/time.h"

typedef struct {
    const char *letters;
    TimeUnit unit;
} TimePattern;

/* The patterns that no number can be mistaken for. The list ends with {0}. */
extern const TimePattern TIME_PATTERNS[];

typedef struct {
    int64_t count; /* of the pattern's unit */
    int part;      /* the month, quarter, half or week within the year */
    bool padded;   /* some field has a leading zero */
    bool unpadded; /* some month, week or day has one digit */
} TimeMatch;

bool time_pattern_match(TimePattern pattern, Text text, TimeMatch *match);
/* Writes `count` into TIME_BYTES, with the letters and marks of an example that matches. */
Text time_pattern_write(TimePattern pattern, Text example, bool padded, int64_t count, char *room);

#endif
