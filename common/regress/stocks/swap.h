/* Columns that are swapped into the data from elsewhere, and may come as several draws. */
#ifndef LACUNA_REGRESS_STOCKS_SWAP_H
#define LACUNA_REGRESS_STOCKS_SWAP_H

#include "call/port.h"
#include "frame/selection.h"
#include "model/frame.h"

enum { SWAP_MOST_COLUMNS = 2 };

/* All zero if nothing is swapped in. */
typedef struct {
    Supplied columns[SWAP_MOST_COLUMNS]; /* each row's mean over the draws */
    size_t count;
    size_t draws;
    size_t doubtful; /* how many rows differ between draws */
    uint32_t *place; /* of each row among those; NO_LEVEL for the others */
    double *drawn;   /* see swap_drawn */
} Swap;

static inline bool swap_doubts(const Swap *swap, size_t row) {
    return swap->doubtful > 0 && swap->place[row] != NO_LEVEL;
}

/* By place. */
static inline double *swap_drawn(const Swap *swap, size_t column, size_t draw) {
    return swap->drawn + (column * swap->draws + draw) * swap->doubtful;
}

/* Writes the given rows of the data with the swap's columns in place. */
bool swap_write(const Swap *swap, const Table *data, const Selection *rows, Output *output,
                Error *error);

#endif
