#include "methods/reconcile/layout.h"

#include "stats/elementary.h"

/* Past this, a count is no number of people. */
static const double MOST_PEOPLE = 1e12;

static uint32_t heir_of(const Keys *keys, Side side, size_t series) {
    return keys->side[side].heir[keys->side[side].code[series]];
}

/* The series of the host's and the origin's successors, or this one. */
static uint32_t continuation(const Keys *keys, uint32_t series) {
    Text key[SIDES];
    bool changed = false;
    for (Side side = 0; side < SIDES; side++) {
        const uint32_t heir = heir_of(keys, side, series);
        changed |= heir != keys->side[side].code[series];
        key[keys->side[side].part] = keys_text(keys, side, heir);
    }
    const uint32_t found = changed ? factor_find(&keys->panel->unit, key) : NO_LEVEL;
    return found != NO_LEVEL ? found : series;
}

static bool has_signs(const Panel *panel, const Imputed *imputed, size_t series) {
    for (size_t cell = panel->first[series]; cell < panel->first[series + 1]; cell++) {
        if (layout_is_report(&panel->cells, panel->row[cell]) ||
            imputed->median[panel->row[cell]] > 0 ||
            (imputed->arrivals != NULL && imputed->arrivals[panel->row[cell]] > 0)) {
            return true;
        }
    }
    return false;
}

static bool allocate(const Imputed *imputed, Arena *arena, Stocks *stocks) {
    const size_t slots = stocks->pairs * stocks->periods;
    stocks->time = ARENA_ARRAY(arena, double, stocks->periods);
    stocks->first_pair = ARENA_ARRAY(arena, size_t, stocks->hosts + 1);
    stocks->host = ARENA_ARRAY(arena, uint32_t, stocks->pairs);
    stocks->origin = ARENA_ARRAY(arena, uint32_t, stocks->pairs);
    stocks->key = ARENA_ARRAY(arena, uint64_t, stocks->pairs);
    stocks->kind = ARENA_ARRAY(arena, uint8_t, slots);
    stocks->count = ARENA_ARRAY(arena, float, slots);
    stocks->years = ARENA_ARRAY(arena, HostYear, stocks->hosts * stocks->periods);
    stocks->arrivals = imputed->arrivals != NULL ? ARENA_ARRAY(arena, float, slots) : NULL;
    return !arena->failed;
}

static void set_times(const Panel *panel, Stocks *stocks) {
    double step = INFINITY;
    for (size_t t = 1; t < panel->period_count; t++) {
        const double elapsed = panel->times[t] - panel->times[t - 1];
        step = elapsed < step ? elapsed : step;
    }
    for (size_t t = 1; t < panel->period_count; t++) {
        stocks->time[t] = (panel->times[t] - panel->times[0]) / step;
    }
}

static double reported_count(const Cells *cells, size_t row) {
    if (cells->kind[row] == CELL_REPORTED || cells->kind[row] == CELL_RESIDUAL) {
        return cells->value[row];
    }
    const Range range = cells_range(cells, row);
    return isinf(range.most) ? range.least : (range.least + range.most) / 2;
}

/* A report overrides a gap of the same slot, and the first gap any other. */
static void place_series(const Panel *panel, const Imputed *imputed, size_t series, size_t pair,
                         Layout *layout) {
    Stocks *const stocks = &layout->stocks;
    for (size_t cell = panel->first[series]; cell < panel->first[series + 1]; cell++) {
        const size_t row = panel->row[cell];
        const size_t slot = stocks_slot(stocks, pair, panel->period[cell]);
        if (imputed->arrivals != NULL && imputed->arrivals[row] > 0) {
            stocks->arrivals[slot] += (float)math_clamp(imputed->arrivals[row], 0, MOST_PEOPLE);
            stocks_year(stocks, stocks->host[pair], panel->period[cell])->has_flows = true;
        }
        if (layout_is_report(&panel->cells, row)) {
            const double before = stocks->kind[slot] == SLOT_REPORTED ? stocks->count[slot] : 0;
            stocks->kind[slot] = SLOT_REPORTED;
            stocks->count[slot] = (float)(before + reported_count(&panel->cells, row));
        } else if (stocks->kind[slot] == SLOT_OUTSIDE) {
            /* An imputer's 0 in a series without a report only says that it had nothing to go on.
             */
            const bool blind = !panel->has_value[series] && imputed->median[row] == 0;
            const double median = blind ? NAN : imputed->median[row];
            stocks->kind[slot] = SLOT_GAP;
            stocks->count[slot] = isnan(median) ? NAN : (float)math_clamp(median, 0, MOST_PEOPLE);
            layout->slot[row] = (uint32_t)slot;
        }
    }
}

