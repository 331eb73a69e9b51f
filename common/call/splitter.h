/* Takes an input apart into replicates and draws, and checks that each one's rows are together. */
#ifndef LACUNA_CALL_SPLITTER_H
#define LACUNA_CALL_SPLITTER_H

#include "call/parts.h"

/* Start with {.input = ...}. It must stay where it is while its parts are in use. */
typedef struct {
    Input *input;
    Header header; /* the input's, with what the first row tells; set by the first part */
    Arena arena;
    Column seen; /* an entry for each replicate and draw so far */
    uint64_t replicate;
} PartSplitter;

/* Sets the part's table, replicate and draw. An input with no rows is an error. */
bool part_splitter_next(PartSplitter *splitter, Part *part, Error *error);
/* A replicate's or draw's number, from a table's first row; 0 given NO_COLUMN. */
bool part_label(const Table *table, size_t column, uint64_t *label, Error *error);
void part_splitter_free(PartSplitter *splitter);

#endif
