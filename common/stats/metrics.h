/* How far estimates are from the truth. */
#ifndef LACUNA_STATS_METRICS_H
#define LACUNA_STATS_METRICS_H

#include <stddef.h>

typedef enum {
    METRIC_RMSE,
    METRIC_MEDIAN_AE,
    METRIC_MEAN_AE,
    METRIC_PEARSON,
    METRIC_LOG_RMSE,
    METRIC_BIAS,
    METRIC_COVERAGE,
    METRIC_INTERVAL_SCORE,
    METRIC_COUNT
} Metric;

extern const char *const METRIC_NAMES[METRIC_COUNT];

typedef struct {
    double truth;
    double value;
    double lower; /* NAN without an interval */
    double upper;
} ScoredCell;

/* An undefined metric is NAN. `level` is that of the intervals; `work` holds `count` numbers. */
void metrics_compute(const ScoredCell *estimates, size_t count, double level,
                     double metrics[METRIC_COUNT], double *work);

#endif
