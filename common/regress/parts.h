/* A file of any format, one replicate and draw at a time. Text is streamed. */
#ifndef LACUNA_REGRESS_PARTS_H
#define LACUNA_REGRESS_PARTS_H

#include "frame/factor.h"
#include "io/stream/splitter.h"

typedef struct {
    Splitter splitter; /* set its columns to NO_COLUMN to keep them from splitting the file */
    const Header *header;
    Table whole;   /* a file that is not text, or whose parts may be mixed */
    Grouping rows; /* of `whole`, by part */
    size_t count;  /* of those parts */
    size_t taken;
    bool streamed;
    bool named;        /* the user chose the column of draws */
    size_t first_rows; /* of the replicate's first part */
    bool has_original; /* that part is the incomplete original */
    uint64_t replicate;
} Parts;

/* Draws are numbered by `draw`, or by mice's `.imp` or Stata's `_mi_m`. Call parts_close whether or
   not this succeeds. */
bool parts_open(const char *path, Parts *parts, Error *error);
/* Takes the draws from this column; with "none", neither draws nor replicates split the file. */
bool parts_name_draws(Parts *parts, const char *name, Error *error);
bool parts_have_draws(const Parts *parts);
/* The table is indexed; free it whether or not this succeeds. */
bool parts_next(Parts *parts, TextPart *part, Error *error);
/* Whether this is the incomplete original, which mice and Stata keep as draw 0. */
bool parts_is_original(const Parts *parts, const TextPart *part);
bool parts_done(const Parts *parts);
void parts_close(Parts *parts);

#endif
