/* From a UNHCR export to a grid of pairs of states by year, and a ledger of everyone left out. */
#ifndef LACUNA_REFUGEES_HARMONIZE_H
#define LACUNA_REFUGEES_HARMONIZE_H

#include "call/operation.h"

enum { MICROSTATES_KEEP, MICROSTATES_DROP };
enum { ZEROS_DOUBT, ZEROS_KEEP };

/* The tables and the ledger may be NULL. */
typedef struct {
    size_t from;
    size_t to;
    const char *population; /* comma-separated */
    const Table *unrwa;
    const Table *flows;
    int codes; /* a StateCodes */
    int microstates;
    int zeros;
    StringList assign; /* NAME=CODE */
    bool names;
    Output *ledger;
} HarmonizeOptions;

extern const Operation HARMONIZE;

#endif
