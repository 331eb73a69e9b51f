#include "methods/hier/peers.h"

#include "stats/order.h"

#include <stdlib.h>
#include <string.h>

/* Series that hardly share their times have no peers, and their tallies would fill the memory. */
enum { MOST_TALLIES_PER_CELL = 4 };

/* Sums over the series of a group, in one period. */
enum {
    SUM_DRIFT = PEER_DRIFT,
    SUM_UNREST = PEER_UNREST,
    SUM_STILL = PEER_STILL,
    SUM_CHANGES,
    SUM_WEIGHT,
    SUM_OBSERVED,
    SUM_PEOPLE,
    SUM_CARRIED,
    SUM_WITH_ARRIVALS,
    SUMS
};

struct PeerTally {
    double sum[SUMS];
};

static void tally_add(PeerTally *tally, const PeerTally *part, double sign) {
    for (size_t i = 0; i < SUMS; i++) {
        tally->sum[i] += sign * part->sum[i];
    }
}

/* Walks through a series' cells, with what the series adds to the tallies of each. */
typedef struct {
    HierLevels member;
    bool stocks;
    double rise; /* of its people in each cell of the current change */
    PeerTally tally;
    double carried; /* its people, or its nearest count */
} Walk;

static double people_at(const Walk *walk, size_t cell) {
    const double value = walk->member.series->observed[cell];
    return isnan(value) ? 0 : value;
}

/* A change across a gap is spread over its cells, and counts as much as one between neighbours. */
static void start_change(Walk *walk, size_t from, size_t to) {
    const float *const levels = walk->member.levels;
    const double share = 1 / (double)(to - from);
    const double change = hier_clip_change((levels[to] - levels[from]) * share);
    const double size =
        (levels[from] + levels[to]) / 2 * walk->member.scale->unit / HIER_MODEST_SIZE;
    const double weight = walk->stocks ? share * size * size : share;
    walk->rise = (people_at(walk, to) - people_at(walk, from)) * share;
    walk->tally = (PeerTally){{[SUM_DRIFT] = weight * change,
                               [SUM_UNREST] = weight * fabs(change),
                               [SUM_STILL] = weight * (change == 0),
                               [SUM_CHANGES] = share,
                               [SUM_WEIGHT] = weight,
                               [SUM_PEOPLE] = people_at(walk, from)}};
}

static Walk walk_start(HierLevels member, bool stocks) {
    Walk walk = {member, stocks};
    size_t first = 0;
    while (isnan(member.levels[first])) {
        first++;
    }
    walk.carried = people_at(&walk, first);
    return walk;
}

static void walk_to(Walk *walk, size_t cell) {
    const HierSeries *const series = walk->member.series;
    const float *const levels = walk->member.levels;
    if (cell > 0 && !isnan(levels[cell - 1])) {
        size_t next = cell;
        while (next < series->cells && isnan(levels[next])) {
            next++;
        }
        walk->tally = (PeerTally){0};
        walk->rise = 0;
        if (next < series->cells) {
            start_change(walk, cell - 1, next);
        }
    }
    double *const sum = walk->tally.sum;
    const bool observed = !isnan(levels[cell]);
    sum[SUM_OBSERVED] = observed;
    sum[SUM_PEOPLE] = observed ? people_at(walk, cell) : sum[SUM_PEOPLE] + walk->rise;
    if (observed || sum[SUM_CHANGES] > 0) {
        walk->carried = sum[SUM_PEOPLE];
    }
    sum[SUM_CARRIED] = walk->carried;
    sum[SUM_WITH_ARRIVALS] = series->arrivals != NULL && series->arrivals[cell].all > 0;
}

