/* Keys that are one name written in two ways, as DE and de, or Türkiye and TURKIYE. */
#ifndef LACUNA_FRAME_SPELLING_H
#define LACUNA_FRAME_SPELLING_H

#include "frame/factor.h"

/* Numbers the ways in which a factor's keys read, whatever their case, accents and punctuation.
   `*way` has one for each level, and is NULL if there are as many ways as levels. */
bool spelling_group(const Factor *factor, Arena *arena, const uint32_t **way, size_t *ways,
                    Error *error);

/* Refuses two levels that read alike, or that are one number, as 2 and 2.0 are. */
bool spelling_check(const Factor *factor, Error *error);

#endif
