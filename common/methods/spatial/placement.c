#include "methods/spatial/placement.h"

#include "frame/column.h"
#include "frame/limits.h"

enum { LISTED_IDS = 30 };

/* Adds the index-th of `count` ids to the message. */
static void list_id(Text id, size_t index, size_t count, Error *error) {
    if (index < LISTED_IDS) {
        error_append(error, "%s'%.*s'", index > 0 ? ", " : "", TEXT_ARGS(id));
    } else if (index == LISTED_IDS) {
        error_append(error, " and %zu more", count - LISTED_IDS);
    }
}

static Text row_id(const Table *table, size_t row, ColumnList columns, Buffer *scratch) {
    if (columns.count == 1) {
        return table_field(table, row, columns.index[0]);
    }
    scratch->length = 0;
    for (size_t i = 0; i < columns.count; i++) {
        buffer_add(scratch, table_field(table, row, columns.index[i]));
    }
    return buffer_text(scratch);
}

static bool is_stranger(const Placement *placement, size_t row) {
    return placement->unit[row] == NO_UNIT && placement->cells.kind[row] != CELL_RESIDUAL;
}

/* Whether its ids are 0 or 1, and so on up. */
static bool numbers_its_units(const Map *map) {
    const size_t units = map->weights.units;
    const size_t first = map->by_number[0] == 0;
    return map->by_number[first] == 1 && map->by_number[first + units - 1] == units;
}

/* Ids that the map lacks are an error, unless a GWT file has counted that many islands. */
static bool place_strangers(const PlacementRules *rules, Table *table, Placement *placement,
                            Buffer *scratch, Error *error) {
    Factor ids;
    if (!factor_build(table, rules->unit, &table->arena, &ids, error)) {
        return false;
    }
    uint32_t *const island = ARENA_ARRAY(&table->arena, uint32_t, ids.levels);
    if (island == NULL) {
        return error_memory(error);
    }
    for (size_t row = 0; row < table->rows; row++) {
        island[ids.level[row]] |= is_stranger(placement, row);
        if (is_stranger(placement, row) &&
            field_is_missing(row_id(table, row, rules->unit, scratch))) {
            return table_error(table, row, rules->unit.index[0], error, "the id is missing");
        }
    }
    size_t count = 0;
    for (size_t level = 0; level < ids.levels; level++) {
        island[level] = island[level] ? (uint32_t)++count : 0;
    }
    if (count > rules->map->unnamed) {
        error_format(error, false,
                     "%s: %zu id%s of column '%s' %s not in %s: ", table->header->source, count,
                     plural_ending(count), table->header->names[rules->unit.index[0]],
                     count == 1 ? "is" : "are", rules->map->header.source);
        for (size_t level = 0; level < ids.levels; level++) {
            if (island[level] > 0) {
                list_id(row_id(table, ids.first_row[level], rules->unit, scratch),
                        island[level] - 1, count, error);
            }
        }
        error_append(error,
                     "; its ids are like '%.*s': correct or remove these rows, or name the "
                     "right column with --unit",
                     TEXT_ARGS(map_id(rules->map, 0)));
        if (numbers_its_units(rules->map)) {
            error_append(error,
                         "; the file may hold positions and not ids, as spdep and PySAL write it "
                         "by default: then write it with ids, or make it with `neighbors`");
        }
        return false;
    }
    for (size_t row = 0; row < table->rows; row++) {
        if (is_stranger(placement, row)) {
            placement->unit[row] = (uint32_t)rules->map->weights.units + island[ids.level[row]] - 1;
        }
    }
    placement->islands = count;
    return true;
}

static bool match_ids(const PlacementRules *rules, Table *table, Placement *placement,
                      Error *error) {
    Buffer scratch = {0};
    bool strangers = false;
    for (size_t row = 0; row < table->rows; row++) {
        placement->unit[row] =
            placement->cells.kind[row] == CELL_RESIDUAL
                ? NO_UNIT
                : map_find(rules->map, row_id(table, row, rules->unit, &scratch));
        strangers = strangers || is_stranger(placement, row);
    }
    const bool ok = (!strangers || place_strangers(rules, table, placement, &scratch, error)) &&
                    (!scratch.failed || error_memory(error));
    buffer_free(&scratch);
    return ok;
}

