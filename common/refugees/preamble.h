/* What the lines above an export's header say. */
#ifndef LACUNA_REFUGEES_PREAMBLE_H
#define LACUNA_REFUGEES_PREAMBLE_H

#include "refugees/layout.h"

/* Whether all hosts, or all origins, were asked for. */
bool preamble_says_all(const Header *header, Side side);
/* Whether the export was made before UNHCR had published its counts for the end of that calendar
   year. It does so in June of the next, and until then gives those of 30 June. */
bool preamble_precedes_end_figures(const Header *header, size_t year);

#endif
