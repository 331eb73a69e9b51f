#include "methods/hier/lessons.h"

/* With fewer series than this, folds are stretches of time instead of series. */
enum { LEAST_SERIES_FOR_FOLDS = 3 * HIER_FOLDS, MOST_COPIES = 100 };

static double track_size(const HierTrack *track, const HierScale *scale) {
    double sum = 0;
    for (size_t a = 0; a < track->anchor_count; a++) {
        sum += fabsf(track->anchors[a].level);
    }
    return sum * scale->step / (double)track->anchor_count;
}

/* One more than twice the cube of the series' size on the log-like scale, relative to the mean
 * size. */
static void count_copies(const HierTracks *tracks, const HierScale *scale, float *sizes,
                         uint8_t *copies) {
    double mean = 0;
    double cells = 0;
    for (size_t s = 0; s < tracks->count; s++) {
        sizes[s] = (float)track_size(&tracks->tracks[s], scale);
        mean += sizes[s] * (double)tracks->tracks[s].anchor_count;
        cells += (double)tracks->tracks[s].anchor_count;
    }
    mean = mean > 0 ? mean / cells : 1;
    for (size_t s = 0; s < tracks->count; s++) {
        const double size = sizes[s] / mean;
        copies[s] = tracks->tracks[s].anchor_count < 2
                        ? 0
                        : (uint8_t)fmin(1.5 + 2 * size * size * size, MOST_COPIES);
    }
}

static size_t fold_of(const HierTracks *tracks, size_t track, size_t anchor) {
    const size_t stretch = tracks->count >= LEAST_SERIES_FOR_FOLDS
                               ? 0
                               : anchor * HIER_FOLDS / tracks->tracks[track].anchor_count;
    return (track + stretch) % HIER_FOLDS;
}

bool hier_lessons_build(const HierTracks *tracks, const HierScale *scale, Arena *arena,
                        HierLessons *lessons) {
    *lessons = (HierLessons){.tracks = tracks->tracks};
    float *const sizes = ARENA_ARRAY(arena, float, tracks->count);
    uint8_t *const copies = ARENA_ARRAY(arena, uint8_t, tracks->count);
    if (arena->failed) {
        return false;
    }
    count_copies(tracks, scale, sizes, copies);
    for (size_t s = 0; s < tracks->count; s++) {
        for (size_t a = 0; a < tracks->tracks[s].anchor_count; a++) {
            lessons->first[fold_of(tracks, s, a) + 1] += copies[s];
            lessons->cells += copies[s] > 0;
        }
    }
    size_t next[HIER_FOLDS];
    for (size_t fold = 0; fold < HIER_FOLDS; fold++) {
        next[fold] = lessons->first[fold];
        lessons->first[fold + 1] += lessons->first[fold];
    }
    lessons->targets = ARENA_ARRAY(arena, HierTarget, lessons->first[HIER_FOLDS]);
    for (uint32_t s = 0; s < tracks->count && !arena->failed; s++) {
        for (uint32_t a = 0; a < tracks->tracks[s].anchor_count; a++) {
            const size_t fold = fold_of(tracks, s, a);
            for (size_t copy = 0; copy < copies[s]; copy++) {
                lessons->targets[next[fold]++] = (HierTarget){s, a};
            }
        }
    }
    return !arena->failed;
}

size_t hier_lessons_size(const HierLessons *lessons, HierShare share) {
    const size_t fold = lessons->first[share.fold + 1] - lessons->first[share.fold];
    return share.within ? fold : lessons->first[HIER_FOLDS] - fold;
}

static const HierTarget *draw_target(const HierLessons *lessons, HierShare share, Random *random) {
    const size_t first = lessons->first[share.fold];
    const size_t at = random_below(random, hier_lessons_size(lessons, share));
    if (share.within) {
        return &lessons->targets[first + at];
    }
    return &lessons->targets[at < first ? at : at - first + lessons->first[share.fold + 1]];
}

/* The share of lessons in which all earlier observations are hidden; as many hide all
   later ones. */
static const float END_SHARE = 0.25F;
/* Inside a series, the chance on each side that the next observation is left in sight. */
static const float ADJACENT_SHARE = 0.5F;

/* How many observations away the anchor is, from a uniform number. Short gaps are the commoner. */
static size_t reach_of(float uniform, size_t available, float adjacent_share) {
    const float rest = (uniform - adjacent_share) / (1 - adjacent_share);
    return rest <= 0 ? 1 : 1 + (size_t)((double)(rest * sqrtf(rest)) * (double)available);
}

static HierQuery hide_around(const HierTrack *track, size_t anchor, uint64_t bits) {
    const size_t earlier = anchor;
    const size_t later = track->anchor_count - 1 - anchor;
    float uniform[3];
    for (size_t i = 0; i < 3; i++, bits >>= 16) {
        uniform[i] = (float)(uint16_t)bits / 65536;
    }
    const bool has_before = earlier > 0 && (later == 0 || uniform[0] >= END_SHARE);
    const bool has_after = later > 0 && (earlier == 0 || uniform[0] < 1 - END_SHARE);
    const float adjacent = has_before && has_after ? ADJACENT_SHARE : 0;
    return (HierQuery){track, track->anchors[anchor].cell,
                       has_before ? anchor - reach_of(uniform[1], earlier, adjacent) : NO_ANCHOR,
                       has_after ? anchor + reach_of(uniform[2], later, adjacent) : NO_ANCHOR};
}

/* In separate passes, so that the processor waits for many lessons' memory at once. */
void hier_lessons_draw(const HierLessons *lessons, HierShare share, Random *random,
                       HierQuery queries[NETWORK_BATCH], float truth[NETWORK_BATCH]) {
    const HierTarget *targets[NETWORK_BATCH];
    uint64_t bits[NETWORK_BATCH];
    for (size_t i = 0; i < NETWORK_BATCH; i++) {
        targets[i] = draw_target(lessons, share, random);
        __builtin_prefetch(targets[i]);
        bits[i] = random_bits(random);
    }
    for (size_t i = 0; i < NETWORK_BATCH; i++) {
        truth[i] = lessons->tracks[targets[i]->track].anchors[targets[i]->anchor].level;
    }
    for (size_t i = 0; i < NETWORK_BATCH; i++) {
        queries[i] = hide_around(&lessons->tracks[targets[i]->track], targets[i]->anchor, bits[i]);
        __builtin_prefetch(queries[i].track->series);
    }
}
