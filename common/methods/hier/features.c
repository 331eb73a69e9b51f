#include "methods/hier/features.h"

#include <string.h>

/* A series as it arrives at an anchor. Changes are signed in the direction of travel; "recent" and
   "usual" are means that forget quickly and slowly. */
struct HierHistory {
    float last_change;
    float change_before;
    float recent_change;
    float usual_change;
    float recent_log_size; /* of the changes */
    float usual_size;
    float steadiness; /* (mean change)^2 / mean square change */
    float to_usual_level;
    float to_highest;
    float to_lowest;
    float still_share;
    float log_count;
    float surprise;                      /* the last change, less that of its peers */
    float loading[HIER_KEYED_GROUPINGS]; /* the slope of its changes on those of each group */
    float peers_change;
};

static const float RECENT_MEMORY = 0.5F;
static const float USUAL_MEMORY = 0.85F;
/* Of a mean step: keeps the logarithm of no change finite. */
static const float LEAST_CHANGE = 0.01F;

/* Sums that fade with each observation. */
typedef struct {
    float weight, change, size, square, level, still;
    float cross[HIER_KEYED_GROUPINGS], peer_square[HIER_KEYED_GROUPINGS];
} Fading;

typedef struct {
    float change, level, peers[HIER_KEYED_GROUPINGS];
} Move;

static void fading_add(Fading *sums, float memory, const Move *move) {
    sums->weight = memory * sums->weight + 1;
    sums->change = memory * sums->change + move->change;
    sums->size = memory * sums->size + fabsf(move->change);
    sums->square = memory * sums->square + move->change * move->change;
    sums->level = memory * sums->level + move->level;
    sums->still = memory * sums->still + (float)(move->change == 0);
    for (size_t g = 0; g < HIER_KEYED_GROUPINGS; g++) {
        sums->cross[g] = memory * sums->cross[g] + move->change * move->peers[g];
        sums->peer_square[g] = memory * sums->peer_square[g] + move->peers[g] * move->peers[g];
    }
}

static float periods_between(const HierTrack *track, size_t from, size_t to,
                             const HierScale *scale) {
    return (float)(fabs(hier_time(track->series, to) - hier_time(track->series, from)) /
                   scale->period);
}

static float peer_change(const HierTrack *track, size_t from, size_t to, size_t grouping,
                         size_t signal) {
    return track->path[to].sum[grouping][signal] - track->path[from].sum[grouping][signal];
}

static Move move_between(const HierTrack *track, HierAnchor from, HierAnchor to,
                         const HierScale *scale) {
    const float periods = periods_between(track, from.cell, to.cell, scale);
    const float rate = 1 / (periods > 1 ? periods : 1);
    Move move = {.change = (to.level - from.level) * rate, .level = from.level};
    for (size_t g = 0; g < HIER_KEYED_GROUPINGS; g++) {
        move.peers[g] = peer_change(track, from.cell, to.cell, g, PEER_DRIFT_SIZED) * rate;
    }
    return move;
}

static void summarise(const Fading *recent, const Fading *usual, float level,
                      HierHistory *history) {
    history->recent_change = recent->change / recent->weight;
    history->usual_change = usual->change / usual->weight;
    history->recent_log_size = logf(recent->size / recent->weight + LEAST_CHANGE);
    history->usual_size = (usual->size + 0.3F) / (usual->weight + 0.3F);
    history->steadiness =
        usual->change * usual->change / ((usual->weight + 1) * usual->square + 1e-9F);
    history->to_usual_level = usual->level / usual->weight - level;
    history->still_share = usual->still / usual->weight;
    for (size_t g = 0; g < HIER_KEYED_GROUPINGS; g++) {
        history->loading[g] = usual->cross[g] / (usual->peer_square[g] + 1);
    }
}

