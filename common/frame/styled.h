/* One field as people write it: a number in some style, or a mark for a missing value. */
#ifndef LACUNA_FRAME_STYLED_H
#define LACUNA_FRAME_STYLED_H

#include "base/text.h"

enum { THOUSANDS_GROUP = 3 };

/* Empty, NA, NaN, "." or "..", and their kin. */
bool field_is_missing(Text field);

/* Reads a number with the given decimal mark, whose thousands may be grouped: in threes, or in twos
   before the last three as in India. 94% is 0.94, the value that a spreadsheet holds for it. */
bool styled_parse(Text field, char decimal, double *value);

bool styled_is_percent(Text field);

#endif
