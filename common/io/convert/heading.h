/* The heading of a wide table's column, such as pop_1990 or 2020M01. */
#ifndef LACUNA_IO_CONVERT_HEADING_H
#define LACUNA_IO_CONVERT_HEADING_H

#include "frame/time.h"

typedef struct {
    TimeUnit unit; /* TIME_NUMBER if it has no time */
    double time;
    Text written; /* the time, without marks such as [YR1990] */
    Text stem;    /* may be empty */
} Heading;

/* Fills one for each column. */
void headings_read(const Header *header, Heading *headings);

#endif
