#include "methods/hier/hosts.h"

#include "methods/hier/absence.h"
#include "stats/elementary.h"

/* Totals leave people out, so a pair may always have this many times its own count. */
static const double UNCOUNTED = 4;
/* A table of every pair has a never-reported one for at most this many others; each origin in
   UNHCR's data has one for 2. A table of pairs known to have people has hardly any. */
enum { SEEN_PER_UNSEEN = 4 };

/* By host and period. */
typedef struct {
    double *all;
    double *residual;
} Totals;

/* Says whether any row is a residual. */
static bool add_totals(const Panel *panel, HierGroups hosts, size_t *host_of, Totals totals) {
    const Cells *const cells = &panel->cells;
    const size_t part = panel_host_part(cells->table->header, panel->unit.columns);
    for (size_t series = 0; series < panel->series_count; series++) {
        host_of[series] =
            hier_group_place(hosts, text_hash(factor_key(&panel->unit, series, part), BY_HOST));
    }
    bool residuals = false;
    for (size_t row = 0; row < cells->table->rows; row++) {
        const bool residual = cells->kind[row] == CELL_RESIDUAL;
        if ((residual || cells->kind[row] == CELL_REPORTED) && cells->value[row] > 0) {
            const size_t host = host_of[panel->unit.level[row]];
            if (host != SIZE_MAX) {
                const size_t at = host * panel->period_count + panel->row_period[row];
                totals.all[at] += cells->value[row];
                totals.residual[at] += residual ? cells->value[row] : 0;
            }
            residuals = residuals || residual;
        }
    }
    return residuals;
}

static void limit_track(const HierTrack *track, const double *totals, HierQuantiles *quantiles) {
    const float margin = (float)(math_log(UNCOUNTED) / track->scale->unit);
    const float peak = track->anchors[0].level + track->later[0].to_highest;
    for (size_t cell = 0; cell < track->series->cells; cell++) {
        HierQuantiles *const own = &quantiles[cell];
        if (isnan(track->levels[cell])) {
            const float top = larger((float)totals[track->series->period[cell]],
                                     larger(peak, own->knot[HIER_MEDIAN]) + margin);
            own->most = smaller(own->most, top);
        }
    }
}

bool hier_hosts_apply(const HierFit *fit, const Panel *panel, HierQuantiles *quantiles) {
    const HierGroups hosts = fit->tracks.peers.groups[BY_HOST];
    const size_t host_periods = hosts.count * panel->period_count;
    Arena arena = {0};
    size_t *const host_of = ARENA_ARRAY(&arena, size_t, panel->series_count);
    const Totals totals = {ARENA_ARRAY(&arena, double, host_periods),
                           ARENA_ARRAY(&arena, double, host_periods)};
    const bool ok = !arena.failed;
    const bool residuals = ok && add_totals(panel, hosts, host_of, totals);
    const unsigned without = fit->model.without | (residuals ? 0 : WITHOUT_CEILINGS);
    const bool every_pair = fit->panel.seen.count <= SEEN_PER_UNSEEN * fit->panel.unseen.count;
    if (ok && hosts.count > 0 && (residuals || every_pair)) {
        const HierScale scale = {fit->scales.variables, 0, fit->scales.scales->unit};
        for (size_t i = 0; i < host_periods; i++) {
            totals.all[i] = hier_level(&scale, 0, totals.all[i]);
        }
#pragma omp parallel for schedule(dynamic, 128) if (host_periods > 1000)
        for (size_t s = 0; s < fit->panel.seen.count; s++) {
            const HierTrack *const track = &fit->tracks.tracks[s];
            const size_t first =
                hier_group_place(hosts, track->series->group[BY_HOST]) * panel->period_count;
            if (!(without & WITHOUT_CEILINGS)) {
                limit_track(track, totals.all + first, quantiles + track->first);
            }
            if (!(without & WITHOUT_ABSENCE)) {
                hier_absence(&(HierPair){track, totals.residual + first, &fit->tracks.peers},
                             quantiles + track->first);
            }
        }
    }
    arena_free(&arena);
    return ok;
}