/* Two stable sorts: by unit, then by group. */
static bool sort_rows(Table *table, size_t units, Placement *placement, Error *error) {
    Grouping by_unit;
    uint32_t *const group = ARENA_ARRAY(&table->arena, uint32_t, table->rows);
    if (group == NULL) {
        return error_memory(error);
    }
    if (!grouping_build(placement->unit, table->rows, units, &table->arena, &by_unit, error)) {
        return false;
    }
    const size_t placed = by_unit.first[units];
    for (size_t i = 0; i < placed; i++) {
        group[i] = placement->by.level[by_unit.member[i]];
    }
    if (!grouping_build(group, placed, placement->by.levels, &table->arena, &placement->rows,
                        error)) {
        return false;
    }
    for (size_t i = 0; i < placed; i++) {
        placement->rows.member[i] = by_unit.member[placement->rows.member[i]];
    }
    return true;
}

static bool check_repeats(const PlacementRules *rules, const Table *table,
                          const Placement *placement, Error *error) {
    const uint32_t *const rows = placement->rows.member;
    for (size_t i = 1; i < placement->rows.first[placement->by.levels]; i++) {
        if (placement->unit[rows[i]] == placement->unit[rows[i - 1]] &&
            placement->by.level[rows[i]] == placement->by.level[rows[i - 1]]) {
            const size_t column = rules->unit.index[0];
            return table_error(table, rows[i], column, error,
                               "'%.*s' has a row already, on line %zu; to fit each year or other "
                               "group by itself, name its column with --by",
                               TEXT_ARGS(table_field(table, rows[i], column)),
                               table_locate(table, rows[i - 1]).line);
        }
    }
    return true;
}

static bool place(const PlacementRules *rules, Table *table, Placement *placement, Error *error) {
    *placement = (Placement){.unit = ARENA_ARRAY(&table->arena, uint32_t, table->rows)};
    return (placement->unit != NULL || error_memory(error)) &&
           cells_read(table, rules->cells, &table->arena, &placement->cells, error) &&
           match_ids(rules, table, placement, error) &&
           factor_build(table, rules->by, &table->arena, &placement->by, error) &&
           sort_rows(table, rules->map->weights.units + placement->islands, placement, error) &&
           check_repeats(rules, table, placement, error);
}

static size_t group_size(const Placement *placement, size_t group) {
    return placement->rows.first[group + 1] - placement->rows.first[group];
}

/* How many regions the groups cut the map into, as states do; 0 if two groups overlap without
   having the same units. `home` gets the first group of each unit, from 1. */
static size_t count_regions(const Placement *placement, uint32_t *home) {
    size_t regions = 0;
    bool tidy = true;
    for (uint32_t group = 0; group < placement->by.levels; group++) {
        const uint32_t *const rows = placement->rows.member + placement->rows.first[group];
        const size_t size = group_size(placement, group);
        const uint32_t twin = size > 0 ? home[placement->unit[rows[0]]] : 0;
        regions += size > 0 && twin == 0;
        tidy = tidy && (twin == 0 || group_size(placement, twin - 1) == size);
        for (size_t i = 0; i < size; i++) {
            uint32_t *const own = &home[placement->unit[rows[i]]];
            tidy = tidy && *own == twin;
            *own = *own == 0 ? group + 1 : *own;
        }
    }
    return tidy ? regions : 0;
}

/* Lists the units that have no row in the group, and gives their number. */
static size_t find_absent(const Placement *placement, size_t group, size_t units,
                          uint32_t *absent) {
    size_t count = 0;
    size_t at = placement->rows.first[group];
    for (uint32_t unit = 0; group_size(placement, group) > 0 && unit < units; unit++) {
        if (at < placement->rows.first[group + 1] &&
            placement->unit[placement->rows.member[at]] == unit) {
            at++;
        } else {
            absent[count++] = unit;
        }
    }
    return count;
}

