#include "methods/joint/layout.h"

#include "methods/joint/unseen.h"
#include "panel/absent.h"
#include "panel/status.h"
#include "panel/values.h"
#include "variable/indicators.h"

/* Times lie on an even grid, with gaps for the periods between them, unless it would be too fine.
 */
enum { SPARSEST_GRID = 4, SHORT_GRID = 256 };
static const double LARGEST_VALUE = 1e100; /* its square must not overflow */

Range cells_said(const Cells *cells, size_t row) {
    const bool says =
        cells->kind[row] == CELL_MISSING && (cells->redacted[row] || cells_is_censored(cells, row));
    return says ? cells_range(cells, row) : RANGE_ALL;
}

bool check_magnitudes(const Table *table, size_t column, const double *values, Error *error) {
    for (size_t row = 0; row < table->rows; row++) {
        if (fabs(values[row]) > LARGEST_VALUE) {
            return table_error(table, row, column, error,
                               "%g is too large to model; if it is a code for a missing value, "
                               "leave the cell empty",
                               values[row]);
        }
    }
    return true;
}

static bool read_cells(const ValueColumns *values, Layout *layout, Error *error) {
    Table *const table = layout->table;
    layout->value_count = values->count;
    layout->cells = ARENA_ARRAY(&table->arena, Cells, values->count);
    layout->unit = ARENA_ARRAY(&table->arena, uint32_t, table->rows);
    layout->period = ARENA_ARRAY(&table->arena, uint32_t, table->rows);
    layout->partitions = ARENA_ARRAY(&table->arena, Partition, table->columns);
    bool ok = !table->arena.failed || error_memory(error);
    for (size_t v = 0; ok && v < values->count; v++) {
        ok = cells_read(table, values->of[v].cells, &table->arena, &layout->cells[v], error) &&
             check_magnitudes(table, values->list.index[v], layout->cells[v].value, error) &&
             status_check(&layout->cells[v], error);
    }
    return ok;
}

static void place_periods(const Panel *panel, Layout *layout) {
    const double *const times = panel->times;
    double step = INFINITY;
    for (size_t period = 1; period < panel->period_count; period++) {
        step = fmin(step, times[period] - times[period - 1]);
    }
    const double length =
        panel->period_count > 0 ? round((times[panel->period_count - 1] - times[0]) / step) + 1 : 1;
    const bool even = length <= fmax((double)(SPARSEST_GRID * panel->period_count), SHORT_GRID);
    layout->periods = even ? (size_t)length : panel->period_count;
    layout->season = even ? panel_season(panel) : 0;
    for (size_t row = 0; row < layout->table->rows; row++) {
        const uint32_t period = panel->row_period[row];
        layout->period[row] =
            even ? (uint32_t)floor((times[period] - times[0]) / step + 0.5) : period;
    }
}

static bool names_variables(const Factor *series, const Factor *key, const Cells *cells,
                            Arena *arena) {
    Range *const spans = ARENA_ARRAY(arena, Range, series->levels);
    uint32_t *const levels = ARENA_ARRAY(arena, uint32_t, series->levels);
    if (arena->failed) {
        return false;
    }
    for (size_t s = 0; s < series->levels; s++) {
        spans[s] = (Range){INFINITY, -INFINITY};
        levels[s] = key->level[series->first_row[s]];
    }
    for (size_t row = 0; row < cells->table->rows; row++) {
        Range *const span = &spans[series->level[row]];
        if (cells->kind[row] == CELL_REPORTED) {
            range_extend(span, cells->value[row]);
        }
    }
    return key_names_variables(cells->table->header->names[key->columns.index[0]], spans, levels,
                               series->levels, key->levels, arena);
}

/* The units, if the key's `part` names variables, of which most units have several. Otherwise
   `units` stays as it is. */
static bool try_indicator(const Factor *series, size_t part, Layout *layout, Factor *units,
                          Error *error) {
    Table *const table = layout->table;
    Factor key;
    if (!factor_build_column(table, series->columns.index[part], &table->arena, &key, error)) {
        return false;
    }
    bool unlike = false;
    for (size_t v = 0; v < layout->value_count; v++) {
        unlike = unlike || names_variables(series, &key, &layout->cells[v], &table->arena);
    }
    const ColumnList others = columns_from(0, series->columns.count - 1, &table->arena);
    if (!unlike || table->arena.failed) {
        return true;
    }
    for (size_t i = 0; i < others.count; i++) {
        others.index[i] = series->columns.index[i < part ? i : i + 1];
    }
    Factor wide;
    if (!factor_build(table, others, &table->arena, &wide, error)) {
        return false;
    }
    if (2 * series->levels > 3 * wide.levels) {
        *units = wide;
        layout->indicator = key;
    }
    return true;
}

static bool find_units(const Factor *series, Layout *layout, Factor *units, Error *error) {
    *units = *series;
    bool ok = factor_build(layout->table, (ColumnList){0}, &layout->table->arena,
                           &layout->indicator, error);
    const size_t parts = series->columns.count > 1 && !layout->pairs ? series->columns.count : 0;
    for (size_t part = 0; ok && part < parts && layout->indicator.columns.count == 0; part++) {
        ok = try_indicator(series, part, layout, units, error);
    }
    return ok;
}

static bool is_modelled(const Layout *layout, size_t row) {
    for (size_t v = 0; v < layout->value_count; v++) {
        const Cells *const cells = &layout->cells[v];
        if (cells->kind[row] == CELL_REPORTED || range_is_limited(cells_said(cells, row))) {
            return true;
        }
    }
    return false;
}

