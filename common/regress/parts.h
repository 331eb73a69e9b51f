/* An input one replicate and draw at a time, also where mice or Stata numbered the draws. */
#ifndef LACUNA_REGRESS_PARTS_H
#define LACUNA_REGRESS_PARTS_H

#include "call/splitter.h"

typedef struct {
    PartSplitter splitter;
    size_t replicate_column; /* set these to NO_COLUMN to keep them from splitting the input */
    size_t draw_column;
    const Header *header;
    Table whole;   /* an input whose parts are not those of a stream */
    Grouping rows; /* of `whole`, by part */
    size_t count;  /* of those parts */
    size_t taken;
    bool streamed;
    bool named;        /* the user chose the column of draws */
    size_t first_rows; /* of the replicate's first part */
    bool has_original; /* that part is the incomplete original */
    uint64_t replicate;
} Parts;

/* Draws are numbered by `draw`, or by mice's `.imp` or Stata's `_mi_m`. */
void parts_open(Input *input, Parts *parts);
/* Takes the draws from this column; with "none", neither draws nor replicates split the file. */
bool parts_name_draws(Parts *parts, const char *name, Error *error);
bool parts_have_draws(const Parts *parts);
/* Free its table whether or not this succeeds. */
bool parts_next(Parts *parts, Part *part, Error *error);
/* Whether this is the incomplete original, which mice and Stata keep as draw 0. */
bool parts_is_original(const Parts *parts, const Part *part);
bool parts_done(const Parts *parts);
void parts_close(Parts *parts);

#endif
