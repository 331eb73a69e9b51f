#include "methods/hier/unseen.h"

#include "methods/hier/predict.h"
#include "stats/order.h"
#include "variable/unreported.h"

/* A level that is 0 but for rounding. */
static const double NOBODY = 1e-9;

static HierQuantiles quantiles_of(double *levels, size_t count) {
    HierQuantiles quantiles = {.most = INFINITY};
    for (size_t k = 0; k < HIER_KNOTS && count > 0; k++) {
        quantiles.knot[k] = (float)order_quantile(levels, count, HIER_KNOT_PROBABILITY[k]);
    }
    return quantiles;
}

/* The first anchor above 0, or else the last. */
static HierAnchor first_count(const HierTrack *track) {
    size_t a = 0;
    while (a + 1 < track->anchor_count && track->anchors[a].value <= 0) {
        a++;
    }
    return track->anchors[a];
}

static HierQuantiles per_arrival(const HierFit *fit, double *scratch) {
    size_t count = 0;
    for (size_t s = 0; s < fit->tracks.count; s++) {
        const HierTrack *const track = &fit->tracks.tracks[s];
        const HierAnchor first = first_count(track);
        const HierArrivals *const arrivals = track->series->arrivals;
        if (arrivals != NULL && arrivals[first.cell].staying >= 1) {
            scratch[count++] =
                first.level - hier_level(track->scale, first.cell, arrivals[first.cell].staying);
        }
    }
    return quantiles_of(scratch, count);
}

/* A pair that was never reported most likely has nobody. It may have as many as the smaller of its
   two groups suggests, and at least a few. */
static bool fit_pairs(const HierFit *fit, double *scratch, Arena *arena, HierUnseenSet *set) {
    const HierSample all = hier_sample_join(fit->panel.seen, fit->panel.unseen, arena);
    const size_t seen = fit->panel.seen.count;
    double *const first = ARENA_ARRAY(arena, double, all.count);
    double *const knots = ARENA_ARRAY(arena, double, all.count);
    PairCounts pairs = {first, all.count};
    for (size_t g = 0; g < HIER_KEYED_GROUPINGS; g++) {
        const HierGroups groups = hier_groups(all, g, arena);
        pairs.groups[g] = groups.count;
        if (!hier_group_members(all, g, groups, arena, &pairs.members[g])) {
            return false;
        }
    }
    for (size_t s = 0; s < seen; s++) {
        first[s] = first_count(&fit->tracks.tracks[s]).level;
    }
    const HierScale scale = {fit->scales.variables, 0, fit->scales.scales->unit};
    set->per_arrival = per_arrival(fit, scratch);
    set->few = (float)fmax(unreported_few(&pairs, scratch), hier_level(&scale, 0, 1));
    for (size_t s = seen; s < all.count; s++) {
        set->list[set->count++] =
            (HierUnseen){&fit->panel.unseen.series[s - seen], &fit->tracks.peers, scale};
    }
    for (size_t k = HIER_MEDIAN + 1; k < HIER_KNOTS; k++) {
        unreported_quantiles(&pairs, HIER_KNOT_PROBABILITY[k], scratch, knots);
        for (size_t i = 0; i < set->count; i++) {
            HierQuantiles *const quantiles = &set->list[i].quantiles;
            quantiles->knot[k] = larger((float)knots[seen + i], k == HIER_GAPS ? set->few : 0);
            quantiles->most = INFINITY;
        }
    }
    return true;
}

