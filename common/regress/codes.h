/* pandas and Dataverse write the code 2 as 2.0, which must still meet a 2 from another column. */
#ifndef LACUNA_REGRESS_CODES_H
#define LACUNA_REGRESS_CODES_H

#include "frame/factor.h"

typedef struct {
    bool pointed; /* the column's whole numbers end in .0 */
    char room[32];
} Spelling;

/* Of one of the factor's columns. */
Spelling spelling_of(const Factor *factor, size_t part);
/* The code as that column would have it. It lasts until the spelling's next use. */
Text spelling_apply(Spelling *spelling, Text code);
/* The level of this code in a factor of one column or, failing that, of the same number with more
   or fewer leading zeros; or NO_LEVEL. */
uint32_t codes_find_padded(const Factor *factor, Text code);

#endif
