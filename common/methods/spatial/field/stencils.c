/* A k-d tree in which each box knows its earliest source, so that a search among the earlier
   sources passes over boxes that hold none. Sixteen targets that lie together search it side by
   side. */
#include "methods/spatial/field/places.h"

#include "base/vector.h"

#include <float.h>
#include <math.h>

enum { LEAF = 16, LANES = LEAF, MOST_DEPTH = 32, THREADED_TARGETS = 2000 };

typedef struct {
    Place place;
    uint32_t rank; /* its position in its list */
} Entry;

/* The children of box b are 2b and 2b + 1, and they share its entries. */
typedef struct {
    Place low;
    Place high;
    size_t axis; /* the widest */
    uint32_t earliest;
} Box;

typedef struct {
    Entry *entries;
    Box *boxes;
    size_t count;
} Tree;

ALWAYS_INLINE double lesser(double a, double b) {
    return a < b ? a : b;
}

ALWAYS_INLINE double greater(double a, double b) {
    return a > b ? a : b;
}

static Box enclose(const Entry *entries, size_t count) {
    Box box = {{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}, 0, NO_UNIT};
    for (const Entry *entry = entries; entry < entries + count; entry++) {
        for (size_t axis = 0; axis < AXES; axis++) {
            box.low.at[axis] = lesser(entry->place.at[axis], box.low.at[axis]);
            box.high.at[axis] = greater(entry->place.at[axis], box.high.at[axis]);
        }
        box.earliest = entry->rank < box.earliest ? entry->rank : box.earliest;
    }
    for (size_t axis = 1; axis < AXES; axis++) {
        if (box.high.at[axis] - box.low.at[axis] > box.high.at[box.axis] - box.low.at[box.axis]) {
            box.axis = axis;
        }
    }
    return box;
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

/* About half, in whole leaves. */
ALWAYS_INLINE size_t first_child_size(size_t count) {
    return (count + LEAF - 1) / LEAF / 2 * LEAF;
}

static void build(Box *boxes, size_t box, Entry *entries, size_t count) {
    boxes[box] = enclose(entries, count);
    if (count > LEAF) {
        const size_t half = first_child_size(count);
        split_at(entries, (ptrdiff_t)count, (ptrdiff_t)half, boxes[box].axis);
        build(boxes, 2 * box, entries, half);
        build(boxes, 2 * box + 1, entries + half, count - half);
    }
}

static Tree plant(const Place *places, UnitList units, Arena *arena) {
    const Tree tree = {ARENA_ARRAY(arena, Entry, units.count),
                       ARENA_ARRAY(arena, Box, 4 * (units.count / LEAF + 1)), units.count};
    if (!arena->failed) {
        for (uint32_t rank = 0; rank < units.count; rank++) {
            tree.entries[rank] = (Entry){places[units.index[rank]], rank};
        }
        build(tree.boxes, 1, tree.entries, units.count);
    }
    return tree;
}

/* By lane. A candidate is one number: its squared distance, with its rank for the last 32 bits. The
   best are kept in rising order from best[1] on, and best[0] is below all. */
typedef struct {
    _Alignas(64) double at[AXES][LANES];
    uint64_t before[LANES]; /* only lower ranks count */
    double best[MOST_STENCIL + 2][LANES];
    size_t width;
} Search;

typedef union {
    double key;
    uint64_t bits;
} Candidate;

/* Sets each lane's key for a source of that rank, at the nearest point between two corners. Says
   whether any lane would keep it. */
ALWAYS_INLINE bool find_keys(const Search *search, const Place *low, const Place *high,
                             uint64_t rank, double *restrict keys) {
    const double *const worst = search->best[search->width];
    uint64_t kept = 0;
#pragma omp simd reduction(| : kept)
    for (size_t lane = 0; lane < LANES; lane++) {
        double distance = 0;
        for (size_t axis = 0; axis < AXES; axis++) {
            const double at = search->at[axis][lane];
            const double step =
                at -
                (low == high ? low->at[axis] : lesser(greater(at, low->at[axis]), high->at[axis]));
            distance += step * step;
        }
        const uint64_t bits = (Candidate){lesser(distance, DBL_MAX)}.bits >> 32U << 32U | rank;
        keys[lane] = rank < search->before[lane] ? (Candidate){.bits = bits}.key : INFINITY;
        kept |= keys[lane] < worst[lane];
    }
    return kept != 0;
}

ALWAYS_INLINE void scan(const Entry *entries, size_t count, Search *search) {
    _Alignas(64) double keys[LEAF + 1][LANES];
    size_t found = 0;
    for (const Entry *entry = entries; entry < entries + count; entry++) {
        found += find_keys(search, &entry->place, &entry->place, entry->rank, keys[found]);
    }
    for (size_t i = 0; i < found; i++) {
        for (size_t k = search->width; k > 0; k--) {
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++) {
                search->best[k][lane] = greater(lesser(keys[i][lane], search->best[k][lane]),
                                                search->best[k - 1][lane]);
            }
        }
    }
}

