#include "methods/hier/track.h"

#include "stats/elementary.h"

/* The weight that a mean keeps from one observation to the next. */
static const float RECENT_MEMORY = 0.5F;
static const float USUAL_MEMORY = 0.85F;
/* A series' usual step starts from this many mean steps, so that it is never 0. */
static const float PRIOR_STEPS = 0.3F;
/* Its square is finite in single precision. */
static const double LARGEST_LEVEL = 1e15;

typedef struct {
    float weight, change, size, square, level, still;
    float peers[HIER_KEYED_GROUPINGS];
} Fading;

/* From one anchor to the next, per period. */
typedef struct {
    float change;
    float level; /* at its start */
    float peers[HIER_KEYED_GROUPINGS];
} Move;

static void fading_add(Fading *sums, float memory, const Move *move) {
    sums->weight = memory * sums->weight + 1;
    sums->change = memory * sums->change + move->change;
    sums->size = memory * sums->size + fabsf(move->change);
    sums->square = memory * sums->square + move->change * move->change;
    sums->level = memory * sums->level + move->level;
    sums->still = memory * sums->still + (float)(move->change == 0);
    for (size_t g = 0; g < HIER_KEYED_GROUPINGS; g++) {
        sums->peers[g] = memory * sums->peers[g] + move->peers[g];
    }
}

static Move move_between(const HierTrack *track, HierAnchor from, HierAnchor to) {
    const float periods = hier_distance(track, from.cell, to.cell);
    const float rate = 1 / (periods > 1 ? periods : 1);
    Move move = {.change = (to.level - from.level) * rate, .level = from.level};
    for (size_t g = 0; g < HIER_KEYED_GROUPINGS; g++) {
        move.peers[g] = hier_peer_change(track, from.cell, to.cell, g, PEER_DRIFT) * rate;
    }
    return move;
}

/* `changes` have been seen. One change is no trend, and two are half of one. */
static void summarise(const Fading *recent, const Fading *usual, float level, float changes,
                      HierHistory *history) {
    const float per_weight = 1 / usual->weight;
    history->recent_change = recent->change / recent->weight;
    history->recent_size = math_logf(recent->size / recent->weight + HIER_LEAST_CHANGE);
    history->usual_change = usual->change * per_weight;
    history->usual_size = (usual->size + PRIOR_STEPS) / (usual->weight + PRIOR_STEPS);
    if (usual->square > 0) {
        const float trusted = changes < 3 ? (changes - 1) / 2 : 1;
        history->steadiness = trusted * usual->change * history->usual_change / usual->square;
    }
    history->to_usual_level = usual->level * per_weight - level;
    history->still_share = usual->still * per_weight;
    history->changes = changes;
    for (size_t g = 0; g < HIER_KEYED_GROUPINGS; g++) {
        history->peers_change[g] = usual->peers[g] * per_weight;
    }
}

static void trace_histories(const HierTrack *track, bool forward, HierHistory *histories) {
    const size_t count = track->anchor_count;
    Fading recent = {0};
    Fading usual = {0};
    size_t last = forward ? 0 : count - 1;
    float highest = track->anchors[last].level;
    float lowest = highest;
    histories[last] = (HierHistory){.usual_size = 1, .pace = 1};
    for (size_t seen = 1; seen < count; seen++) {
        const size_t at = forward ? seen : count - 1 - seen;
        const float level = track->anchors[at].level;
        const Move move = move_between(track, track->anchors[last], track->anchors[at]);
        fading_add(&recent, RECENT_MEMORY, &move);
        fading_add(&usual, USUAL_MEMORY, &move);
        highest = level > highest ? level : highest;
        lowest = level < lowest ? level : lowest;
        histories[at] = (HierHistory){
            .last_change = move.change,
            .pace = (fabsf(move.change) + (seen > 1 ? fabsf(histories[last].last_change) : 1)) / 2,
            .to_highest = highest - level,
            .to_lowest = lowest - level,
            .surprise = move.change - move.peers[BY_HOST]};
        summarise(&recent, &usual, level, (float)seen, &histories[at]);
        last = at;
    }
}

