#include "evaluate/scheme.h"

#include "stats/order.h"
#include "stats/random.h"

enum { DONOR_VALUES = 3, MOST_ATTEMPTS = 1000 };

static size_t count_reported(const Panel *panel, size_t series) {
    size_t count = 0;
    for (size_t cell = panel->first[series]; cell < panel->first[series + 1]; cell++) {
        count += isnan(panel->observed[cell]) ? 0 : 1;
    }
    return count;
}

/* A series in time keeps one value: no method could fill it from none. The mar scheme sees to that
   last, so that its quarter is one of all rows. */
static bool keeps_one(const Scheme *scheme) {
    return (scheme->kind == SCHEME_MCAR || scheme->kind == SCHEME_BLOCK) &&
           scheme->panel->period_count > 1;
}

static bool check_choices(const Scheme *scheme, Error *error) {
    const char *const source = scheme->panel->cells.table->header->source;
    if (scheme->kind == SCHEME_PATTERNS &&
        (scheme->eligible_count == 0 || scheme->donor_count == 0)) {
        return error_set(
            error,
            "%s: the patterns scheme needs series with no gap (there are %zu), and series of all "
            "%zu periods with a gap and %d different values (%zu); try --scheme mcar",
            source, scheme->eligible_count, scheme->panel->period_count, DONOR_VALUES,
            scheme->donor_count);
    }
    if (scheme->kind == SCHEME_BLOCK && scheme->map == NULL && scheme->panel->period_count == 1) {
        return error_set(error,
                         "%s: the block scheme needs series in time or a map; name --time or "
                         "--weights, or try --scheme mcar",
                         source);
    }
    if (scheme->kind == SCHEME_WHOLE && scheme->eligible_count < 2) {
        return error_set(error, "%s: the whole scheme needs two series with values", source);
    }
    return scheme->eligible_count > 0 ||
           error_set(error, "%s: no series has a reported value to spare", source);
}

bool scheme_prepare(Scheme *scheme, Arena *arena, Error *error) {
    const Panel *const panel = scheme->panel;
    scheme->eligible = ARENA_ARRAY(arena, bool, panel->series_count);
    scheme->targets = ARENA_ARRAY(arena, SchemeTarget, panel->series_count);
    scheme->donors = ARENA_ARRAY(arena, uint32_t, panel->series_count);
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t series = 0; series < panel->series_count; series++) {
        const size_t reported = count_reported(panel, series);
        const size_t length = panel_series_length(panel, series);
        scheme->reported += reported;
        scheme->eligible[series] = scheme->kind == SCHEME_PATTERNS
                                       ? reported > 0 && reported == length
                                       : reported > keeps_one(scheme);
        if (scheme->eligible[series]) {
            scheme->targets[scheme->eligible_count++] =
                (SchemeTarget){series, factor_hash(&panel->unit, series)};
        }
        if (length == panel->period_count && reported < length &&
            panel_distinct_values(panel, series, DONOR_VALUES) == DONOR_VALUES) {
            scheme->donors[scheme->donor_count++] = (uint32_t)series;
        }
    }
    scheme->lot = ARENA_ARRAY(arena, double, scheme->reported);
    scheme->ranked = ARENA_ARRAY(arena, double, scheme->reported);
    scheme->lot_row = ARENA_ARRAY(arena, uint32_t, scheme->reported);
    return (!arena->failed || error_memory(error)) && check_choices(scheme, error) &&
           (scheme->map == NULL || patches_prepare(panel, scheme->time_column, scheme->map, arena,
                                                   &scheme->patches, error));
}

static size_t copy_gaps(const Scheme *scheme, size_t series, Random *random, uint32_t *rows) {
    const Panel *const panel = scheme->panel;
    const size_t donor = scheme->donors[random_below(random, scheme->donor_count)];
    size_t count = 0;
    for (size_t cell = panel->first[series]; cell < panel->first[series + 1]; cell++) {
        if (isnan(panel->observed[panel->first[donor] + panel->period[cell]])) {
            rows[count++] = panel->row[cell];
        }
    }
    /* A short series may lose all its values. Counts then become 0, as in the paper; other values
       could not be filled at all. */
    const bool emptied = count == panel_series_length(panel, series);
    return emptied && !panel->cells.columns.counts ? 0 : count;
}

/* One run of the series' reported cells. Its length is rounded at random, to keep the rate. */
static size_t hide_block(const Scheme *scheme, size_t series, Random *random, uint32_t *rows) {
    const Panel *const panel = scheme->panel;
    const size_t reported = count_reported(panel, series);
    const size_t wanted = (size_t)(scheme->rate * (double)reported + random_uniform(random));
    const size_t length = wanted < reported ? wanted : reported - 1;
    size_t skip = random_below(random, reported - length + 1);
    size_t count = 0;
    for (size_t cell = panel->first[series]; count < length; cell++) {
        if (!isnan(panel->observed[cell]) && (skip == 0 || skip-- == 0)) {
            rows[count++] = panel->row[cell];
        }
    }
    return count;
}

/* Gives each reported cell a random lot, from place `count` on, and gives the new count. */
static size_t cast_lots(const Scheme *scheme, size_t series, Random *random, size_t count) {
    const Panel *const panel = scheme->panel;
    size_t highest = count;
    for (size_t cell = panel->first[series]; cell < panel->first[series + 1]; cell++) {
        if (!isnan(panel->observed[cell])) {
            scheme->lot[count] = random_uniform(random);
            scheme->lot_row[count] = panel->row[cell];
            highest = scheme->lot[count] > scheme->lot[highest] ? count : highest;
            count++;
        }
    }
    if (keeps_one(scheme)) {
        count--;
        scheme->lot[highest] = scheme->lot[count];
        scheme->lot_row[highest] = scheme->lot_row[count];
    }
    return count;
}

