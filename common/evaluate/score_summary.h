/* Means and SDs over replicates. One run and merged shards both end here, so they agree to the
   byte. */
#ifndef LACUNA_EVALUATE_SCORE_SUMMARY_H
#define LACUNA_EVALUATE_SCORE_SUMMARY_H

#include "frame/table.h"

/* Places from the last column. */
enum { VALUE_FROM_END = 1, METRIC_FROM_END = 2, REPLICATE_FROM_END = 3 };

/* Running means and SDs of each group's metrics. Start with all zeros. */
typedef struct {
    void *groups; /* a search tree */
} Summary;

/* Takes rows of any keys, then replicate, metric and value. */
bool summary_add(Summary *summary, Table *scores, Error *error);
/* Adds the header line, and the rows of those keys, metric, mean, sd and replicates. */
void summary_write(const Summary *summary, const Header *scores, const char *label, Buffer *out);
void summary_free(Summary *summary);

#endif