static void trace_histories(const HierTrack *track, bool forward, const HierScale *scale,
                            HierHistory *histories) {
    const size_t count = track->anchor_count;
    Fading recent = {0};
    Fading usual = {0};
    size_t last = forward ? 0 : count - 1;
    float highest = track->anchors[last].level;
    float lowest = highest;
    histories[last] = (HierHistory){.usual_size = 1};
    for (size_t seen = 1; seen < count; seen++) {
        const size_t at = forward ? seen : count - 1 - seen;
        const float level = track->anchors[at].level;
        const Move move = move_between(track, track->anchors[last], track->anchors[at], scale);
        fading_add(&recent, RECENT_MEMORY, &move);
        fading_add(&usual, USUAL_MEMORY, &move);
        highest = level > highest ? level : highest;
        lowest = level < lowest ? level : lowest;
        histories[at] = (HierHistory){.last_change = move.change,
                                      .change_before = histories[last].last_change,
                                      .to_highest = highest - level,
                                      .to_lowest = lowest - level,
                                      .log_count = logf((float)(seen + 1)),
                                      .surprise = move.change - move.peers[0],
                                      .peers_change = move.peers[1]};
        summarise(&recent, &usual, level, &histories[at]);
        last = at;
    }
}

static void track_place(const HierSeries *series, const HierScale *scale, float *levels,
                        HierTrack *track) {
    track->series = series;
    track->levels = levels;
    for (size_t cell = 0; cell < series->cells; cell++) {
        const double value = series->observed[cell];
        levels[cell] = isnan(value) ? NAN : (float)hier_level(scale, value);
        if (!isnan(value)) {
            track->anchors[track->anchor_count++] = (HierAnchor){(uint32_t)cell, levels[cell]};
        }
    }
}

bool hier_tracks_build(HierSample sample, const HierScale *scale, const HierPeers *others,
                       Arena *arena, HierTracks *tracks) {
    const HierExtent extent = hier_extent(sample);
    const size_t cells = extent.cells;
    const size_t observed = extent.observed;
    HierTrack *const all = ARENA_ARRAY(arena, HierTrack, sample.count);
    const float **const series_levels = ARENA_ARRAY(arena, const float *, sample.count);
    float *levels = ARENA_ARRAY(arena, float, cells);
    PeerPath *path = ARENA_ARRAY(arena, PeerPath, cells);
    HierAnchor *anchors = ARENA_ARRAY(arena, HierAnchor, observed);
    HierHistory *histories = ARENA_ARRAY(arena, HierHistory, 2 * observed);
    if (arena->failed) {
        return false;
    }
    for (size_t s = 0; s < sample.count; s++) {
        all[s] = (HierTrack){.path = path, .anchors = anchors, .earlier = histories};
        track_place(&sample.series[s], scale, levels, &all[s]);
        all[s].later = histories + all[s].anchor_count;
        series_levels[s] = levels;
        levels += sample.series[s].cells;
        path += sample.series[s].cells;
        anchors += all[s].anchor_count;
        histories += 2 * all[s].anchor_count;
    }
    *tracks = (HierTracks){all, sample.count};
    if (!hier_peers_build(sample, series_levels, scale, arena, &tracks->peers)) {
        return false;
    }
#pragma omp parallel for schedule(dynamic, 256) if (cells > 20000)
    for (size_t s = 0; s < sample.count; s++) {
        hier_peers_path(&tracks->peers, others, all[s].series, all[s].levels, scale, all[s].path);
        trace_histories(&all[s], true, scale, all[s].earlier);
        trace_histories(&all[s], false, scale, all[s].later);
    }
    return true;
}

/* The covariance of a change with the mean of its peers' is the variance that they have
   in common. */
void hier_common_shares(const HierTracks *tracks, float shares[HIER_KEYED_GROUPINGS]) {
    double square = 1;
    double cross[HIER_KEYED_GROUPINGS] = {0};
    for (const HierTrack *track = tracks->tracks; track < tracks->tracks + tracks->count; track++) {
        for (size_t cell = 1; cell < track->series->cells; cell++) {
            const double change = hier_clip_change(track->levels[cell] - track->levels[cell - 1]);
            if (!isnan(change)) {
                square += change * change;
                for (size_t g = 0; g < HIER_KEYED_GROUPINGS; g++) {
                    cross[g] += change * peer_change(track, cell - 1, cell, g, PEER_DRIFT);
                }
            }
        }
    }
    for (size_t g = 0; g < HIER_KEYED_GROUPINGS; g++) {
        shares[g] = (float)fmin(fmax(cross[g] / square, 0), 1.0 / HIER_KEYED_GROUPINGS);
    }
}

/* One of a cell's two anchors. Where there is none, all is 0. */
typedef struct {
    const HierHistory *history;
    size_t cell;
    float level;
    float distance; /* in periods */
    float weight;   /* in the straight line */
    PeerPath peers; /* from the anchor to the cell */
} Side;

