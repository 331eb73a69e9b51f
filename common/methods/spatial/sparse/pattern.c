/* Row k of the factor is the union of the paths up the elimination tree from the entries of the
   matrix's row k (Liu 1986). */
#include "methods/spatial/sparse/pattern.h"

#include "methods/spatial/sparse/ordering.h"

#include <string.h>

/* A factor of this many entries takes about 7 GB. */
static const size_t LIMIT_FACTOR_ENTRIES = 800000000;

typedef struct {
    Graph graph;
    Pattern *pattern;
    uint32_t *place; /* the inverse of the order */
    uint32_t *parent;
    uint32_t *mark;
    uint32_t *length;
} Analysis;

static void build_graph(const Pencil *pencil, const Graph *graph) {
    const PencilEntry *const entries = pencil_entries(pencil);
    for (const PencilEntry *entry = entries; entry < entries + pencil->count; entry++) {
        graph->first[entry->row + 2] += entry->row != entry->column;
        graph->first[entry->column + 2] += entry->row != entry->column;
    }
    for (size_t v = 2; v < graph->size + 2; v++) {
        graph->first[v] += graph->first[v - 1];
    }
    for (const PencilEntry *entry = entries; entry < entries + pencil->count; entry++) {
        if (entry->row != entry->column) {
            graph->vertex[graph->first[entry->row + 1]++] = entry->column;
            graph->vertex[graph->first[entry->column + 1]++] = entry->row;
        }
    }
}

/* Finds the tree and the columns' lengths. False if they pass the limit. */
static bool count_entries(const Analysis *analysis) {
    const Graph *const graph = &analysis->graph;
    size_t total = 0;
    for (uint32_t k = 0; k < graph->size && total <= LIMIT_FACTOR_ENTRIES; k++) {
        const uint32_t vertex = analysis->pattern->order[k];
        analysis->parent[k] = NO_UNIT;
        analysis->mark[k] = k;
        analysis->length[k] = 1;
        for (size_t p = graph->first[vertex]; p < graph->first[vertex + 1]; p++) {
            for (uint32_t j = analysis->place[graph->vertex[p]]; j < k && analysis->mark[j] != k;
                 j = analysis->parent[j]) {
                analysis->parent[j] = analysis->parent[j] == NO_UNIT ? k : analysis->parent[j];
                analysis->mark[j] = k;
                analysis->length[j]++;
                total++;
            }
        }
    }
    return total <= LIMIT_FACTOR_ENTRIES;
}

static bool continues(const Analysis *analysis, size_t j) {
    return j > 0 && analysis->parent[j - 1] == j &&
           analysis->length[j - 1] == analysis->length[j] + 1;
}

static bool find_supernodes(const Analysis *analysis, Arena *arena) {
    const Pattern *const pattern = analysis->pattern;
    size_t listed = 0;
    for (size_t j = pattern->size; j-- > 0;) {
        const bool last = j + 1 == pattern->size || !continues(analysis, j + 1);
        pattern->end[j] = last ? (uint32_t)j + 1 : pattern->end[j + 1];
        listed += continues(analysis, j) ? 0 : analysis->length[j];
    }
    uint32_t *room = ARENA_ARRAY(arena, uint32_t, listed);
    for (uint32_t j = 0; room != NULL && j < pattern->size; j++) {
        pattern->first[j + 1] = pattern->first[j] + analysis->length[j];
        pattern->rows[j] = continues(analysis, j) ? pattern->rows[j - 1] + 1 : room;
        pattern->rows[j][0] = j;
        room += continues(analysis, j) ? 0 : analysis->length[j];
    }
    return room != NULL;
}

/* The same walks, a supernode at a step. Its last column's length counts the rows so far. */
static void list_rows(const Analysis *analysis) {
    const Graph *const graph = &analysis->graph;
    const Pattern *const pattern = analysis->pattern;
    for (uint32_t k = 0; k < graph->size; k++) {
        const uint32_t vertex = pattern->order[k];
        analysis->mark[k] = k;
        analysis->length[k] = 1;
        for (size_t p = graph->first[vertex]; p < graph->first[vertex + 1]; p++) {
            uint32_t j = pattern->end[analysis->place[graph->vertex[p]]] - 1;
            for (; j < k && analysis->mark[j] != k; j = pattern->end[analysis->parent[j]] - 1) {
                analysis->mark[j] = k;
                pattern->rows[j][analysis->length[j]++] = k;
            }
        }
    }
}

static size_t locate(const Analysis *analysis, const PencilEntry *entry) {
    const uint32_t a = analysis->place[entry->row];
    const uint32_t b = analysis->place[entry->column];
    const uint32_t column = a < b ? a : b;
    const uint32_t row = a < b ? b : a;
    const uint32_t *const rows = analysis->pattern->rows[column];
    size_t low = 0;
    for (size_t count = pattern_length(analysis->pattern, column); count > 1; count -= count / 2) {
        low += rows[low + count / 2] <= row ? count / 2 : 0;
    }
    return analysis->pattern->first[column] + low;
}

static bool analyse(const Pencil *pencil, const Analysis *analysis, Arena *arena, Error *error) {
    Pattern *const pattern = analysis->pattern;
    build_graph(pencil, &analysis->graph);
    if (!ordering_dissect(&analysis->graph, pattern->order, error)) {
        return false;
    }
    for (uint32_t i = 0; i < pattern->size; i++) {
        analysis->place[pattern->order[i]] = i;
    }
    if (!count_entries(analysis)) {
        return error_set(error, "the map is too large or too tangled to factor in memory; give "
                                "each unit fewer neighbours, or fit parts of it with --by");
    }
    if (!find_supernodes(analysis, arena)) {
        return error_memory(error);
    }
    list_rows(analysis);
    for (size_t p = 0; p < pencil->count; p++) {
        pattern->entry[p] = locate(analysis, pencil_entries(pencil) + p);
    }
    return true;
}

bool pattern_find(const Pencil *pencil, Arena *arena, Pattern *pattern, Error *error) {
    const size_t size = pencil->size;
    *pattern = (Pattern){.size = size,
                         .order = ARENA_ARRAY(arena, uint32_t, size),
                         .first = ARENA_ARRAY(arena, size_t, size + 1),
                         .rows = ARENA_ARRAY(arena, uint32_t *, size),
                         .end = ARENA_ARRAY(arena, uint32_t, size),
                         .entry = ARENA_ARRAY(arena, size_t, pencil->count)};
    Arena scratch = {0};
    const Analysis analysis = {.graph = {size, ARENA_ARRAY(&scratch, uint32_t, size + 2),
                                         ARENA_ARRAY(&scratch, uint32_t, 2 * pencil->count)},
                               .pattern = pattern,
                               .place = ARENA_ARRAY(&scratch, uint32_t, size),
                               .parent = ARENA_ARRAY(&scratch, uint32_t, size),
                               .mark = ARENA_ARRAY(&scratch, uint32_t, size),
                               .length = ARENA_ARRAY(&scratch, uint32_t, size)};
    const bool ok = scratch.failed || arena->failed ? error_memory(error)
                                                    : analyse(pencil, &analysis, arena, error);
    arena_free(&scratch);
    return ok;
}
