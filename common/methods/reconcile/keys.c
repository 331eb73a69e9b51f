#include "methods/reconcile/keys.h"

#include "refugees/succession.h"
#include "refugees/territories.h"

#define CURE "; give reconcile the whole panel, and filter last"

/* Tables by code and period may be this much larger than the panel. */
enum { MOST_SPARSITY = 64, SMALL_TABLE = 1 << 22 };

static uint32_t find_code(const Keys *keys, Side side, Text text) {
    for (uint32_t code = 0; code < keys->side[side].count; code++) {
        if (text_equal(keys_text(keys, side, code), text)) {
            return code;
        }
    }
    return NO_LEVEL;
}

/* A state and its successor share at most the year of the change. */
static void find_heirs(Keys *keys, Side side) {
    const size_t periods = keys->panel->period_count;
    const Codes *const codes = &keys->side[side];
    for (uint32_t code = 0; code < codes->count; code++) {
        const Text text = keys_text(keys, side, code);
        const Text successor = state_successor(text);
        const uint32_t heir =
            text_equal(text, successor) ? NO_LEVEL : find_code(keys, side, successor);
        size_t shared = 0;
        for (size_t t = 0; heir != NO_LEVEL && t < periods; t++) {
            shared += codes->present[code * periods + t] && codes->present[heir * periods + t];
        }
        codes->heir[code] = heir != NO_LEVEL && shared <= 1 ? heir : code;
    }
}

static bool read_side(const Table *series, Side side, Arena *arena, Keys *keys, Error *error) {
    const Panel *const panel = keys->panel;
    Codes *const codes = &keys->side[side];
    Factor factor;
    if (!factor_build_column(series, panel->unit.columns.index[codes->part], arena, &factor,
                             error)) {
        return false;
    }
    if (panel->series_count * panel->period_count >
        MOST_SPARSITY * panel->cells.table->rows + SMALL_TABLE) {
        return error_set(error,
                         "%s: the pairs have too few of their periods in common to be reconciled",
                         series->header->source);
    }
    codes->count = factor.levels;
    codes->code = factor.level;
    codes->example = factor.first_row;
    codes->heir = ARENA_ARRAY(arena, uint32_t, factor.levels);
    codes->present = ARENA_ARRAY(arena, bool, factor.levels * panel->period_count);
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t s = 0; s < panel->series_count; s++) {
        bool *const present = codes->present + codes->code[s] * panel->period_count;
        for (size_t cell = panel->first[s]; cell < panel->first[s + 1]; cell++) {
            present[panel->period[cell]] = true;
        }
    }
    find_heirs(keys, side);
    return true;
}

bool keys_read(const Panel *panel, Arena *arena, Keys *keys, Error *error) {
    const Table *const table = panel->cells.table;
    const size_t host_part = panel_host_part(table->header, panel->unit.columns) == 1 ? 1 : 0;
    *keys = (Keys){.panel = panel, .side = {{.part = host_part}, {.part = 1 - host_part}}};
    Table series;
    const bool ok =
        table_select(table, panel->unit.first_row, panel->series_count, &series, error) &&
        read_side(&series, SIDE_HOST, arena, keys, error) &&
        read_side(&series, SIDE_ORIGIN, arena, keys, error);
    table_free(&series);
    return ok;
}

static bool has_cells(const Keys *keys, Side side, size_t code) {
    const size_t periods = keys->panel->period_count;
    return memchr(keys->side[side].present + code * periods, true, periods) != NULL;
}

/* The rows of an unknown host are all residual, so they do not count. */
static bool require_residuals(const Keys *keys, Error *error) {
    const Panel *const panel = keys->panel;
    for (size_t row = 0; row < panel->cells.table->rows; row++) {
        if (panel->cells.kind[row] == CELL_RESIDUAL &&
            has_cells(keys, SIDE_HOST, keys->side[SIDE_HOST].code[panel->unit.level[row]])) {
            return true;
        }
    }
    return error_set(error,
                     "%s: no host has a residual row, so there is nothing to reconcile with; "
                     "download every origin, and filter last (with mask, give --to-residual)",
                     panel->cells.table->header->source);
}

static bool require_reports(const Keys *keys, Error *error) {
    const Panel *const panel = keys->panel;
    bool filled = false;
    for (size_t cell = 0; cell < panel->cell_count; cell++) {
        const size_t row = panel->row[cell];
        if (panel->cells.kind[row] == CELL_REPORTED || panel->cells.redacted[row]) {
            return true;
        }
        filled |= panel->cells.value[row] > 0;
    }
    return !filled || error_set(error, "%s: there are estimates but no reported rows" CURE,
                                panel->cells.table->header->source);
}

/* A pair has a row in every period in which both its host and its origin have other rows. */
static bool require_unbroken(const Keys *keys, size_t series, Error *error) {
    const Panel *const panel = keys->panel;
    const Codes *const hosts = &keys->side[SIDE_HOST];
    const Codes *const origins = &keys->side[SIDE_ORIGIN];
    for (size_t cell = panel->first[series]; cell + 1 < panel->first[series + 1]; cell++) {
        for (size_t t = panel->period[cell] + 1; t < panel->period[cell + 1]; t++) {
            if (hosts->present[hosts->code[series] * panel->period_count + t] &&
                origins->present[origins->code[series] * panel->period_count + t]) {
                return table_error(panel->cells.table, panel->row[cell], NO_COLUMN, error,
                                   "this pair has lost the row of a later period" CURE);
            }
        }
    }
    return true;
}

static bool is_state(Text code) {
    for (size_t i = 0; code.length > 0 && i < territory_count(); i++) {
        const Territory territory = territory_at(i);
        if (text_is(code, territory.cow.code) || text_is(code, territory.gw.code) ||
            text_is(code, territory.iso3)) {
            return true;
        }
    }
    return false;
}

/* In a full grid every state that is a host is an origin too. Where the pairs that were never
   reported are left out, nearly every one is. A few states prove nothing. */
static bool require_origins(const Keys *keys, Error *error) {
    enum { MANY_STATES = 10 };
    const Panel *const panel = keys->panel;
    const Codes *const hosts = &keys->side[SIDE_HOST];
    const Codes *const origins = &keys->side[SIDE_ORIGIN];
    size_t states = 0;
    size_t lost = 0;
    Text example = text_of("");
    for (size_t host = hosts->count; host-- > 0;) {
        const Text code = keys_text(keys, SIDE_HOST, host);
        if (has_cells(keys, SIDE_HOST, host) && is_state(code)) {
            states++;
            const bool is_lost = find_code(keys, SIDE_ORIGIN, code) == NO_LEVEL;
            lost += is_lost;
            example = is_lost ? code : example;
        }
    }
    const bool full_grid =
        10 * panel->series_count >= 9 * (hosts->count - 1) * (origins->count - 1);
    return states < MANY_STATES || lost <= (full_grid ? 0 : states / 10) ||
           error_set(error,
                     "%s: origins have been left out, since %zu of the hosts, such as %.*s, are "
                     "the origin of no row" CURE,
                     panel->cells.table->header->source, lost, TEXT_ARGS(example));
}

bool keys_require_whole(const Keys *keys, Error *error) {
    bool ok = require_residuals(keys, error) && require_reports(keys, error) &&
              require_origins(keys, error);
    for (size_t series = 0; ok && series < keys->panel->series_count; series++) {
        ok = require_unbroken(keys, series, error);
    }
    return ok;
}
