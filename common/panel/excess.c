#include "panel/excess.h"

typedef struct {
    double added;
    double residual;
    bool reported;
} HostYear;

static void add_row(const Panel *panel, const Fill *fill, size_t row, HostYear *year) {
    const CellKind kind = panel->cells.kind[row];
    year->reported |= kind == CELL_REPORTED || kind == CELL_RESIDUAL;
    if (kind == CELL_RESIDUAL && panel->cells.value[row] > 0) {
        year->residual += panel->cells.value[row];
    } else if (fill->status[row] != NULL && fill->value[row] > 0 && !panel->cells.redacted[row]) {
        year->added += fill->value[row];
    }
}

bool excess_measure(const Panel *panel, const Fill *fill, Excess *excess, Error *error) {
    const Table *const table = panel->cells.table;
    const size_t host_part = panel_host_part(table->header, panel->unit.columns);
    *excess = (Excess){0};
    if (host_part == NO_COLUMN || memchr(panel->cells.kind, CELL_RESIDUAL, table->rows) == NULL) {
        return true;
    }
    Table keys;
    Factor host;
    bool ok =
        table_select(table, panel->unit.first_row, panel->unit.levels, &keys, error) &&
        factor_build_column(&keys, panel->unit.columns.index[host_part], &keys.arena, &host, error);
    const size_t count = ok ? host.levels * panel->period_count : 0;
    HostYear *const years = ARENA_ARRAY(&keys.arena, HostYear, count);
    ok = ok && (years != NULL || error_memory(error));
    for (size_t row = 0; ok && row < table->rows; row++) {
        const size_t first = host.level[panel->unit.level[row]] * panel->period_count;
        add_row(panel, fill, row, &years[first + panel->row_period[row]]);
    }
    for (size_t i = 0; ok && i < count; i++) {
        excess->added += years[i].added;
        excess->beyond += years[i].reported ? fmax(years[i].added - years[i].residual, 0) : 0;
    }
    table_free(&keys);
    return ok;
}
