#include "panel/keys.h"

#include "frame/column.h"
#include "frame/spelling.h"

/* `plain` is room for the key's parts. */
static bool check_key(const Factor *unit, size_t level, bool pairs, Text *plain, Error *error) {
    const size_t row = unit->first_row[level];
    size_t length = 0;
    size_t pointed = NO_COLUMN;
    for (size_t part = 0; part < unit->columns.count; part++) {
        const size_t column = unit->columns.index[part];
        const Text key = factor_key(unit, level, part);
        length += key.length;
        if (pairs && key.length == 0) {
            return table_error(unit->table, row, column, error,
                               "is empty; fill it in, with " UNKNOWN_CODE " if it is unknown");
        }
        if (key.length > 0 && (key.start[0] == ' ' || key.start[key.length - 1] == ' ')) {
            return table_error(unit->table, row, column, error,
                               "'%.*s' has spaces around it; remove them", TEXT_ARGS(key));
        }
        plain[part] = key.start[0] != '0' ? text_without_point(key) : key;
        pointed = plain[part].length < key.length ? column : pointed;
    }
    const uint32_t twin = pointed != NO_COLUMN ? factor_find(unit, plain) : NO_LEVEL;
    if (twin != NO_LEVEL) {
        return table_error(
            unit->table, row, pointed, error,
            "'%.*s' is written without its .0 in line %zu; write the key alike in all rows",
            TEXT_ARGS(table_field(unit->table, row, pointed)),
            table_locate(unit->table, unit->first_row[twin]).line);
    }
    return length > 0 || unit->columns.count == 0 ||
           table_error(unit->table, row, unit->columns.index[0], error,
                       "the key is empty; fill it in, or remove the row");
}

/* The rows are those of keys that read alike. If two share a period they are different series. */
static bool check_alike(const Panel *panel, const uint32_t *rows, size_t count, uint32_t *seen,
                        Error *error) {
    const Factor *const unit = &panel->unit;
    size_t other = rows[0];
    for (size_t i = 0; i < count; i++) {
        if (seen[panel->row_period[rows[i]]] == rows[0] + 1) {
            return true;
        }
        seen[panel->row_period[rows[i]]] = rows[0] + 1;
        other = other == rows[0] && unit->level[rows[i]] != unit->level[rows[0]] ? rows[i] : other;
    }
    for (size_t part = 0; part < unit->columns.count; part++) {
        const size_t column = unit->columns.index[part];
        const Text first = table_field(unit->table, rows[0], column);
        const Text second = table_field(unit->table, other, column);
        if (!text_equal(first, second)) {
            return table_error(
                unit->table, other, column, error,
                "'%.*s' differs from '%.*s' in line %zu only in case, accents or punctuation, and "
                "takes other years; write the key alike in all rows, or tell the two apart",
                TEXT_ARGS(second), TEXT_ARGS(first), table_locate(unit->table, rows[0]).line);
        }
    }
    return true;
}

/* `alike` has, for each series, a number for the way that its key reads. */
static bool check_twins(const Panel *panel, const uint32_t *alike, size_t ways, Arena *arena,
                        Error *error) {
    const size_t rows = panel->unit.table->rows;
    uint32_t *const group = ARENA_ARRAY(arena, uint32_t, rows);
    uint32_t *const seen = ARENA_ARRAY(arena, uint32_t, panel->period_count);
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t row = 0; row < rows; row++) {
        group[row] = alike[panel->unit.level[row]];
    }
    Grouping groups;
    bool ok = grouping_build(group, rows, ways, arena, &groups, error);
    for (size_t g = 0; ok && g < ways; g++) {
        ok = check_alike(panel, groups.member + groups.first[g],
                         groups.first[g + 1] - groups.first[g], seen, error);
    }
    return ok;
}

bool keys_check(const Panel *panel, bool pairs, Arena *arena, Error *error) {
    const Factor *const unit = &panel->unit;
    Text *const plain = ARENA_ARRAY(arena, Text, unit->columns.count);
    bool ok = plain != NULL || error_memory(error);
    for (size_t level = 0; ok && level < unit->levels; level++) {
        ok = check_key(unit, level, pairs, plain, error);
    }
    if (!ok || panel->period_count == 1) {
        return ok;
    }
    const uint32_t *alike = NULL;
    size_t ways = 0;
    return spelling_group(unit, arena, &alike, &ways, error) &&
           (ways == unit->levels || check_twins(panel, alike, ways, arena, error));
}

/* Few entries, none of them missing, and either text or under a key's usual name. */
static bool looks_like_key(const Table *table, size_t index) {
    const Column *const column = &table->column[index];
    const Text name = text_of(table->header->names[index]);
    bool text = text_equal_folded(name, text_of("id")) || text_ends_with(name, "code");
    for (size_t code = 0; code < column->entries; code++) {
        double number = 0;
        if (field_is_missing(column_entry(column, code))) {
            return false;
        }
        text |= !styled_parse(column_entry(column, code), '.', &number);
    }
    return text && column->entries > 1 && 2 * column->entries <= table->rows &&
           !text_ends_with(name, "status");
}

bool keys_check_lone(const Table *table, const PanelColumns *columns, Error *error) {
    for (size_t index = 0; index < table->columns; index++) {
        if (index != columns->time && index != columns->cells.value &&
            looks_like_key(table, index)) {
            return error_usage(error,
                               "%s: the column '%s' may tell series apart; name the key with "
                               "--unit, or give --unit none if this is one series",
                               table->header->source, table->header->names[index]);
        }
    }
    return true;
}
