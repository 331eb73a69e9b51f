#include "methods/lasso/pool.h"

#include "methods/interp/interp.h"
#include "stats/elementary.h"
#include "stats/order.h"

#include <stdlib.h>

static void take_logarithms(const Panel *panel, size_t series, double *values) {
    const uint32_t *const rows = panel->row + panel->first[series];
    double previous = 0;
    double logarithm = 0;
    for (size_t i = 0; i < panel_series_length(panel, series); i++) {
        const double count = panel->cells.redacted[rows[i]]
                                 ? fmin(fmax(values[i], REDACTED_LEAST), REDACTED_MOST)
                                 : values[i];
        if (count != previous) {
            previous = count;
            logarithm = math_log1p(count);
        }
        values[i] = logarithm;
    }
}

/* A power of 2 changes no digit of the fit, and keeps squares within range in any unit. */
static void scale_to_one(double *values, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = fmax(largest, fabs(values[i]));
    }
    const double unit = largest > 0 ? ldexp(1, ilogb(largest)) : 1;
    for (size_t i = 0; i < count; i++) {
        values[i] /= unit;
    }
}

static void set_values(const Panel *panel, Predictor *predictor, double *values) {
    const size_t series = predictor->series;
    const size_t count = panel_series_length(panel, series);
    interp_series(panel, series, &(InterpOptions){0}, values);
    if (panel->cells.columns.counts) {
        take_logarithms(panel, series, values);
    } else {
        scale_to_one(values, count);
    }
    const uint32_t *const periods = panel->period + panel->first[series];
    predictor->values = values;
    predictor->varies = values_vary(values, count);
    predictor->first_period = periods[0];
    predictor->unbroken = periods[count - 1] - periods[0] == count - 1 ? (uint32_t)count : 0;
}

static bool find_predictors(Arena *arena, LassoPool *pool, Error *error) {
    const Panel *const panel = pool->panel;
    pool->predictors = ARENA_ARRAY(arena, Predictor, panel->series_count);
    uint32_t *const rows = ARENA_ARRAY(arena, uint32_t, panel->series_count);
    if (arena->failed) {
        return error_memory(error);
    }
    size_t cells = 0;
    for (uint32_t series = 0; series < panel->series_count; series++) {
        if (panel->has_value[series]) {
            rows[pool->count] = panel->unit.first_row[series];
            pool->predictors[pool->count++].series = series;
            cells += panel_series_length(panel, series);
        }
    }
    double *values = ARENA_ARRAY(arena, double, cells);
    if (values == NULL) {
        return error_memory(error);
    }
    for (size_t i = 0; i < pool->count; i++) {
        set_values(panel, &pool->predictors[i], values);
        values += panel_series_length(panel, pool->predictors[i].series);
    }
    return table_select(panel->unit.table, rows, pool->count, &pool->keys, error);
}

/* Groups by the first `kept` parts of the key other than `ignored`. */
static bool relate(const LassoPool *pool, size_t kept, size_t ignored, Arena *arena,
                   Relation *relation, Error *error) {
    const ColumnList columns = {ARENA_ARRAY(arena, size_t, kept), kept};
    relation->parts = ARENA_ARRAY(arena, size_t, kept);
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t i = 0; i < kept; i++) {
        relation->parts[i] = i < ignored ? i : i + 1;
        columns.index[i] = pool->panel->unit.columns.index[relation->parts[i]];
    }
    return factor_build(&pool->keys, columns, arena, &relation->shared, error) &&
           grouping_build(relation->shared.level, pool->count, relation->shared.levels, arena,
                          &relation->groups, error);
}

bool lasso_pool_build(const Panel *panel, PredictorRule rule, Arena *arena, LassoPool *pool,
                      Error *error) {
    *pool = (LassoPool){.panel = panel};
    if (!find_predictors(arena, pool, error)) {
        return false;
    }
    if (pool->count == 0) {
        return true;
    }
    const size_t relations = rule == PREDICTORS_ALL ? 1 : panel->unit.columns.count;
    pool->relations = ARENA_ARRAY(arena, Relation, relations);
    if (pool->relations == NULL) {
        return error_memory(error);
    }
    pool->relation_count = relations;
    for (size_t i = 0; i < relations; i++) {
        if (!relate(pool, relations - 1, i, arena, &pool->relations[i], error)) {
            return false;
        }
    }
    return true;
}

void lasso_pool_free(LassoPool *pool) {
    table_free(&pool->keys);
}

PoolGroup lasso_pool_group(const LassoPool *pool, size_t relation, const Factor *unit,
                           size_t series, Text *key) {
    const Relation *const by = &pool->relations[relation];
    for (size_t i = 0; i < by->shared.columns.count; i++) {
        key[i] = factor_key(unit, series, by->parts[i]);
    }
    const uint32_t level = factor_find(&by->shared, key);
    if (level == NO_LEVEL) {
        return (PoolGroup){0};
    }
    const uint32_t *const first = by->groups.first + level;
    return (PoolGroup){by->groups.member + first[0], first[1] - first[0]};
}

static int compare_keys(const Factor *a, size_t a_level, const Factor *b, size_t b_level) {
    int order = 0;
    for (size_t part = 0; order == 0 && part < a->columns.count; part++) {
        order = text_compare(factor_key(a, a_level, part), factor_key(b, b_level, part));
    }
    return order;
}

size_t lasso_pool_rank(const LassoPool *pool, const Factor *unit, size_t series) {
    size_t low = 0;
    size_t high = pool->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (compare_keys(&pool->panel->unit, pool->predictors[middle].series, unit, series) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint32_t lasso_pool_align(const LassoPool *pool, const double *times, size_t count) {
    const Panel *const panel = pool->panel;
    const double *const start =
        bsearch(times, panel->times, panel->period_count, sizeof(double), order_compare);
    if (start == NULL || (size_t)(start - panel->times) + count > panel->period_count) {
        return NO_LEVEL;
    }
    for (size_t i = 0; i < count; i++) {
        if (start[i] != times[i]) {
            return NO_LEVEL;
        }
    }
    return (uint32_t)(start - panel->times);
}

/* Outside its years a count is 0. Other values have no natural zero, and keep the nearest. */
void lasso_pool_resample(const LassoPool *pool, const Predictor *predictor, const double *times,
                         size_t count, double *out) {
    const Panel *const panel = pool->panel;
    const bool counts = panel->cells.columns.counts;
    const size_t first = panel->first[predictor->series];
    const size_t last = panel_series_length(panel, predictor->series) - 1;
    const double *const values = predictor->values;
    size_t at = 0;
    for (size_t i = 0; i < count; i++) {
        while (at < last && panel_time(panel, first + at) < times[i]) {
            at++;
        }
        const double time = panel_time(panel, first + at);
        if (time == times[i]) {
            out[i] = values[at];
        } else if (at == 0 || time < times[i]) {
            out[i] = counts ? 0 : values[at];
        } else {
            /* The count is interpolated, as if the absent year were a row without a value. */
            const double before = panel_time(panel, first + at - 1);
            const double share = (times[i] - before) / (time - before);
            const double change = values[at] - values[at - 1];
            out[i] =
                values[at - 1] + (counts ? math_log1p(share * math_expm1(change)) : share * change);
        }
    }
}
