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

bool transfer_prepare(const Panel *panel, const PanelColumns *columns, Arena *arena,
                      Transfer *transfer, Error *error);
/* Moves that share of the people in the rows, and sets the residual rows of `fill` to match. */
void transfer_move(const Transfer *transfer, const uint32_t *rows, size_t count, double share,
                   Fill *fill);
/* If the host-year gained people but had no residual row, adds one without its end. */
bool transfer_add_new_row(const Transfer *transfer, size_t host_year, Text prefix, Buffer *out);

#endif
