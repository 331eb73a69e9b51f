#include "methods/hier/series.h"

#include <stdlib.h>

HierExtent hier_extent(HierSample sample) {
    HierExtent extent = {0};
    for (size_t s = 0; s < sample.count; s++) {
        extent.cells += sample.series[s].cells;
        for (size_t cell = 0; cell < sample.series[s].cells; cell++) {
            extent.observed += isnan(sample.series[s].observed[cell]) ? 0 : 1;
        }
    }
    return extent;
}

Range hier_span(const double *values, size_t count) {
    Range span = {INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        range_extend(&span, values[i]);
    }
    return span;
}

double hier_period(HierSample sample) {
    double span = 0;
    size_t steps = 0;
    for (size_t s = 0; s < sample.count; s++) {
        const HierSeries *const series = &sample.series[s];
        span += hier_time(series, series->cells - 1) - hier_time(series, 0);
        steps += series->cells - 1;
    }
    return steps > 0 ? span / (double)steps : 1;
}

HierSample hier_sample_join(HierSample first, HierSample second, Arena *arena) {
    const size_t count = first.count + second.count;
    HierSeries *const all = ARENA_ARRAY(arena, HierSeries, count);
    if (all == NULL) {
        return (HierSample){0};
    }
    for (size_t s = 0; s < count; s++) {
        all[s] = s < first.count ? first.series[s] : second.series[s - first.count];
    }
    return (HierSample){all, count};
}

static int compare_keys(const void *a, const void *b) {
    const uint64_t left = *(const uint64_t *)a;
    const uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

HierGroups hier_groups(HierSample sample, size_t grouping, Arena *arena) {
    uint64_t *const keys = ARENA_ARRAY(arena, uint64_t, sample.count);
    if (keys == NULL) {
        return (HierGroups){0};
    }
    size_t listed = 0;
    for (size_t s = 0; s < sample.count; s++) {
        const uint64_t key = sample.series[s].group[grouping];
        if (listed == 0 || key != keys[listed - 1]) {
            keys[listed++] = key;
        }
    }
    qsort(keys, listed, sizeof *keys, compare_keys);
    size_t count = 0;
    for (size_t i = 0; i < listed; i++) {
        if (count == 0 || keys[i] != keys[count - 1]) {
            keys[count++] = keys[i];
        }
    }
    return (HierGroups){keys, count};
}

size_t hier_group_place(HierGroups groups, uint64_t key) {
    if (groups.count == 0) {
        return SIZE_MAX;
    }
    const uint64_t *const found =
        bsearch(&key, groups.keys, groups.count, sizeof key, compare_keys);
    return found == NULL ? SIZE_MAX : (size_t)(found - groups.keys);
}

bool hier_group_members(HierSample sample, size_t grouping, HierGroups groups, Arena *arena,
                        Grouping *members) {
    uint32_t *const group = ARENA_ARRAY(arena, uint32_t, sample.count);
    if (arena->failed) {
        return false;
    }
    for (size_t s = 0; s < sample.count; s++) {
        group[s] = (uint32_t)hier_group_place(groups, sample.series[s].group[grouping]);
    }
    Error error;
    return grouping_build(group, sample.count, groups.count, arena, members, &error);
}
