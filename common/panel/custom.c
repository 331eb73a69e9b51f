#include "panel/custom.h"

#include "panel/impute.h"

static bool fill_series(void *state, ImputeJob *job, Error *error) {
    const CustomImputer *const custom = state;
    const Panel *const panel = job->panel;
    double *const times = ARENA_ARRAY(job->arena, double, panel->period_count);
    double *const values = ARENA_ARRAY(job->arena, double, panel->period_count);
    if (job->arena->failed) {
        return error_memory(error);
    }
    for (size_t series = 0; series < panel->series_count; series++) {
        const size_t first = panel->first[series];
        const size_t count = panel_series_length(panel, series);
        for (size_t i = 0; i < count; i++) {
            times[i] = panel_time(panel, first + i);
            values[i] = panel->observed[first + i];
        }
        custom->fill(custom->context, times, values, count);
        for (size_t i = 0; i < count; i++) {
            impute_cell(job, first + i, isfinite(values[i]) ? values[i] : NAN, custom->name);
        }
    }
    return true;
}

static bool impute(const Run *run, const void *options, Error *error) {
    CustomImputer custom = *(const CustomImputer *)options;
    const Imputer imputer = {
        .name = custom.name, .state = &custom, .separate = true, .fill = fill_series};
    return impute_stream(run, &imputer, error);
}

const Operation IMPUTE_CUSTOM = {
    .name = "an imputer", .size = sizeof(CustomImputer), .takes = TAKES_IMPUTER, .run = impute};
