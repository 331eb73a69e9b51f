#include "panel/panel.h"

#include "base/vector.h"
#include "frame/styled.h"
#include "panel/keys.h"
#include "stats/radix.h"

enum { PIECE_ROWS = 1 << 14 };

/* Each spelling of a time is parsed once. 1990 and 1990.0 are one period. */
static bool index_periods(const Table *table, size_t column, Arena *arena, Panel *panel,
                          Error *error) {
    const Column spellings = column != NO_COLUMN ? table->column[column] : (Column){.entries = 1};
    double *const time = ARENA_ARRAY(arena, double, spellings.entries);
    uint32_t *const period = ARENA_ARRAY(arena, uint32_t, spellings.entries);
    panel->times = ARENA_ARRAY(arena, double, spellings.entries);
    panel->row_period = ARENA_ARRAY(arena, uint32_t, table->rows);
    if (arena->failed) {
        return error_memory(error);
    }
    if (column != NO_COLUMN && !table_times(table, column, &panel->time, time, error)) {
        return false;
    }
    uint64_t *const keys = ARENA_ARRAY(arena, uint64_t, spellings.entries);
    uint32_t *const order = ARENA_ARRAY(arena, uint32_t, spellings.entries);
    for (uint32_t code = 0; !arena->failed && code < spellings.entries; code++) {
        keys[code] = radix_key(time[code]);
        order[code] = code;
    }
    if (!(arena->failed ? error_memory(error)
                        : radix_sort(keys, order, spellings.entries, error))) {
        return false;
    }
    for (size_t i = 0; i < spellings.entries; i++) {
        if (i == 0 || time[order[i]] != time[order[i - 1]]) {
            panel->times[panel->period_count++] = time[order[i]];
        }
        period[order[i]] = (uint32_t)panel->period_count - 1;
    }
    uint32_t *const row_period = panel->row_period;
    for (size_t row = 0; row < spellings.rows; row++) {
        row_period[row] = period[column_code(&spellings, row)];
    }
    return true;
}

static bool duplicate_key(const Panel *panel, const PanelColumns *columns, size_t row,
                          size_t earlier, Error *error) {
    const Table *const table = panel->cells.table;
    (void)table_error(table, row, NO_COLUMN, error, "duplicate key");
    for (size_t part = 0; part < columns->unit.count + (columns->time != NO_COLUMN); part++) {
        const size_t column =
            part < columns->unit.count ? columns->unit.index[part] : columns->time;
        error_append(error, "%s %s %.*s", part > 0 ? "," : "", table->header->names[column],
                     TEXT_ARGS(table_field(table, row, column)));
    }
    error_append(error,
                 ", also in line %zu; remove one, or name the whole key with --unit and --time",
                 table_locate(table, earlier).line);
    return false;
}

VECTOR_CLONES static bool rows_are_sorted(const uint32_t *series, const uint32_t *period,
                                          size_t rows) {
    uint32_t faults = 0;
    for (size_t row = 1; row < rows; row++) {
        faults |= (uint32_t)(series[row] < series[row - 1]) |
                  ((uint32_t)(series[row] == series[row - 1]) &
                   (uint32_t)(period[row] <= period[row - 1]));
    }
    return faults == 0;
}

static bool sort_rows(const PanelColumns *columns, Arena *arena, Panel *panel, Error *error) {
    const size_t rows = panel->cells.table->rows;
    const uint32_t *const series = panel->unit.level;
    const uint32_t *const period = panel->row_period;
    if (rows_are_sorted(series, period, rows)) {
        return true;
    }
    const uint32_t *const order = panel->order =
        order_by_two(series, panel->series_count, period, panel->period_count, rows, arena);
    if (order == NULL) {
        return error_memory(error);
    }
    for (size_t i = 1; i < rows; i++) {
        if (series[order[i - 1]] == series[order[i]] && period[order[i - 1]] == period[order[i]]) {
            return duplicate_key(panel, columns, order[i], order[i - 1], error);
        }
    }
    return true;
}

/* People of an unknown host or origin are a residual, also where a row has lost its status. */
static bool mark_residuals(Panel *panel, Arena *arena, Error *error) {
    const Cells cells = panel->cells;
    bool *const unknown = ARENA_ARRAY(arena, bool, panel->series_count);
    if (unknown == NULL) {
        return error_memory(error);
    }
    for (size_t series = 0; series < panel->series_count; series++) {
        unknown[series] =
            text_is(text_without_point(factor_key(&panel->unit, series, 0)), UNKNOWN_CODE) ||
            text_is(text_without_point(factor_key(&panel->unit, series, 1)), UNKNOWN_CODE);
    }
    const uint32_t *const series = panel->unit.level;
    for (size_t row = 0, rows = cells.table->rows; row < rows; row++) {
        if (unknown[series[row]] &&
            (cells.columns.status == NO_COLUMN ||
             field_is_missing(table_field(cells.table, row, cells.columns.status)))) {
            cells.kind[row] = CELL_RESIDUAL;
        }
    }
    return true;
}

