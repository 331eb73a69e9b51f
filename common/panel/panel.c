#include "panel/panel.h"

#include "base/vector.h"
#include "frame/column.h"
#include "frame/number.h"
#include "panel/keys.h"

#include <stdlib.h>

static int compare_times(const void *a, const void *b, void *times) {
    const double first = ((const double *)times)[*(const uint32_t *)a];
    const double second = ((const double *)times)[*(const uint32_t *)b];
    return (first > second) - (first < second);
}

/* A time with a decimal comma is read in the style of its column. */
static bool read_times(const Factor *spellings, size_t column, double *time, Error *error) {
    bool styled = false;
    for (size_t level = 0; level < spellings->levels; level++) {
        const Text text = text_trim(factor_key(spellings, level, 0));
        const bool comma = memchr(text.start, ',', text.length) != NULL;
        if (!comma && !number_parse(text, &time[level])) {
            return table_error(spellings->table, spellings->first_row[level], column, error,
                               "'%.*s' is not a number; every row needs a time such as 1990, or "
                               "1990.25 for its second quarter",
                               TEXT_ARGS(text));
        }
        styled = styled || comma;
    }
    Table firsts = {0};
    const bool ok = !styled || (table_select(spellings->table, spellings->first_row,
                                             spellings->levels, &firsts, error) &&
                                table_numbers(&firsts, column, NULL, time, error));
    table_free(&firsts);
    return ok;
}

/* Each spelling of a time is parsed once. 1990 and 1990.0 are one period. */
static bool index_periods(const Table *table, size_t column, Arena *arena, Panel *panel,
                          Error *error) {
    Factor spellings;
    if (!factor_build(table, (ColumnList){&column, column != NO_COLUMN}, arena, &spellings,
                      error)) {
        return false;
    }
    double *const time = ARENA_ARRAY(arena, double, spellings.levels);
    uint32_t *const order = ARENA_ARRAY(arena, uint32_t, spellings.levels);
    uint32_t *const period = ARENA_ARRAY(arena, uint32_t, spellings.levels);
    panel->times = ARENA_ARRAY(arena, double, spellings.levels);
    if (arena->failed) {
        return error_memory(error);
    }
    if (column != NO_COLUMN && !read_times(&spellings, column, time, error)) {
        return false;
    }
    for (size_t level = 0; level < spellings.levels; level++) {
        order[level] = (uint32_t)level;
    }
    qsort_r(order, spellings.levels, sizeof *order, compare_times, time);
    bool in_order = true;
    for (size_t i = 0; i < spellings.levels; i++) {
        if (i == 0 || time[order[i]] != time[order[i - 1]]) {
            panel->times[panel->period_count++] = time[order[i]];
        }
        period[order[i]] = (uint32_t)panel->period_count - 1;
        in_order = in_order && period[order[i]] == order[i];
    }
    panel->row_period = spellings.level;
    for (size_t row = 0; !in_order && row < table->rows; row++) {
        panel->row_period[row] = period[panel->row_period[row]];
    }
    return true;
}

static int compare_periods(const void *a, const void *b, void *periods) {
    const uint32_t row = *(const uint32_t *)a;
    const uint32_t other = *(const uint32_t *)b;
    const uint32_t *const period = periods;
    return period[row] != period[other] ? (period[row] < period[other] ? -1 : 1)
                                        : (row > other) - (row < other);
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

/* Puts a series' rows in time order. */
static bool order_rows(const Panel *panel, const PanelColumns *columns, uint32_t *rows,
                       size_t count, Error *error) {
    const uint32_t *const period = panel->row_period;
    size_t rising = 1;
    while (rising < count && period[rows[rising - 1]] < period[rows[rising]]) {
        rising++;
    }
    if (rising >= count) {
        return true;
    }
    qsort_r(rows, count, sizeof *rows, compare_periods, panel->row_period);
    for (size_t i = 1; i < count; i++) {
        if (period[rows[i - 1]] == period[rows[i]]) {
            return duplicate_key(panel, columns, rows[i], rows[i - 1], error);
        }
    }
    return true;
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

/* Leaves `row` NULL if the rows stand by series and time already, and else lists them so. */
static bool sort_rows(const PanelColumns *columns, Arena *arena, Panel *panel, Error *error) {
    const size_t rows = panel->cells.table->rows;
    if (rows_are_sorted(panel->unit.level, panel->row_period, rows)) {
        return true;
    }
    Grouping series;
    bool ok = grouping_build(panel->unit.level, rows, panel->series_count, arena, &series, error);
    for (size_t s = 0; ok && s < panel->series_count; s++) {
        ok = order_rows(panel, columns, series.member + series.first[s],
                        series.first[s + 1] - series.first[s], error);
    }
    panel->row = ok ? series.member : NULL;
    return ok;
}

/* People of an unknown host or origin are a residual, also where a row has lost its status. */
static bool mark_residuals(Panel *panel, Arena *arena, Error *error) {
    const Cells cells = panel->cells;
    bool *const unknown = ARENA_ARRAY(arena, bool, panel->series_count);
    if (unknown == NULL) {
        return error_memory(error);
    }
    for (size_t series = 0; series < panel->series_count; series++) {
        factor_prefetch(&panel->unit, series);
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
           (!pairs || !panel->cells.unlabelled || mark_residuals(panel, arena, error));
}

/* The cells take the place of the sorted rows, from which the residual ones drop out. */
static void add_cells(const uint32_t *sorted, Panel *panel) {
    const Panel own = *panel;
    uint32_t cell = 0;
    for (uint32_t i = 0, rows = (uint32_t)own.cells.table->rows; i < rows; i++) {
        const uint32_t row = sorted != NULL ? sorted[i] : i;
        const CellKind kind = own.cells.kind[row];
        own.row[cell] = row;
        own.period[cell] = own.row_period[row];
        own.observed[cell] = kind == CELL_REPORTED ? own.cells.value[row] : NAN;
        cell += kind != CELL_RESIDUAL;
        own.first[own.unit.level[row] + 1] = cell;
        if (kind == CELL_REPORTED) {
            own.has_value[own.unit.level[row]] = true;
        }
    }
    panel->cell_count = cell;
}

bool panel_build(const Table *table, const PanelColumns *columns, Arena *arena, Panel *panel,
                 Error *error) {
    if (!panel_read(table, columns, arena, panel, error)) {
        return false;
    }
    const uint32_t *const sorted = panel->row;
    panel->row = sorted != NULL ? panel->row : ARENA_ARRAY(arena, uint32_t, table->rows);
    panel->first = ARENA_ARRAY(arena, uint32_t, panel->series_count + 1);
    panel->has_value = ARENA_ARRAY(arena, bool, panel->series_count);
    panel->period = ARENA_ARRAY(arena, uint32_t, table->rows);
    panel->observed = ARENA_ARRAY(arena, double, table->rows);
    if (arena->failed) {
        return error_memory(error);
    }
    add_cells(sorted, panel);
    return true;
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
