/* A gap's error has three parts: its unit's walk, its own noise, and a part that it shares. That is
   the period's, as far as its neighbours are missing too; for a unit with no value, its level's. */
#include "methods/spatial/series/parts.h"

static void draw_unit(const Series *series, size_t unit, Random *random, double *z) {
    const size_t first = series->line.first[unit];
    const size_t cells = series->line.first[series->line.units];
    Track track = series_track(series, unit);
    double *const noise = series->scratch;
    Normal *const level = (Normal *)(series->scratch + cells);
    /* A censored cell's range enters through its margin. */
    bool anchored = isfinite(track.start.variance);
    for (size_t i = 0; i < track.count; i++) {
        noise[i] = isnan(series->input.outcome.value[first + i]) ? INFINITY : track.noise[i];
        anchored = anchored || isfinite(noise[i]);
    }
    track.noise = noise;
    track.start.variance = anchored ? track.start.variance : track.step;
    track_draw(&track, random, (double *)level, z + first);
    track_leave_out(&track, z + first, level);
    const double nugget = series->nugget * series->size[unit];
    for (size_t i = 0; i < track.count; i++) {
        z[first + i] = (z[first + i] + sqrt(nugget) * random_normal(random)) /
                       sqrt(level[i].variance + nugget);
    }
}

bool series_draw(void *model, Random *random, double *z, Error *error) {
    const Series *const series = model;
    const Timeline *const line = &series->line;
    double *const of_period = series->scratch + 3 * (size_t)line->first[line->units];
    double *const of_unit = of_period + line->periods;
    const Forecasts *const levels = &series->levels.forecasts;
    if (series->has_levels && !levels->draw(levels->model, random, of_unit, error)) {
        return false;
    }
    for (size_t period = 0; period < line->periods; period++) {
        of_period[period] = random_normal(random);
    }
    for (size_t unit = 0; unit < line->units; unit++) {
        const bool seen = series->seen[unit];
        if (!seen && !series->has_levels) {
            continue;
        }
        draw_unit(series, unit, random, z);
        for (size_t cell = line->first[unit]; cell < line->first[unit + 1]; cell++) {
            const double common = seen ? of_period[line->period[cell]] : of_unit[unit];
            z[cell] =
                sqrt(1 - series->shared[cell]) * z[cell] + sqrt(series->shared[cell]) * common;
        }
    }
    return true;
}
