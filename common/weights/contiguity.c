#include "weights/contiguity.h"

#include "base/buffer.h"
#include "stats/order.h"
#include "weights/contiguity_touch.h"
#include "weights/polygon_index.h"

#include <math.h>
#include <stdlib.h>

/* A gap below this share of the median unit's width is a near miss. */
#define NEAR_SHARE 0.005

typedef struct {
    const Polygons *polygons;
    Stretch *stretches;      /* sorted by unit */
    uint32_t *first_stretch; /* of each unit, and one past the last */
    BoxTree tree;
    Tolerance tolerance;
} Boundaries;

typedef struct {
    uint32_t unit;
    Meeting meeting;
} Candidate;

/* One thread's search, a unit at a time, among the units before that one. */
typedef struct {
    const Boundaries *boundaries;
    Stretch stretch;
    Box window;
    uint32_t *place; /* of each unit among the candidates, from 1 */
    Buffer candidates;
    Buffer links;
    Buffer misses;
} Search;

static Box stretch_box(Stretch stretch, double margin) {
    Box box = box_empty();
    for (size_t i = 0; i <= stretch.edges; i++) {
        const Point p = stretch.points[i];
        box_include(&box, &(Box){{p.x - margin, p.y - margin}, {p.x + margin, p.y + margin}});
    }
    return box;
}

static size_t count_stretches(const Polygons *polygons) {
    size_t count = 0;
    for (size_t r = 0; r < polygons->first_ring[polygons->units]; r++) {
        count += (polygons->rings[r].count - 1 + STRETCH_EDGES - 1) / STRETCH_EDGES;
    }
    return count;
}

/* Cuts a unit's rings into stretches, and gives its width. */
static double cut_unit(Boundaries *boundaries, uint32_t unit, BoxEntry *entries) {
    const Polygons *const polygons = boundaries->polygons;
    uint32_t next = boundaries->first_stretch[unit];
    Box whole = box_empty();
    for (size_t r = polygons->first_ring[unit]; r < polygons->first_ring[unit + 1]; r++) {
        const Ring ring = polygons->rings[r];
        for (uint32_t at = 0; at + 1 < ring.count; at += STRETCH_EDGES, next++) {
            const uint32_t left = ring.count - 1 - at;
            boundaries->stretches[next] =
                (Stretch){polygons->points + ring.first + at,
                          left < STRETCH_EDGES ? left : STRETCH_EDGES, unit};
            entries[next] = (BoxEntry){stretch_box(boundaries->stretches[next], 0), next};
            box_include(&whole, &entries[next].box);
        }
    }
    boundaries->first_stretch[unit + 1] = next;
    return fmax(0, fmin(whole.high[0] - whole.low[0], whole.high[1] - whole.low[1]));
}

static bool index_boundaries(Boundaries *boundaries, Arena *arena, Error *error) {
    const size_t units = boundaries->polygons->units;
    const size_t count = count_stretches(boundaries->polygons);
    if (count == 0) {
        return error_set(error, "it has points, which cannot touch; use --knn");
    }
    boundaries->stretches = ARENA_ARRAY(arena, Stretch, count);
    boundaries->first_stretch = ARENA_ARRAY(arena, uint32_t, units + 1);
    BoxEntry *const entries = ARENA_ARRAY(arena, BoxEntry, count);
    double *const widths = ARENA_ARRAY(arena, double, units);
    if (arena->failed) {
        return error_memory(error);
    }
    for (uint32_t unit = 0; unit < units; unit++) {
        widths[unit] = cut_unit(boundaries, unit, entries);
    }
    const double width = order_select(widths, units, units / 2);
    const double snap = boundaries->tolerance.snap;
    if (boundaries->polygons->coordinates == COORDINATES_LONLAT && snap >= 1 && snap > width) {
        return error_set(error,
                         "--snap is in degrees here, and %g of them are wider than most units; "
                         "0.001 is about 100 metres (or give --coordinates planar)",
                         snap);
    }
    boundaries->tolerance.reach = fmax(snap, NEAR_SHARE * width);
    return box_tree_build(entries, count, arena, &boundaries->tree, error);
}

static bool overlap(const Box *a, const Box *b) {
    return (a->low[0] <= b->high[0]) & (b->low[0] <= a->high[0]) & (a->low[1] <= b->high[1]) &
           (b->low[1] <= a->high[1]);
}

static void meet(Search *search, Stretch other) {
    Buffer *const candidates = &search->candidates;
    if (search->place[other.unit] == 0) {
        const Candidate candidate = {other.unit, meeting_start()};
        buffer_add(candidates, (Text){(const char *)&candidate, sizeof candidate});
        if (candidates->failed) {
            return;
        }
        search->place[other.unit] = (uint32_t)(candidates->length / sizeof candidate);
    }
    Meeting *const meeting =
        &((Candidate *)candidates->bytes)[search->place[other.unit] - 1].meeting;
    if (!meeting->linked) {
        meeting_add(meeting, search->stretch, other, &search->boundaries->tolerance);
    }
}

static void visit(Search *search, const BoxNode *node, uint32_t item_limit) {
    const Boundaries *const boundaries = search->boundaries;
    if (node->count == 0) {
        const BoxNode *const children = boundaries->tree.nodes + node->first;
        for (size_t i = 0; i < 2; i++) {
            if (children[i].least_item < item_limit && overlap(&children[i].box, &search->window)) {
                visit(search, &children[i], item_limit);
            }
        }
        return;
    }
    const BoxEntry *const entries = boundaries->tree.entries + node->first;
    for (size_t i = 0; i < node->count; i++) {
        if (entries[i].item < item_limit && overlap(&entries[i].box, &search->window)) {
            meet(search, boundaries->stretches[entries[i].item]);
        }
    }
}

