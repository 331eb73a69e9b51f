/* Cells that give a range in place of a number: <10, <=9, 1-4, 1 to 4, >500, 500+. */
#ifndef LACUNA_FRAME_CENSORED_H
#define LACUNA_FRAME_CENSORED_H

#include "base/text.h"
#include "frame/range.h"

typedef struct {
    Range ends;
    bool strict; /* the one finite end is itself excluded, as in <10 */
} Censored;

/* False for a plain number, and for any text that is no range. */
bool censored_parse(Text field, char decimal, Censored *cell);

/* The values that the cell allows. `whole` says that the column's other values are whole numbers,
   so that <10 ends at 9. Otherwise it ends just below 10, at a number that ten digits can show. */
Range censored_range(Censored cell, bool whole);

/* Whether a field says that its value was withheld without saying what it may be: Suppressed, *. */
bool censored_is_word(Text field);

/* The message for such a field, with its TEXT_ARGS. */
#define CENSORED_WORD_MESSAGE                                                                      \
    "'%.*s' says that a value was withheld, but not what it may be; write its range in its "       \
    "place, such as <10 or 1-9, or leave the cell empty if it may be anything"

#endif
