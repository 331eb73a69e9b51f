/* What an export says, whatever its layout: one record per row. */
#ifndef LACUNA_REFUGEES_RECORDS_H
#define LACUNA_REFUGEES_RECORDS_H

#include "refugees/gazetteer.h"
#include "refugees/layout.h"

/* When two meet in one cell, the later kind prevails. */
typedef enum {
    TALLY_UNLISTED,
    TALLY_OTHER_TYPES, /* listed, but only for population types that were not asked for */
    TALLY_NOT_COLLECTED,
    TALLY_COUNTED
} TallyKind;

typedef struct {
    int64_t people;
    uint32_t redacted; /* how many counts were a star */
    uint8_t kind;      /* a TallyKind */
} Tally;

static inline void tally_add(Tally *sum, Tally part) {
    sum->people += part.people;
    sum->redacted += part.redacted;
    sum->kind = part.kind > sum->kind ? part.kind : sum->kind;
}

typedef struct {
    size_t count;
    PlaceId *place[SIDE_COUNT];
    uint32_t *year;
    Tally *tally;
    bool says_all[SIDE_COUNT]; /* by the preamble */
} Records;

typedef struct {
    const Gazetteer *gazetteer;
    const Observer *observer;
    Arena *arena; /* holds the records, which outlive the table */
} RecordSource;

bool records_from_export(const Table *table, PopulationSet populations, RecordSource source,
                         Records *records, Error *error);
/* Each year's arrivals: of people who may come to be among `populations`. */
bool records_from_flows(const Table *table, PopulationSet populations, RecordSource source,
                        Records *records, Error *error);
/* UNRWA's counts: in one of UNHCR's layouts with a column of totals, or with a column per host. */
bool records_from_unrwa(const Table *table, RecordSource source, Records *records, Error *error);

#endif
