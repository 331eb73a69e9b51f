#include "weights/nearest.h"

#include "weights/map.h"
#include "weights/polygon_index.h"

#include <math.h>

#define RADIANS (M_PI / 180)

/* The shoelace formulas, about the ring's first point so that no digits are lost. */
static double ring_area(const Point *points, size_t count, Point *centroid) {
    double twice = 0;
    Point moment = {0, 0};
    for (size_t i = 1; i + 1 < count; i++) {
        const Point a = {points[i].x - points->x, points[i].y - points->y};
        const Point b = {points[i + 1].x - points->x, points[i + 1].y - points->y};
        const double cross = a.x * b.y - b.x * a.y;
        twice += cross;
        moment = (Point){moment.x + (a.x + b.x) * cross, moment.y + (a.y + b.y) * cross};
    }
    *centroid = twice == 0 ? *points
                           : (Point){points->x + moment.x / (3 * twice),
                                     points->y + moment.y / (3 * twice)};
    return fabs(twice) / 2;
}

/* On the unit sphere, the nearer by the chord is the nearer by the great circle. */
static void locate(Point p, bool sphere, double *place) {
    const double radius = sphere ? cos(p.y * RADIANS) : 0;
    place[0] = sphere ? radius * cos(p.x * RADIANS) : p.x;
    place[1] = sphere ? radius * sin(p.x * RADIANS) : p.y;
    place[2] = sphere ? sin(p.y * RADIANS) : 0;
}

/* Rings are averaged in space, so a unit that lies on both sides of longitude 180 stays there.
   They count by area or, in a unit of points, alike. */
static Box unit_centre(const Polygons *polygons, size_t unit, bool sphere) {
    double by_area[AXES] = {0};
    double alike[AXES] = {0};
    double total = 0;
    const size_t first = polygons->first_ring[unit];
    const size_t count = polygons->first_ring[unit + 1] - first;
    for (const Ring *ring = polygons->rings + first; ring < polygons->rings + first + count;
         ring++) {
        Point centroid;
        double area = ring_area(polygons->points + ring->first, ring->count, &centroid);
        area *= (ring->hole ? -1 : 1) * (sphere ? cos(centroid.y * RADIANS) : 1);
        double place[AXES];
        locate(centroid, sphere, place);
        for (size_t axis = 0; axis < AXES; axis++) {
            by_area[axis] += area * place[axis];
            alike[axis] += place[axis];
        }
        total += area;
    }
    const bool weighted = total > 0 && count > 1;
    const double *const sum = weighted ? by_area : alike;
    const double length = sqrt(sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]);
    const double divisor = sphere && length > 0 ? length : weighted ? total : (double)count;
    Box box;
    for (size_t axis = 0; axis < AXES; axis++) {
        box.low[axis] = box.high[axis] = sum[axis] / divisor;
    }
    return box;
}

/* The best so far are a heap with the farthest on top, whose `value` is the squared distance. */
typedef struct {
    const BoxTree *tree;
    const BoxEntry *from;
    WeightLink *best;
    size_t k;
} Query;

/* Rounded to single precision, so that the last bits of a regular grid do not break its ties. */
static double distance_squared(const double *place, const Box *box) {
    double sum = 0;
    for (size_t axis = 0; axis < AXES; axis++) {
        const double below = box->low[axis] - place[axis];
        const double above = place[axis] - box->high[axis];
        const double gap = below > 0 ? below : above > 0 ? above : 0;
        sum += gap * gap;
    }
    return (float)sum;
}

static bool nearer(WeightLink a, WeightLink b) {
    return a.value < b.value || (a.value == b.value && a.to < b.to);
}