/* The value that stands for a cell among its neighbours, or NAN. A censored cell lies at the middle
   of its range, or of that part of it which the series' reported values span. */
static double stand_in(const HierTrack *track, size_t cell, Range span) {
    const Range says = hier_cell_range(track->series, cell);
    if (!range_is_limited(says)) {
        return track->series->observed[cell];
    }
    Range range = domain_cell_range(&track->scale->variable->domain, says);
    if (isinf(range.least) || isinf(range.most)) {
        return isfinite(range.least) ? range.least : range.most;
    }
    if (span.least < range.most && span.most > range.least) {
        range = range_within(span, range);
    }
    return (range.least + range.most) / 2;
}

static void place_anchors(HierTrack *track) {
    const HierSeries *const series = track->series;
    const Range span =
        series->censored != NULL ? hier_span(series->observed, series->cells) : RANGE_ALL;
    for (size_t cell = 0; cell < series->cells; cell++) {
        const double value = stand_in(track, cell, span);
        track->levels[cell] = NAN;
        if (!isnan(value)) {
            const double level = hier_level(track->scale, cell, value);
            track->levels[cell] = (float)math_clamp(level, -LARGEST_LEVEL, LARGEST_LEVEL);
            track->anchors[track->anchor_count++] =
                (HierAnchor){(uint32_t)cell, track->levels[cell], track->stocks ? (float)value : 0};
        }
    }
}

static HierLevels levels_of(const HierTrack *track) {
    return (HierLevels){track->series, track->scale, track->levels};
}

bool hier_tracks_build(HierSample sample, const HierScale *scales, const HierScaling *scaling,
                       const HierPeers *others, Arena *arena, HierTracks *tracks) {
    const size_t cells = hier_extent(sample).cells;
    HierTrack *const all = ARENA_ARRAY(arena, HierTrack, sample.count);
    float *const levels = ARENA_ARRAY(arena, float, cells);
    PeerPath *const path = ARENA_ARRAY(arena, PeerPath, cells);
    HierAnchor *const anchors = ARENA_ARRAY(arena, HierAnchor, cells);
    *tracks = (HierTracks){all, sample.count};
    if (!hier_peers_start(sample, scaling->stocks, arena, &tracks->peers)) {
        return false;
    }
    size_t anchor_count = 0;
    size_t first = 0;
    for (size_t s = 0; s < sample.count; s++) {
        all[s] = (HierTrack){&sample.series[s],
                             &scales[s],
                             first,
                             levels + first,
                             path + first,
                             .anchors = anchors + anchor_count,
                             .period = (float)scaling->period,
                             .stocks = scaling->stocks};
        place_anchors(&all[s]);
        hier_peers_add(levels_of(&all[s]), &tracks->peers);
        first += sample.series[s].cells;
        anchor_count += all[s].anchor_count;
    }
    float highest = -INFINITY;
    for (size_t a = 0; a < anchor_count; a++) {
        highest = anchors[a].level > highest ? anchors[a].level : highest;
    }
    HierHistory *const histories = ARENA_ARRAY(arena, HierHistory, 2 * anchor_count);
    if (histories == NULL) {
        return false;
    }
#pragma omp parallel for schedule(dynamic, 256) if (cells > 20000)
    for (size_t s = 0; s < sample.count; s++) {
        all[s].highest = highest;
        all[s].earlier = histories + 2 * (all[s].anchors - anchors);
        all[s].later = all[s].earlier + all[s].anchor_count;
        hier_peers_path(&tracks->peers, others, levels_of(&all[s]), all[s].path);
        trace_histories(&all[s], true, all[s].earlier);
        trace_histories(&all[s], false, all[s].later);
    }
    return true;
}
