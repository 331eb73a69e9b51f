#include "methods/hier/peers.h"

#include "stats/order.h"

#include <stdlib.h>
#include <string.h>

enum { WEIGHTINGS = PEER_DRIFT_LARGE + 1 };

/* Weighted sums of one period's changes. */
struct PeerTally {
    double weight[WEIGHTINGS];
    double sum[PEER_EVIDENCE];
};

/* A table of groups by periods that is emptier than this has no peers worth its memory. */
enum { MOST_TALLIES_PER_CELL = 4 };

static void tally_add(PeerTally *total, const PeerTally *part, double sign) {
    for (size_t i = 0; i < WEIGHTINGS; i++) {
        total->weight[i] += sign * part->weight[i];
    }
    for (size_t i = 0; i < PEER_EVIDENCE; i++) {
        total->sum[i] += sign * part->sum[i];
    }
}

/* What each of the periods between two observations adds: an even share of their difference. */
static PeerTally tally_of_change(double from, double to, size_t periods, const HierScale *scale) {
    const double share = 1 / (double)periods;
    const double raw = (to - from) * share;
    const double change = hier_clip_change(raw);
    const double size = (fabs(from) + fabs(to)) * scale->step / 2;
    const double weight[WEIGHTINGS] = {share, share * size * size, share * expf((float)size / 2)};
    return (PeerTally){{weight[0], weight[1], weight[2]},
                       {[PEER_DRIFT] = weight[0] * change,
                        [PEER_DRIFT_SIZED] = weight[1] * change,
                        [PEER_DRIFT_LARGE] = weight[2] * change,
                        [PEER_UNREST] = weight[1] * fabs(change),
                        [PEER_STILL] = weight[1] * (raw == 0)}};
}

/* Walks through a series' cells, with what the series adds to the tallies of each. */
typedef struct {
    const float *levels;
    size_t cells;
    size_t next; /* the observed cell that ends the current change */
    PeerTally tally;
} Walk;

static void walk_to(Walk *walk, size_t cell, const HierScale *scale) {
    if (cell == 0 || isnan(walk->levels[cell - 1])) {
        return;
    }
    size_t next = cell;
    while (next < walk->cells && isnan(walk->levels[next])) {
        next++;
    }
    walk->tally = next == walk->cells ? (PeerTally){0}
                                      : tally_of_change(walk->levels[cell - 1], walk->levels[next],
                                                        next - cell + 1, scale);
}

static int compare_keys(const void *a, const void *b) {
    const uint64_t left = *(const uint64_t *)a;
    const uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

size_t hier_peers_group(const HierPeers *peers, size_t grouping, const HierSeries *series) {
    const PeerGroups *const groups = &peers->grouping[grouping];
    const uint64_t *const key =
        bsearch(&series->group[grouping], groups->keys, groups->count, sizeof *key, compare_keys);
    return key == NULL ? SIZE_MAX : (size_t)(key - groups->keys);
}

/* The tallies by period of the series' group; NULL if there are none. */
static PeerTally *group_tallies(const HierPeers *peers, size_t grouping, const HierSeries *series) {
    const size_t group = peers == NULL ? SIZE_MAX : hier_peers_group(peers, grouping, series);
    return group == SIZE_MAX ? NULL : peers->grouping[grouping].tallies + group * peers->periods;
}

size_t hier_peers_period(const HierPeers *peers, double time, size_t last) {
    if (peers == NULL) {
        return SIZE_MAX;
    }
    if (last + 1 < peers->periods && peers->times[last + 1] == time) {
        return last + 1;
    }
    const double *const found =
        bsearch(&time, peers->times, peers->periods, sizeof time, order_compare);
    return found == NULL ? SIZE_MAX : (size_t)(found - peers->times);
}

/* Sorts items of eight bytes, and gives the number of different ones that it leaves. */
static size_t sort_unique(void *items, size_t count, int (*compare)(const void *, const void *)) {
    enum { SIZE = sizeof(uint64_t) };
    char *const bytes = items;
    qsort(items, count, SIZE, compare);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || compare(bytes + (kept - 1) * SIZE, bytes + i * SIZE) != 0) {
            memmove(bytes + kept++ * SIZE, bytes + i * SIZE, SIZE);
        }
    }
    return kept;
}

static bool collect_times(HierSample sample, size_t cells, Arena *arena, HierPeers *peers) {
    peers->times = ARENA_ARRAY(arena, double, cells);
    if (arena->failed) {
        return false;
    }
    const HierSeries *last = NULL;
    for (size_t s = 0; s < sample.count; s++) {
        const HierSeries *const series = &sample.series[s];
        if (last != NULL && last->times == series->times && last->cells == series->cells &&
            memcmp(last->period, series->period, series->cells * sizeof *series->period) == 0) {
            continue;
        }
        for (size_t cell = 0; cell < series->cells; cell++) {
            peers->times[peers->periods++] = hier_time(series, cell);
        }
        last = series;
    }
    peers->periods = sort_unique(peers->times, peers->periods, order_compare);
    return true;
}

