#include "methods/reconcile/lessons.h"

static const size_t DISTANCES[] = {1, 2, 3, 5, 7, 10, 15, 22, 33};
/* A count that has fallen to this share of the report is "few or none". */
static const float FEW_SHARE = 0.02F;

/* Large stocks are rare and hold most of the people, so they are studied more often. */
static float interest(const Stocks *stocks, size_t slot) {
    return stocks->kind[slot] == SLOT_REPORTED ? sqrtf(1 + stocks->count[slot]) : 0;
}

typedef struct {
    Lessons *blocks;
    size_t count;
    Anchors anchors; /* of the last block */
    Targets targets;
} Syllabus;

static void add_lesson(const Evidence *evidence, size_t slot, Direction direction, size_t distance,
                       Syllabus *syllabus) {
    const Stocks *const stocks = evidence->stocks;
    const size_t pair = slot / stocks->periods;
    const size_t period = slot % stocks->periods;
    if (distance > (direction == BACKWARD ? period : stocks->periods - 1 - period)) {
        return;
    }
    const size_t target = direction == BACKWARD ? period - distance : period + distance;
    const size_t there = stocks_slot(stocks, pair, target);
    if (stocks->kind[there] == SLOT_OUTSIDE || syllabus->count == MOST_LESSONS ||
        !stocks_year(stocks, stocks->host[pair], target)->reporting) {
        return;
    }
    Lessons *const block = &syllabus->blocks[syllabus->count / LANES];
    const size_t lane = syllabus->count++ % LANES;
    anchor_set(evidence, pair, period, direction, lane, &syllabus->anchors);
    target_set(evidence, pair, target, lane, &syllabus->targets);
    if (stocks->kind[there] == SLOT_GAP) {
        block->found[FOUND_GAP][lane] = 1;
    } else if (stocks->count[there] <= FEW_SHARE * stocks->count[slot]) {
        block->found[FOUND_FEW][lane] = 1;
    } else {
        block->found[FOUND_STOCK][lane] = 1;
        block->change[lane] = math_logf((1 + stocks->count[there]) / (1 + stocks->count[slot]));
    }
    if (lane == LANES - 1) {
        features_find(&syllabus->anchors, &syllabus->targets, &block->features);
    }
}

/* A systematic sample of the reports, which take the distances in turn. */
size_t lessons_choose(const Evidence *evidence, Direction direction, Lessons *blocks) {
    const Stocks *const stocks = evidence->stocks;
    const size_t slots = stocks->pairs * stocks->periods;
    const size_t distances = COUNT_OF(DISTANCES);
    double total = 1;
    for (size_t slot = 0; slot < slots; slot++) {
        total += interest(stocks, slot);
    }
    const double rate = MOST_LESSONS / total;
    Syllabus syllabus = {.blocks = blocks};
    double due = 0;
    for (size_t slot = 0, taken = 0; slot < slots; slot++) {
        due += math_clamp(rate * interest(stocks, slot), 0, (double)distances);
        for (; (double)(taken + 1) <= due; taken++) {
            add_lesson(evidence, slot, direction, DISTANCES[taken % distances], &syllabus);
        }
    }
    if (syllabus.count % LANES > 0) {
        features_find(&syllabus.anchors, &syllabus.targets,
                      &blocks[syllabus.count / LANES].features);
    }
    return blocks_for(syllabus.count);
}