static Side side_of(const HierQuery *query, size_t anchor, const HierHistory *histories,
                    const HierScale *scale) {
    static const HierHistory NONE;
    if (anchor == NO_ANCHOR) {
        return (Side){.history = &NONE};
    }
    const HierTrack *const track = query->track;
    const HierAnchor at = track->anchors[anchor];
    Side side = {&histories[anchor], at.cell, at.level,
                 periods_between(track, at.cell, query->cell, scale) + 1e-6F};
    for (size_t g = 0; g < HIER_GROUPINGS; g++) {
        for (size_t signal = 0; signal < PEER_SIGNALS; signal++) {
            side.peers.sum[g][signal] = peer_change(track, at.cell, query->cell, g, signal);
        }
    }
    return side;
}

/* How the group departed from its own straight line between the anchors. */
static float peer_bridge(const Side *near, const Side *far, size_t grouping, size_t signal) {
    return near->weight * near->peers.sum[grouping][signal] +
           far->weight * far->peers.sum[grouping][signal];
}

/* The straight line through the values, less that through the levels. */
static float linear_bridge(const HierQuery *query, const Side *near, const Side *far,
                           const HierScale *scale, float base) {
    if (far->weight == 0) {
        return 0;
    }
    const double *const observed = query->track->series->observed;
    const double value = near->weight * (observed[near->cell] - scale->origin) +
                         far->weight * (observed[far->cell] - scale->origin);
    return copysignf(logf(1 + (float)(fabs(value) / scale->knee)), (float)value) /
               (float)scale->step -
           base;
}

/* Moves the change between the anchors into the periods in which the group was restless. */
static float unrest_bridge(const Side *near, const Side *far, size_t grouping) {
    const float to_near = fabsf(near->peers.sum[grouping][PEER_UNREST]) + 0.05F * near->distance;
    const float to_far = fabsf(far->peers.sum[grouping][PEER_UNREST]) + 0.05F * far->distance;
    return far->weight == 0
               ? 0
               : (far->level - near->level) * (to_near / (to_near + to_far) - far->weight);
}

static float steady_trend(const Side *side) {
    return side->history->usual_change * side->history->steadiness * side->distance;
}

/* A rise vouches for one period for each observation past the second: one jump is no trend. */
static float peak_of(const Side *side) {
    const HierHistory *const history = side->history;
    const float trend = steady_trend(side);
    const float vouched =
        trend > history->to_highest ? fminf((expf(history->log_count) - 2) / side->distance, 1) : 0;
    return side->level + fmaxf(history->to_highest, vouched * trend);
}

static void set_predictors(const HierQuery *query, const Side *near, const Side *far,
                           const HierScale *scale, float reach, HierCase *description) {
    const HierHistory *const own = near->history;
    const float root = sqrtf(reach);
    const float across = far->level - near->level;
    float *next = description->predictor;
    for (size_t g = 0; g < HIER_GROUPINGS; g++) {
        for (size_t signal = 0; signal <= PEER_DRIFT_LARGE; signal++) {
            *next++ = peer_bridge(near, far, g, signal);
        }
    }
    for (size_t g = 0; g < HIER_KEYED_GROUPINGS; g++) {
        *next++ = unrest_bridge(near, far, g);
        *next++ = (near->weight * own->loading[g] + far->weight * far->history->loading[g]) *
                  peer_bridge(near, far, g, PEER_DRIFT_SIZED);
    }
    *next++ = linear_bridge(query, near, far, scale, description->base);
    *next++ = far->weight * across;
    *next++ = own->last_change;
    *next++ = own->recent_change * root;
    *next++ = far->weight == 0 ? steady_trend(near) : 0;
    *next++ = far->history->last_change;
    *next++ = far->history->recent_change * root;
    *next++ = own->to_usual_level * reach / (reach + 3);
    *next++ = far->history->to_usual_level * far->weight;
    *next++ = own->surprise;
    *next = description->spread;
}

static float *add_history(const HierHistory *history, size_t count, float *next) {
    memcpy(next, history, count * sizeof *next);
    return next + count;
}

