/* Scores the masked cells of each replicate, then sums the replicates up. */
#ifndef LACUNA_EVALUATE_SCORE_H
#define LACUNA_EVALUATE_SCORE_H

#include "call/operation.h"

typedef struct {
    const char *by;
    const char *label;
    double level; /* 0 for the stream's */
    bool per_replicate;
    bool merge;
    size_t replicates; /* how many a merge must find; 0 if that is not known */
} ScoreOptions;

extern const Operation SCORE;

#endif
