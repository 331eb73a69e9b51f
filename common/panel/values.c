#include "panel/values.h"

static bool find_one(const Header *header, const ColumnNames *names, bool keyed, Arena *arena,
                     PanelColumns *columns, Error *error) {
    columns->time = NO_COLUMN;
    return keyed ? panel_columns_find(header, names, arena, columns, error)
                 : cell_columns_find(header, names->value, names->counts == COUNTS_YES,
                                     &columns->cells, error);
}

bool value_columns_find(const Header *header, const ColumnNames *names, bool keyed, Arena *arena,
                        ValueColumns *values, Error *error) {
    ColumnList named = {0};
    const bool several = names->value != NULL && strchr(names->value, ',') != NULL &&
                         header_find(header, names->value) == NO_COLUMN;
    if (several && !header_require_list(header, names->value, arena, &named, error)) {
        return false;
    }
    const size_t count = several ? named.count : 1;
    *values = (ValueColumns){
        ARENA_ARRAY(arena, PanelColumns, count), count, {ARENA_ARRAY(arena, size_t, count), 0}};
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        CellColumns *const cells = &values->of[i].cells;
        ColumnNames one = *names;
        one.value = several ? header->names[named.index[i]] : names->value;
        if (!find_one(header, &one, keyed, arena, &values->of[i], error)) {
            return false;
        }
        if (column_list_has(values->list, cells->value)) {
            return error_usage(error, "--value names %s twice", one.value);
        }
        /* A plain status stays with the column that it is known to be about. */
        const char *const owner = header->status_of != NULL ? header->status_of : "value";
        const bool owns_status = cells->status != NO_COLUMN && !cells->prefixed &&
                                 header_find(header, owner) == cells->value;
        if (several && !owns_status) {
            cell_columns_prefix(header, cells);
        }
        values->list.index[values->list.count++] = cells->value;
    }
    return true;
}

const char *value_column_name(const Header *header, const CellColumns *cells, const char *role,
                              Arena *arena) {
    return cells->prefixed ? arena_printf(arena, "%s_%s", header->names[cells->value], role) : role;
}
