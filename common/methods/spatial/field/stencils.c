/* A k-d tree in which each box knows its earliest source, so that a search among the earlier
   sources passes over boxes that hold none. */
#include "methods/spatial/field/places.h"

#include "base/vector.h"

#include <math.h>
#include <string.h>

enum { LEAF = 16, RUN = 8, KEPT = MOST_STENCIL + RUN, THREADED_TARGETS = 2000 };

typedef struct {
    Place place;
    uint32_t rank; /* its position among the sources */
} Entry;

/* The children of box b are 2b and 2b + 1, and they halve its entries. */
typedef struct {
    size_t axis;
    double cut;
    uint32_t earliest;
} Box;

typedef struct {
    Entry *entries;
    Box *boxes;
} Tree;

static size_t widest_axis(const Entry *entries, size_t count) {
    size_t widest = 0;
    double most = 0;
    for (size_t axis = 0; axis < AXES; axis++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            const double at = entries[i].place.at[axis];
            low = at < low ? at : low;
            high = at > high ? at : high;
        }
        if (high - low > most) {
            most = high - low;
            widest = axis;
        }
    }
    return widest;
}

/* Hoare's selection. */
static void split_at(Entry *entries, ptrdiff_t count, ptrdiff_t middle, size_t axis) {
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        const double pivot = entries[middle].place.at[axis];
        ptrdiff_t i = low;
        ptrdiff_t j = high;
        while (i <= j) {
            while (entries[i].place.at[axis] < pivot) {
                i++;
            }
            while (entries[j].place.at[axis] > pivot) {
                j--;
            }
            if (i <= j) {
                const Entry moved = entries[i];
                entries[i++] = entries[j];
                entries[j--] = moved;
            }
        }
        low = j < middle ? i : low;
        high = middle < i ? j : high;
    }
}

static uint32_t build(Box *boxes, size_t box, Entry *entries, size_t count) {
    uint32_t earliest = NO_UNIT;
    if (count <= LEAF) {
        for (size_t i = 0; i < count; i++) {
            earliest = entries[i].rank < earliest ? entries[i].rank : earliest;
        }
    } else {
        const size_t half = count / 2;
        const size_t axis = widest_axis(entries, count);
        split_at(entries, (ptrdiff_t)count, (ptrdiff_t)half, axis);
        boxes[box] = (Box){axis, entries[half].place.at[axis]};
        const uint32_t left = build(boxes, 2 * box, entries, half);
        const uint32_t right = build(boxes, 2 * box + 1, entries + half, count - half);
        earliest = left < right ? left : right;
    }
    boxes[box].earliest = earliest;
    return earliest;
}

/* A candidate is one integer, with its squared distance above its rank, so that integers sort as
   distances do. The best are kept in rising order from best[1] on, and best[0] is below all. */
typedef struct {
    Place place;
    uint32_t before; /* only lower ranks count */
    size_t width;
    int64_t best[1 + KEPT];
} Search;

ALWAYS_INLINE int64_t key_of(double distance, uint32_t rank) {
    const float narrow = (float)distance;
    uint32_t bits = 0;
    memcpy(&bits, &narrow, sizeof bits);
    return (int64_t)((uint64_t)bits << 32U | rank);
}

/* No branch depends on the data, since none could be foreseen. */
VECTOR_CLONES static void scan(const Entry *entries, size_t count, Search *search) {
    int64_t keys[LEAF];
    size_t found = 0;
    for (const Entry *entry = entries; entry < entries + count; entry++) {
        double distance = 0;
        for (size_t axis = 0; axis < AXES; axis++) {
            const double step = entry->place.at[axis] - search->place.at[axis];
            distance += step * step;
        }
        keys[found] = key_of(distance, entry->rank);
        found +=
            (size_t)(keys[found] < search->best[search->width]) & (entry->rank < search->before);
    }
    for (size_t k = 0; k < found; k++) {
        for (size_t end = (search->width + RUN - 1) / RUN * RUN; end > 0; end -= RUN) {
            int64_t *const run = search->best + end - RUN;
            int64_t merged[RUN];
#pragma omp simd
            for (size_t i = 0; i < RUN; i++) {
                const int64_t lesser = keys[k] < run[i + 1] ? keys[k] : run[i + 1];
                merged[i] = lesser > run[i] ? lesser : run[i];
            }
            memcpy(run + 1, merged, sizeof merged);
        }
    }
}

static void visit(const Box *boxes, size_t box, const Entry *entries, size_t count,
                  Search *search) {
    if (boxes[box].earliest >= search->before) {
        return;
    }
    if (count <= LEAF) {
        scan(entries, count, search);
        return;
    }
    const double beyond = search->place.at[boxes[box].axis] - boxes[box].cut;
    const size_t first[2] = {0, count / 2};
    const size_t size[2] = {count / 2, count - count / 2};
    const size_t near = beyond >= 0;
    visit(boxes, 2 * box + near, entries + first[near], size[near], search);
    if (key_of(beyond * beyond, NO_UNIT) < search->best[search->width]) {
        visit(boxes, 2 * box + !near, entries + first[!near], size[!near], search);
    }
}

static void find_stencil(const Tree *tree, const Place *places, UnitList sources, SourceRule rule,
                         size_t position, const Stencils *stencils) {
    const uint32_t target = stencils->target[position];
    const size_t later = rule == SOURCES_EARLIER ? stencils->count - position : 0;
    Search search = {.place = places[target],
                     .before = (uint32_t)(sources.count - later),
                     .width = stencils->width + (rule == SOURCES_OTHERS)};
    for (size_t k = 1; k <= KEPT; k++) {
        search.best[k] = INT64_MAX;
    }
    visit(tree->boxes, 1, tree->entries, sources.count, &search);
    uint32_t *const out = stencils->source + position * stencils->width;
    size_t taken = 0;
    for (size_t k = 1; k <= search.width && search.best[k] < INT64_MAX && taken < stencils->width;
         k++) {
        out[taken] = sources.index[(uint32_t)search.best[k]];
        taken += out[taken] != target;
    }
    while (taken < stencils->width) {
        out[taken++] = NO_UNIT;
    }
}

bool stencils_find(const Place *places, UnitList sources, UnitList targets, SourceRule rule,
                   size_t width, Arena *arena, Stencils *stencils, Error *error) {
    *stencils = (Stencils){targets.count, width, targets.index,
                           ARENA_ARRAY(arena, uint32_t, (targets.count * width))};
    Arena scratch = {0};
    const Tree tree = {ARENA_ARRAY(&scratch, Entry, sources.count),
                       ARENA_ARRAY(&scratch, Box, 4 * (sources.count / LEAF + 1))};
    const bool ok = !scratch.failed && !arena->failed;
    if (ok) {
        for (uint32_t rank = 0; rank < sources.count; rank++) {
            tree.entries[rank] = (Entry){places[sources.index[rank]], rank};
        }
        build(tree.boxes, 1, tree.entries, sources.count);
#pragma omp parallel for schedule(static) if (targets.count >= THREADED_TARGETS)
        for (size_t position = 0; position < targets.count; position++) {
            find_stencil(&tree, places, sources, rule, position, stencils);
        }
    }
    arena_free(&scratch);
    return ok || error_memory(error);
}
