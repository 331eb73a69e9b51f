/* Scores the masked cells of each replicate, then sums the replicates up. */
#ifndef LACUNA_EVALUATE_SCORE_H
#define LACUNA_EVALUATE_SCORE_H

#include "call/run.h"

typedef struct {
    const char *by;
    const char *label;
    double level;
    bool per_replicate;
    size_t replicates; /* how many a merge must find; 0 if that is not known */
} ScoreOptions;

bool score_stream(const Run *run, const ScoreOptions *options, Error *error);

/* Sums up per-replicate scores from files, and refuses a missing or doubled replicate. */
bool score_merge(const Run *run, const ScoreOptions *options, Error *error);

#endif
