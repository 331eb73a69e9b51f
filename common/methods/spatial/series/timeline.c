#include "methods/spatial/series/parts.h"

StepSum timeline_steps(const Timeline *line, const double *values, size_t first, size_t end) {
    StepSum sum = {0, 0};
    size_t last = end;
    for (size_t cell = first; cell < end; cell++) {
        if (isnan(values[cell])) {
            continue;
        }
        if (last < end) {
            const double step = values[cell] - values[last];
            sum.squares += step * step / (line->time[cell] - line->time[last]);
            sum.count++;
        }
        last = cell;
    }
    return sum;
}

bool timeline_interpolate(const Timeline *line, double *values, double *variance, Error *error) {
    const size_t cells = line->first[line->units];
    const double exact = 1e-30;
    Arena scratch = {0};
    double *const noise = ARENA_ARRAY(&scratch, double, cells);
    Normal *const level = ARENA_ARRAY(&scratch, Normal, cells);
    const bool ok = !scratch.failed;
    for (size_t unit = 0; ok && unit < line->units; unit++) {
        const size_t first = line->first[unit];
        const size_t end = line->first[unit + 1];
        for (size_t cell = first; cell < end; cell++) {
            noise[cell] = isnan(values[cell]) ? INFINITY : exact;
        }
        const Track track = {end - first, line->time + first, noise + first, 1, {0, INFINITY}};
        track_leave_out(&track, values + first, level + first);
        const StepSum steps = timeline_steps(line, values, first, end);
        /* A series that stands still must do so to the last digit. */
        const double still = normal_of(values + first, end - first).mean;
        for (size_t cell = first; cell < end; cell++) {
            if (isnan(values[cell]) && isfinite(level[cell].variance)) {
                values[cell] = steps.squares > 0 ? level[cell].mean : still;
                if (variance != NULL && steps.count > 0) {
                    variance[cell] = level[cell].variance * steps.squares / steps.count;
                }
            }
        }
    }
    arena_free(&scratch);
    return ok || error_memory(error);
}
