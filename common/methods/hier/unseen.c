#include "methods/hier/unseen.h"

#include "methods/hier/predict.h"
#include "stats/order.h"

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

/* Of each group, how large its pairs were when first counted; one that never was counts as 0. A
   lone pair says nothing of itself, so its group's knots are infinite. */
static HierQuantiles *group_quantiles(const HierFit *fit, HierSample all, size_t grouping,
                                      HierGroups groups, double *scratch, Arena *arena) {
    HierQuantiles *const result = ARENA_ARRAY(arena, HierQuantiles, groups.count);
    Grouping members;
    if (!hier_group_members(all, grouping, groups, arena, &members)) {
        return NULL;
    }
    for (size_t g = 0; g < groups.count; g++) {
        const size_t count = members.first[g + 1] - members.first[g];
        for (size_t m = 0; m < count; m++) {
            const size_t s = members.member[members.first[g] + m];
            scratch[m] = s < fit->panel.seen.count ? first_count(&fit->tracks.tracks[s]).level : 0;
        }
        result[g] = quantiles_of(scratch, count);
        for (size_t k = 0; k < HIER_KNOTS && count == 1; k++) {
            result[g].knot[k] = INFINITY;
        }
    }
    return result;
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
   two groups suggests. */
static bool fit_pairs(const HierFit *fit, double *scratch, Arena *arena, HierUnseenSet *set) {
    const HierSample all = hier_sample_join(fit->panel.seen, fit->panel.unseen, arena);
    HierGroups groups[HIER_GROUPINGS];
    const HierQuantiles *by_group[HIER_GROUPINGS];
    for (size_t g = 0; g < HIER_GROUPINGS; g++) {
        groups[g] = hier_groups(all, g, arena);
        by_group[g] = group_quantiles(fit, all, g, groups[g], scratch, arena);
    }
    if (arena->failed) {
        return false;
    }
    set->per_arrival = per_arrival(fit, scratch);
    for (size_t s = 0; s < fit->panel.unseen.count; s++) {
        const HierSeries *const series = &fit->panel.unseen.series[s];
        const HierQuantiles *const host =
            &by_group[BY_HOST][hier_group_place(groups[BY_HOST], series->group[BY_HOST])];
        const HierQuantiles *const origin =
            &by_group[BY_ORIGIN][hier_group_place(groups[BY_ORIGIN], series->group[BY_ORIGIN])];
        HierUnseen unseen = {
            series, &fit->tracks.peers, {fit->scales.variables, 0, fit->scales.scales->unit}};
        unseen.quantiles.most = INFINITY;
        for (size_t k = HIER_MEDIAN + 1; k < HIER_KNOTS; k++) {
            const float smaller = hier_smaller(host->knot[k], origin->knot[k]);
            unseen.quantiles.knot[k] = isinf(smaller) ? by_group[BY_NOTHING]->knot[k] : smaller;
        }
        if (unseen.quantiles.knot[HIER_GAPS] > 0 || series->arrivals != NULL) {
            set->list[set->count++] = unseen;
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

/* A pair has no more than its origin has in other hosts, and no more than came. */
static HierQuantiles pair_quantiles(const HierUnseenSet *set, const HierUnseen *unseen,
                                    size_t cell) {
    HierQuantiles quantiles = unseen->quantiles;
    const HierSeries *const series = unseen->series;
    const double people = hier_peers_people(unseen->peers, series, cell);
    const HierArrivals come = series->arrivals != NULL ? series->arrivals[cell] : (HierArrivals){0};
    const float elsewhere = people > 0 ? (float)hier_level(&unseen->scale, cell, people) : 0;
    quantiles.most = elsewhere;
    for (size_t k = 0; k < HIER_KNOTS; k++) {
        quantiles.knot[k] = hier_smaller(quantiles.knot[k], elsewhere);
    }
    if (come.all > 0) {
        const float staying = (float)hier_level(&unseen->scale, cell, come.staying);
        const float all = (float)hier_level(&unseen->scale, cell, come.all);
        quantiles.most = hier_larger(elsewhere, all);
        for (size_t k = 1; k < HIER_KNOTS; k++) {
            const float level = hier_smaller(staying + set->per_arrival.knot[k], all);
            quantiles.knot[k] = hier_larger(quantiles.knot[k], level);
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
