/* From the names and codes in an export to the place of each row's host and origin. */
#ifndef LACUNA_REFUGEES_RESOLVE_H
#define LACUNA_REFUGEES_RESOLVE_H

#include "refugees/records.h"

/* Gives each record its places. Refuses unknown names, all at once; a name that contradicts its
 * code; and totals. */
bool resolve_places(const Table *table, const Layout *layout, RecordSource source, Records *records,
                    Error *error);

#endif