/* Any other series may be like any of the values that its variable has. */
static bool fit_others(const HierFit *fit, Arena *arena, HierUnseenSet *set) {
    const HierScales *const scales = &fit->scales;
    HierQuantiles *const pooled = ARENA_ARRAY(arena, HierQuantiles, scales->groups.count);
    double *const levels = ARENA_ARRAY(arena, double, hier_extent(fit->panel.seen).cells);
    Grouping members;
    if (!hier_group_members(fit->panel.seen, BY_VARIABLE, scales->groups, arena, &members)) {
        return false;
    }
    for (size_t v = 0; v < scales->groups.count; v++) {
        const HierScale scale = {&scales->variables[v], 0, scales->variables[v].step};
        size_t count = 0;
        for (size_t m = members.first[v]; m < members.first[v + 1]; m++) {
            const HierTrack *const track = &fit->tracks.tracks[members.member[m]];
            for (size_t a = 0; a < track->anchor_count; a++) {
                const HierAnchor at = track->anchors[a];
                const double season =
                    track->scale->season != NULL ? track->scale->season[at.cell] : 0;
                levels[count++] =
                    (at.level * track->scale->unit + track->scale->centre + season) / scale.unit;
            }
        }
        pooled[v] = quantiles_of(levels, count);
        pooled[v].knot[0] -= 1;
        pooled[v].knot[HIER_GAPS] += 1;
    }
    for (size_t s = 0; s < fit->panel.unseen.count; s++) {
        const HierSeries *const series = &fit->panel.unseen.series[s];
        const size_t v = hier_group_place(scales->groups, series->group[BY_VARIABLE]);
        if (v != SIZE_MAX) {
            set->list[set->count++] = (HierUnseen){
                series, NULL, {&scales->variables[v], 0, scales->variables[v].step}, pooled[v]};
        }
    }
    return true;
}

bool hier_unseen_fit(const HierFit *fit, Arena *arena, HierUnseenSet *set) {
    const size_t count = fit->panel.unseen.count;
    *set = (HierUnseenSet){ARENA_ARRAY(arena, HierUnseen, count)};
    if (arena->failed || count == 0) {
        return !arena->failed;
    }
    Arena scratch = {0};
    double *const levels = ARENA_ARRAY(&scratch, double, fit->tracks.count + count);
    const bool ok = levels != NULL && (fit->panel.stocks ? fit_pairs(fit, levels, &scratch, set)
                                                         : fit_others(fit, &scratch, set));
    arena_free(&scratch);
    return ok;
}

/* A pair has no more than a few, or than its origin has in other hosts, or than came. */
static HierQuantiles pair_quantiles(const HierUnseenSet *set, const HierUnseen *unseen,
                                    size_t cell) {
    HierQuantiles quantiles = unseen->quantiles;
    const HierSeries *const series = unseen->series;
    const double people = hier_peers_people(unseen->peers, series, cell);
    const HierArrivals come = series->arrivals != NULL ? series->arrivals[cell] : (HierArrivals){0};
    const float elsewhere =
        larger(people > 0 ? (float)hier_level(&unseen->scale, cell, people) : 0, set->few);
    quantiles.most = elsewhere;
    for (size_t k = 0; k < HIER_KNOTS; k++) {
        quantiles.knot[k] = smaller(quantiles.knot[k], elsewhere);
    }
    if (come.all > 0) {
        const float staying = (float)hier_level(&unseen->scale, cell, come.staying);
        const float all = (float)hier_level(&unseen->scale, cell, come.all);
        quantiles.most = larger(elsewhere, all);
        for (size_t k = 1; k < HIER_KNOTS; k++) {
            const float level = smaller(staying + set->per_arrival.knot[k], all);
            quantiles.knot[k] = larger(quantiles.knot[k], level);
        }
    }
    return quantiles;
}

double hier_unseen_value(const HierUnseenSet *set, const HierUnseen *unseen, size_t cell,
                         double logit) {
    const HierSeries *const series = unseen->series;
    HierQuantiles quantiles = unseen->quantiles;
    if (unseen->peers != NULL) {
        /* Most such cells are 0 at most probabilities, which is quickly seen. */
        const bool nobody_came = series->arrivals == NULL || series->arrivals[cell].all == 0;
        if (nobody_came && (logit <= 0 || hier_quantile(&quantiles, 0, logit) < NOBODY)) {
            return 0;
        }
        quantiles = pair_quantiles(set, unseen, cell);
    }
    return hier_cell_value(series, &unseen->scale, cell, &quantiles, logit);
}

bool hier_unseen_is_flat(const HierUnseenSet *set, const HierUnseen *unseen, double logit) {
    const double level = hier_quantile(&unseen->quantiles, 0, logit);
    return unseen->peers == NULL ||
           (unseen->series->arrivals == NULL &&
            (level < NOBODY ||
             (unseen->quantiles.knot[HIER_GAPS] <= set->few && level <= set->few + NOBODY)));
}