/* The tallies by period of the series' group; NULL if there are none. */
static PeerTally *group_tallies(const HierPeers *peers, size_t grouping, const HierSeries *series) {
    if (peers == NULL) {
        return NULL;
    }
    const size_t group = hier_group_place(peers->groups[grouping], series->group[grouping]);
    return group == SIZE_MAX ? NULL : peers->tallies[grouping] + group * peers->periods;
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

static bool same_times(const HierSeries *a, const HierSeries *b) {
    return a->times == b->times && a->cells == b->cells &&
           memcmp(a->period, b->period, a->cells * sizeof *a->period) == 0;
}

static void collect_times(HierSample sample, HierPeers *peers) {
    size_t listed = 0;
    for (size_t s = 0; s < sample.count; s++) {
        const HierSeries *const series = &sample.series[s];
        if (s == 0 || !same_times(series - 1, series)) {
            for (size_t cell = 0; cell < series->cells; cell++) {
                peers->times[listed++] = hier_time(series, cell);
            }
        }
    }
    qsort(peers->times, listed, sizeof *peers->times, order_compare);
    for (size_t i = 0; i < listed; i++) {
        if (i == 0 || peers->times[i] != peers->times[peers->periods - 1]) {
            peers->times[peers->periods++] = peers->times[i];
        }
    }
}

bool hier_peers_start(HierSample sample, bool stocks, Arena *arena, HierPeers *peers) {
    const size_t cells = hier_extent(sample).cells;
    *peers = (HierPeers){stocks, ARENA_ARRAY(arena, double, cells)};
    if (arena->failed) {
        return false;
    }
    collect_times(sample, peers);
    for (size_t g = 0; g < HIER_GROUPINGS; g++) {
        peers->groups[g] = hier_groups(sample, g, arena);
        if (peers->groups[g].count * peers->periods > MOST_TALLIES_PER_CELL * cells) {
            peers->groups[g].count = 0;
        }
        peers->tallies[g] = ARENA_ARRAY(arena, PeerTally, peers->groups[g].count * peers->periods);
    }
    return !arena->failed;
}

void hier_peers_add(HierLevels member, HierPeers *peers) {
    PeerTally *tallies[HIER_GROUPINGS];
    for (size_t g = 0; g < HIER_GROUPINGS; g++) {
        tallies[g] = group_tallies(peers, g, member.series);
    }
    Walk walk = walk_start(member, peers->stocks);
    size_t period = SIZE_MAX;
    for (size_t cell = 0; cell < member.series->cells; cell++) {
        walk_to(&walk, cell);
        period = hier_peers_period(peers, hier_time(member.series, cell), period);
        for (size_t g = 0; g < HIER_GROUPINGS; g++) {
            if (tallies[g] != NULL) {
                tally_add(&tallies[g][period], &walk.tally, 1);
            }
        }
    }
}

double hier_peers_people(const HierPeers *peers, const HierSeries *series, size_t cell) {
    const PeerTally *const tallies = group_tallies(peers, BY_ORIGIN, series);
    const size_t period = hier_peers_period(peers, hier_time(series, cell), cell - 1);
    return tallies == NULL || period == SIZE_MAX ? INFINITY : tallies[period].sum[SUM_PEOPLE];
}

/* Each mean is drawn towards 0 as if by one more peer that did not move. */
static void add_signals(const double *sum, const float *before, float *after) {
    const double per_weight = 1 / (sum[SUM_WEIGHT] + 1);
    after[PEER_DRIFT] = before[PEER_DRIFT] + (float)(sum[SUM_DRIFT] * per_weight);
    after[PEER_UNREST] = before[PEER_UNREST] + (float)(sum[SUM_UNREST] * per_weight);
    after[PEER_STILL] = before[PEER_STILL] + (float)(sum[SUM_STILL] * per_weight);
    after[PEER_EVIDENCE] =
        before[PEER_EVIDENCE] + (float)(sum[SUM_CHANGES] / (sum[SUM_CHANGES] + 1));
}

static void set_present(const double *sum, size_t grouping, const Walk *walk, PeerPath *path) {
    if (sum[SUM_OBSERVED] > 0) {
        path->watched |= (uint8_t)(1U << grouping);
    }
    if (grouping == BY_HOST) {
        const double pairs = sum[SUM_WITH_ARRIVALS] + walk->tally.sum[SUM_WITH_ARRIVALS];
        path->flows = (uint8_t)(pairs < UINT8_MAX ? pairs : UINT8_MAX);
    }
    if (grouping == BY_ORIGIN && walk->stocks) {
        path->elsewhere = larger((float)sum[SUM_PEOPLE], 0);
        path->carried = larger((float)sum[SUM_CARRIED], 0);
    }
}

void hier_peers_path(const HierPeers *own, const HierPeers *others, HierLevels member,
                     PeerPath *path) {
    const HierSeries *const series = member.series;
    const PeerTally *own_tallies[HIER_GROUPINGS];
    const PeerTally *other_tallies[HIER_GROUPINGS];
    for (size_t g = 0; g < HIER_GROUPINGS; g++) {
        own_tallies[g] = group_tallies(own, g, series);
        other_tallies[g] = group_tallies(others, g, series);
    }
    Walk walk = walk_start(member, own->stocks);
    size_t own_period = SIZE_MAX;
    size_t other_period = SIZE_MAX;
    for (size_t cell = 0; cell < series->cells; cell++) {
        walk_to(&walk, cell);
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
            set_present(tally.sum, g, &walk, &path[cell]);
            if (cell > 0) {
                add_signals(tally.sum, path[cell - 1].sum[g], path[cell].sum[g]);
            }
        }
    }
}