static bool collect_groups(HierSample sample, size_t cells, size_t grouping, Arena *arena,
                           HierPeers *peers) {
    PeerGroups *const groups = &peers->grouping[grouping];
    groups->keys = ARENA_ARRAY(arena, uint64_t, sample.count);
    if (arena->failed) {
        return false;
    }
    for (size_t s = 0; s < sample.count; s++) {
        const uint64_t key = sample.series[s].group[grouping];
        if (s == 0 || key != groups->keys[groups->count - 1]) {
            groups->keys[groups->count++] = key;
        }
    }
    groups->count = sort_unique(groups->keys, groups->count, compare_keys);
    if (groups->count * peers->periods > MOST_TALLIES_PER_CELL * cells) {
        groups->count = 0;
    }
    groups->tallies = ARENA_ARRAY(arena, PeerTally, groups->count * peers->periods);
    return !arena->failed;
}

static void add_series(const HierSeries *series, const float *levels, const HierScale *scale,
                       HierPeers *peers) {
    PeerTally *tallies[HIER_GROUPINGS];
    for (size_t g = 0; g < HIER_GROUPINGS; g++) {
        tallies[g] = group_tallies(peers, g, series);
    }
    Walk walk = {levels, series->cells};
    size_t period = SIZE_MAX;
    for (size_t cell = 0; cell < series->cells; cell++) {
        walk_to(&walk, cell, scale);
        period = hier_peers_period(peers, hier_time(series, cell), period);
        for (size_t g = 0; g < HIER_GROUPINGS && walk.tally.weight[0] > 0; g++) {
            if (tallies[g] != NULL) {
                tally_add(&tallies[g][period], &walk.tally, 1);
            }
        }
    }
}

bool hier_peers_build(HierSample sample, const float *const *levels, const HierScale *scale,
                      Arena *arena, HierPeers *peers) {
    *peers = (HierPeers){0};
    size_t cells = 0;
    for (size_t s = 0; s < sample.count; s++) {
        cells += sample.series[s].cells;
    }
    bool ok = collect_times(sample, cells, arena, peers);
    for (size_t g = 0; ok && g < HIER_GROUPINGS; g++) {
        ok = collect_groups(sample, cells, g, arena, peers);
    }
    for (size_t s = 0; ok && s < sample.count; s++) {
        add_series(&sample.series[s], levels[s], scale, peers);
    }
    return ok;
}

/* Each mean is shrunk towards 0 as if by one more peer, of modest size, that did not move. */
static void add_signals(const PeerTally *tally, const float *before, float *after) {
    static const double PRIOR_WEIGHT[WEIGHTINGS] = {1, 10, 10};
    float inverse[WEIGHTINGS];
    for (size_t i = 0; i < WEIGHTINGS; i++) {
        inverse[i] = 1 / (float)(fabs(tally->weight[i]) + PRIOR_WEIGHT[i]);
    }
    for (size_t i = 0; i < PEER_EVIDENCE; i++) {
        after[i] =
            before[i] + (float)tally->sum[i] * inverse[i < WEIGHTINGS ? i : PEER_DRIFT_SIZED];
    }
    const float weight = (float)tally->weight[PEER_DRIFT];
    after[PEER_EVIDENCE] = before[PEER_EVIDENCE] + weight / (weight + 5);
}

void hier_peers_path(const HierPeers *own, const HierPeers *others, const HierSeries *series,
                     const float *levels, const HierScale *scale, PeerPath *path) {
    const PeerTally *own_tallies[HIER_GROUPINGS];
    const PeerTally *other_tallies[HIER_GROUPINGS];
    for (size_t g = 0; g < HIER_GROUPINGS; g++) {
        own_tallies[g] = group_tallies(own, g, series);
        other_tallies[g] = group_tallies(others, g, series);
    }
    Walk walk = {levels, series->cells};
    size_t own_period = SIZE_MAX;
    size_t other_period = SIZE_MAX;
    path[0] = (PeerPath){0};
    for (size_t cell = 1; cell < series->cells; cell++) {
        walk_to(&walk, cell, scale);
        own_period = hier_peers_period(own, hier_time(series, cell), own_period);
        other_period = hier_peers_period(others, hier_time(series, cell), other_period);
        for (size_t g = 0; g < HIER_GROUPINGS; g++) {
            PeerTally tally = {0};
            if (own_tallies[g] != NULL) {
                tally = own_tallies[g][own_period];
                tally_add(&tally, &walk.tally, -1);
            }
            if (other_tallies[g] != NULL && other_period != SIZE_MAX) {
                tally_add(&tally, &other_tallies[g][other_period], 1);
            }
            add_signals(&tally, path[cell - 1].sum[g], path[cell].sum[g]);
        }
    }
}
