/* Where an operation's rows come from and go to: files for a tool, memory for the library. */
#ifndef LACUNA_CALL_PORT_H
#define LACUNA_CALL_PORT_H

#include "frame/factor.h"

typedef struct Input Input;
struct Input {
    const Header *header;
    /* The next run of rows with one replicate and draw: all rows, if there are no such columns. */
    bool (*next)(Input *input, Table *rows, Error *error);
    bool (*done)(const Input *input);
    /* Starts again. Tables and headers from before may no longer be used. */
    bool (*rewind)(Input *input, Error *error);
    /* By column, or NULL for all. The operation may set it, and the others may then come empty. */
    const bool *wanted;
};

/* The first table gives the columns, and may have no rows. One thread writes at a time. */
typedef struct Output Output;
struct Output {
    bool (*write)(Output *output, const Table *table, Error *error);
};

static inline bool output_write(Output *output, const Table *table, Error *error) {
    return table_check(table, error) && output->write(output, table, error);
}

/* All the rows that are left. */
bool input_whole(Input *input, Table *table, Error *error);

/* The columns `replicate` and `draw`, as far as the header has them. `room` holds two. */
ColumnList part_columns(const Header *header, size_t *room);

/* Serves a table, which must outlive it and all that it gives. The rows of a replicate and draw
   need not be together, since R and Stata sort as they like. */
typedef struct {
    Input input;
    const Table *table;
    size_t served; /* rows */
    size_t row;    /* no part that is still to come starts before it */
    Factor parts;
    Grouping rows;
    Arena arena; /* the caller frees it */
} MemoryInput;

MemoryInput memory_input(const Table *table);

/* Gathers all that is written in `table`, whose header stays NULL until then. */
typedef struct {
    Output output;
    Table table;
    const char *source; /* of its rows, for messages */
} MemoryOutput;

MemoryOutput memory_output(void);

#endif