typedef struct {
    size_t box;
    const Entry *entries;
    size_t count;
} Branch;

/* Depth first, and the child on the side of the middle lane before the other. */
VECTOR_CLONES static void visit(const Tree *tree, Search *search) {
    Branch waiting[MOST_DEPTH] = {{1, tree->entries, tree->count}};
    for (size_t depth = 1; depth > 0;) {
        const Branch branch = waiting[--depth];
        const Box *const box = &tree->boxes[branch.box];
        double keys[LANES];
        if (!find_keys(search, &box->low, &box->high, box->earliest, keys)) {
            continue;
        }
        if (branch.count <= LEAF) {
            scan(branch.entries, branch.count, search);
            continue;
        }
        const size_t half = first_child_size(branch.count);
        const size_t second_is_near =
            search->at[box->axis][LANES / 2] > tree->boxes[2 * branch.box].high.at[box->axis];
        waiting[depth + 1 - second_is_near] = (Branch){2 * branch.box, branch.entries, half};
        waiting[depth + second_is_near] =
            (Branch){2 * branch.box + 1, branch.entries + half, branch.count - half};
        depth += 2;
    }
}

static void take_best(const Search *search, size_t lane, UnitList sources, size_t position,
                      const Stencils *stencils) {
    uint32_t *const out = stencils->source + position * stencils->width;
    const uint32_t target = stencils->target[position];
    size_t taken = 0;
    for (size_t k = 1;
         k <= search->width && search->best[k][lane] < INFINITY && taken < stencils->width; k++) {
        const uint32_t unit = sources.index[(uint32_t)(Candidate){search->best[k][lane]}.bits];
        out[taken] = unit;
        taken += unit != target;
    }
    while (taken < stencils->width) {
        out[taken++] = NO_UNIT;
    }
}

static void find_stencils(const Tree *tree, UnitList sources, SourceRule rule, const Entry *targets,
                          size_t count, const Stencils *stencils) {
    Search search;
    search.width = stencils->width + (rule == SOURCES_OTHERS);
    for (size_t lane = 0; lane < LANES; lane++) {
        const Entry *const target = &targets[lane < count ? lane : 0];
        const size_t later = rule == SOURCES_EARLIER ? stencils->count - target->rank : 0;
        search.before[lane] = sources.count - later;
        for (size_t axis = 0; axis < AXES; axis++) {
            search.at[axis][lane] = target->place.at[axis];
        }
        for (size_t k = 0; k <= search.width; k++) {
            search.best[k][lane] = k > 0 ? INFINITY : -1;
        }
    }
    visit(tree, &search);
    for (size_t lane = 0; lane < LANES && lane < count; lane++) {
        take_best(&search, lane, sources, targets[lane].rank, stencils);
    }
}

bool stencils_find(const Place *places, UnitList sources, UnitList targets, SourceRule rule,
                   size_t width, Arena *arena, Stencils *stencils, Error *error) {
    *stencils = (Stencils){targets.count, width, targets.index,
                           ARENA_ARRAY(arena, uint32_t, (targets.count * width))};
    Arena scratch = {0};
    const Tree tree = plant(places, sources, &scratch);
    const bool same = targets.index == sources.index && targets.count == sources.count;
    const Entry *const near = same ? tree.entries : plant(places, targets, &scratch).entries;
    const bool ok = !scratch.failed && !arena->failed;
    if (ok) {
#pragma omp parallel for schedule(static) if (targets.count >= THREADED_TARGETS)
        for (size_t first = 0; first < targets.count; first += LANES) {
            find_stencils(&tree, sources, rule, near + first, targets.count - first, stencils);
        }
    }
    arena_free(&scratch);
    return ok || error_memory(error);
}
