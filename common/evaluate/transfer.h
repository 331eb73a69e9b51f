/* Moves hidden people into their host's residual, as UNHCR does with people of unknown origin. */
#ifndef LACUNA_EVALUATE_TRANSFER_H
#define LACUNA_EVALUATE_TRANSFER_H

#include "panel/panel.h"

typedef struct {
    const Panel *panel;
    size_t origin_column;
    size_t time_column;
    size_t host_column;
    Factor host_year;
    uint32_t *residual_row; /* by host-year; NO_LEVEL where it has none */
    double *moved;          /* by host-year */
} Transfer;

/* Who reaches the residual. */
typedef struct {
    double share;     /* of the people of a series that is counted */
    double uncounted; /* the chance that a series is not */
    uint64_t seed;
    uint64_t replicate;
} Losses;

bool transfer_prepare(const Panel *panel, const PanelColumns *columns, Arena *arena,
                      Transfer *transfer, Error *error);
/* Sets `moved` from the people in the rows. */
void transfer_move(const Transfer *transfer, const uint32_t *rows, size_t count, Losses losses);
/* Adds them to the residual rows of `masked`, and gives it those that it lacks. It starts with the
   panel's columns, and has the panel's rows at `place`. */
void transfer_apply(const Transfer *transfer, const uint32_t *place, Table *masked);

#endif
