#include "panel/totals/groups.h"

#include "panel/columns.h"

static bool index_codes(const Table *groups, Arena *arena, Keys *keys, Error *error) {
    if (groups->columns < 2) {
        return error_set(error, "%s: needs a column of codes and a column of groups",
                         groups->header->source);
    }
    if (!factor_build_column(groups, 0, arena, &keys->codes, error)) {
        return false;
    }
    for (size_t row = 0; row < groups->rows; row++) {
        if (keys->codes.first_row[keys->codes.level[row]] != row) {
            return table_error(
                groups, row, 0, error,
                "'%.*s' is listed twice, and would be counted twice; give each code one row",
                TEXT_ARGS(table_field(groups, row, 0)));
        }
    }
    return true;
}

static bool replace_by_groups(const Header *data, const Table *groups, Keys *keys, Error *error) {
    const size_t coded = header_find(data, groups->header->names[0]);
    bool replaced = false;
    for (size_t i = 0; i < keys->by.count; i++) {
        const size_t column = keys->by.index[i];
        if (coded != NO_COLUMN
                ? column == coded
                : column == header_find(data, "host") || column == header_find(data, "origin")) {
            keys->group_column[i] = 1;
            replaced = true;
        }
    }
    return replaced ||
           error_usage(error, "--groups has nothing to group; give --by %s",
                       coded != NO_COLUMN ? groups->header->names[1] : "host or origin");
}

static bool add_key(const Header *data, const char *name, const Table *groups, Keys *keys,
                    Error *error) {
    const size_t at = keys->by.count++;
    const size_t in_groups = groups != NULL && header_find(data, name) == NO_COLUMN
                                 ? header_find(groups->header, name)
                                 : NO_COLUMN;
    keys->group_column[at] = in_groups;
    if (!header_require(data, in_groups != NO_COLUMN ? groups->header->names[0] : name,
                        &keys->by.index[at], error)) {
        error_append(error, "%s",
                     in_groups != NO_COLUMN ? "; give --by host or origin to sum by their groups"
                                            : "");
        return false;
    }
    keys->header.names[at] =
        in_groups != NO_COLUMN ? groups->header->names[in_groups] : data->names[keys->by.index[at]];
    for (size_t i = 0; i < at; i++) {
        if (keys->header.names[i] == keys->header.names[at]) {
            return error_usage(error, "--by names %s twice", name);
        }
    }
    return true;
}

bool keys_plan(const Header *data, const char *by, const Table *groups, Arena *arena, Keys *keys,
               Error *error) {
    const size_t most = by != NULL ? strlen(by) + 1 : 0;
    *keys =
        (Keys){.by.index = ARENA_ARRAY(arena, size_t, most),
               .group_column = ARENA_ARRAY(arena, size_t, most),
               .header = {.source = data->source, .names = ARENA_ARRAY(arena, const char *, most)}};
    bool looked_up = false;
    Text rest = by != NULL ? text_of(by) : (Text){0};
    for (Text part; text_split(&rest, ',', &part);) {
        part = text_trim(part);
        const char *const name = arena_string(arena, part.start, part.length);
        if (!(arena->failed ? error_memory(error) : add_key(data, name, groups, keys, error))) {
            return false;
        }
        looked_up = looked_up || keys->group_column[keys->by.count - 1] != NO_COLUMN;
    }
    keys->header.columns = keys->by.count;
    return groups == NULL || (index_codes(groups, arena, keys, error) &&
                              (looked_up || replace_by_groups(data, groups, keys, error)));
}

static bool add_groups(const Keys *keys, size_t part, const Table *data, const uint32_t *rows,
                       size_t count, Column *column, Error *error) {
    const Table *const groups = keys->codes.table;
    for (size_t i = 0; i < count; i++) {
        const Text code = table_field(data, rows[i], keys->by.index[part]);
        const uint32_t level = factor_find(&keys->codes, &code);
        Text group = text_of("");
        if (level != NO_LEVEL) {
            group = table_field(groups, keys->codes.first_row[level], keys->group_column[part]);
        }
        if (group.length == 0 && !text_is(code, UNKNOWN_CODE)) {
            return table_error(
                data, rows[i], keys->by.index[part], error,
                "'%.*s' has no group in %s; add it there, or leave it out with --where",
                TEXT_ARGS(code), groups->header->source);
        }
        column_add(column, column_enter(column, group.length > 0 ? group : code), 1);
    }
    return true;
}

bool keys_translate(const Keys *keys, const Table *data, const uint32_t *rows, size_t count,
                    Table *table, Error *error) {
    bool ok = table_start(table, &keys->header, error);
    table->rows = count;
    for (size_t part = 0; ok && part < keys->by.count; part++) {
        if (keys->group_column[part] == NO_COLUMN) {
            column_add_rows(&table->column[part], &data->column[keys->by.index[part]], rows, count);
        } else {
            ok = add_groups(keys, part, data, rows, count, &table->column[part], error);
        }
    }
    return ok && table_check(table, error);
}
