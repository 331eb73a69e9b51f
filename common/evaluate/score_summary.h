/* Means and SDs over replicates. One run and merged shards both end here, so they agree to the
   byte. A table of scores has any keys, then the columns replicate, metric and value. */
#ifndef LACUNA_EVALUATE_SCORE_SUMMARY_H
#define LACUNA_EVALUATE_SCORE_SUMMARY_H

#include "call/port.h"
#include "stats/metrics.h"

/* Places from the last column. */
enum { VALUE_FROM_END = 1, METRIC_FROM_END = 2, REPLICATE_FROM_END = 3 };

/* The scores are the metrics, and one more. */
enum { SCORE_DRAW_COVERAGE = METRIC_COUNT, SCORE_COUNT };

static inline const char *score_name(size_t score) {
    return score == SCORE_DRAW_COVERAGE ? "draw_coverage" : METRIC_NAMES[score];
}

/* Running means and SDs of each group's scores. Start with all zeros. */
typedef struct {
    Column index; /* an entry for each group: its keys, joined */
    Table keys;   /* a row for each group */
    Buffer moments;
    size_t batches;
} Summary;

/* Takes the rows in that order, or given NULL as they stand. A replicate comes whole, in one call.
 */
bool summary_add(Summary *summary, Table *scores, const uint32_t *order, Error *error);
/* Writes the keys, metric, mean, sd and replicates, after a column `method` if there is a label. */
bool summary_write(Summary *summary, const char *label, Output *output, Error *error);
void summary_free(Summary *summary);

/* Sums up the scores of shards, and refuses a missing or doubled replicate. `replicates` is how
   many there must be, or 0. */
bool summary_merge(Input *input, const char *label, size_t replicates, Output *output,
                   Error *error);

#endif
