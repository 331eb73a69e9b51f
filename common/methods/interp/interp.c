#include "methods/interp/interp.h"

#include "stats/elementary.h"

static double along_line(double from, double to, double share, bool log) {
    if (log && from != to) {
        return math_expm1(math_log1p(from) + share * (math_log1p(to) - math_log1p(from)));
    }
    return from + share * (to - from);
}

/* Fills the cells begin..end-1 of the series first..last-1, which have no observed value. */
static void bridge(const Panel *panel, const InterpOptions *options, size_t first, size_t last,
                   size_t begin, size_t end, double *out) {
    const bool has_before = begin > first;
    const bool has_after = end < last;
    const double before = has_before ? panel->observed[begin - 1] : NAN;
    const double after = has_after ? panel->observed[end] : NAN;
    /* Periods in which the series has no row count as missing too. */
    const size_t from = has_before ? panel->period[begin - 1] + 1 : panel->period[begin];
    const size_t to = has_after ? panel->period[end] : panel->period[end - 1] + 1;
    const bool left =
        (!has_before && !has_after) || (options->max_gap > 0 && to - from > options->max_gap);
    if (has_before && has_after && !left) {
        const double start = panel_time(panel, begin - 1);
        const double span = panel_time(panel, end) - start;
        for (size_t cell = begin; cell < end; cell++) {
            out[cell - first] =
                along_line(before, after, (panel_time(panel, cell) - start) / span, options->log);
        }
        return;
    }
    const double edge = left || options->ends == ENDS_LEAVE ? NAN
                        : options->ends == ENDS_ZERO        ? 0
                        : has_before                        ? before
                                                            : after;
    for (size_t cell = begin; cell < end; cell++) {
        out[cell - first] = edge;
    }
}

void interp_series(const Panel *panel, size_t series, const InterpOptions *options, double *out) {
    const size_t first = panel->first[series];
    const size_t last = panel->first[series + 1];
    for (size_t begin = first; begin < last;) {
        size_t end = begin;
        while (end < last && isnan(panel->observed[end])) {
            end++;
        }
        if (end > begin) {
            bridge(panel, options, first, last, begin, end, out);
        }
        if (end < last) {
            out[end - first] = panel->observed[end];
        }
        begin = end + 1;
    }
}

static bool check_logarithms(const Panel *panel, Error *error) {
    for (size_t cell = 0; cell < panel->cell_count; cell++) {
        if (panel->observed[cell] < 0) {
            return table_error(panel->cells.table, panel->row[cell], panel->cells.columns.value,
                               error, "--log needs values of at least 0; leave it out");
        }
    }
    return true;
}

bool interp_fill(void *state, ImputeJob *job, Error *error) {
    const InterpOptions *const options = state;
    const Panel *const panel = job->panel;
    double *const line = ARENA_ARRAY(job->arena, double, panel->period_count);
    if (line == NULL) {
        return error_memory(error);
    }
    if (options->log && !check_logarithms(panel, error)) {
        return false;
    }
    for (size_t series = 0; series < panel->series_count; series++) {
        interp_series(panel, series, options, line);
        for (size_t cell = panel->first[series]; cell < panel->first[series + 1]; cell++) {
            impute_cell(job, cell, line[cell - panel->first[series]], "interp");
        }
    }
    return true;
}
