/* Where the people are who were read and are not in the panel: read = panel + ledger. */
#ifndef LACUNA_REFUGEES_LEDGER_H
#define LACUNA_REFUGEES_LEDGER_H

#include "call/port.h"
#include "refugees/records.h"

/* A count gets the first that applies. */
typedef enum {
    REASON_YEARS,
    REASON_UNKNOWN_PAIR,
    REASON_NO_STATE,
    REASON_SAME_STATE,
    REASON_MICRO,
    REASON_EXTRACT,
    REASON_REDACTED, /* negative: people whom the panel has in place of a star */
    REASON_COUNT
} Reason;

/* Start with zeros, and `itemized` if it is to be written. */
typedef struct {
    bool itemized;
    Buffer entries;
    int64_t read;
    int64_t people[REASON_COUNT];
    size_t stars; /* read */
} Ledger;

/* The names must outlive the ledger. */
void ledger_add(Ledger *ledger, Reason reason, const char *host, const char *origin, size_t year,
                Tally tally);
/* Notes the sums; it is an error if they do not balance against the people in the panel. */
bool ledger_balance(const Ledger *ledger, int64_t in_panel, const Observer *observer, Error *error);
/* Writes a row for each reason, host, origin and year. */
bool ledger_write(Ledger *ledger, Output *output, Error *error);
void ledger_free(Ledger *ledger);

#endif