static void search_stretch(Search *search, Stretch stretch) {
    const Boundaries *const boundaries = search->boundaries;
    search->stretch = stretch;
    search->window = stretch_box(stretch, boundaries->tolerance.reach);
    visit(search, boundaries->tree.nodes, boundaries->first_stretch[stretch.unit]);
}

/* Longitudes 180 and -180 are one meridian. */
static void search_round_the_world(Search *search, Stretch stretch) {
    const Box window = search->window;
    const Box *const world = &search->boundaries->tree.nodes->box;
    const bool east = window.high[0] - 360 >= world->low[0];
    const bool west = window.low[0] + 360 <= world->high[0];
    for (int turn = east ? -1 : 1; turn <= (west ? 1 : -1); turn += 2) {
        Point moved[STRETCH_EDGES + 1];
        for (size_t i = 0; i <= stretch.edges; i++) {
            moved[i] = (Point){stretch.points[i].x + 360 * turn, stretch.points[i].y};
        }
        search_stretch(search, (Stretch){moved, stretch.edges, stretch.unit});
    }
    search->stretch = stretch;
}

/* Gives the number of links that it adds. */
static size_t search_unit(Search *search, uint32_t unit) {
    const Boundaries *const boundaries = search->boundaries;
    for (size_t s = boundaries->first_stretch[unit]; s < boundaries->first_stretch[unit + 1]; s++) {
        search_stretch(search, boundaries->stretches[s]);
        if (boundaries->polygons->coordinates == COORDINATES_LONLAT) {
            search_round_the_world(search, boundaries->stretches[s]);
        }
    }
    size_t added = 0;
    const Candidate *const candidates = (const Candidate *)search->candidates.bytes;
    for (size_t i = 0; i < search->candidates.length / sizeof(Candidate); i++) {
        const uint32_t other = candidates[i].unit;
        const Meeting *const meeting = &candidates[i].meeting;
        const double gap = sqrt(meeting->gap_squared);
        const NearMiss miss = {{other, unit}, gap, gap > boundaries->tolerance.reach};
        if (meeting->linked) {
            const WeightLink links[] = {{unit, other, 1}, {other, unit, 1}};
            buffer_add(&search->links, (Text){(const char *)links, sizeof links});
            added += COUNT_OF(links);
        } else if (!meeting->touching && (!miss.overlap || meeting->crossing)) {
            buffer_add(&search->misses, (Text){(const char *)&miss, sizeof miss});
        }
        search->place[other] = 0;
    }
    search->candidates.length = 0;
    return added;
}

/* Moves a thread's findings to the common buffer. */
static void hand_over(Buffer *own, Buffer *common) {
    buffer_add(common, buffer_text(own));
    common->failed |= own->failed;
    buffer_free(own);
}

static bool search_all(const Boundaries *boundaries, Buffer *links, Buffer *misses, Error *error) {
    const uint32_t units = (uint32_t)boundaries->polygons->units;
    _Atomic size_t total = 0;
#pragma omp parallel if (boundaries->first_stretch[units] > 5000)
    {
        Search search = {boundaries, .place = calloc(units, sizeof(uint32_t))};
#pragma omp for schedule(dynamic, 64)
        for (uint32_t unit = 0; unit < units; unit++) {
            if (search.place != NULL && total <= LIMIT_MAP_LINKS) {
                total += search_unit(&search, unit);
            }
        }
        search.links.failed |= search.place == NULL || search.candidates.failed;
#pragma omp critical
        {
            hand_over(&search.links, links);
            hand_over(&search.misses, misses);
        }
        buffer_free(&search.candidates);
        free(search.place);
    }
    if (total > LIMIT_MAP_LINKS) {
        return error_set(error, "more than %d links; is --snap in the map's own units?",
                         LIMIT_MAP_LINKS);
    }
    return !(links->failed || misses->failed) || error_memory(error);
}

static int compare_gaps(const void *a, const void *b) {
    const double first = ((const NearMiss *)a)->gap;
    const double second = ((const NearMiss *)b)->gap;
    return (first > second) - (first < second);
}

static bool keep_misses(Text misses, Arena *arena, Contiguity *contiguity, Error *error) {
    contiguity->miss_count = misses.length / sizeof(NearMiss);
    contiguity->misses = ARENA_ARRAY(arena, NearMiss, contiguity->miss_count);
    if (contiguity->misses == NULL) {
        return error_memory(error);
    }
    memcpy(contiguity->misses, misses.start, misses.length);
    qsort(contiguity->misses, contiguity->miss_count, sizeof(NearMiss), compare_gaps);
    contiguity->overlap_count = 0;
    while (contiguity->miss_count > 0 && contiguity->misses[contiguity->miss_count - 1].overlap) {
        contiguity->miss_count--;
        contiguity->overlap_count++;
    }
    return true;
}

bool contiguity_find(const Polygons *polygons, ContiguityRule rule, double snap, Arena *arena,
                     Contiguity *contiguity, Error *error) {
    Boundaries boundaries = {polygons, .tolerance = {rule, snap}};
    Arena scratch = {0};
    Buffer links = {0};
    Buffer misses = {0};
    bool ok = index_boundaries(&boundaries, &scratch, error) &&
              search_all(&boundaries, &links, &misses, error);
    arena_free(&scratch);
    ok = ok &&
         weights_build(polygons->units, (const WeightLink *)links.bytes,
                       links.length / sizeof(WeightLink), arena, &contiguity->weights, error) &&
         keep_misses(buffer_text(&misses), arena, contiguity, error);
    buffer_free(&links);
    buffer_free(&misses);
    return ok;
}
