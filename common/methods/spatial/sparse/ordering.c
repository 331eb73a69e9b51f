/* Nested dissection by level sets (George and Liu 1978). A walk from a remote vertex sorts a part
   of the graph into levels; a small level near the middle separates it, and is eliminated last. */
#include "methods/spatial/sparse/ordering.h"

#include "base/arena.h"

#include <math.h>
#include <string.h>

/* A part this small is eliminated from the far end of its walk. Where vertices have fewer links
   than a grid's, a larger one fills in as little. */
enum { SMALL_PART = 12, SMALL_THIN_PART = 40, THIN_DEGREE = 3 };
#define PLACED UINT32_MAX

typedef struct {
    const Graph *graph;
    uint32_t *level; /* by vertex, from 1; 0 between walks; or PLACED */
    uint32_t *queue;
    uint32_t *order;
    size_t left; /* places in the order, which fills from its end */
} Dissection;

/* Gives the size of the start's part. */
static size_t walk(const Dissection *dissection, uint32_t start) {
    const Graph *const graph = dissection->graph;
    uint32_t *const queue = dissection->queue;
    uint32_t *const level = dissection->level;
    size_t count = 0;
    queue[count++] = start;
    level[start] = 1;
    for (size_t at = 0; at < count; at++) {
        const uint32_t next = level[queue[at]] + 1;
        const size_t end = graph->first[queue[at] + 1];
        /* Whether a vertex is new cannot be foreseen, so no branch asks. */
        for (size_t p = graph->first[queue[at]]; p < end; p++) {
            const uint32_t vertex = queue[count] = graph->vertex[p];
            const uint32_t is_new = level[vertex] == 0;
            level[vertex] += is_new * next;
            count += is_new;
        }
    }
    return count;
}

static void forget(const Dissection *dissection, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t *const level = &dissection->level[dissection->queue[i]];
        *level = *level == PLACED ? PLACED : 0;
    }
}

/* The level with the least size for the product of its two sides; 0 if none has two sides. */
static uint32_t best_level(const Dissection *dissection, size_t count) {
    uint32_t best = 0;
    double least = INFINITY;
    for (size_t first = 1, end = 1; end < count; first = end) {
        const uint32_t level = dissection->level[dissection->queue[first]];
        while (end < count && dissection->level[dissection->queue[end]] == level) {
            end++;
        }
        const double cost = (double)(end - first) / ((double)first * (double)(count - end));
        if (cost < least) {
            least = cost;
            best = level;
        }
    }
    return best;
}

static bool touches_level(const Dissection *dissection, uint32_t vertex, uint32_t level) {
    const Graph *const graph = dissection->graph;
    for (size_t p = graph->first[vertex]; p < graph->first[vertex + 1]; p++) {
        if (dissection->level[graph->vertex[p]] == level) {
            return true;
        }
    }
    return false;
}

static void separate(Dissection *dissection, uint32_t start) {
    const size_t count = walk(dissection, start);
    uint32_t cut = 0;
    const Graph *const graph = dissection->graph;
    const bool thin = graph->first[graph->size] <= THIN_DEGREE * graph->size;
    if (count > (thin ? SMALL_THIN_PART : SMALL_PART)) {
        forget(dissection, count);
        walk(dissection, dissection->queue[count - 1]);
        cut = best_level(dissection, count);
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t vertex = dissection->queue[i];
        if (cut == 0 ||
            (dissection->level[vertex] == cut && touches_level(dissection, vertex, cut + 1))) {
            dissection->level[vertex] = PLACED;
            dissection->order[--dissection->left] = vertex;
        }
    }
    forget(dissection, count);
}

bool ordering_dissect(const Graph *graph, uint32_t *order, Error *error) {
    Arena scratch = {0};
    Dissection dissection = {graph, ARENA_ARRAY(&scratch, uint32_t, graph->size),
                             ARENA_ARRAY(&scratch, uint32_t, graph->size + 1), NULL, graph->size};
    dissection.order = order;
    const bool ok = !scratch.failed;
    for (uint32_t vertex = 0; ok && vertex < graph->size; vertex++) {
        while (dissection.level[vertex] != PLACED) {
            separate(&dissection, vertex);
        }
    }
    arena_free(&scratch);
    return ok || error_memory(error);
}
