#include "panel/columns.h"

static bool is_named(const Header *header, size_t column, const char *name) {
    return text_equal_folded(text_of(header->names[column]), text_of(name));
}

size_t panel_host_part(const Header *header, ColumnList unit) {
    for (size_t part = 0; unit.count == 2 && part < 2; part++) {
        if (is_named(header, unit.index[part], "host") &&
            is_named(header, unit.index[1 - part], "origin")) {
            return part;
        }
    }
    return NO_COLUMN;
}

/* --unit id,year names the whole key, as Stata's xtset does: the series are those of id. */
static void drop_time_from_unit(PanelColumns *columns) {
    ColumnList *const unit = &columns->unit;
    size_t kept = 0;
    for (size_t part = 0; part < unit->count; part++) {
        if (unit->index[part] != columns->time) {
            unit->index[kept++] = unit->index[part];
        }
    }
    unit->count = kept > 0 ? kept : unit->count;
}

bool panel_columns_find(const Header *header, const ColumnNames *names, Arena *arena,
                        PanelColumns *columns, Error *error) {
    const char *const time = names->time != NULL ? names->time : "year";
    columns->assumed_lone = names->unit == NULL && header_find(header, "host") == NO_COLUMN &&
                            header_find(header, "origin") == NO_COLUMN;
    const bool lone =
        columns->assumed_lone || (names->unit != NULL && strcmp(names->unit, "none") == 0 &&
                                  header_find(header, "none") == NO_COLUMN);
    const char *const unit = names->unit != NULL ? names->unit : "host,origin";
    if (!header_require_list(header, lone ? NULL : unit, arena, &columns->unit, error)) {
        error_append(error, "%s", names->unit != NULL ? "" : "; name the key with --unit");
        return false;
    }
    columns->time = NO_COLUMN;
    const bool timed = names->time != NULL || names->unit == NULL || lone ||
                       header_find(header, time) != NO_COLUMN;
    if (timed && !header_require(header, time, &columns->time, error)) {
        error_append(error, "%s", names->time != NULL ? "" : "; name it with --time");
        error_append(error, "%s", columns->assumed_lone ? ", and any key with --unit" : "");
        return false;
    }
    drop_time_from_unit(columns);
    const bool counts = names->counts == COUNTS_IF_PAIRS
                            ? panel_host_part(header, columns->unit) != NO_COLUMN
                            : names->counts == COUNTS_YES;
    if (!cell_columns_find(header, names->value, counts, &columns->cells, error)) {
        return false;
    }
    const bool in_key = columns->cells.value == columns->time ||
                        column_list_has(columns->unit, columns->cells.value);
    return !in_key ||
           error_usage(error, "the column '%s' cannot be both the value and part of the key",
                       header->names[columns->cells.value]);
}
