#include "weights/nearest.h"

#include "weights/centroid.h"
#include "weights/polygon_index.h"

#include <math.h>
#include <stdlib.h>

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

bool nearest_points(const Point *points, size_t units, bool lonlat, size_t k, Arena *arena,
                    Weights *weights, Error *error) {
    size_t count = 0;
    for (size_t unit = 0; unit < units; unit++) {
        count += isnan(points[unit].x) ? 0 : 1;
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
    for (uint32_t unit = 0, next = 0; ok && unit < units; unit++) {
        if (!isnan(points[unit].x)) {
            BoxEntry *const entry = &entries[next++];
            entry->item = unit;
            point_place(points[unit], lonlat, entry->box.low);
            memcpy(entry->box.high, entry->box.low, sizeof entry->box.high);
        }
    }
    BoxTree tree;
    ok = ok && box_tree_build(entries, count, &scratch, &tree, error);
    if (ok) {
        query_all(&tree, count, k, links);
        ok = weights_build(units, links, k * count, arena, weights, error);
    }
    arena_free(&scratch);
    return ok;
}

static bool find(Polygons polygons, size_t k, Coordinates coordinates, Arena *arena,
                 Weights *weights, Error *error) {
    Point *const centroids = calloc(polygons.units + 1, sizeof *centroids);
    if (centroids == NULL) {
        return error_memory(error);
    }
    polygons.coordinates = coordinates;
    for (size_t unit = 0; unit < polygons.units; unit++) {
        centroids[unit] = polygons_centroid(&polygons, unit);
    }
    const bool ok = nearest_points(centroids, polygons.units, coordinates == COORDINATES_LONLAT, k,
                                   arena, weights, error);
    free(centroids);
    return ok;
}

bool nearest_find(const Polygons *polygons, size_t k, Arena *arena, Weights *weights,
                  Error *error) {
    if (polygons->coordinates != COORDINATES_UNSTATED) {
        return find(*polygons, k, polygons->coordinates, arena, weights, error);
    }
    Weights on_sphere;
    if (!find(*polygons, k, COORDINATES_PLANAR, arena, weights, error) ||
        !find(*polygons, k, COORDINATES_LONLAT, arena, &on_sphere, error)) {
        return false;
    }
    const size_t bytes = weights->first[weights->units] * sizeof(uint32_t);
    return memcmp(weights->neighbor, on_sphere.neighbor, bytes) == 0 ||
           error_set(error, "it does not say whether its coordinates are longitude and latitude, "
                            "and the neighbours depend on that; restore its .prj file, or give "
                            "--coordinates lonlat or planar");
}
