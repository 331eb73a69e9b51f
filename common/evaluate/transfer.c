#include "evaluate/transfer.h"

#include "frame/number.h"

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

void transfer_move(const Transfer *transfer, const uint32_t *rows, size_t count, double share,
                   Fill *fill) {
    const double *const value = transfer->panel->cells.value;
    memset(transfer->moved, 0, transfer->host_year.levels * sizeof *transfer->moved);
    for (size_t i = 0; i < count; i++) {
        transfer->moved[transfer->host_year.level[rows[i]]] +=
            isnan(value[rows[i]]) ? 0 : value[rows[i]];
    }
    for (size_t level = 0; level < transfer->host_year.levels; level++) {
        const double moved = transfer->moved[level] = round(share * transfer->moved[level]);
        const uint32_t row = transfer->residual_row[level];
        if (row != NO_LEVEL) {
            fill->status[row] = moved > 0 ? "residual" : NULL;
            fill->value[row] = moved + (isnan(value[row]) ? 0 : value[row]);
        }
    }
}

bool transfer_add_new_row(const Transfer *transfer, size_t host_year, Text prefix, Buffer *out) {
    if (transfer->moved[host_year] == 0 || transfer->residual_row[host_year] != NO_LEVEL) {
        return false;
    }
    const Cells *const cells = &transfer->panel->cells;
    buffer_add(out, prefix);
    for (size_t column = 0; column < cells->table->columns; column++) {
        buffer_add_string(out, column > 0 ? "\t" : "");
        if (column == transfer->host_column || column == transfer->time_column ||
            column == cells->columns.replicate) {
            buffer_add(out,
                       table_field(cells->table, transfer->host_year.first_row[host_year], column));
        } else if (column == cells->columns.value) {
            buffer_add_number(out, transfer->moved[host_year]);
        } else {
            buffer_add_string(out, column == transfer->origin_column ? UNKNOWN_CODE
                                   : column == cells->columns.status ? "residual"
                                                                     : "");
        }
    }
    return true;
}
