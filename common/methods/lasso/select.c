#include "methods/lasso/select.h"

/* A ticket names a predictor, and sorts as its key does. The high half is a place in the context's
   pool. The low half is this for the predictor at that place, or else the place in the stream's
   pool of one that comes just before it. */
static const uint32_t IN_CONTEXT = UINT32_MAX;

static uint64_t ticket_of(const LassoSources *sources, size_t source, uint32_t place) {
    return source == FROM_CONTEXT ? (uint64_t)place << 32 | IN_CONTEXT
                                  : (uint64_t)sources->rank[place] << 32 | place;
}

bool lasso_sources_join(const LassoPool *stream, const LassoPool *context, const bool *shadowed,
                        Arena *arena, LassoSources *sources, Error *error) {
    *sources = (LassoSources){{stream, context}, shadowed};
    sources->rank = ARENA_ARRAY(arena, uint32_t, stream->count);
    if (sources->rank == NULL) {
        return error_memory(error);
    }
    for (size_t i = 0; i < stream->count; i++) {
        sources->rank[i] =
            (uint32_t)lasso_pool_rank(context, &stream->panel->unit, stream->predictors[i].series);
    }
    return true;
}

static PoolGroup group_of(const LassoSources *sources, size_t source, size_t relation,
                          size_t series, size_t most, Text *key) {
    const LassoPool *const pool = sources->pools[source];
    const Factor *const unit = &sources->pools[FROM_STREAM]->panel->unit;
    const PoolGroup group = lasso_pool_group(pool, relation, unit, series, key);
    if (group.count <= most) {
        return group;
    }
    const size_t rank = lasso_pool_rank(pool, unit, series);
    size_t first = 0;
    for (size_t last = group.count - most; first < last;) {
        const size_t middle = (first + last) / 2;
        if (group.members[middle + most / 2] < rank) {
            first = middle + 1;
        } else {
            last = middle;
        }
    }
    return (PoolGroup){group.members + first, most};
}

size_t lasso_select_bound(const LassoSources *sources, size_t series, size_t most, Text *key) {
    size_t bound = 0;
    for (size_t source = 0; source < SOURCE_COUNT; source++) {
        for (size_t relation = 0; relation < sources->pools[source]->relation_count; relation++) {
            bound += group_of(sources, source, relation, series, most, key).count;
        }
    }
    return bound;
}

static bool reserve(size_t rows, size_t predictors, LassoSelection *selection) {
    if (rows <= selection->most_rows && predictors <= selection->most_predictors) {
        return true;
    }
    Arena *const arena = &selection->arena;
    arena_free(arena);
    rows += rows / 4;
    predictors += predictors / 4;
    selection->chosen = ARENA_ARRAY(arena, uint64_t, predictors);
    selection->columns = ARENA_ARRAY(arena, const double *, predictors);
    selection->times = ARENA_ARRAY(arena, double, rows);
    selection->resampled = ARENA_ARRAY(arena, double, (rows * predictors));
    selection->most_rows = arena->failed ? 0 : rows;
    selection->most_predictors = predictors;
    return !arena->failed;
}

/* Merges a group into `count` sorted tickets, from the back. */
static void merge_group(const LassoSources *sources, size_t source, PoolGroup group,
                        uint64_t *tickets, size_t count) {
    for (size_t left = group.count; left > 0; left--) {
        const uint64_t ticket = ticket_of(sources, source, group.members[left - 1]);
        for (; count > 0 && tickets[count - 1] > ticket; count--) {
            tickets[count + left - 1] = tickets[count - 1];
        }
        tickets[count + left - 1] = ticket;
    }
}

/* Only the series itself is in more than one of its groups. */
static size_t gather_tickets(const LassoSources *sources, size_t series, size_t most, Text *key,
                             uint64_t *tickets) {
    size_t count = 0;
    for (size_t source = 0; source < SOURCE_COUNT; source++) {
        for (size_t relation = 0; relation < sources->pools[source]->relation_count; relation++) {
            const PoolGroup group = group_of(sources, source, relation, series, most, key);
            merge_group(sources, source, group, tickets, count);
            count += group.count;
        }
    }
    return count;
}

static bool covers(const Predictor *predictor, uint32_t start, size_t rows) {
    return start != NO_LEVEL && predictor->first_period <= start &&
           start + rows <= predictor->first_period + predictor->unbroken;
}

bool lasso_select(const LassoSources *sources, size_t series, size_t most, Text *key,
                  LassoProblem *problem, LassoSelection *selection) {
    const Panel *const panel = sources->pools[FROM_STREAM]->panel;
    const size_t first = panel->first[series];
    const size_t rows = panel->first[series + 1] - first;
    if (!reserve(rows, lasso_select_bound(sources, series, most, key), selection)) {
        return false;
    }
    for (size_t i = 0; i < rows; i++) {
        selection->times[i] = panel_time(panel, first + i);
    }
    uint32_t starts[SOURCE_COUNT];
    for (size_t source = 0; source < SOURCE_COUNT; source++) {
        const LassoPool *const pool = sources->pools[source];
        starts[source] = pool->count ? lasso_pool_align(pool, selection->times, rows) : NO_LEVEL;
    }

    *problem = (LassoProblem){panel->observed + first, selection->columns, rows, 0};
    double *room = selection->resampled;
    const size_t count = gather_tickets(sources, series, most, key, selection->chosen);
    for (size_t i = 0; i < count; i++) {
        const uint64_t ticket = selection->chosen[i];
        const bool borrowed = (uint32_t)ticket == IN_CONTEXT;
        const size_t source = borrowed ? FROM_CONTEXT : FROM_STREAM;
        const LassoPool *const pool = sources->pools[source];
        const Predictor *const predictor =
            &pool->predictors[borrowed ? ticket >> 32 : (uint32_t)ticket];
        if (borrowed ? sources->shadowed[predictor->series] : predictor->series == series) {
            continue;
        }
        if (covers(predictor, starts[source], rows)) {
            const double *const column =
                predictor->values + (starts[source] - predictor->first_period);
            selection->columns[problem->predictors] = column;
            problem->predictors += predictor->varies && values_vary(column, rows);
        } else {
            lasso_pool_resample(pool, predictor, selection->times, rows, room);
            selection->columns[problem->predictors] = room;
            problem->predictors += values_vary(room, rows);
            room += rows;
        }
    }
    return true;
}
