#include "methods/hier/sample.h"

static const double REDACTED_STAND_IN = 2;

static bool is_redacted(const Panel *panel, size_t cell) {
    return panel->cells.redacted[panel->row[cell]];
}

/* NULL if the series has no observed value, or if memory ran out. */
static const double *observed_values(const Panel *panel, size_t series, Arena *arena) {
    const size_t first = panel->first[series];
    const size_t cells = panel->first[series + 1] - first;
    bool observed = false;
    bool redacted = false;
    for (size_t cell = first; cell < first + cells; cell++) {
        observed |= !isnan(panel->observed[cell]);
        redacted |= is_redacted(panel, cell);
    }
    if (!redacted) {
        return observed ? panel->observed + first : NULL;
    }
    double *const values = ARENA_ARRAY(arena, double, cells);
    for (size_t i = 0; values != NULL && i < cells; i++) {
        values[i] = is_redacted(panel, first + i) ? REDACTED_STAND_IN : panel->observed[first + i];
    }
    return values;
}

static HierSeries view_of(const Panel *panel, size_t series, const double *observed) {
    const size_t first = panel->first[series];
    HierSeries view = {.first = first,
                       .cells = panel->first[series + 1] - first,
                       .observed = observed,
                       .period = panel->period + first,
                       .times = panel->times,
                       .key = factor_hash(&panel->unit, series)};
    const size_t parts = panel->unit.columns.count;
    for (size_t g = 0; g < HIER_KEYED_GROUPINGS; g++) {
        /* A lone key column makes no groups, so there the panel is one. */
        view.group[g] = parts > 1 ? text_hash(factor_key(&panel->unit, series, g), g) : g;
    }
    return view;
}

bool hier_sample_extend(const Panel *panel, const bool *skip, Arena *arena, HierSample *sample) {
    HierSeries *const all = ARENA_ARRAY(arena, HierSeries, sample->count + panel->series_count);
    if (all == NULL) {
        return false;
    }
    for (size_t s = 0; s < sample->count; s++) {
        all[s] = sample->series[s];
    }
    sample->series = all;
    for (size_t s = 0; s < panel->series_count; s++) {
        const double *const observed =
            skip != NULL && skip[s] ? NULL : observed_values(panel, s, arena);
        if (observed != NULL) {
            all[sample->count++] = view_of(panel, s, observed);
        }
    }
    return !arena->failed;
}