static bool has_fractions(const Cells *cells) {
    for (size_t row = 0; row < cells->table->rows; row++) {
        if (cells->kind[row] == CELL_REPORTED && cells->value[row] != floor(cells->value[row])) {
            return true;
        }
    }
    return false;
}

/* Among counts of hosts and origins, a pair that never has a value is no unit. */
static bool holds_pair_counts(const Layout *layout) {
    return layout->pairs && layout->value_count == 1 && layout->cells->columns.counts &&
           !has_fractions(layout->cells);
}

static void place_units(const Panel *panel, const Factor *units, bool zeros, uint32_t *number,
                        Layout *layout) {
    for (size_t row = 0; row < layout->table->rows; row++) {
        if (panel->cells.kind[row] != CELL_RESIDUAL && (!zeros || is_modelled(layout, row))) {
            number[units->level[row]] = 1;
        }
    }
    for (size_t level = 0; level < units->levels; level++) {
        number[level] = number[level] == 1 ? (uint32_t)layout->units++ : NO_LEVEL;
    }
    for (size_t row = 0; row < layout->table->rows; row++) {
        const bool residual = panel->cells.kind[row] == CELL_RESIDUAL;
        layout->unit[row] = residual ? NO_LEVEL : number[units->level[row]];
        for (size_t v = 0; residual && v < layout->value_count; v++) {
            layout->cells[v].kind[row] = CELL_RESIDUAL;
        }
    }
}

Partition layout_partition(const Layout *layout, const Factor *factor) {
    uint32_t *const group = ARENA_ARRAY(&layout->table->arena, uint32_t, layout->units);
    uint32_t *const number = ARENA_ARRAY(&layout->table->arena, uint32_t, factor->levels);
    Partition partition = {group};
    for (size_t row = 0; number != NULL && group != NULL && row < layout->table->rows; row++) {
        if (layout->unit[row] != NO_LEVEL) {
            number[factor->level[row]] = 1;
            group[layout->unit[row]] = factor->level[row];
        }
    }
    for (size_t level = 0; number != NULL && level < factor->levels; level++) {
        const bool used = number[level] == 1;
        number[level] = (uint32_t)partition.count;
        partition.count += used;
    }
    for (size_t unit = 0; number != NULL && group != NULL && unit < layout->units; unit++) {
        group[unit] = number[group[unit]];
    }
    return partition;
}

static bool place_rows(const Panel *panel, Layout *layout, Error *error) {
    Table *const table = layout->table;
    Arena *const arena = &table->arena;
    uint32_t *const number = ARENA_ARRAY(arena, uint32_t, panel->series_count);
    if (number == NULL) {
        return error_memory(error);
    }
    Factor units;
    if (!find_units(&panel->unit, layout, &units, error)) {
        return false;
    }
    const ColumnList unit = units.columns;
    place_periods(panel, layout);
    const bool zeros = holds_pair_counts(layout);
    place_units(panel, &units, zeros, number, layout);
    Factor *const keys = ARENA_ARRAY(arena, Factor, unit.count);
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t part = 0; unit.count > 1 && part < unit.count; part++) {
        if (!factor_build_column(table, unit.index[part], arena, &keys[part], error)) {
            return false;
        }
        layout->partitions[layout->partition_count++] = layout_partition(layout, &keys[part]);
    }
    return !zeros || layout->units == 0 || unseen_fit(&units, keys, layout, error);
}

/* With no key at all, each row is a unit. */
static bool read_rows(const ValueColumns *values, Layout *layout, Error *error) {
    Table *const table = layout->table;
    if (!read_cells(values, layout, error)) {
        return false;
    }
    layout->units = table->rows;
    layout->periods = 1;
    for (uint32_t row = 0; row < table->rows; row++) {
        layout->unit[row] = layout->cells->kind[row] != CELL_RESIDUAL ? row : NO_LEVEL;
    }
    return factor_build(table, (ColumnList){0}, &table->arena, &layout->indicator, error);
}

static bool read_panel(const ValueColumns *values, Layout *layout, Error *error) {
    Table *const table = layout->table;
    const PanelColumns *const columns = &values->of[0];
    layout->pairs = panel_host_part(table->header, columns->unit) != NO_COLUMN;
    layout->key = columns_from(0, columns->unit.count + 1, &table->arena);
    if (table->arena.failed) {
        return error_memory(error);
    }
    for (size_t part = 0; part < columns->unit.count; part++) {
        layout->key.index[part] = columns->unit.index[part];
    }
    layout->key.index[columns->unit.count] = columns->time;
    Panel panel;
    return panel_read_completed(table, columns, values->list, &panel, &layout->added_rows, error) &&
           read_cells(values, layout, error) && place_rows(&panel, layout, error);
}

static bool has_key(const Header *header, const ColumnNames *names) {
    return names->unit != NULL || names->time != NULL || header_find(header, "year") != NO_COLUMN ||
           header_find(header, "host") != NO_COLUMN || header_find(header, "origin") != NO_COLUMN;
}

bool layout_read(Table *table, const ColumnNames *names, Layout *layout, Error *error) {
    *layout = (Layout){table};
    const bool keyed = has_key(table->header, names);
    ValueColumns values;
    if (!value_columns_find(table->header, names, keyed, &table->arena, &values, error)) {
        return false;
    }
    /* Of several columns about pairs, such as trade and its balance, not all are counts. */
    for (size_t v = 0; values.count > 1 && v < values.count; v++) {
        values.of[v].cells.counts = names->counts == COUNTS_YES;
    }
    const bool read =
        keyed ? read_panel(&values, layout, error) : read_rows(&values, layout, error);
    return read && (!table->arena.failed || error_memory(error));
}
