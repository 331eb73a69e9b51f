#include "methods/lasso/guard.h"

#include "stats/dense.h"

#include <math.h>

/* A path stops at R^2 = 0.999, where an exact fit is still shrunk by sqrt(0.001). */
static const double MOST_RELAXATION = 1.033;

/* The observed rows, rising. */
typedef struct {
    const double *times;
    const uint32_t *row;
    size_t count;
} Known;

/* A row's observed neighbours. Beyond the ends, both are the nearest one. */
typedef struct {
    size_t before;
    size_t after;
} Bracket;

static double interpolate(const double *values, const double *times, Bracket bracket, size_t row) {
    const double span = times[bracket.after] - times[bracket.before];
    const double share = span > 0 ? (times[row] - times[bracket.before]) / span : 0;
    return values[bracket.before] + share * (values[bracket.after] - values[bracket.before]);
}

/* Interpolation's mean absolute error on the observed values, when its neighbours are at least that
   far before and after. A distance of 0 means no neighbour on that side. NAN if there is no case.
 */
static double line_error(const double *y, Known known, double back, double ahead) {
    double sum = 0;
    double cases = 0;
    size_t before = 0;
    size_t after = 0;
    for (size_t i = 0; i < known.count; i++) {
        const double time = known.times[known.row[i]];
        while (before < known.count && known.times[known.row[before]] <= time - back) {
            before++;
        }
        while (after < known.count && known.times[known.row[after]] < time + ahead) {
            after++;
        }
        if (before > 0 && after < known.count) {
            const Bracket bracket = {known.row[back > 0 ? before - 1 : after],
                                     known.row[ahead > 0 ? after : before - 1]};
            sum += fabs(y[known.row[i]] - interpolate(y, known.times, bracket, known.row[i]));
            cases++;
        }
    }
    return sum / cases;
}

/* Judged at the middle of the gap, or nearer to its neighbours if the series is too short. */
static bool beats_line(const GuardedFit *fit, Known known, size_t first, size_t end) {
    const size_t rows = fit->problem->rows;
    for (size_t reach = (end - first + 1) / 2; reach > 0; reach /= 2) {
        const double back = first > 0 ? fit->times[first - 1 + reach] - fit->times[first - 1] : 0;
        const double ahead = end < rows ? fit->times[end] - fit->times[end - reach] : 0;
        const double error = line_error(fit->problem->y, known, back, ahead);
        if (!isnan(error)) {
            return fit->error < error;
        }
    }
    return false;
}

typedef struct {
    double least;
    double most;
} Extent;

static Extent extent_of(const double *values, Known known) {
    Extent extent = {INFINITY, -INFINITY};
    for (size_t i = 0; i < known.count; i++) {
        const double value = values[known.row[i]];
        extent.least = value < extent.least ? value : extent.least;
        extent.most = value > extent.most ? value : extent.most;
    }
    return extent;
}

/* A value may leave what was observed by as much again; more if it is further away in time. */
static void withdraw_outside(const double *values, Extent extent, Known known, size_t rows,
                             double *predicted) {
    const double start = known.times[known.row[0]];
    const double stop = known.times[known.row[known.count - 1]];
    for (size_t row = 0; row < rows; row++) {
        const double beyond = fmax(start - known.times[row], known.times[row] - stop);
        const double margin = (extent.most - extent.least) * (1 + fmax(beyond, 0) / (stop - start));
        if (values[row] < extent.least - margin || values[row] > extent.most + margin) {
            predicted[row] = NAN;
        }
    }
}

/* The slope of y on the fitted values, or 0 if those do not vary. */
static double relaxation(const GuardedFit *fit, Known known) {
    double mean = 0;
    for (size_t i = 0; i < known.count; i++) {
        mean += fit->fitted[known.row[i]] / (double)known.count;
    }
    const Extent extent = extent_of(fit->fitted, known);
    const double unit = extent.most - extent.least;
    double products = 0;
    double squares = 0;
    for (size_t i = 0; unit > 0 && i < known.count; i++) {
        const double deviation = (fit->fitted[known.row[i]] - mean) / unit;
        products += deviation * (fit->problem->y[known.row[i]] - fit->problem->y[known.row[0]]);
        squares += deviation * deviation;
    }
    return unit > 0 ? fmin(products / squares / unit, MOST_RELAXATION) : 0;
}

/* With f the fitted values and L interpolation from the observed rows: L y + s (f - L f). */
static void correct_lines(const GuardedFit *fit, Known known, double *predicted) {
    const LassoProblem *const problem = fit->problem;
    const double slope = relaxation(fit, known);
    for (size_t i = 0; slope > 0 && i <= known.count; i++) {
        const size_t first = i > 0 ? known.row[i - 1] + 1 : 0;
        const size_t end = i < known.count ? known.row[i] : problem->rows;
        if (first == end || !beats_line(fit, known, first, end)) {
            continue;
        }
        const Bracket bracket = {i > 0 ? first - 1 : end, i < known.count ? end : first - 1};
        for (size_t row = first; row < end; row++) {
            predicted[row] =
                interpolate(problem->y, fit->times, bracket, row) +
                slope * (fit->fitted[row] - interpolate(fit->fitted, fit->times, bracket, row));
        }
    }
}

void guard_predict(const GuardedFit *fit, double *predicted) {
    const LassoProblem *const problem = fit->problem;
    Known known = {fit->times, fit->known};
    for (uint32_t row = 0; row < problem->rows; row++) {
        fit->known[known.count] = row;
        known.count += isnan(problem->y[row]) ? 0 : 1;
        fit->fitted[row] = 0;
        predicted[row] = NAN;
    }
    for (size_t j = 0; j < problem->predictors; j++) {
        if (fit->coefficients[j] != 0) {
            dense_add_scaled(problem->x[j], problem->rows, fit->coefficients[j], fit->fitted);
        }
    }
    correct_lines(fit, known, predicted);
    for (size_t j = 0; j < problem->predictors; j++) {
        if (fit->coefficients[j] != 0) {
            withdraw_outside(problem->x[j], extent_of(problem->x[j], known), known, problem->rows,
                             predicted);
        }
    }
    withdraw_outside(predicted, extent_of(problem->y, known), known, problem->rows, predicted);
}
