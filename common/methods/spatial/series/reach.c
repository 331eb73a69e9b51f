#include "methods/spatial/series/parts.h"

#include "frame/factor.h"
#include "stats/order.h"

/* A normal's 95% quantile is as well known as a standard deviation from this share of the data. */
static const double TAIL_EFFICIENCY = 0.3;
static const double LEAP_LEVEL = 0.995;

/* By place in the listing. */
typedef struct {
    Listing listing;
    double *latent;
    Grouping by_band;
    double *changes; /* scratch */
} Survey;

static uint32_t band_of(const Reach *reach, double latent) {
    const double share = (latent - reach->span.least) / (reach->span.most - reach->span.least);
    return share > 0 ? (uint32_t)fmin(share * REACH_BANDS, REACH_BANDS - 1) : 0;
}

static size_t list_changes(const Survey *survey, size_t band, Direction direction, size_t apart) {
    const Listing *const listing = &survey->listing;
    size_t count = 0;
    for (size_t k = survey->by_band.first[band]; k < survey->by_band.first[band + 1]; k++) {
        const size_t from = survey->by_band.member[k];
        const size_t to = direction == LOOKING_AHEAD ? from + apart : from - apart;
        if (to < listing->count && !isnan(survey->latent[to]) &&
            listing->series[listing->row[to]] == listing->series[listing->row[from]]) {
            survey->changes[count++] = survey->latent[to] - survey->latent[from];
        }
    }
    return count;
}

/* A random walk's spread grows by the root of 2 from one horizon to the next. */
static void extend(double *spread, size_t horizon, double measured, size_t pairs) {
    if (horizon == 0) {
        spread[0] = pairs >= BORROWED_STEPS ? measured : NAN;
        return;
    }
    const double before = spread[horizon - 1];
    spread[horizon] = before * MATH_SQRT2;
    if (pairs >= LEAST_TO_JUDGE && !isnan(before)) {
        spread[horizon] = fmax(horizon_weigh(spread[horizon], measured, pairs, horizon), before);
    }
}

static void measure_fan(const Survey *survey, size_t band, Direction direction, Fan *fan) {
    const double tail = (1 - MATCHED_LEVEL) / 2;
    for (size_t horizon = 0; horizon < HORIZONS; horizon++) {
        const size_t pairs = list_changes(survey, band, direction, (size_t)1 << horizon);
        const double low = pairs > 0 ? order_quantile(survey->changes, pairs, tail) : 0;
        const double high = pairs > 0 ? order_quantile(survey->changes, pairs, 1 - tail) : 0;
        /* The value may or may not have caught a common trend, so both are within reach. */
        const double middle = pairs > 0 ? order_quantile(survey->changes, pairs, 0.5) : 0;
        const double doubt =
            student_widening(fmax(TAIL_EFFICIENCY * (double)(pairs >> horizon), LEAST_FREEDOM));
        const double far = pairs > 0 ? order_quantile(survey->changes, pairs, LEAP_LEVEL) : 0;
        extend(fan->leap, horizon, doubt * (far - fmin(middle, 0)), pairs);
        extend(fan->fall, horizon, doubt * (fmax(middle, 0) - low), pairs);
        extend(fan->rise, horizon, doubt * (high - fmin(middle, 0)), pairs);
    }
}

const Reach *reach_measure(const Outcome *outcome, Listing listing, Arena *arena, Error *error) {
    Reach *const reach = ARENA_ARRAY(arena, Reach, 1);
    uint32_t *const band = ARENA_ARRAY(arena, uint32_t, listing.count);
    Survey survey = {listing, ARENA_ARRAY(arena, double, listing.count),
                     .changes = ARENA_ARRAY(arena, double, listing.count)};
    if (arena->failed) {
        (void)error_memory(error);
        return NULL;
    }
    *reach = (Reach){outcome->scale.form, {INFINITY, -INFINITY}};
    for (size_t i = 0; i < listing.count; i++) {
        const double value = outcome->value[listing.row[i]];
        const double latent = isnan(value) ? NAN : transformation_apply(&reach->scale, value);
        survey.latent[i] = latent;
        reach->span = (Range){fmin(reach->span.least, latent), fmax(reach->span.most, latent)};
    }
    for (size_t i = 0; i < listing.count; i++) {
        band[i] = isnan(survey.latent[i]) ? NO_LEVEL : band_of(reach, survey.latent[i]);
    }
    if (!grouping_build(band, listing.count, REACH_BANDS, arena, &survey.by_band, error)) {
        return NULL;
    }
    for (size_t k = 0; k < REACH_BANDS; k++) {
        measure_fan(&survey, k, LOOKING_BACK, &reach->fan[k][LOOKING_BACK]);
        measure_fan(&survey, k, LOOKING_AHEAD, &reach->fan[k][LOOKING_AHEAD]);
    }
    return reach;
}

const Fan *reach_fan(const Reach *reach, double value, Direction direction) {
    return &reach->fan[band_of(reach, transformation_apply(&reach->scale, value))][direction];
}

/* A series' own variance counts as much as one period of the distance, unless it is the smaller:
   calm is no sign that there was no jump. */
static double mix(double own, double measured_sd, size_t distance) {
    const double measured = measured_sd * measured_sd;
    return measured + fmax(own - measured, 0) / (double)(1 + distance);
}

static void lean_gap(const Series *series, size_t cell, Direction direction, size_t distance) {
    const Forecasts *const forecasts = &series->forecasts;
    Normal *const cavity = &forecasts->cavity[cell];
    const Fan *const fan = reach_fan(
        series->line.reach, safe_scale_undo(&forecasts->outcome->scale, cavity->mean), direction);
    const double limit = matched_limit(forecasts->tails);
    const double below = mix(cavity->variance, horizon_at(fan->fall, distance) / limit, distance);
    const double above = mix(cavity->variance, horizon_at(fan->rise, distance) / limit, distance);
    if (below > 0 && above > 0) {
        cavity->variance = below;
        forecasts->lean[cell] = sqrt(above / below);
        const Outcome *const outcome = forecasts->outcome;
        const double leap = cavity->mean + horizon_at(fan->leap, distance);
        outcome->cap[cell] = fmin(outcome->cap[cell], safe_scale_undo(&outcome->scale, leap));
    }
}

bool reach_apply(Series *series, Error *error) {
    const Timeline *const line = &series->line;
    series->forecasts.lean = ARENA_ARRAY(&series->arena, double, line->first[line->units]);
    if (series->forecasts.lean == NULL) {
        return error_memory(error);
    }
    for (size_t unit = 0; unit < line->units; unit++) {
        size_t first = SIZE_MAX;
        size_t last = 0;
        for (size_t cell = line->first[unit]; cell < line->first[unit + 1]; cell++) {
            series->forecasts.lean[cell] = 1;
            if (!isnan(series->sites.value[cell])) {
                first = cell < first ? cell : first;
                last = cell;
            }
        }
        for (size_t cell = line->first[unit]; first <= last && cell < line->first[unit + 1];
             cell++) {
            if (cell < first) {
                lean_gap(series, cell, LOOKING_BACK, first - cell);
            } else if (cell > last) {
                lean_gap(series, cell, LOOKING_AHEAD, cell - last);
            }
        }
    }
    return true;
}
