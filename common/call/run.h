/* What every operation is given, besides its own options. */
#ifndef LACUNA_CALL_RUN_H
#define LACUNA_CALL_RUN_H

#include "call/port.h"

typedef enum { COUNTS_IF_PAIRS = -1, COUNTS_YES, COUNTS_NO } CountsRule;

/* NULL means the default: host,origin; year, if there is one or the unit is the default; value. */
typedef struct {
    const char *unit;
    const char *time;
    const char *value;
    int counts; /* a CountsRule */
} ColumnNames;

/* Of every `count` replicates, the one at `index`, from 1. A count of 0 takes all. */
typedef struct {
    size_t index;
    size_t count;
} Shard;

static inline bool shard_has(Shard shard, uint64_t replicate) {
    return shard.count == 0 || (replicate - 1) % shard.count == shard.index - 1;
}

typedef struct {
    Input *in; /* NULL if the operation takes none */
    Output *out;
    ColumnNames columns;
    const char *after; /* the column that an earlier imputer filled, or NULL */
    uint64_t seed;
    const Observer *observer;
} Run;

#endif