static float *add_peers(const Side *near, const Side *far, float *next) {
    const float near_rate = 1 / near->distance;
    const float far_rate = far->distance > 0 ? 1 / far->distance : 0;
    for (size_t g = 0; g < HIER_KEYED_GROUPINGS; g++) {
        *next++ = peer_bridge(near, far, g, PEER_DRIFT);
        *next++ = near->peers.sum[g][PEER_DRIFT_SIZED];
        *next++ = far->peers.sum[g][PEER_DRIFT_SIZED];
        *next++ = peer_bridge(near, far, g, PEER_DRIFT_LARGE);
        *next++ = fabsf(near->peers.sum[g][PEER_UNREST]) * near_rate;
        *next++ = fabsf(far->peers.sum[g][PEER_UNREST]) * far_rate;
        *next++ = fabsf(near->peers.sum[g][PEER_EVIDENCE]) * near_rate;
    }
    *next++ = fabsf(near->peers.sum[0][PEER_STILL]) * near_rate;
    *next++ = fabsf(far->peers.sum[0][PEER_STILL]) * far_rate;
    *next++ = fabsf(far->peers.sum[0][PEER_EVIDENCE]) * far_rate;
    *next++ = peer_bridge(near, far, HIER_KEYED_GROUPINGS, PEER_DRIFT_SIZED);
    return next;
}

/* The largest series have little room to rise, and too few lessons to show it. */
static float spread_above(const HierCase *description, const HierScale *scale) {
    const float room = fmaxf((float)scale->top - description->base, (float)(M_LN2 / scale->step));
    return description->spread * room / (room + 5 * description->spread);
}

void hier_prefetch(const HierQuery *query) {
    const HierTrack *const track = query->track;
    __builtin_prefetch(&track->series->period[query->cell]);
    __builtin_prefetch(&track->path[query->cell]);
    __builtin_prefetch(&track->path[query->cell + 1]);
    const size_t anchors[] = {query->before, query->after};
    for (size_t side = 0; side < 2; side++) {
        if (anchors[side] != NO_ANCHOR) {
            const size_t cell = track->anchors[anchors[side]].cell;
            __builtin_prefetch(&(side == 0 ? track->earlier : track->later)[anchors[side]]);
            __builtin_prefetch(&track->path[cell]);
            __builtin_prefetch(&track->path[cell + 1]);
            __builtin_prefetch(&track->series->observed[cell]);
        }
    }
}

void hier_describe(const HierQuery *query, const HierScale *scale, HierCase *description,
                   float features[HIER_FEATURES]) {
    Side before = side_of(query, query->before, query->track->earlier, scale);
    Side after = side_of(query, query->after, query->track->later, scale);
    const bool inner = query->before != NO_ANCHOR && query->after != NO_ANCHOR;
    const bool forward = inner ? before.distance <= after.distance : query->after == NO_ANCHOR;
    Side *const near = forward ? &before : &after;
    Side *const far = forward ? &after : &before;
    far->weight = inner ? near->distance / (near->distance + far->distance) : 0;
    near->weight = 1 - far->weight;

    /* The variance of a Brownian bridge, or of a walk, in periods. */
    const float reach = near->distance * near->weight;
    const float across = inner ? far->level - near->level : 0;
    const float step = near->weight * near->history->usual_size +
                       far->weight * far->history->usual_size +
                       (inner ? fabsf(across) / sqrtf(near->distance + far->distance) : 0);
    description->base = near->level + far->weight * across;
    description->spread = sqrtf(reach * step);
    description->peak = inner ? fmaxf(peak_of(near), peak_of(far)) : peak_of(near);
    description->spread_above = spread_above(description, scale);
    set_predictors(query, near, far, scale, reach, description);
    description->base += inner ? 0 : near->history->steadiness * steady_trend(near);

    float *next = features;
    *next++ = description->base;
    *next++ = near->level;
    *next++ = 1 / (1 + fabsf(near->level * (float)scale->step));
    *next++ = inner ? 1 / (1 + fabsf(far->level * (float)scale->step)) : 0;
    *next++ = across;
    *next++ = inner ? logf(fabsf(across) + LEAST_CHANGE) : 0;
    *next++ = logf(near->distance);
    *next++ = reach;
    *next++ = far->weight;
    *next++ = inner;
    *next++ = forward;
    *next++ = (float)(forward && !inner);
    *next++ =
        (float)((hier_time(query->track->series, query->cell) - scale->start) / scale->period);
    *next++ = logf(step);
    next = add_peers(near, far, next);
    next = add_history(near->history, 16, next);
    add_history(far->history, 16, next);
}