static bool add_up_hosts(const Keys *keys, Stocks *stocks, Error *error) {
    const Cells *const cells = &keys->panel->cells;
    for (size_t row = 0; row < cells->table->rows; row++) {
        const bool residual = cells->kind[row] == CELL_RESIDUAL;
        if (!residual && !layout_is_report(cells, row)) {
            continue;
        }
        const double people = isnan(reported_count(cells, row)) ? 0 : reported_count(cells, row);
        if (people > MOST_PEOPLE) {
            return table_error(cells->table, row, cells->columns.value, error,
                               "%g is too large for a number of people", people);
        }
        HostYear *const year = &stocks->years[layout_host_year(keys, row)];
        year->reporting = true;
        *(residual ? &year->residual : &year->named) += people;
    }
    return true;
}

bool layout_build(const Keys *keys, const Imputed *imputed, Arena *lasting, Arena *arena,
                  Layout *layout, Error *error) {
    const Panel *const panel = keys->panel;
    const size_t rows = panel->cells.table->rows;
    Stocks *const stocks = &layout->stocks;
    uint32_t *const next = ARENA_ARRAY(arena, uint32_t, panel->series_count);
    uint32_t *const host = ARENA_ARRAY(arena, uint32_t, panel->series_count);
    uint32_t *const pair_of = ARENA_ARRAY(arena, uint32_t, panel->series_count);
    *layout = (Layout){.imputed = *imputed,
                       .stocks = {.hosts = keys->side[SIDE_HOST].count,
                                  .origins = keys->side[SIDE_ORIGIN].count,
                                  .periods = panel->period_count},
                       .slot = ARENA_ARRAY(arena, uint32_t, rows)};
    if (arena->failed) {
        return error_memory(error);
    }
    memset(layout->slot, 0xff, rows * sizeof *layout->slot);
    memset(host, 0xff, panel->series_count * sizeof *host);
    for (uint32_t series = 0; series < panel->series_count; series++) {
        next[series] = continuation(keys, series);
        if (has_signs(panel, imputed, series)) {
            host[next[series]] = heir_of(keys, SIDE_HOST, series);
        }
    }
    Grouping pairs;
    if (!grouping_build(host, panel->series_count, stocks->hosts, arena, &pairs, error)) {
        return false;
    }
    stocks->pairs = pairs.first[stocks->hosts];
    if (stocks->pairs * stocks->periods >= NO_SLOT || !allocate(imputed, lasting, stocks)) {
        return error_memory(error);
    }
    set_times(panel, stocks);
    for (size_t h = 0; h <= stocks->hosts; h++) {
        stocks->first_pair[h] = pairs.first[h];
    }
    for (uint32_t pair = 0; pair < stocks->pairs; pair++) {
        const uint32_t series = pairs.member[pair];
        pair_of[series] = pair;
        stocks->host[pair] = host[series];
        stocks->origin[pair] = heir_of(keys, SIDE_ORIGIN, series);
        stocks->key[pair] = factor_hash(&panel->unit, series);
        place_series(panel, imputed, series, pair, layout);
    }
    for (size_t series = 0; series < panel->series_count; series++) {
        if (next[series] != series && host[next[series]] != NO_LEVEL) {
            place_series(panel, imputed, series, pair_of[next[series]], layout);
        }
    }
    return add_up_hosts(keys, stocks, error);
}

static bool same(const void *a, const void *b, size_t count, size_t size) {
    return a == NULL || b == NULL ? a == b : memcmp(a, b, count * size) == 0;
}

bool stocks_equal(const Stocks *a, const Stocks *b) {
    const size_t slots = a->pairs * a->periods;
    return a->hosts == b->hosts && a->origins == b->origins && a->pairs == b->pairs &&
           a->periods == b->periods && same(a->time, b->time, a->periods, sizeof *a->time) &&
           same(a->key, b->key, a->pairs, sizeof *a->key) &&
           same(a->host, b->host, a->pairs, sizeof *a->host) &&
           same(a->kind, b->kind, slots, sizeof *a->kind) &&
           same(a->count, b->count, slots, sizeof *a->count) &&
           same(a->arrivals, b->arrivals, slots, sizeof *a->arrivals) &&
           same(a->years, b->years, a->hosts * a->periods, sizeof *a->years);
}
