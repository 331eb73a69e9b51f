#include "evaluate/transfer.h"

#include "stats/random.h"

bool transfer_prepare(const Panel *panel, const PanelColumns *columns, Arena *arena,
                      Transfer *transfer, Error *error) {
    const Table *const table = panel->cells.table;
    const size_t host_part = panel_host_part(table->header, columns->unit);
    if (host_part == NO_COLUMN || columns->time == NO_COLUMN ||
        columns->cells.status == NO_COLUMN) {
        return error_usage(error, "moving people to the residual needs a panel with host, origin, "
                                  "year and status, as harmonize writes it");
    }
    *transfer = (Transfer){.panel = panel,
                           .host_column = columns->unit.index[host_part],
                           .origin_column = columns->unit.index[1 - host_part],
                           .time_column = columns->time};
    size_t *const key = ARENA_ARRAY(arena, size_t, 2);
    if (key == NULL) {
        return error_memory(error);
    }
    key[0] = transfer->host_column;
    key[1] = transfer->time_column;
    if (!factor_build(table, (ColumnList){key, 2}, arena, &transfer->host_year, error)) {
        return false;
    }
    transfer->residual_row = ARENA_ARRAY(arena, uint32_t, transfer->host_year.levels);
    transfer->moved = ARENA_ARRAY(arena, double, transfer->host_year.levels);
    if (arena->failed) {
        return error_memory(error);
    }
    memset(transfer->residual_row, UINT8_MAX,
           transfer->host_year.levels * sizeof *transfer->residual_row);
    for (size_t row = 0; row < table->rows; row++) {
        if (panel->cells.kind[row] == CELL_RESIDUAL &&
            text_is(table_field(table, row, transfer->origin_column), UNKNOWN_CODE)) {
            transfer->residual_row[transfer->host_year.level[row]] = (uint32_t)row;
        }
    }
    return true;
}

static bool is_counted(const Panel *panel, size_t series, Losses losses) {
    Random random = random_start(losses.seed, "mask uncounted", losses.replicate, 0,
                                 factor_hash(&panel->unit, series));
    return losses.uncounted == 0 || random_uniform(&random) >= losses.uncounted;
}

void transfer_move(const Transfer *transfer, const uint32_t *rows, size_t count, Losses losses) {
    const Panel *const panel = transfer->panel;
    memset(transfer->moved, 0, transfer->host_year.levels * sizeof *transfer->moved);
    uint32_t series = NO_LEVEL;
    bool counted = false;
    for (size_t i = 0; i < count; i++) {
        if (panel->unit.level[rows[i]] != series) {
            series = panel->unit.level[rows[i]];
            counted = is_counted(panel, series, losses);
        }
        if (counted && !panel->cells.redacted[rows[i]]) {
            transfer->moved[transfer->host_year.level[rows[i]]] += panel->cells.value[rows[i]];
        }
    }
    for (size_t level = 0; level < transfer->host_year.levels; level++) {
        transfer->moved[level] = round(losses.share * transfer->moved[level]);
    }
}

static uint32_t enter_new_field(const Transfer *transfer, size_t host_year, size_t index,
                                Column *column) {
    const Cells *const cells = &transfer->panel->cells;
    Text field = text_of("");
    if (index == cells->columns.value) {
        return column_enter_number(column, transfer->moved[host_year]);
    }
    if (index == transfer->host_column || index == transfer->time_column ||
        index == cells->columns.replicate) {
        field = table_field(cells->table, transfer->host_year.first_row[host_year], index);
    } else if (index == transfer->origin_column) {
        field = text_of(UNKNOWN_CODE);
    } else if (index == cells->columns.status) {
        field = text_of("residual");
    }
    return column_enter(column, field);
}

void transfer_apply(const Transfer *transfer, const uint32_t *place, Table *masked) {
    const Cells *const cells = &transfer->panel->cells;
    for (size_t index = 0; index < masked->columns; index++) {
        column_own(&masked->column[index]);
    }
    Column *const values = &masked->column[cells->columns.value];
    for (size_t level = 0; level < transfer->host_year.levels; level++) {
        const uint32_t row = transfer->residual_row[level];
        if (transfer->moved[level] == 0) {
            continue;
        }
        if (row != NO_LEVEL) {
            const double before = isnan(cells->value[row]) ? 0 : cells->value[row];
            column_set(values, place[row],
                       column_enter_number(values, before + transfer->moved[level]));
            continue;
        }
        for (size_t index = 0; index < masked->columns; index++) {
            Column *const column = &masked->column[index];
            column_add(column, enter_new_field(transfer, level, index, column), 1);
        }
        masked->rows++;
    }
}
