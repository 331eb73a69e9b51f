/* The one loop over replicates and draws: read a part, work on it, write in the input's order.
   Several parts are worked on at once; a stream of one part leaves the threads to the work. */
#ifndef LACUNA_IO_STREAM_DRIVER_H
#define LACUNA_IO_STREAM_DRIVER_H

#include "call/run.h"
#include "frame/table.h"

typedef struct Queue Queue;

/* One replicate and draw. */
typedef struct {
    Table table;        /* its arena is freed after the work */
    uint64_t replicate; /* 0 without such a column */
    uint64_t draw;      /* likewise */
    size_t index;       /* its place in the stream, from 0 */
    bool alone;         /* it is the whole stream */
    Buffer out;         /* the work adds its rows here */
    Queue *queue;
} TextPart;

typedef struct {
    /* Sees the columns once, and adds the output's header line to `out`. The header lives until
       `end` returns. */
    bool (*begin)(void *state, const Header *header, Buffer *out, Error *error);
    /* Runs on several threads at once. */
    bool (*work)(void *state, TextPart *part, Error *error);
    /* Optional. Takes each part's `out` in order and one at a time, instead of the output. */
    bool (*collect)(void *state, Buffer *result, Error *error);
    /* Optional. Adds the last rows. */
    bool (*end)(void *state, Buffer *out, Error *error);
    /* Optional, and used only if the stream has draws. Takes the joined `out` of one replicate's
       `count` draws, and gives the replicate's own. */
    bool (*combine)(void *state, Buffer *draws, size_t count, Buffer *out, Error *error);
} TextFilter;

bool stream_filter(const Run *run, const TextFilter *filter, void *state, Error *error);

/* For tools that make replicates: calls `work` with replicate = 1..count, those of the shard only,
   and no table. `begin` gets no header. */
bool stream_generate(const Run *run, size_t count, Shard shard, const TextFilter *filter,
                     void *state, Error *error);

/* Writes what is in `out` if that is much, so that a long result streams. It may wait for earlier
   parts. Call it between rows, from the thread that was given the part. */
bool part_spill(TextPart *part, Error *error);
enum { SPILL_ROWS = 1024 }; /* often enough to call it */

#endif
