#include "stats/metrics.h"

#include "stats/order.h"

#include <math.h>
#include <stdbool.h>

/* Sums are long doubles, so that the order of the rows does not reach the printed digits. */

const char *const METRIC_NAMES[METRIC_COUNT] = {
    "rmse", "median_ae", "mean_ae", "pearson", "log_rmse", "bias", "coverage", "interval_score"};

static double correlation(const ScoredCell *estimates, size_t count) {
    long double truth_sum = 0;
    long double value_sum = 0;
    bool truth_varies = false;
    bool value_varies = false;
    for (size_t i = 0; i < count; i++) {
        truth_sum += estimates[i].truth;
        value_sum += estimates[i].value;
        truth_varies |= estimates[i].truth != estimates[0].truth;
        value_varies |= estimates[i].value != estimates[0].value;
    }
    const double truth_mean = (double)(truth_sum / count);
    const double value_mean = (double)(value_sum / count);
    long double products = 0;
    long double truth_squares = 0;
    long double value_squares = 0;
    for (size_t i = 0; i < count; i++) {
        const long double truth = estimates[i].truth - truth_mean;
        const long double value = estimates[i].value - value_mean;
        products += truth * value;
        truth_squares += truth * truth;
        value_squares += value * value;
    }
    return truth_varies && value_varies ? (double)(products / sqrtl(truth_squares * value_squares))
                                        : NAN;
}

/* The RMSE of ln(1 + x), which needs every x above -1. */
static double log_rmse(const ScoredCell *estimates, size_t count, double *work) {
    for (size_t i = 0; i < count; i++) {
        if (estimates[i].truth <= -1 || estimates[i].value <= -1) {
            return NAN;
        }
        work[i] = log((1 + estimates[i].value) / (1 + estimates[i].truth));
    }
    long double squares = 0;
    for (size_t i = 0; i < count; i++) {
        squares += work[i] * work[i];
    }
    return (double)sqrtl(squares / count);
}

/* The interval score (Gneiting and Raftery 2007) is the width plus 2 / alpha times the miss. */
static void score_intervals(const ScoredCell *estimates, size_t count, double level,
                            double *metrics) {
    long double score = 0;
    size_t covered = 0;
    metrics[METRIC_COVERAGE] = metrics[METRIC_INTERVAL_SCORE] = NAN;
    for (size_t i = 0; i < count; i++) {
        const ScoredCell cell = estimates[i];
        if (isnan(cell.lower) || isnan(cell.upper)) {
            return;
        }
        const double miss = cell.truth < cell.lower   ? cell.lower - cell.truth
                            : cell.truth > cell.upper ? cell.truth - cell.upper
                                                      : 0;
        covered += miss == 0;
        score += cell.upper - cell.lower + 2 / (1 - level) * miss;
    }
    metrics[METRIC_COVERAGE] = (double)covered / (double)count;
    metrics[METRIC_INTERVAL_SCORE] = (double)(score / count);
}

void metrics_compute(const ScoredCell *estimates, size_t count, double level,
                     double metrics[METRIC_COUNT], double *work) {
    long double errors = 0;
    long double sizes = 0;
    long double squares = 0;
    for (size_t i = 0; i < count; i++) {
        const double error = estimates[i].value - estimates[i].truth;
        work[i] = fabs(error);
        errors += error;
        sizes += work[i];
        squares += (long double)error * error;
    }
    metrics[METRIC_RMSE] = (double)sqrtl(squares / count);
    metrics[METRIC_MEAN_AE] = (double)(sizes / count);
    metrics[METRIC_BIAS] = (double)(errors / count);
    metrics[METRIC_MEDIAN_AE] = order_quantile(work, count, 0.5);
    metrics[METRIC_PEARSON] = correlation(estimates, count);
    metrics[METRIC_LOG_RMSE] = log_rmse(estimates, count, work);
    score_intervals(estimates, count, level, metrics);
}
