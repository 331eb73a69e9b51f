#include "methods/spatial/series/parts.h"

#include "frame/factor.h"
#include "stats/normal.h"
#include "stats/order.h"

/* A normal's 95% quantile is as well known as a standard deviation from this share of the data. */
static const double TAIL_EFFICIENCY = 0.3;
static const double EXTREME_LEVEL = 0.99;
/* With these, the extreme change is ten times the usual one. */
static const double HEAVIEST_TAILS = 2.5;
enum { BISECTIONS = 6 };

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

/* Bisects for the tails at which the two intervals have these widths. */
static double tails_between(double usual, double extreme) {
    const double usual_z = normal_quantile((1 + MATCHED_LEVEL) / 2);
    const double extreme_z = normal_quantile((1 + EXTREME_LEVEL) / 2);
    double tails = 0;
    double step = HEAVIEST_TAILS;
    for (int turn = 0; turn < BISECTIONS; turn++) {
        step /= 2;
        const double next = tails + step;
        if (usual * tails_fatten(extreme_z, next) < extreme * tails_fatten(usual_z, next)) {
            tails = next;
        }
    }
    return tails;
}

static double change_at(const Survey *survey, size_t pairs, double probability) {
    return pairs > 0 ? order_quantile(survey->changes, pairs, probability) : 0;
}

