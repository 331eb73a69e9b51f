#include "methods/spatial/fill/placement.h"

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
        placement_list_id(map_id(map, absent[i]), i, count, error);
    }
    error_append(error, "; %s, or --absent drop to use the rest of the map",
                 can_fill ? "give --absent fill to add and impute them"
                          : "add rows that say which group they are in");
    return false;
}

/* A new row has its id, and what the rows of its group and its stream have in common. */
static void add_row(const PlacementRules *rules, const Table *table, size_t like, uint32_t unit,
                    Table *added) {
    for (size_t column = 0; column < table->columns; column++) {
        if (column == rules->unit.index[0]) {
            table_put(added, map_id(rules->map, unit));
        } else if (column_list_has(rules->by, column) || column == rules->cells.replicate ||
                   column == rules->cells.draw ||
                   column == header_find(table->header, STATUS_OF_COLUMN) ||
                   column == header_find(table->header, LEVEL_COLUMN)) {
            table_put_field(added, table, like, column);
        } else {
            table_put(added, text_of(""));
        }
    }
}

static bool fill_absent(const PlacementRules *rules, Table *table, const Placement *placement,
                        uint32_t *absent, Error *error) {
    Table added;
    bool ok = table_start(&added, table->header, error);
    table_mark(&added, 0, "the rows added by --absent fill", 1);
    for (size_t group = 0; ok && group < placement->by.levels; group++) {
        const size_t count = find_absent(placement, group, rules->map->weights.units, absent);
        ok = table_check_size(table->header->source, 0, table->rows + added.rows + count,
                              table->columns, error);
        if (!ok) {
            error_append(error, ". It is with --absent fill; split it, or give --absent drop");
        }
        for (size_t i = 0; ok && i < count; i++) {
            add_row(rules, table, placement->by.first_row[group], absent[i], &added);
        }
    }
    ok = ok && table_check(&added, error) && table_append(table, &added, error);
    table_free(&added);
    return ok;
}

bool placement_settle_absent(const PlacementRules *rules, Table *table, const Placement *placement,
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
