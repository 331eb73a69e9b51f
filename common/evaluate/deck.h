/* One table, ready to be masked any number of times. */
#ifndef LACUNA_EVALUATE_DECK_H
#define LACUNA_EVALUATE_DECK_H

#include "evaluate/mask.h"
#include "evaluate/origins.h"
#include "evaluate/scheme.h"
#include "panel/values.h"

/* Set the first three, and call deck_free whether or not deck_prepare succeeds. */
typedef struct {
    const MaskOptions *options;
    uint64_t seed;
    const Map *map; /* or NULL */
    ValueColumns values;
    Panel *panels; /* of each value column */
    Scheme *schemes;
    Transfer transfer; /* its panel is NULL unless people move */
    Origins origins;   /* its panel is NULL under other schemes */
    uint32_t *hidden;  /* a workspace */
    Table labelled;    /* all rows, each with its status */
    Table written;     /* those that go out */
    uint32_t *place;   /* of each of the input's rows among those; NULL if all go out */
    /* By row, where an arrival is the rise from one count to the next: the row of that arrival.
       Either count gives the other away. NULL without arrivals. */
    uint32_t *arrival_from;
    uint32_t *arrival_to;
} Deck;

/* The table gains its absent rows, and must outlive the deck. */
bool deck_prepare(Deck *deck, Table *table, const ColumnNames *names, Error *error);
/* Makes one masked copy, which must not outlive the deck. */
bool deck_deal(const Deck *deck, uint64_t replicate, Table *masked, Error *error);
void deck_free(Deck *deck);

#endif
