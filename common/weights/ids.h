/* The ids of a map's units, and finding one however a table spells it. */
#ifndef LACUNA_WEIGHTS_IDS_H
#define LACUNA_WEIGHTS_IDS_H

#include "frame/factor.h"
#include "weights/weights.h"

/* The ids are a factor of one column, so units are in the natural order of their ids. */

/* The width of those with leading zeros, or 0. */
size_t ids_width(const Factor *ids);

/* The unit with this id; failing that, with the same whole number (1001, 01001, 1001.0), or with
   underscores for its blanks, which a weights file cannot hold. NO_UNIT if there is none. */
uint32_t ids_find(const Factor *ids, size_t width, Text id);
/* Writes the underscores. */
void ids_join_words(char *id, size_t length);

#endif