static void measure_fans(const Survey *survey, size_t band, Direction direction, Fan *fans) {
    for (size_t horizon = 0; horizon < HORIZONS; horizon++) {
        const size_t pairs = list_changes(survey, band, direction, (size_t)1 << horizon);
        const double middle = change_at(survey, pairs, 0.5);
        const double doubt =
            student_widening(fmax(TAIL_EFFICIENCY * (double)(pairs >> horizon), LEAST_FREEDOM));
        for (Side side = BELOW; side < SIDES; side++) {
            Fan *const fan = &fans[side];
            const double sign = side == ABOVE ? 1 : -1;
            /* The value may or may not have caught a common trend, so both are within reach. */
            const double trend = fmax(-sign * middle, 0);
            const double usual = sign * change_at(survey, pairs, (1 + sign * MATCHED_LEVEL) / 2);
            const double extreme = sign * change_at(survey, pairs, (1 + sign * EXTREME_LEVEL) / 2);
            extend(fan->usual, horizon, doubt * (usual + trend), pairs);
            extend(fan->extreme, horizon, doubt * (extreme + trend), pairs);
            fan->tails[horizon] = tails_between(fan->usual[horizon], fan->extreme[horizon]);
        }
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
    *reach = (Reach){outcome->scale.form, {INFINITY, -INFINITY}, matched_limit(0)};
    for (size_t i = 0; i < listing.count; i++) {
        const double value = outcome->value[listing.row[i]];
        const double latent = isnan(value) ? NAN : transformation_apply(&reach->scale, value);
        survey.latent[i] = latent;
        range_extend(&reach->span, latent);
    }
    for (size_t i = 0; i < listing.count; i++) {
        band[i] = isnan(survey.latent[i]) ? NO_LEVEL : band_of(reach, survey.latent[i]);
    }
    if (!grouping_build(band, listing.count, REACH_BANDS, arena, &survey.by_band, error)) {
        return NULL;
    }
    for (size_t k = 0; k < REACH_BANDS; k++) {
        measure_fans(&survey, k, LOOKING_BACK, reach->fan[k][LOOKING_BACK]);
        measure_fans(&survey, k, LOOKING_AHEAD, reach->fan[k][LOOKING_AHEAD]);
        reach->top = isnan(reach->fan[k][LOOKING_BACK][ABOVE].usual[0] +
                           reach->fan[k][LOOKING_AHEAD][ABOVE].usual[0])
                         ? reach->top
                         : k;
    }
    return reach;
}

/* The way to a gap from the nearest value on one side of it. */
typedef struct {
    size_t from;
    size_t distance;
    Direction direction;
} Way;

/* A series' own spread counts as much as one period of the distance, unless it is the smaller: calm
   is no sign that there was no jump. Nor does one collapse make the extreme a usual change. */
static double mix(double own, const Fan *fan, size_t distance) {
    const double usual = horizon_at(fan->usual, distance);
    const double excess = fmax(own * own - usual * usual, 0) / (double)(1 + distance);
    return fmin(sqrt(usual * usual + excess),
                fmax(sqrt(usual * horizon_at(fan->extreme, distance)), usual > 0 ? usual : own));
}

/* Between two values, a gap keeps its own limits and takes only the fans' tails. */
static void shape_gap(const Series *series, size_t cell, Way way, bool between) {
    const Forecasts *const forecasts = &series->forecasts;
    const Reach *const reach = series->line.reach;
    Normal *const cavity = &forecasts->cavity[cell];
    const Fan *const fans = reach->fan[band_of(reach, cavity->mean)][way.direction];
    if (isnan(fans->usual[0])) {
        return;
    }
    const double z = reach->matched_score;
    const double own = sqrt(cavity->variance) * tails_fatten(z, forecasts->tails);
    Shape shape = forecasts->shape[cell];
    double sd[SIDES];
    for (Side side = BELOW; side < SIDES; side++) {
        shape.tails[side] = horizon_at(fans[side].tails, way.distance);
        const double limit = between ? own : mix(own, &fans[side], way.distance);
        sd[side] = limit / tails_fatten(z, shape.tails[side]);
    }
    if (sd[BELOW] > 0 && sd[ABOVE] > 0) {
        cavity->variance = sd[BELOW] * sd[BELOW];
        shape.lean = sd[ABOVE] / sd[BELOW];
        forecasts->shape[cell] = shape;
    }
}

/* A gap rises at most by the extreme of its band. Nor does a series climb more than halfway from
   its own peak to the largest value of all, unless the largest series have risen as much. */
static double end_of_way(const Series *series, size_t cell, Way way, double peak) {
    const Reach *const reach = series->line.reach;
    const double median = series->forecasts.cavity[cell].mean;
    const double start = fmax(series->sites.value[way.from], median);
    const Fan *const own = &reach->fan[band_of(reach, start)][way.direction][ABOVE];
    const Fan *const top = &reach->fan[reach->top][way.direction][ABOVE];
    const double leap = horizon_at(own->extreme, way.distance);
    const double leap_at_top = horizon_at(top->extreme, way.distance);
    if (!(leap_at_top > 0)) {
        return INFINITY;
    }
    const double end = fmax((peak + reach->span.most) / 2, median + leap_at_top);
    return leap > 0 ? fmin(end, start + leap) : end;
}

static void apply_to_unit(const Series *series, size_t unit) {
    const size_t first = series->line.first[unit];
    const size_t end = series->line.first[unit + 1];
    const double *const values = series->sites.value;
    double peak = -INFINITY;
    for (size_t cell = first; cell < end; cell++) {
        peak = values[cell] > peak ? values[cell] : peak;
    }
    for (size_t cell = first, before = end, after = first; cell < end; cell++) {
        while (after < end && (after < cell || isnan(values[after]))) {
            after++;
        }
        if (after == cell) {
            before = cell;
            continue;
        }
        const Way ahead = {before, cell - before, LOOKING_AHEAD};
        const Way back = {after, after - cell, LOOKING_BACK};
        const bool between = before < end && after < end;
        const bool looks_back = between ? back.distance < ahead.distance : after < end;
        series->forecasts.shape[cell].end =
            fmax(before < end ? end_of_way(series, cell, ahead, peak) : -INFINITY,
                 after < end ? end_of_way(series, cell, back, peak) : -INFINITY);
        shape_gap(series, cell, looks_back ? back : ahead, between);
    }
}

void reach_apply(const Series *series) {
    for (size_t unit = 0; unit < series->line.units; unit++) {
        if (series->seen[unit]) {
            apply_to_unit(series, unit);
        }
    }
}
