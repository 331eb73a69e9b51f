/* What an export says, whatever its layout: one record per row. */
#ifndef LACUNA_REFUGEES_RECORDS_H
#define LACUNA_REFUGEES_RECORDS_H

#include "refugees/gazetteer.h"
#include "refugees/layout.h"

/* Different labels on one side of a table. An export has about 250. */
enum { LIMIT_COUNTRIES = 5000 };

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
    uint16_t held;     /* the PopulationSet in which there is somebody */
    uint8_t kind;      /* a TallyKind */
} Tally;

static inline void tally_add(Tally *sum, Tally part) {
    sum->people += part.people;
    sum->redacted += part.redacted;
    sum->held |= part.held;
    sum->kind = part.kind > sum->kind ? part.kind : sum->kind;
}

typedef struct {
    size_t count;
    PlaceId *place[SIDE_COUNT];
    PlaceId *listing[SIDE_COUNT]; /* the place again, but each label for the unknown has its own */
    uint32_t *year;
    uint32_t
        *part; /* where a file splits its counts, as by camp or sex: the part, from 0; or NULL */
    size_t parts;
    Tally *tally;
    bool says_all[SIDE_COUNT]; /* by the preamble */
} Records;

typedef struct {
    const Gazetteer *gazetteer;
    const Observer *observer;
    Arena *arena; /* holds the records, which outlive the table */
} RecordSource;

#endif