bool panel_read(const Table *table, const PanelColumns *columns, Arena *arena, Panel *panel,
                Error *error) {
    *panel = (Panel){0};
    if (!cells_read(table, columns->cells, arena, &panel->cells, error) ||
        !factor_build(table, columns->unit, arena, &panel->unit, error)) {
        return false;
    }
    panel->series_count = panel->unit.levels;
    const bool pairs = panel_host_part(table->header, columns->unit) != NO_COLUMN;
    return index_periods(table, columns->time, arena, panel, error) &&
           keys_check(panel, pairs, arena, error) && sort_rows(columns, arena, panel, error) &&
           (!columns->assumed_lone || keys_check_lone(table, columns, error)) &&
           (!pairs || !panel->cells.unlabelled || mark_residuals(panel, arena, error));
}

/* Of the rows at the places first..end-1, the residual ones make no cell. */
static bool list_cells(size_t first, size_t end, Arena *arena, Panel *panel, Error *error) {
    const uint32_t *const series = panel->unit.level;
    const uint32_t base = first < end ? series[panel_ordered_row(panel, first)] : 0;
    panel->series_count = first < end ? series[panel_ordered_row(panel, end - 1)] + 1 - base : 0;
    panel->row = ARENA_ARRAY(arena, uint32_t, end - first);
    panel->first = ARENA_ARRAY(arena, uint32_t, panel->series_count + 1);
    panel->has_value = ARENA_ARRAY(arena, bool, panel->series_count);
    panel->period = ARENA_ARRAY(arena, uint32_t, end - first);
    panel->observed = ARENA_ARRAY(arena, double, end - first);
    if (arena->failed) {
        return error_memory(error);
    }
    const Panel own = *panel;
    uint32_t cell = 0;
    for (size_t place = first; place < end; place++) {
        const size_t row = panel_ordered_row(&own, place);
        const CellKind kind = own.cells.kind[row];
        own.row[cell] = (uint32_t)row;
        own.period[cell] = own.row_period[row];
        own.observed[cell] = kind == CELL_REPORTED ? own.cells.value[row] : NAN;
        cell += kind != CELL_RESIDUAL;
        own.first[series[row] - base + 1] = cell;
        if (kind == CELL_REPORTED) {
            own.has_value[series[row] - base] = true;
        }
    }
    panel->cell_count = cell;
    return true;
}

bool panel_list_cells(Panel *panel, Arena *arena, Error *error) {
    return list_cells(0, panel->cells.table->rows, arena, panel, error);
}

bool panel_list_piece(const Panel *panel, size_t *next, Arena *arena, Panel *piece, Error *error) {
    const size_t rows = panel->cells.table->rows;
    const uint32_t *const series = panel->unit.level;
    const size_t first = *next;
    size_t end = rows - first < PIECE_ROWS ? rows : first + PIECE_ROWS;
    while (end < rows &&
           series[panel_ordered_row(panel, end)] == series[panel_ordered_row(panel, end - 1)]) {
        end++;
    }
    *piece = *panel;
    *next = end;
    return list_cells(first, end, arena, piece, error);
}

bool panel_build(const Table *table, const PanelColumns *columns, Arena *arena, Panel *panel,
                 Error *error) {
    return panel_read(table, columns, arena, panel, error) && panel_list_cells(panel, arena, error);
}

size_t panel_season(const Panel *panel) {
    for (size_t period = 1; period < panel->period_count; period++) {
        if (panel->times[period] - panel->times[period - 1] == 1) {
            return time_season(panel->time.unit);
        }
    }
    return 0;
}

size_t panel_distinct_values(const Panel *panel, size_t series, size_t enough) {
    double seen[8];
    size_t count = 0;
    for (size_t cell = panel->first[series];
         cell < panel->first[series + 1] && count < enough && count < COUNT_OF(seen); cell++) {
        bool fresh = !isnan(panel->observed[cell]);
        for (size_t i = 0; i < count; i++) {
            fresh = fresh && seen[i] != panel->observed[cell];
        }
        if (fresh) {
            seen[count++] = panel->observed[cell];
        }
    }
    return count;
}
