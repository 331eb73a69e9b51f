/* A signal is the running sum of other units' mean steps. Each step is in its own unit's standard
   deviations, so that a large neighbour cannot swamp a small one. */
#include "methods/spatial/series/parts.h"

#include <string.h>

/* For a unit with no links. */
enum { NEAREST_UNITS = 5 };

/* By period. A unit takes steps only between its first and its last site. */
typedef struct {
    double *sum;
    double *count;
    double *seen;
} Tally;

typedef struct {
    const Series *series;
    double *steps; /* by cell: from the cell before, in standard deviations; or NAN */
    Stencils nearest;
    Tally near;
    Tally all;
} Signals;

static void find_steps(const Signals *signals, const double *own, size_t unit) {
    const Series *const series = signals->series;
    size_t low = series->line.first[unit];
    size_t high = series->line.first[unit + 1];
    for (size_t cell = low; cell < high; cell++) {
        signals->steps[cell] = NAN;
    }
    while (low < high && isnan(series->sites.value[low])) {
        low++;
    }
    while (low < high && isnan(series->sites.value[high - 1])) {
        high--;
    }
    const double scale = 1 / sqrt(series->size[unit]);
    for (size_t cell = low + 1; cell < high; cell++) {
        signals->steps[cell] = (own[cell] - own[cell - 1]) * scale;
    }
}

static void tally_unit(const Signals *signals, size_t unit, double weight, const Tally *tally) {
    const Series *const series = signals->series;
    for (size_t cell = series->line.first[unit]; cell < series->line.first[unit + 1]; cell++) {
        const uint32_t period = series->line.period[cell];
        if (!isnan(signals->steps[cell])) {
            tally->sum[period] += weight * signals->steps[cell];
            tally->count[period] += weight;
        }
        tally->seen[period] += isnan(series->sites.value[cell]) ? 0 : weight;
    }
}

/* Each neighbour weighs 1 on average. */
static void tally_neighbors(const Signals *signals, size_t unit) {
    const PreparedMap *const map = signals->series->input.geography.map;
    const size_t links = map != NULL ? map->weights.first[unit + 1] - map->weights.first[unit] : 0;
    for (size_t k = 0; k < links; k++) {
        const size_t p = map->weights.first[unit] + k;
        tally_unit(signals, map->weights.neighbor[p], map->weights.weight[p] * (double)links,
                   &signals->near);
    }
    const uint32_t *const nearest = signals->nearest.source;
    for (size_t k = 0; links == 0 && nearest != NULL && k < NEAREST_UNITS; k++) {
        if (nearest[unit * NEAREST_UNITS + k] != NO_UNIT) {
            tally_unit(signals, nearest[unit * NEAREST_UNITS + k], 1, &signals->near);
        }
    }
}

/* The map counts as one more neighbour, and no step at all as one more unit of the map. */
static void sum_signals(const Signals *signals, size_t unit) {
    const Series *const series = signals->series;
    const Timeline *const line = &series->line;
    const size_t cells = line->first[line->units];
    const Tally *const near = &signals->near;
    double most_seen = 0;
    for (size_t period = 0; period < line->periods; period++) {
        most_seen = near->seen[period] > most_seen ? near->seen[period] : most_seen;
    }
    const double scale = sqrt(series->size[unit]);
    double sums[SIGNALS] = {0};
    for (size_t cell = line->first[unit]; cell < line->first[unit + 1]; cell++) {
        const uint32_t period = line->period[cell];
        const bool steps = !isnan(signals->steps[cell]);
        const double of_map = (signals->all.sum[period] - (steps ? signals->steps[cell] : 0)) /
                              (signals->all.count[period] + (steps ? 0 : 1));
        sums[SIGNAL_MAP] += of_map;
        sums[SIGNAL_NEIGHBORS] += (near->sum[period] + of_map) / (near->count[period] + 1);
        for (size_t signal = 0; signal < SIGNALS; signal++) {
            series->x[signal * cells + cell] = scale * sums[signal];
        }
        series->unseen[cell] = most_seen > 0 ? 1 - near->seen[period] / most_seen
                                             : (double)(signals->all.seen[period] == 0);
    }
}

static bool find_nearest(Signals *signals, Arena *arena, Error *error) {
    const Series *const series = signals->series;
    const size_t units = series->line.units;
    uint32_t *const all = ARENA_ARRAY(arena, uint32_t, 2 * units);
    if (all == NULL) {
        return error_memory(error);
    }
    UnitList seen = {all + units, 0};
    for (uint32_t unit = 0; unit < units; unit++) {
        all[unit] = all[units + seen.count] = unit;
        seen.count += series->seen[unit];
    }
    return stencils_find(series->input.geography.places, seen, (UnitList){all, units},
                         SOURCES_OTHERS, NEAREST_UNITS, arena, &signals->nearest, error);
}

bool signals_find(Series *series, const double *own, Error *error) {
    const Timeline *const line = &series->line;
    const size_t periods = line->periods;
    Arena scratch = {0};
    double *const room = ARENA_ARRAY(&scratch, double, 6 * periods + line->first[line->units]);
    Signals signals = {.series = series};
    const bool ok =
        (room != NULL || error_memory(error)) &&
        (series->input.geography.places == NULL || find_nearest(&signals, &scratch, error));
    if (ok) {
        signals.near = (Tally){room, room + periods, room + 2 * periods};
        signals.all = (Tally){room + 3 * periods, room + 4 * periods, room + 5 * periods};
        signals.steps = room + 6 * periods;
    }
    for (size_t unit = 0; ok && unit < line->units; unit++) {
        find_steps(&signals, own, unit);
        tally_unit(&signals, unit, 1, &signals.all);
    }
    for (size_t unit = 0; ok && unit < line->units; unit++) {
        if (line->fills_unseen || series->seen[unit]) {
            memset(room, 0, 3 * periods * sizeof *room);
            tally_neighbors(&signals, unit);
            sum_signals(&signals, unit);
        }
    }
    arena_free(&scratch);
    return ok;
}
