#include "panel/keys.h"

#include "base/names.h"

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
    return length > 0 || table_error(unit->table, row, unit->columns.index[0], error,
                                     "the key is empty; fill it in, or remove the row");
}

/* A key of digits and capitals alone has no other spelling among such keys. */
static bool is_code(const Factor *unit, size_t level) {
    bool code = true;
    for (size_t part = 0; part < unit->columns.count; part++) {
        const Text key = factor_key(unit, level, part);
        for (const char *at = key.start; at < key.start + key.length; at++) {
            code &= (*at >= '0' && *at <= '9') || (*at >= 'A' && *at <= 'Z');
        }
    }
    return code;
}

/* A name in Latin letters loses its case, accents, spaces and stops, but not the signs that tell
   A+ from A-. Any other text stays as it is. */
static void add_folded(Text key, Buffer *out) {
    const NameKey name = name_key(key);
    const Text letters = text_of(name.letters);
    if (key.length >= NAME_BYTES / 2 || text_is_digits(letters) ||
        strspn(name.letters, "abcdefghijklmnopqrstuvwxyz0123456789") < letters.length ||
        letters.length == 0) {
        buffer_add(out, key);
        return;
    }
    buffer_add(out, letters);
    for (const char *at = key.start; at < key.start + key.length; at++) {
        if (strchr("+-<>=", *at) != NULL) {
            buffer_add_byte(out, *at);
        }
    }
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

/* `alike` has a row for each series, and a level for each way that keys read. */
static bool check_twins(const Panel *panel, const Factor *alike, Arena *arena, Error *error) {
    const size_t rows = panel->unit.table->rows;
    uint32_t *const group = ARENA_ARRAY(arena, uint32_t, rows);
    uint32_t *const seen = ARENA_ARRAY(arena, uint32_t, panel->period_count);
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t row = 0; row < rows; row++) {
        group[row] = alike->level[panel->unit.level[row]];
    }
    Grouping groups;
    bool ok = grouping_build(group, rows, alike->levels, arena, &groups, error);
    for (size_t g = 0; ok && g < alike->levels; g++) {
        ok = check_alike(panel, groups.member + groups.first[g],
                         groups.first[g + 1] - groups.first[g], seen, error);
    }
    return ok;
}

static bool check_spellings(const Panel *panel, Error *error) {
    const Factor *const unit = &panel->unit;
    Buffer folded = {0};
    for (size_t level = 0; level < unit->levels; level++) {
        for (size_t part = 0; part < unit->columns.count; part++) {
            add_folded(factor_key(unit, level, part), &folded);
            buffer_add_byte(&folded, part + 1 < unit->columns.count ? '\t' : '\n');
        }
    }
    const Header header = {.source = unit->table->header->source, .columns = unit->columns.count};
    Table keys;
    Factor alike;
    const bool ok =
        table_from_rows(&folded, &header, &keys, error) &&
        factor_build(&keys, columns_from(0, keys.columns, &keys.arena), &keys.arena, &alike,
                     error) &&
        (alike.levels == unit->levels || check_twins(panel, &alike, &keys.arena, error));
    table_free(&keys);
    return ok;
}

bool keys_check(const Panel *panel, bool pairs, Arena *arena, Error *error) {
    const Factor *const unit = &panel->unit;
    Text *const plain = ARENA_ARRAY(arena, Text, unit->columns.count);
    bool ok = plain != NULL || error_memory(error);
    bool codes = true;
    for (size_t level = 0; ok && level < unit->levels; level++) {
        factor_prefetch(unit, level);
        ok = check_key(unit, level, pairs, plain, error);
        codes = codes && is_code(unit, level);
    }
    return ok && (codes || panel->period_count == 1 || check_spellings(panel, error));
}
