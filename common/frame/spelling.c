#include "frame/spelling.h"

#include "base/names.h"

/* A key of digits and capitals alone has no other spelling among such keys. */
static bool has_only_codes(const Column *column) {
    bool codes = true;
    for (size_t i = 0; i < column->text.length; i++) {
        const char byte = column->text.bytes[i];
        codes &= (byte >= '0' && byte <= '9') || (byte >= 'A' && byte <= 'Z') || byte == '\t';
    }
    return codes;
}

/* A name in Latin letters loses its case, accents, spaces and stops, but not the signs that tell
   A+ from A-. Any other text stays as it is. */
static void add_folded(Text key, Buffer *out) {
    const NameKey name = name_key(key);
    const Text letters = text_of(name.letters);
    if (key.length >= NAME_BYTES / 2 || text_is_digits(letters) ||
        strspn(name.letters, "abcdefghijklmnopqrstuvwxyz0123456789") < letters.length ||
        letters.length == 0) {
        buffer_add(out, key.start[0] != '0' ? text_without_point(key) : key);
        return;
    }
    buffer_add(out, letters);
    for (const char *at = key.start; at < key.start + key.length; at++) {
        if (strchr("+-<>=", *at) != NULL) {
            buffer_add_byte(out, *at);
        }
    }
}

bool spelling_group(const Factor *factor, Arena *arena, const uint32_t **way, size_t *ways,
                    Error *error) {
    const ColumnList columns = factor->columns;
    bool codes = true;
    for (size_t part = 0; part < columns.count; part++) {
        codes = codes && has_only_codes(&factor->table->column[columns.index[part]]);
    }
    *way = NULL;
    *ways = factor->levels;
    if (codes) {
        return true;
    }
    Buffer folded = {0};
    for (size_t level = 0; level < factor->levels; level++) {
        for (size_t part = 0; part < columns.count; part++) {
            add_folded(factor_key(factor, level, part), &folded);
            buffer_add_byte(&folded, part + 1 < columns.count ? '\t' : '\n');
        }
    }
    const Header header = {.source = factor->table->header->source, .columns = columns.count};
    Table keys;
    Factor alike;
    const bool ok = table_from_rows(&folded, &header, &keys, error) &&
                    factor_build(&keys, columns_from(0, keys.columns, arena), arena, &alike, error);
    if (ok && alike.levels < factor->levels) {
        *way = alike.level;
        *ways = alike.levels;
    }
    table_free(&keys);
    return ok;
}

static bool refuse_twins(const Factor *factor, size_t level, size_t earlier, Error *error) {
    size_t part = 0;
    while (text_equal(factor_key(factor, level, part), factor_key(factor, earlier, part))) {
        part++;
    }
    return table_error(factor->table, factor->first_row[level], factor->columns.index[part], error,
                       "'%.*s' differs from '%.*s' in line %zu only in case, accents or "
                       "punctuation; write it alike in all rows, or tell the two apart",
                       TEXT_ARGS(factor_key(factor, level, part)),
                       TEXT_ARGS(factor_key(factor, earlier, part)),
                       table_locate(factor->table, factor->first_row[earlier]).line);
}

bool spelling_check(const Factor *factor, Error *error) {
    Arena arena = {0};
    const uint32_t *way = NULL;
    size_t ways = 0;
    bool ok = spelling_group(factor, &arena, &way, &ways, error);
    size_t *const first_after = ARENA_ARRAY(&arena, size_t, way != NULL ? ways : 0);
    ok = ok && (first_after != NULL || error_memory(error));
    for (size_t level = 0; ok && way != NULL && level < factor->levels; level++) {
        ok = first_after[way[level]] == 0 ||
             refuse_twins(factor, level, first_after[way[level]] - 1, error);
        first_after[way[level]] = level + 1;
    }
    arena_free(&arena);
    return ok;
}
