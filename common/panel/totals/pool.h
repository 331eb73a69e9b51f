/* The mean and the interval of each total, over a replicate's draws. */
#ifndef LACUNA_PANEL_TOTALS_POOL_H
#define LACUNA_PANEL_TOTALS_POOL_H

#include "panel/totals/rows.h"

/* Hashes, which do not depend on the order of the rows. */
typedef struct {
    uint64_t rows;    /* of their keys */
    uint64_t imputed; /* of the imputed values; 0 if all are 0 */
} Fingerprint;

/* Refuses cells that were filled by a method without draws. */
bool fingerprint_take(const TotalsPlan *plan, const Summands *summands, Fingerprint *print,
                      Error *error);

/* Start with all zeros. */
typedef struct {
    Table keys; /* of all draws so far */
    Buffer sums;
    size_t draws;
    uint64_t first_draw;
    Fingerprint first;
    bool varies;
} DrawPool;

/* Refuses a draw that has other rows than the first. */
bool draw_pool_add(DrawPool *pool, const TotalsPlan *plan, const Totals *totals, uint64_t draw,
                   Fingerprint print, Error *error);
/* Makes the table of keys, means, lower and upper. */
bool draw_pool_finish(DrawPool *pool, const TotalsPlan *plan, const Header *input, double level,
                      Table *out, Error *error);
/* Leaves it empty, and ready for use. */
void draw_pool_free(DrawPool *pool);

#endif
