#include "methods/hier/copula.h"

#include "stats/random.h"

/* Of a group's shock, the most that its observed series reveal. */
static const float REVEALED = 0.8F;
/* Of the rest of a stock's variance, the model's errors that a host's and an origin's pairs share.
 */
static const float SHARED_ERROR[HIER_KEYED_GROUPINGS] = {0.3F, 0.2F};

/* The covariance of a change with the mean of its peers' is the variance that they have in common.
   Under a lone key column the two groupings are one, and each carries half of it. */
void hier_common_shares(const HierTracks *tracks, float shares[HIER_KEYED_GROUPINGS]) {
    double square = 1;
    double cross[HIER_KEYED_GROUPINGS] = {0};
    for (const HierTrack *track = tracks->tracks; track < tracks->tracks + tracks->count; track++) {
        for (size_t cell = 1; cell < track->series->cells; cell++) {
            const double change = hier_clip_change(track->levels[cell] - track->levels[cell - 1]);
            if (!isnan(change)) {
                square += change * change;
                for (size_t g = 0; g < HIER_KEYED_GROUPINGS; g++) {
                    cross[g] += change * hier_peer_change(track, cell - 1, cell, g, PEER_DRIFT);
                }
            }
        }
    }
    const bool lone =
        tracks->peers.groups[BY_HOST].count + tracks->peers.groups[BY_ORIGIN].count == 2;
    const double total = fmax(cross[BY_HOST], 0) + fmax(cross[BY_ORIGIN], 0);
    const double divisor = fmax(lone ? 2 * square : square, total);
    for (size_t g = 0; g < HIER_KEYED_GROUPINGS; g++) {
        shares[g] = (float)(fmax(cross[g], 0) / divisor);
    }
}

bool hier_copula_start(HierCopula *copula, Arena *arena) {
    const size_t periods = copula->peers->periods;
    for (size_t g = 0; g < HIER_KEYED_GROUPINGS; g++) {
        const HierGroups groups = copula->peers->groups[g];
        copula->shocks[g] = ARENA_ARRAY(arena, float, groups.count *periods);
        for (size_t group = 0; group < groups.count && !arena->failed; group++) {
            Random random = random_start(copula->seed, "hier shocks", copula->replicate,
                                         copula->draw, groups.keys[group] + g);
            for (size_t period = 0; period < periods; period++) {
                copula->shocks[g][group * periods + period] = (float)random_normal(&random);
            }
        }
    }
    return !arena->failed;
}

typedef struct {
    const HierCopula *copula;
    const HierTrack *track;
    size_t group[HIER_KEYED_GROUPINGS];
    size_t period; /* the last that was looked up */
    Random random;
} Walker;

/* A Brownian motion's step into a cell. The group's shock counts only as far as no observed peers
   have revealed it to the model already. */
static float step_into(Walker *walker, size_t cell) {
    const HierCopula *const copula = walker->copula;
    const HierTrack *const track = walker->track;
    walker->period =
        hier_peers_period(copula->peers, hier_time(track->series, cell), walker->period);
    const float rest = track->stocks ? 1 - copula->common[BY_HOST] - copula->common[BY_ORIGIN] : 0;
    float own = 1;
    float step = 0;
    for (size_t g = 0; g < HIER_KEYED_GROUPINGS; g++) {
        if (walker->group[g] != SIZE_MAX) {
            const bool watched =
                track->path[cell].watched & track->path[cell - 1].watched & 1U << g;
            const float known =
                watched ? hier_peer_change(track, cell - 1, cell, g, PEER_EVIDENCE) : 0;
            const float share =
                copula->common[g] * (1 - REVEALED * smaller(known, 1)) + SHARED_ERROR[g] * rest;
            step += sqrtf(share) *
                    copula->shocks[g][walker->group[g] * copula->peers->periods + walker->period];
            own -= share;
        }
    }
    step += sqrtf(own > 0 ? own : 0) * (float)random_normal(&walker->random);
    return step * sqrtf(hier_distance(track, cell - 1, cell));
}

/* The motion over the cells first..last, pinned at whichever of the two is an anchor, over its
   standard deviation. */
static void score_stretch(Walker *walker, size_t first, size_t last, float *scores) {
    const HierTrack *const track = walker->track;
    const bool pinned_first = !isnan(track->levels[first]);
    const bool pinned_last = !isnan(track->levels[last]);
    scores[first] = 0;
    for (size_t cell = first + 1; cell <= last; cell++) {
        scores[cell] = scores[cell - 1] + step_into(walker, cell);
    }
    const float end = scores[last];
    const float span = hier_distance(track, first, last);
    for (size_t cell = first + pinned_first; cell + pinned_last <= last; cell++) {
        const float since = hier_distance(track, first, cell);
        const float until = hier_distance(track, cell, last);
        if (!pinned_last) {
            scores[cell] /= sqrtf(since);
        } else {
            const float pull = pinned_first ? since / span : 1;
            scores[cell] = (scores[cell] - pull * end) / sqrtf(pull * until);
        }
    }
}

void hier_copula_scores(const HierCopula *copula, const HierTrack *track, float *scores) {
    const HierSeries *const series = track->series;
    Walker walker = {copula, track,
                     .random = random_start(copula->seed, "hier draws", copula->replicate,
                                            copula->draw, series->key)};
    for (size_t g = 0; g < HIER_KEYED_GROUPINGS; g++) {
        walker.group[g] = hier_group_place(copula->peers->groups[g], series->group[g]);
    }
    size_t first = 0;
    for (size_t a = 0; a <= track->anchor_count; a++) {
        const size_t last = a < track->anchor_count ? track->anchors[a].cell : series->cells - 1;
        const bool inner = a > 0 && a < track->anchor_count;
        if (last > first + inner) {
            score_stretch(&walker, first, last, scores);
        }
        first = last;
    }
    /* A censored cell is an anchor for its neighbours, and is itself drawn alone. */
    for (size_t a = 0; a < track->anchor_count && series->censored != NULL; a++) {
        scores[track->anchors[a].cell] = (float)random_normal(&walker.random);
    }
}
