#include "weights/polygon_index.h"

#include <math.h>

enum { LEAF_ENTRIES = 8 };

typedef struct {
    BoxEntry *entries;
    BoxNode *nodes;
    uint32_t node_count;
} Builder;

Box box_empty(void) {
    return (Box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static double centre(const BoxEntry *entry, size_t axis) {
    return entry->box.low[axis] / 2 + entry->box.high[axis] / 2;
}

/* Splits the centres in the middle of their widest axis, and gives the size of the lower part. */
static uint32_t partition(BoxEntry *entries, uint32_t count) {
    Box centres = box_empty();
    for (uint32_t i = 0; i < count; i++) {
        const double x = centre(&entries[i], 0);
        const double y = centre(&entries[i], 1);
        const double z = centre(&entries[i], 2);
        box_include(&centres, &(Box){{x, y, z}, {x, y, z}});
    }
    size_t widest = 0;
    for (size_t axis = 1; axis < AXES; axis++) {
        if (centres.high[axis] - centres.low[axis] > centres.high[widest] - centres.low[widest]) {
            widest = axis;
        }
    }
    const double middle = centres.low[widest] / 2 + centres.high[widest] / 2;
    uint32_t lower = 0;
    for (uint32_t upper = count; lower < upper;) {
        if (centre(&entries[lower], widest) < middle) {
            lower++;
        } else if (centre(&entries[--upper], widest) < middle) {
            const BoxEntry entry = entries[upper];
            entries[upper] = entries[lower];
            entries[lower++] = entry;
        }
    }
    return lower > 0 && lower < count ? lower : count / 2;
}

static void build_node(Builder *builder, BoxNode *node, uint32_t first, uint32_t count) {
    BoxEntry *const entries = builder->entries + first;
    if (count <= LEAF_ENTRIES) {
        *node = (BoxNode){box_empty(), UINT32_MAX, first, count};
        for (uint32_t i = 0; i < count; i++) {
            box_include(&node->box, &entries[i].box);
            if (entries[i].item < node->least_item) {
                node->least_item = entries[i].item;
            }
        }
        return;
    }
    const uint32_t lower = partition(entries, count);
    const uint32_t children = builder->node_count;
    builder->node_count += 2;
    BoxNode *const child = builder->nodes + children;
    build_node(builder, &child[0], first, lower);
    build_node(builder, &child[1], first + lower, count - lower);
    *node = (BoxNode){child[0].box, child[child[1].least_item < child[0].least_item].least_item,
                      children, 0};
    box_include(&node->box, &child[1].box);
}

bool box_tree_build(BoxEntry *entries, size_t count, Arena *arena, BoxTree *tree, Error *error) {
    Builder builder = {entries, ARENA_ARRAY(arena, BoxNode, 2 * count), 1};
    if (builder.nodes == NULL) {
        return error_memory(error);
    }
    build_node(&builder, builder.nodes, 0, (uint32_t)count);
    *tree = (BoxTree){entries, builder.nodes};
    return true;
}
