/* The series that an input and its context both have. */
#ifndef LACUNA_PANEL_OVERLAP_H
#define LACUNA_PANEL_OVERLAP_H

#include "frame/factor.h"

/* Sets `shared`, by level of `other`, where `unit` has the same key. A key that the two spell
   differently is an error. */
bool overlap_mark(const Factor *unit, const Factor *other, Arena *arena, bool *shared,
                  Error *error);

#endif
