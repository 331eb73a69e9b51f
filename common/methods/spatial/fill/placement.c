#include "methods/spatial/fill/placement.h"

#include "frame/spelling.h"
#include "frame/styled.h"
#include "panel/absent.h"

enum { LISTED_IDS = 30 };

void placement_list_id(Text id, size_t index, size_t count, Error *error) {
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
                placement_list_id(row_id(table, ids.first_row[level], rules->unit, scratch),
                                  island[level] - 1, count, error);
            }
        }
        error_append(error,
                     "; its ids are like '%.*s': correct or remove these rows, or name the "
                     "right column with --unit",
                     TEXT_ARGS(map_id(rules->map, 0)));
        if (map_is_numbered(rules->map)) {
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
        const Text id = row_id(table, row, rules->unit, &scratch);
        /* Most tables are in the order of their ids, as the map is. */
        const uint32_t next = row > 0 ? placement->unit[row - 1] + 1 : 0;
        if (placement->cells.kind[row] == CELL_RESIDUAL) {
            placement->unit[row] = NO_UNIT;
        } else if (next < rules->map->weights.units && text_equal(id, map_id(rules->map, next))) {
            placement->unit[row] = next;
        } else {
            placement->unit[row] = map_find(rules->map, id);
        }
        strangers = strangers || is_stranger(placement, row);
    }
    const bool ok = (!strangers || place_strangers(rules, table, placement, &scratch, error)) &&
                    (!scratch.failed || error_memory(error));
    placement->units = rules->map->weights.units + placement->islands;
    buffer_free(&scratch);
    return ok;
}

/* With no map, the units are the table's own. */
static bool number_units(const PlacementRules *rules, Table *table, Placement *placement,
                         Error *error) {
    Factor ids;
    if (!factor_build(table, rules->unit, &table->arena, &ids, error)) {
        return false;
    }
    for (size_t row = 0; row < table->rows; row++) {
        placement->unit[row] =
            placement->cells.kind[row] == CELL_RESIDUAL ? NO_UNIT : ids.level[row];
    }
    placement->units = ids.levels;
    return true;
}

/* A stable sort of the listed rows by their keys, which leaves out those with none. */
static bool sort_by(const uint32_t *key, size_t keys, size_t count, Arena *arena, Grouping *rows,
                    Error *error) {
    const uint32_t *const before = rows->member;
    uint32_t *const listed = ARENA_ARRAY(arena, uint32_t, count);
    for (size_t i = 0; listed != NULL && i < count; i++) {
        listed[i] = key[before != NULL ? before[i] : i];
    }
    if (!(listed != NULL || error_memory(error)) ||
        !grouping_build(listed, count, keys, arena, rows, error)) {
        return false;
    }
    for (size_t i = 0; before != NULL && i < rows->first[keys]; i++) {
        rows->member[i] = before[rows->member[i]];
    }
    return true;
}

static bool sort_rows(Table *table, Placement *placement, Error *error) {
    const Panel *const panel = &placement->panel;
    Grouping *const rows = &placement->rows;
    Arena *const arena = &table->arena;
    return (panel->row_period == NULL ||
            sort_by(panel->row_period, panel->period_count, table->rows, arena, rows, error)) &&
           sort_by(placement->unit, placement->units, table->rows, arena, rows, error) &&
           sort_by(placement->by.level, placement->by.levels, rows->first[placement->units], arena,
                   rows, error);
}

static bool check_repeats(const PlacementRules *rules, const Table *table,
                          const Placement *placement, Error *error) {
    const uint32_t *const rows = placement->rows.member;
    const uint32_t *const period = placement->panel.row_period;
    for (size_t i = 1; rules->has_ids && i < placement->rows.first[placement->by.levels]; i++) {
        if (placement->unit[rows[i]] == placement->unit[rows[i - 1]] &&
            placement->by.level[rows[i]] == placement->by.level[rows[i - 1]] &&
            (period == NULL || period[rows[i]] == period[rows[i - 1]])) {
            const size_t column = rules->unit.index[0];
            return table_error(table, rows[i], column, error,
                               "'%.*s' has a row already, on line %zu; name a column of times "
                               "with --time, or of groups to fit one by one with --by",
                               TEXT_ARGS(table_field(table, rows[i], column)),
                               table_locate(table, rows[i - 1]).line);
        }
    }
    return true;
}

static bool read_cells(const PlacementRules *rules, Table *table, Placement *placement,
                       Error *error) {
    if (rules->time == NO_COLUMN) {
        return cells_read(table, rules->cells, &table->arena, &placement->cells, error);
    }
    const PanelColumns columns = {.unit = columns_join(rules->unit, rules->by, &table->arena),
                                  .time = rules->time,
                                  .cells = rules->cells};
    const bool ok = (!table->arena.failed || error_memory(error)) &&
                    panel_read_completed(table, &columns, (ColumnList){0}, &placement->panel,
                                         &placement->added, error);
    placement->cells = placement->panel.cells;
    return ok;
}

static bool place(const PlacementRules *rules, Table *table, Placement *placement, Error *error) {
    *placement = (Placement){0};
    if (!read_cells(rules, table, placement, error)) {
        return false;
    }
    placement->unit = ARENA_ARRAY(&table->arena, uint32_t, table->rows);
    return (placement->unit != NULL || error_memory(error)) &&
           (rules->map != NULL ? match_ids : number_units)(rules, table, placement, error) &&
           factor_build(table, rules->by, &table->arena, &placement->by, error) &&
           (rules->by.count == 0 || spelling_check(&placement->by, error)) &&
           sort_rows(table, placement, error) && check_repeats(rules, table, placement, error);
}

/* A unit that no period has is no part of a panel, unless it is asked for: then in each period. */
bool placement_build(const PlacementRules *rules, Table *table, Placement *placement,
                     Error *error) {
    const bool timed = rules->time != NO_COLUMN;
    if (rules->map == NULL || rules->absent == ABSENT_DROP ||
        (timed && rules->absent != ABSENT_FILL)) {
        return place(rules, table, placement, error);
    }
    PlacementRules by_period = *rules;
    by_period.by = columns_join(rules->by, (ColumnList){&by_period.time, timed}, &table->arena);
    by_period.time = NO_COLUMN;
    const size_t rows = table->rows;
    return place(&by_period, table, placement, error) &&
           placement_settle_absent(&by_period, table, placement, error) &&
           ((!timed && table->rows == rows) || place(rules, table, placement, error));
}

void placement_blame(const Placement *placement, size_t group, Error *error) {
    const Factor *const by = &placement->by;
    for (size_t i = by->columns.count; i-- > 0;) {
        error_prefix(error, "%s %.*s", by->table->header->names[by->columns.index[i]],
                     TEXT_ARGS(factor_key(by, group, i)));
    }
}
