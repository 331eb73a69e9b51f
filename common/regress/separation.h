/* Single columns, levels and cells that predict a binary outcome perfectly, handled as
   Stata does. */
#ifndef LACUNA_REGRESS_SEPARATION_H
#define LACUNA_REGRESS_SEPARATION_H

#include "model/design.h"

typedef struct {
    const Design *design;
    Rows rows;  /* the design's */
    bool *keep; /* cleared for the rows that are predicted perfectly */
    const Observer *observer;
    size_t causes;
    size_t dropped;
} Separation;

/* Whether the formula has a term of factors alone. */
bool separation_has_levels(const Formula *formula);
/* Checks the cells of such terms. Of the design it needs only the outcome. */
bool separation_drop_levels(Separation *search, const Formula *formula, Error *error);
/* Checks the other columns. One that predicts every row is an error. */
bool separation_drop_columns(Separation *search, Error *error);
/* Counts the causes that were too many to name. */
void separation_summarise(const Separation *search);

#endif
