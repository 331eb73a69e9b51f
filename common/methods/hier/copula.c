#include "methods/hier/copula.h"

bool hier_copula_start(HierCopula *copula, Arena *arena) {
    const size_t periods = copula->peers->periods;
    for (size_t g = 0; g < HIER_KEYED_GROUPINGS; g++) {
        const PeerGroups *const groups = &copula->peers->grouping[g];
        copula->shocks[g] = ARENA_ARRAY(arena, float, groups->count *periods);
        for (size_t group = 0; group < groups->count && !arena->failed; group++) {
            Random random = random_start(copula->seed, "hier shocks", copula->replicate,
                                         copula->draw, groups->keys[group]);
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

static double time_between(const HierTrack *track, size_t from, size_t to) {
    return hier_time(track->series, to) - hier_time(track->series, from);
}

/* A Brownian motion's step into a cell. The group's shock counts only as far as no observed peers
   have revealed it to the model already. */
static float step_into(Walker *walker, size_t cell) {
    const HierCopula *const copula = walker->copula;
    const HierTrack *const track = walker->track;
    walker->period =
        hier_peers_period(copula->peers, hier_time(track->series, cell), walker->period);
    float own = 1;
    float step = 0;
    for (size_t g = 0; g < HIER_KEYED_GROUPINGS; g++) {
        if (walker->group[g] != SIZE_MAX) {
            const float known = track->path[cell].sum[g][PEER_EVIDENCE] -
                                track->path[cell - 1].sum[g][PEER_EVIDENCE];
            const float share = copula->model->common[g] * fmaxf(1 - known, 0);
            step += sqrtf(share) *
                    copula->shocks[g][walker->group[g] * copula->peers->periods + walker->period];
            own -= share;
        }
    }
    step += sqrtf(fmaxf(own, 0)) * (float)random_normal(&walker->random);
    return step * sqrtf((float)time_between(track, cell - 1, cell));
}

/* The motion over the cells first..last, pinned at whichever of the two is observed, over its
   standard deviation. */
static void score_stretch(Walker *walker, size_t first, size_t last, float *scores) {
    const HierTrack *const track = walker->track;
    const bool pinned_first = !isnan(track->levels[first]);
    const bool pinned_last = !isnan(track->levels[last]);
    scores[first] = 0;
    for (size_t cell = first + 1; cell <= last; cell++) {
        scores[cell] = scores[cell - 1] + step_into(walker, cell);
    }
    const double end = scores[last];
    const double span = time_between(track, first, last);
    for (size_t cell = first + pinned_first; cell + pinned_last <= last; cell++) {
        const double since = time_between(track, first, cell);
        const double until = time_between(track, cell, last);
        const double pull = !pinned_last ? 0 : pinned_first ? since / span : 1;
        const double variance = !pinned_last ? since : pull * until;
        scores[cell] = (float)((scores[cell] - pull * end) / sqrt(variance));
    }
}

void hier_copula_scores(const HierCopula *copula, const HierTrack *track, float *scores) {
    Walker walker = {copula, track,
                     .random = random_start(copula->seed, "hier draws", copula->replicate,
                                            copula->draw, track->series->key)};
    for (size_t g = 0; g < HIER_KEYED_GROUPINGS; g++) {
        walker.group[g] = hier_peers_group(copula->peers, g, track->series);
    }
    size_t first = 0;
    for (size_t a = 0; a <= track->anchor_count; a++) {
        const size_t last =
            a < track->anchor_count ? track->anchors[a].cell : track->series->cells - 1;
        const bool inner = a > 0 && a < track->anchor_count;
        if (last > first + inner) {
            score_stretch(&walker, first, last, scores);
        }
        first = last;
    }
}
