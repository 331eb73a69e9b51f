#ifndef LACUNA_REFUGEES_REPEATS_H
#define LACUNA_REFUGEES_REPEATS_H

#include "refugees/records.h"

/* Refuses two records that both hold people of one type, year and pair of places, since they would
   count twice. Record i comes from row i, counted round the table as often as it takes. */
bool repeats_refuse(const Table *table, const Records *records, const Gazetteer *gazetteer,
                    Error *error);

#endif
