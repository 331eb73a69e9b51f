/* Real series drift and jump, so their errors do not grow with distance as a random walk's do. The
   spread at each distance is therefore measured, on the pairs of values that lie so far apart. */
#include "methods/spatial/series/parts.h"

#include "stats/order.h"

static const double LEAST_FACTOR = 0.3;
/* On the log scale, a limit of that level is at most 300 times the value, or a 300th of it. */
static const double WIDEST_LOG = 5.7;

typedef struct {
    const Series *series;
    const double *residual;
    uint32_t *seen;  /* a unit's cells with a value */
    double *squares; /* its squared steps, summed up to each of them */
    double *errors;
    size_t count;
} Pairs;

/* A gap's size comes from the rest of its series, so a pair's must too. */
static void add_pairs(Pairs *pairs, size_t unit, size_t apart) {
    const Series *const series = pairs->series;
    const Timeline *const line = &series->line;
    size_t count = 0;
    for (uint32_t cell = line->first[unit]; cell < line->first[unit + 1]; cell++) {
        if (!isnan(series->sites.value[cell])) {
            pairs->squares[count] =
                count == 0
                    ? 0
                    : pairs->squares[count - 1] + timeline_steps(line, series->sites.value,
                                                                 pairs->seen[count - 1], cell + 1)
                                                      .squares;
            pairs->seen[count++] = cell;
        }
    }
    for (size_t k = apart; k < count; k++) {
        const uint32_t from = pairs->seen[k - apart];
        const uint32_t to = pairs->seen[k];
        const double within = pairs->squares[k] - pairs->squares[k - apart];
        const StepSum rest = {pairs->squares[count - 1] - within, (double)(count - 1 - apart)};
        const double variance =
            series_size(series, rest) *
            (series->step * (line->time[to] - line->time[from]) +
             series->nugget * (series->imprecision[from] + series->imprecision[to]));
        pairs->errors[pairs->count++] =
            fabs(pairs->residual[to] - pairs->residual[from]) / sqrt(variance);
    }
}

double horizon_weigh(double expected, double measured, size_t pairs, size_t horizon) {
    const double independent = (double)(pairs >> horizon);
    const double trust = independent / (independent + BORROWED_STEPS);
    return expected + (measured > expected ? 1 : trust) * (measured - expected);
}

/* Where pairs are few, an estimated variance makes the error Student's. */
static void find_factors(Series *series, Pairs *pairs, double *factor) {
    for (size_t horizon = 0; horizon < HORIZONS; horizon++) {
        pairs->count = 0;
        for (size_t unit = 0; unit < series->line.units; unit++) {
            add_pairs(pairs, unit, (size_t)1 << horizon);
        }
        if (horizon == 0) {
            factor[0] = student_widening((double)pairs->count + 1);
        } else {
            factor[horizon] = factor[horizon - 1];
        }
        if (pairs->count < LEAST_TO_JUDGE) {
            continue;
        }
        if (horizon == 0) {
            series->forecasts.tails = calibration_fit(pairs->errors, pairs->count).tails;
        }
        const double measured = order_quantile(pairs->errors, pairs->count, MATCHED_LEVEL) /
                                matched_limit(series->forecasts.tails);
        factor[horizon] = horizon_weigh(factor[horizon], measured, pairs->count, horizon);
        factor[horizon] = fmax(factor[horizon], horizon > 0 ? factor[horizon - 1] : LEAST_FACTOR);
    }
}

double horizon_at(const double *measured, size_t distance) {
    size_t horizon = 0;
    while (horizon + 1 < HORIZONS && distance >> (horizon + 1) > 0) {
        horizon++;
    }
    if (horizon + 1 == HORIZONS) {
        return measured[horizon];
    }
    const double share = (double)distance / (double)((size_t)1 << horizon) - 1;
    return measured[horizon] + share * (measured[horizon + 1] - measured[horizon]);
}

/* `distance` is scratch. */
static void widen_unit(const Series *series, size_t unit, const double *factor, double widest,
                       uint32_t *distance) {
    const size_t first = series->line.first[unit];
    const size_t end = series->line.first[unit + 1];
    uint32_t since = (uint32_t)(end - first);
    for (size_t cell = first; cell < end; cell++) {
        distance[cell] = since = isnan(series->sites.value[cell]) ? since + 1 : 0;
    }
    for (size_t cell = end; cell-- > first;) {
        since = since + 1 < distance[cell] ? since + 1 : distance[cell];
        const double wider = since > 0 ? horizon_at(factor, since) : 1;
        double *const variance = &series->forecasts.cavity[cell].variance;
        *variance = fmin(*variance * wider * wider, widest * widest);
    }
}

bool horizons_calibrate(Series *series, const double *residual, Error *error) {
    const size_t cells = series->line.first[series->line.units];
    Pairs pairs = {series, residual, ARENA_ARRAY(&series->arena, uint32_t, cells), series->scratch,
                   series->scratch + cells};
    if (pairs.seen == NULL) {
        return error_memory(error);
    }
    double factor[HORIZONS];
    find_factors(series, &pairs, factor);
    const double limit = matched_limit(series->forecasts.tails);
    const bool logged = series->input.outcome.scale.form.form == FORM_LOG;
    for (size_t unit = 0; unit < series->line.units; unit++) {
        widen_unit(series, unit, factor, logged ? WIDEST_LOG / limit : INFINITY, pairs.seen);
    }
    return true;
}