static size_t share_of(const Scheme *scheme, double share, size_t most) {
    const size_t count = (size_t)fmax(1, round(share * (double)scheme->reported));
    return count < most ? count : most;
}

/* Keeps the lots of the lowest quarter of the covariate. Rows tied at its edge enter at random. */
static size_t keep_lowest_quarter(const Scheme *scheme, size_t count, Random *random) {
    size_t wanted = share_of(scheme, 0.25, count);
    for (size_t i = 0; i < count; i++) {
        scheme->ranked[i] = scheme->covariate[scheme->lot_row[i]];
    }
    const double edge = order_select(scheme->ranked, count, wanted - 1);
    size_t tied = 0;
    for (size_t i = 0; i < count; i++) {
        wanted -= scheme->ranked[i] < edge;
        tied += scheme->ranked[i] == edge;
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const double value = scheme->covariate[scheme->lot_row[i]];
        const bool enters = value == edge && random_below(random, tied--) < wanted;
        wanted -= enters;
        if (value < edge || enters) {
            scheme->lot[kept] = scheme->lot[i];
            scheme->lot_row[kept++] = scheme->lot_row[i];
        }
    }
    return kept;
}

static size_t hide_lowest_lots(const Scheme *scheme, size_t count, uint32_t *rows) {
    memcpy(scheme->ranked, scheme->lot, count * sizeof *scheme->lot);
    const double edge =
        order_select(scheme->ranked, count, share_of(scheme, scheme->rate, count) - 1);
    size_t hidden = 0;
    for (size_t i = 0; i < count; i++) {
        if (scheme->lot[i] <= edge) {
            rows[hidden++] = scheme->lot_row[i];
        }
    }
    return hidden;
}

/* A series in time that would lose all its values keeps one, at random. Its rows are together. */
static size_t spare_last_values(const Scheme *scheme, Random *random, uint32_t *rows,
                                size_t count) {
    const Panel *const panel = scheme->panel;
    size_t kept = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        const uint32_t series = panel->unit.level[rows[start]];
        while (end < count && panel->unit.level[rows[end]] == series) {
            end++;
        }
        const bool emptied =
            panel->period_count > 1 && end - start == count_reported(panel, series);
        const size_t spared = emptied ? start + random_below(random, end - start) : end;
        for (size_t i = start; i < end; i++) {
            rows[kept] = rows[i];
            kept += i != spared;
        }
    }
    return kept;
}

/* All the values of the series with the lowest lots. One series at least stays. */
static size_t hide_series(const Scheme *scheme, uint64_t replicate, uint32_t *rows) {
    const Panel *const panel = scheme->panel;
    const size_t eligible = scheme->eligible_count;
    for (size_t i = 0; i < eligible; i++) {
        Random random = random_start(scheme->seed, "mask", replicate, 0, scheme->targets[i].hash);
        scheme->lot[i] = scheme->ranked[i] = random_uniform(&random);
    }
    const double wanted =
        fmin(fmax(1, round(scheme->rate * (double)eligible)), (double)eligible - 1);
    const double edge = order_select(scheme->ranked, eligible, (size_t)wanted - 1);
    size_t count = 0;
    for (size_t i = 0; i < eligible; i++) {
        const size_t series = scheme->targets[i].series;
        for (size_t cell = panel->first[series]; cell < panel->first[series + 1]; cell++) {
            if (scheme->lot[i] <= edge && !isnan(panel->observed[cell])) {
                rows[count++] = panel->row[cell];
            }
        }
    }
    return count;
}

static size_t draw_once(const Scheme *scheme, uint64_t replicate, uint64_t attempt,
                        uint32_t *rows) {
    size_t count = 0;
    for (size_t i = 0; i < scheme->eligible_count; i++) {
        const size_t series = scheme->targets[i].series;
        Random random =
            random_start(scheme->seed, "mask", replicate, attempt, scheme->targets[i].hash);
        if (scheme->kind == SCHEME_PATTERNS) {
            count += copy_gaps(scheme, series, &random, rows + count);
        } else if (scheme->kind == SCHEME_BLOCK) {
            count += hide_block(scheme, series, &random, rows + count);
        } else {
            count = cast_lots(scheme, series, &random, count);
        }
    }
    if (scheme->kind == SCHEME_MAR) {
        Random random = random_start(scheme->seed, "mask ties", replicate, attempt, 0);
        count = hide_lowest_lots(scheme, keep_lowest_quarter(scheme, count, &random), rows);
        return spare_last_values(scheme, &random, rows, count);
    }
    return scheme->kind == SCHEME_MCAR ? hide_lowest_lots(scheme, count, rows) : count;
}

/* In a small panel a draw may hide nothing, and could not be scored. */
size_t scheme_draw(const Scheme *scheme, uint64_t replicate, uint32_t *rows) {
    if (scheme->kind == SCHEME_WHOLE) {
        return hide_series(scheme, replicate, rows);
    }
    if (scheme->map != NULL) {
        Random random = random_start(scheme->seed, "mask spared", replicate, 0, 0);
        const size_t count =
            patches_draw(&scheme->patches, scheme->rate, scheme->seed, replicate, rows);
        return spare_last_values(scheme, &random, rows, count);
    }
    size_t count = 0;
    for (uint64_t attempt = 0; count == 0 && attempt < MOST_ATTEMPTS; attempt++) {
        count = draw_once(scheme, replicate, attempt, rows);
    }
    return count;
}