static bool refuse_absent(const Map *map, const uint32_t *absent, size_t count, bool can_fill,
                          Error *error) {
    error_format(error, false, "%zu unit%s of %s ha%s no row: ", count, plural_ending(count),
                 map->header.source, count == 1 ? "s" : "ve");
    for (size_t i = 0; i < count; i++) {
        list_id(map_id(map, absent[i]), i, count, error);
    }
    error_append(error, "; %s, or --absent drop to use the rest of the map",
                 can_fill ? "give --absent fill to add and impute them"
                          : "add rows that say which group they are in");
    return false;
}

/* A new row has its id, and the group, replicate and draw of a row that is there. */
static void add_row(const PlacementRules *rules, const Table *table, size_t like, uint32_t unit,
                    Buffer *out) {
    for (size_t column = 0; column < table->columns; column++) {
        if (column == rules->unit.index[0]) {
            buffer_add(out, map_id(rules->map, unit));
        } else if (column_list_has(rules->by, column) || column == rules->cells.replicate ||
                   column == rules->cells.draw) {
            buffer_add(out, table_field(table, like, column));
        }
        buffer_add_byte(out, column + 1 < table->columns ? '\t' : '\n');
    }
}

static bool fill_absent(const PlacementRules *rules, Table *table, Placement *placement,
                        uint32_t *absent, Error *error) {
    Buffer added = {0};
    size_t rows = table->rows;
    bool fits = true;
    for (size_t group = 0; fits && group < placement->by.levels; group++) {
        const size_t count = find_absent(placement, group, rules->map->weights.units, absent);
        for (size_t i = 0; fits && i < count; i++) {
            add_row(rules, table, placement->by.first_row[group], absent[i], &added);
            fits = ++rows <= LIMIT_TABLE_ROWS && rows * table->columns <= LIMIT_TABLE_FIELDS &&
                   table->text.length + added.length <= LIMIT_TABLE_BYTES;
        }
    }
    table_mark(table, table->rows, "the rows added by --absent fill", 1);
    buffer_add(&table->text, buffer_text(&added));
    table->text.failed |= added.failed;
    table->rows = rows;
    buffer_free(&added);
    return (fits || error_set(error,
                              "%s: --absent fill would make too large a table; split it by "
                              "group, or give --absent drop",
                              table->header->source)) &&
           table_index(table, error) && place(rules, table, placement, error);
}

static bool settle_absent(const PlacementRules *rules, Table *table, Placement *placement,
                          Error *error) {
    const size_t units = rules->map->weights.units;
    uint32_t *const home = ARENA_ARRAY(&table->arena, uint32_t, units + placement->islands);
    uint32_t *const absent = ARENA_ARRAY(&table->arena, uint32_t, units);
    if (home == NULL || absent == NULL) {
        return error_memory(error);
    }
    const size_t regions = count_regions(placement, home);
    size_t count = 0;
    for (uint32_t unit = 0; unit < units; unit++) {
        absent[count] = unit;
        count += home[unit] == 0;
    }
    if (regions > 0 && count == 0) {
        return true;
    }
    if (rules->absent == ABSENT_FILL && regions <= 1) {
        return fill_absent(rules, table, placement, absent, error);
    }
    if (count > 0) {
        refuse_absent(rules->map, absent, count, regions <= 1, error);
        error_prefix(error, "%s", table->header->source);
        return false;
    }
    for (size_t group = 0; group < placement->by.levels; group++) {
        count = find_absent(placement, group, units, absent);
        if (count > 0) {
            refuse_absent(rules->map, absent, count, true, error);
            placement_blame(placement, group, error);
            error_prefix(error, "%s", table->header->source);
            return false;
        }
    }
    return true;
}

bool placement_build(const PlacementRules *rules, Table *table, Placement *placement,
                     Error *error) {
    return place(rules, table, placement, error) &&
           (rules->absent == ABSENT_DROP || settle_absent(rules, table, placement, error));
}

void placement_blame(const Placement *placement, size_t group, Error *error) {
    const Factor *const by = &placement->by;
    for (size_t i = by->columns.count; i-- > 0;) {
        error_prefix(error, "%s %.*s", by->table->header->names[by->columns.index[i]],
                     TEXT_ARGS(factor_key(by, group, i)));
    }
}
