#include "stats/metrics.h"

#include "stats/elementary.h"
#include "stats/order.h"

/* Sums are compensated, so that the order of the rows does not reach the printed digits. */

const char *const METRIC_NAMES[METRIC_COUNT] = {
    "rmse", "median_ae", "mean_ae", "pearson", "log_rmse", "bias", "coverage", "interval_score"};

static double mean(const double *x, size_t count) {
    TwoPart sum = {0};
    for (size_t i = 0; i < count; i++) {
        math_add(&sum, x[i]);
    }
    return math_total(sum) / (double)count;
}

/* A power of two, whose products are exact, that keeps the squares of x in range. */
static double scale_for(const double *x, size_t count) {
    double largest = DBL_MIN;
    for (size_t i = 0; i < count; i++) {
        largest = fabs(x[i]) > largest ? fabs(x[i]) : largest;
    }
    return ldexp(1, -ilogb(fmin(largest, DBL_MAX)));
}

static double root_mean_square(const double *x, size_t count) {
    const double scale = scale_for(x, count);
    TwoPart squares = {0};
    for (size_t i = 0; i < count; i++) {
        math_add(&squares, (x[i] * scale) * (x[i] * scale));
    }
    return sqrt(math_total(squares) / (double)count) / scale;
}

static double correlation(const ScoredCell *estimates, size_t count, double *work) {
    for (size_t i = 0; i < count; i++) {
        work[i] = estimates[i].truth;
    }
    const double truth_mean = mean(work, count), truth_scale = scale_for(work, count);
    for (size_t i = 0; i < count; i++) {
        work[i] = estimates[i].value;
    }
    const double value_mean = mean(work, count), value_scale = scale_for(work, count);
    TwoPart products = {0}, truth_squares = {0}, value_squares = {0};
    bool truth_varies = false, value_varies = false;
    for (size_t i = 0; i < count; i++) {
        const double truth = (estimates[i].truth - truth_mean) * truth_scale;
        const double value = (estimates[i].value - value_mean) * value_scale;
        math_add(&products, truth * value);
        math_add(&truth_squares, truth * truth);
        math_add(&value_squares, value * value);
        truth_varies |= estimates[i].truth != estimates[0].truth;
        value_varies |= estimates[i].value != estimates[0].value;
    }
    if (!truth_varies || !value_varies) {
        return NAN;
    }
    return math_total(products) / sqrt(math_total(truth_squares) * math_total(value_squares));
}

/* The RMSE of ln(1 + x), which needs every x above -1. */
VECTOR_CLONES static double log_rmse(const ScoredCell *estimates, size_t count, double *work) {
    for (size_t i = 0; i < count; i++) {
        if (estimates[i].truth <= -1 || estimates[i].value <= -1) {
            return NAN;
        }
        work[i] = (1 + estimates[i].value) / (1 + estimates[i].truth);
    }
    for (size_t i = 0; i < count; i++) {
        work[i] = math_log(work[i]);
    }
    return root_mean_square(work, count);
}

/* The interval score (Gneiting and Raftery 2007) is the width plus 2 / alpha times the miss. */
static void score_intervals(const ScoredCell *estimates, size_t count, double level,
                            double *metrics, double *work) {
    size_t covered = 0;
    metrics[METRIC_COVERAGE] = metrics[METRIC_INTERVAL_SCORE] = NAN;
    for (size_t i = 0; i < count; i++) {
        const ScoredCell cell = estimates[i];
        if (isnan(cell.lower) || isnan(cell.upper)) {
            return;
        }
        const double miss = fabs(cell.truth - math_clamp(cell.truth, cell.lower, cell.upper));
        covered += miss == 0;
        work[i] = cell.upper - cell.lower + 2 / (1 - level) * miss;
    }
    metrics[METRIC_COVERAGE] = (double)covered / (double)count;
    metrics[METRIC_INTERVAL_SCORE] = mean(work, count);
}

void metrics_compute(const ScoredCell *estimates, size_t count, double level,
                     double metrics[METRIC_COUNT], double *work) {
    for (size_t i = 0; i < count; i++) {
        work[i] = estimates[i].value - estimates[i].truth;
    }
    metrics[METRIC_BIAS] = mean(work, count);
    metrics[METRIC_RMSE] = root_mean_square(work, count);
    for (size_t i = 0; i < count; i++) {
        work[i] = fabs(work[i]);
    }
    metrics[METRIC_MEAN_AE] = mean(work, count);
    metrics[METRIC_MEDIAN_AE] = order_quantile(work, count, 0.5);
    metrics[METRIC_PEARSON] = correlation(estimates, count, work);
    metrics[METRIC_LOG_RMSE] = log_rmse(estimates, count, work);
    score_intervals(estimates, count, level, metrics, work);
}