static void replace_farthest(const Query *query, WeightLink link) {
    WeightLink *const heap = query->best;
    size_t at = 0;
    for (size_t child = 1; child < query->k; at = child, child = 2 * child + 1) {
        child += child + 1 < query->k && nearer(heap[child], heap[child + 1]);
        if (!nearer(link, heap[child])) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = link;
}

static WeightLink link_to(const Query *query, uint32_t unit, const Box *box) {
    return (WeightLink){query->from->item, unit, distance_squared(query->from->box.low, box)};
}

static void visit(const Query *query, const BoxNode *node) {
    for (size_t i = 0; i < node->count; i++) {
        const BoxEntry *const entry = query->tree->entries + node->first + i;
        const WeightLink link = link_to(query, entry->item, &entry->box);
        if (entry != query->from && nearer(link, query->best[0])) {
            replace_farthest(query, link);
        }
    }
    if (node->count > 0) {
        return;
    }
    const BoxNode *const children = query->tree->nodes + node->first;
    const WeightLink bounds[] = {link_to(query, children[0].least_item, &children[0].box),
                                 link_to(query, children[1].least_item, &children[1].box)};
    const size_t first = nearer(bounds[1], bounds[0]);
    for (size_t turn = 0; turn < 2; turn++) {
        if (nearer(bounds[first ^ turn], query->best[0])) {
            visit(query, &children[first ^ turn]);
        }
    }
}

static void query_all(const BoxTree *tree, size_t count, size_t k, WeightLink *links) {
#pragma omp parallel for schedule(dynamic, 256) if (count > 5000)
    for (size_t i = 0; i < count; i++) {
        const Query query = {tree, &tree->entries[i], links + i * k, k};
        for (size_t j = 0; j < k; j++) {
            query.best[j] = (WeightLink){0, NO_UNIT, INFINITY};
        }
        visit(&query, tree->nodes);
        for (size_t j = 0; j < k; j++) {
            query.best[j].value = 1;
        }
    }
}

static bool find(const Polygons *polygons, size_t k, bool sphere, Arena *arena, Weights *weights,
                 Error *error) {
    size_t count = 0;
    for (size_t unit = 0; unit < polygons->units; unit++) {
        count += polygons->first_ring[unit] < polygons->first_ring[unit + 1];
    }
    if (k >= count) {
        return error_set(error, "it has %zu units with a shape, so --knn must be less than that",
                         count);
    }
    if (k * count > LIMIT_MAP_LINKS) {
        return error_set(error, "--knn %zu gives more than %d links", k, LIMIT_MAP_LINKS);
    }
    Arena scratch = {0};
    BoxEntry *const entries = ARENA_ARRAY(&scratch, BoxEntry, count);
    WeightLink *const links = ARENA_ARRAY(&scratch, WeightLink, k * count);
    bool ok = !scratch.failed || error_memory(error);
    for (uint32_t unit = 0, next = 0; ok && unit < polygons->units; unit++) {
        if (polygons->first_ring[unit] < polygons->first_ring[unit + 1]) {
            entries[next++] = (BoxEntry){unit_centre(polygons, unit, sphere), unit};
        }
    }
    BoxTree tree;
    ok = ok && box_tree_build(entries, count, &scratch, &tree, error);
    if (ok) {
        query_all(&tree, count, k, links);
        ok = weights_build(polygons->units, links, k * count, arena, weights, error);
    }
    arena_free(&scratch);
    return ok;
}

bool nearest_find(const Polygons *polygons, size_t k, Arena *arena, Weights *weights,
                  Error *error) {
    if (polygons->coordinates != COORDINATES_UNSTATED) {
        return find(polygons, k, polygons->coordinates == COORDINATES_LONLAT, arena, weights,
                    error);
    }
    Weights on_sphere;
    if (!find(polygons, k, false, arena, weights, error) ||
        !find(polygons, k, true, arena, &on_sphere, error)) {
        return false;
    }
    const size_t bytes = weights->first[weights->units] * sizeof(uint32_t);
    return memcmp(weights->neighbor, on_sphere.neighbor, bytes) == 0 ||
           error_set(error, "it does not say whether its coordinates are longitude and latitude, "
                            "and the neighbours depend on that; restore its .prj file, or give "
                            "--coordinates lonlat or planar");
}
