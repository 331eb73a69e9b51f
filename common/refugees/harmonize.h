/* From a UNHCR export to a grid of pairs of states by year, and a ledger of everyone left out. */
#ifndef LACUNA_REFUGEES_HARMONIZE_H
#define LACUNA_REFUGEES_HARMONIZE_H

#include "io/text/writer.h"
#include "refugees/coverage.h"

typedef struct {
    CoverageOptions coverage;
    PopulationSet populations;
    StateCodes codes;
    bool doubt_zeros;
    bool names;
    const char *const *assignments; /* NAME=CODE */
    size_t assignment_count;
    const Table *flows; /* or NULL */
    const Observer *observer;
} HarmonizeOptions;

/* `unrwa` and `ledger` may be NULL. The panel is put in place last. */
bool harmonize(const Table *export, const Table *unrwa, const HarmonizeOptions *options,
               Destination panel, const Destination *ledger, Error *error);

#endif
