/* The one loop over replicates and draws: read a part, work on it, write in the input's order.
   Several parts are worked on at once; a stream of one part leaves the threads to the work. */
#ifndef LACUNA_CALL_PARTS_H
#define LACUNA_CALL_PARTS_H

#include "call/run.h"

typedef struct PartQueue PartQueue;

/* One replicate and draw. Its tables live until it has been collected. */
typedef struct {
    Table table;        /* its arena is the place for the work's arrays */
    Table result;       /* if the work makes it, it is written in its turn; it may view `table` */
    void *kept;         /* the work's own, for `collect` */
    uint64_t replicate; /* 0 without such a column */
    uint64_t draw;      /* likewise */
    size_t index;       /* its place in the stream, from 0 */
    bool alone;         /* it is the whole stream */
    PartQueue *queue;
} Part;

typedef struct {
    /* Optional. Sees the columns once; the header lives until `end` returns. */
    bool (*begin)(void *state, const Header *header, Error *error);
    /* Runs on several threads at once, unless `serial`. */
    bool (*work)(void *state, Part *part, Error *error);
    /* Optional. Takes each part in order and one at a time, in place of writing its result. */
    bool (*collect)(void *state, Part *part, Error *error);
    /* Optional. Runs after the last part. */
    bool (*end)(void *state, Error *error);
    bool serial;
} Steps;

bool parts_filter(const Run *run, const Steps *steps, void *state, Error *error);

/* For operations that make replicates: calls `work` with replicate = 1..count, those of the shard
   only, and no table. `begin` gets no header; let it write a table with no rows, since a shard may
   have no replicate. */
bool parts_generate(const Run *run, size_t count, Shard shard, const Steps *steps, void *state,
                    Error *error);

/* For work with several results, such as draws: writes one now, after waiting for the earlier
   parts. Call it from the thread that was given the part. */
bool part_write(Part *part, const Table *table, Error *error);

#endif
