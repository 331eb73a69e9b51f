/* Adds up the counts of each cell and writes the panel, one host at a time. */
#ifndef LACUNA_REFUGEES_GRID_H
#define LACUNA_REFUGEES_GRID_H

#include "refugees/coverage.h"
#include "refugees/ledger.h"

/* Records and the host that each counts for: NO_LEVEL if it went to the ledger. */
typedef struct {
    const Records *records;
    uint32_t *host;
} Placed;

enum { PLACED_EXPORT, PLACED_UNRWA, PLACED_FLOWS, PLACED_COUNT };

typedef struct {
    const StateSystem *system;
    const Coverage *coverage;
    Placed placed[PLACED_COUNT];
    bool doubt_zeros;
    bool names;
    bool arrivals;
    ColumnType code_type;
} Grid;

typedef struct {
    int64_t people;
    size_t doubted_zeros;
} GridSums;

/* Enters the people who stand for stars in the ledger. */
bool grid_write(const Grid *grid, Output *output, Ledger *ledger, GridSums *sums, Error *error);

#endif
