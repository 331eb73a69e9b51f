/* The three kinds of table that harmonize reads. */
#ifndef LACUNA_REFUGEES_SOURCES_H
#define LACUNA_REFUGEES_SOURCES_H

#include "refugees/records.h"

/* UNHCR's counts at the end of each year. */
bool stocks_read(const Table *table, PopulationSet populations, RecordSource source,
                 Records *records, Error *error);
/* Each year's arrivals, of the people who may come to be among `populations`. */
bool flows_read(const Table *table, PopulationSet populations, RecordSource source,
                Records *records, Error *error);
/* UNRWA's counts: in one of UNHCR's layouts with a column of totals, or with a column per host. */
bool unrwa_read(const Table *table, RecordSource source, Records *records, Error *error);

#endif
