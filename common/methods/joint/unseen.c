#include "methods/joint/unseen.h"

#include "stats/elementary.h"
#include "variable/unreported.h"

static const Domain COUNTS = {KIND_COUNT, {0, INFINITY}, true};

static void find_first_counts(const Layout *layout, uint32_t *when, double *first) {
    const Cells *const cells = layout->cells;
    for (size_t row = 0; row < layout->table->rows; row++) {
        if (layout->unit[row] == NO_LEVEL) {
            continue;
        }
        const uint32_t pair = layout->pair[row];
        const double count =
            cells->kind[row] == CELL_REPORTED ? cells->value[row] : cells_said(cells, row).least;
        if (count > 0 && (first[pair] == 0 || layout->period[row] < when[pair])) {
            first[pair] = count;
            when[pair] = layout->period[row];
        }
    }
}

bool unseen_fit(const Factor *pairs, const Factor *keys, Layout *layout, Error *error) {
    Arena *const arena = &layout->table->arena;
    double *const first = ARENA_ARRAY(arena, double, pairs->levels);
    double *const scratch = ARENA_ARRAY(arena, double, pairs->levels);
    double *const upper = ARENA_ARRAY(arena, double, pairs->levels);
    uint32_t *const work = ARENA_ARRAY(arena, uint32_t, pairs->levels);
    if (arena->failed) {
        return error_memory(error);
    }
    layout->pair = pairs->level;
    layout->pair_upper = upper;
    find_first_counts(layout, work, first);
    PairCounts counts = {first, pairs->levels};
    for (size_t side = 0; side < COUNT_OF(counts.members); side++) {
        for (size_t pair = 0; pair < pairs->levels; pair++) {
            work[pair] = keys[side].level[pairs->first_row[pair]];
        }
        counts.groups[side] = keys[side].levels;
        if (!grouping_build(work, pairs->levels, keys[side].levels, arena, &counts.members[side],
                            error)) {
            return false;
        }
    }
    unreported_quantiles(&counts, UNREPORTED_UPPER, scratch, upper);
    const double few = fmax(unreported_few(&counts, scratch), 1);
    for (size_t pair = 0; pair < pairs->levels; pair++) {
        upper[pair] = fmax(upper[pair], few);
    }
    return true;
}

static bool is_unseen(const Layout *layout, size_t row) {
    return layout->unit[row] == NO_LEVEL && layout->cells->kind[row] == CELL_MISSING;
}

void unseen_summarize(const Layout *layout, const Fill *fill) {
    const double share = unreported_share_of_upper((1 + fill->level) / 2);
    for (size_t row = 0; layout->pair != NULL && row < layout->table->rows; row++) {
        if (is_unseen(layout, row)) {
            const Range limits = {0, rint(share * layout->pair_upper[layout->pair[row]])};
            fill->status[row] = JOINT_STATUS;
            fill->value[row] = fill->lower[row] = 0;
            fill->upper[row] = domain_open(&COUNTS, RANGE_ALL, limits).most;
        }
    }
}

/* All cells of a pair are drawn at one probability. */
void unseen_draw(const Layout *layout, DrawKey key, const Fill *fill) {
    uint32_t pair = NO_LEVEL;
    double count = 0;
    for (size_t row = 0; layout->pair != NULL && row < layout->table->rows; row++) {
        if (!is_unseen(layout, row)) {
            continue;
        }
        if (pair != layout->pair[row]) {
            pair = layout->pair[row];
            Random random = random_start(key.seed, "joint unseen", key.replicate, key.draw, pair);
            count =
                rint(unreported_share_of_upper(random_uniform(&random)) * layout->pair_upper[pair]);
        }
        fill->value[row] = count;
    }
}
