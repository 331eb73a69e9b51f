#include "panel/totals/rows.h"

#include "panel/absent.h"

static bool read_unkeyed(const TotalsPlan *plan, Summands *summands, Error *error) {
    Table *const table = summands->table;
    bool ok = true;
    for (size_t i = 0; ok && i < plan->values.count; i++) {
        ok = cells_read(table, plan->values.of[i].cells, &table->arena, &summands->cells[i], error);
    }
    return ok;
}

static bool read_keyed(const TotalsPlan *plan, PanelColumns key, Summands *summands, Error *error) {
    Table *const table = summands->table;
    for (size_t i = 0; i < plan->values.count; i++) {
        Panel panel;
        key.cells = plan->values.of[i].cells;
        if (!(i == 0 ? panel_read_completed(table, &key, plan->values.list, &panel,
                                            &summands->absent, error)
                     : panel_read(table, &key, &table->arena, &panel, error))) {
            return false;
        }
        summands->cells[i] = panel.cells;
    }
    size_t *const index = ARENA_ARRAY(&table->arena, size_t, key.unit.count + 1);
    if (index == NULL) {
        return error_memory(error);
    }
    for (size_t part = 0; part < key.unit.count; part++) {
        index[part] = key.unit.index[part];
    }
    index[key.unit.count] = key.time;
    summands->key = (ColumnList){index, key.unit.count + (key.time != NO_COLUMN)};
    return true;
}

static bool has_one_value(const Table *table, size_t column) {
    return table->column[column].entries == 1;
}

/* Without --unit, the series are those of the first few columns, if they and the time tell the rows
   apart. A table in which they do not is no panel, and is summed as it stands. */
static bool read_by_leading_columns(const TotalsPlan *plan, Summands *summands, Error *error) {
    enum { MOST_PARTS = 4 };
    Table *const table = summands->table;
    const CellColumns *const cells = &plan->values.of->cells;
    const char *const time = plan->names.time != NULL ? plan->names.time : "year";
    PanelColumns key = {.unit.index = ARENA_ARRAY(&table->arena, size_t, MOST_PARTS),
                        .time = header_find(table->header, time)};
    Factor periods;
    if (key.time == NO_COLUMN || column_list_has(plan->values.list, key.time)) {
        return read_unkeyed(plan, summands, error);
    }
    if (!factor_build_column(table, key.time, &table->arena, &periods, error)) {
        return false;
    }
    const bool lone = periods.levels == table->rows;
    Error no_key;
    for (size_t column = 0; !column_list_has(plan->values.list, column); column++) {
        if (column == key.time || column == cells->replicate || column == cells->draw) {
            continue;
        }
        if (key.unit.count == MOST_PARTS || (lone && !has_one_value(table, column))) {
            return read_unkeyed(plan, summands, error);
        }
        key.unit.index[key.unit.count++] = column;
        if (read_keyed(plan, key, summands, &no_key)) {
            return true;
        }
    }
    return (lone && read_keyed(plan, key, summands, &no_key)) ||
           read_unkeyed(plan, summands, error);
}

static bool read_cells(const TotalsPlan *plan, Summands *summands, Error *error) {
    return plan->keyed ? read_keyed(plan, *plan->values.of, summands, error)
                       : read_by_leading_columns(plan, summands, error);
}

bool summands_read(const TotalsPlan *plan, Table *table, Table *spare, Summands *summands,
                   Error *error) {
    const Where where = plan->options->where;
    *summands = (Summands){table, ARENA_ARRAY(&table->arena, Cells, plan->values.count)};
    if (summands->cells == NULL) {
        return error_memory(error);
    }
    /* Absent rows are found first, so that those which --where drops are not taken for gaps. */
    const bool whole = read_cells(plan, summands, error);
    if (where.expression == NULL) {
        return whole;
    }
    Selection selection = {0};
    if (!where.select(where.expression, table, &table->arena, &selection, error)) {
        return false;
    }
    summands->undecided = selection.missing;
    if (whole) {
        summands->keep = selection.keep;
        return true;
    }
    /* The rows that it drops may be the ones with a doubled key, or without a number. */
    summands->table = spare;
    return table_select(table, selection.rows, selection.count, spare, error) &&
           (selection.count == 0 || read_cells(plan, summands, error));
}
