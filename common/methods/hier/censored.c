#include "methods/hier/censored.h"

static bool is_censored(const HierTrack *track, size_t anchor) {
    return anchor < track->anchor_count &&
           isnan(track->series->observed[track->anchors[anchor].cell]);
}

/* From the model's cells to one of the fill's columns. */
static void copy_cells(const HierFit *fit, const HierCensored *censored, const Panel *panel,
                       const double *from, double *to) {
    for (size_t unit = 0; unit < censored->count; unit++) {
        const HierTrack *const track = &fit->tracks.tracks[censored->tracks[unit]];
        const HierSeries *const series = track->series;
        for (size_t cell = 0, next = 0; cell < series->cells; cell++) {
            const bool near =
                is_censored(track, next) || (next > 0 && is_censored(track, next - 1));
            if (near && panel_is_gap(panel, series->first + cell)) {
                to[panel->row[series->first + cell]] =
                    from[unit * panel->period_count + series->period[cell]];
            }
            next += isnan(track->levels[cell]) ? 0 : 1;
        }
    }
}

static bool has_censored(const HierFit *fit, const HierCensored *censored) {
    bool any = false;
    for (size_t unit = 0; unit < censored->count; unit++) {
        any = any || fit->panel.seen.series[censored->tracks[unit]].censored != NULL;
    }
    return any;
}

static bool fill_variable(const HierFit *fit, const Domain *domain, ImputeJob *job,
                          HierCensored *censored, Error *error) {
    const size_t periods = job->panel->period_count;
    const size_t cells = censored->count * periods;
    double *const value = ARENA_ARRAY(job->arena, double, cells);
    Range *const said = ARENA_ARRAY(job->arena, Range, cells);
    double *const room = censored->room = ARENA_ARRAY(job->arena, double, 3 * cells);
    if (job->arena->failed) {
        return error_memory(error);
    }
    for (size_t cell = 0; cell < cells; cell++) {
        value[cell] = NAN;
        said[cell] = RANGE_ALL;
    }
    for (size_t unit = 0; unit < censored->count; unit++) {
        const HierSeries *const series = &fit->panel.seen.series[censored->tracks[unit]];
        for (size_t cell = 0; cell < series->cells; cell++) {
            value[unit * periods + series->period[cell]] = series->observed[cell];
            said[unit * periods + series->period[cell]] = hier_cell_range(series, cell);
        }
    }
    const JointCells all = {censored->count, periods, fit->season > 0 ? fit->season : 1,
                            value,           said,    domain};
    censored->model = joint_column_fit(&all, job->arena, error);
    if (censored->model == NULL) {
        return false;
    }
    joint_column_summarize(censored->model, job->fill.level, room, room + cells, room + 2 * cells);
    double *const columns[] = {job->fill.value, job->fill.lower, job->fill.upper};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        copy_cells(fit, censored, job->panel, room + i * cells, columns[i]);
    }
    return true;
}

const HierCensored *hier_censored_fill(const HierFit *fit, ImputeJob *job, Error *error) {
    const HierGroups groups = fit->scales.groups;
    HierCensored *const all = ARENA_ARRAY(job->arena, HierCensored, groups.count);
    Grouping members;
    bool ok = hier_group_members(fit->panel.seen, BY_VARIABLE, groups, job->arena, &members) ||
              error_memory(error);
    for (size_t v = 0; ok && !fit->panel.stocks && v < groups.count; v++) {
        all[v].tracks = members.member + members.first[v];
        all[v].count = members.first[v + 1] - members.first[v];
        if (has_censored(fit, &all[v]) &&
            all[v].count * job->panel->period_count <= JOINT_MOST_CELLS) {
            ok = fill_variable(fit, &fit->scales.variables[v].domain, job, &all[v], error);
        }
    }
    return ok ? all : NULL;
}

bool hier_censored_draw(const HierFit *fit, const HierCensored *censored, uint64_t draw,
                        ImputeJob *job, Error *error) {
    for (size_t v = 0; v < fit->scales.groups.count; v++) {
        if (censored[v].model == NULL) {
            continue;
        }
        const DrawKey key = {job->seed, job->replicate, draw, v};
        if (!joint_column_draw(censored[v].model, key, censored[v].room, error)) {
            return false;
        }
        copy_cells(fit, &censored[v], job->panel, censored[v].room, job->fill.value);
    }
    return true;
}
