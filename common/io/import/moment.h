/* The times of typed files, between their numbers and the spellings that dataset.h shows. */
#ifndef LACUNA_IO_IMPORT_MOMENT_H
#define LACUNA_IO_IMPORT_MOMENT_H

#include "io/import/dataset.h"

enum { SECONDS_A_DAY = 86400, MOMENT_BYTES = 64 };

/* Into `room`, which has MOMENT_BYTES. NAN gives nothing. */
Text moment_write(VariableType type, double value, char *room);
/* Takes only the spelling that moment_write gives. */
bool moment_read(VariableType type, Text text, double *value);

/* A spreadsheet's time, in seconds since 1970: a date, with its clock unless that is midnight. */
void buffer_add_moment(Buffer *buffer, double seconds);

/* The periods in a year, from VARIABLE_WEEK on. */
int moment_periods(VariableType type);

/* The type of a number with that display format, such as %td, %-tm or the older %d. */
VariableType stata_format_type(const char *format);
/* The plainest format of a time. */
const char *stata_time_format(VariableType type);
/* Stata counts from the start of 1960, and a clock in milliseconds. Other numbers stay. */
double moment_from_stata(VariableType type, double value);
double moment_to_stata(VariableType type, double value);

#endif
