/* The rows of a design whose swapped-in columns differ between draws. They are its last rows. */
#ifndef LACUNA_REGRESS_STOCKS_DOUBT_H
#define LACUNA_REGRESS_STOCKS_DOUBT_H

#include "model/design.h"
#include "regress/fit/regression.h"
#include "regress/stocks/swap.h"

typedef struct {
    Design *design;
    const Swap *swap;
    Rows rows;
    double *means; /* of the swap's columns, in these rows */
    Uncertainty uncertainty;
} Doubt;

/* Puts each cell's mean over the draws into the design: the mean of a product or a logarithm, not
   the product of the means. */
bool doubt_build(Design *design, Rows rows, const Swap *swap, Arena *arena, Doubt *doubt,
                 Error *error);
/* Makes the swap and the design show one draw. */
void doubt_show(const Doubt *doubt, size_t draw);
/* Makes the swap show its means again. */
void doubt_restore(const Doubt *doubt);

#endif
