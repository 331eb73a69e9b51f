#include "methods/spatial/fill/placement.h"

ColumnList columns_join(ColumnList first, ColumnList second, Arena *arena) {
    ColumnList both = {ARENA_ARRAY(arena, size_t, first.count + second.count), 0};
    for (size_t i = 0; both.index != NULL && i < first.count + second.count; i++) {
        const size_t column = i < first.count ? first.index[i] : second.index[i - first.count];
        if (!column_list_has(both, column)) {
            both.index[both.count++] = column;
        }
    }
    return both;
}

/* Whether one of the words of the name, such as INTPTLON10 or center_lat, is one of these. */
static bool is_named_as(const char *name, const char *const *words) {
    for (; *words != NULL; words++) {
        const size_t length = strlen(*words);
        for (const char *at = name; strlen(at) >= length; at++) {
            const char after = (char)(at[length] | 0x20);
            if (text_equal_folded((Text){at, length}, text_of(*words)) &&
                (after < 'a' || after > 'z')) {
                return true;
            }
        }
    }
    return false;
}

static bool find_coords(const char *names, Table *table, PlacementRules *rules, Error *error) {
    static const char *const EAST[] = {"lon", "lng", "long", "longitude", NULL};
    static const char *const NORTH[] = {"lat", "latitude", NULL};
    if (!header_require_list(table->header, names, &table->arena, &rules->coords, error)) {
        return false;
    }
    size_t *const index = rules->coords.index;
    if (rules->coords.count != 2 || index[0] == index[1]) {
        return error_usage(error, "--coords wants two columns, such as lon,lat; not '%s'", names);
    }
    if (is_named_as(table->header->names[index[0]], NORTH)) {
        const size_t north = index[0];
        index[0] = index[1];
        index[1] = north;
    }
    rules->degrees = is_named_as(table->header->names[index[0]], EAST) &&
                     is_named_as(table->header->names[index[1]], NORTH);
    return true;
}

static bool find_unit(const SpatialOptions *options, Table *table, PlacementRules *rules,
                      Error *error) {
    const Header *const header = table->header;
    const char *names = options->unit;
    if (names == NULL && header_find(header, "id") == NO_COLUMN) {
        if (options->time != NULL && header_find(header, "host") != NO_COLUMN) {
            names = "host";
        } else if (rules->map == NULL) {
            rules->unit = rules->coords;
            return true;
        }
    }
    rules->has_ids = true;
    if (!header_require_list(header, names != NULL ? names : "id", &table->arena, &rules->unit,
                             error)) {
        error_append(error, "; name the column of the map's ids with --unit");
        return false;
    }
    return true;
}

static bool is_on_map(const PlacementRules *rules, const Table *table, ColumnList columns) {
    Buffer id = {0};
    for (size_t i = 0; i < columns.count; i++) {
        buffer_add(&id, table_field(table, 0, columns.index[i]));
    }
    const bool found = map_find(rules->map, buffer_text(&id)) != NO_UNIT;
    buffer_free(&id);
    return found;
}

/* A series' key may have more columns than its place, as host,origin has. The place is then the
   first, and each value of the others is a map of its own. */
static void split_key(Table *table, PlacementRules *rules) {
    ColumnList *const unit = &rules->unit;
    unit->count -= unit->count > 1 && unit->index[unit->count - 1] == rules->time;
    size_t origin = header_find(table->header, "origin");
    const bool pair = panel_host_part(table->header, *unit) != NO_COLUMN;
    if (unit->count > 1 && rules->has_ids && table->rows > 0 &&
        (pair || (rules->map != NULL && !is_on_map(rules, table, *unit)))) {
        rules->by =
            columns_join(rules->by, (ColumnList){unit->index + 1, unit->count - 1}, &table->arena);
        unit->count = 1;
    } else if (origin != NO_COLUMN && unit->index[0] == header_find(table->header, "host")) {
        rules->by = columns_join(rules->by, (ColumnList){&origin, 1}, &table->arena);
    }
}

bool placement_rules_find(const Plan *plan, Table *table, PlacementRules *rules, Error *error) {
    const SpatialOptions *const options = plan->options;
    const Header *const header = table->header;
    *rules = (PlacementRules){.map = plan->has_map ? &plan->map : NULL,
                              .time = NO_COLUMN,
                              .degrees = plan->degrees,
                              .absent = (AbsentRule)options->absent};
    if ((options->coords != NULL && !find_coords(options->coords, table, rules, error)) ||
        !find_unit(options, table, rules, error) ||
        !header_require_list(header, options->by, &table->arena, &rules->by, error) ||
        (options->time != NULL && !header_require(header, options->time, &rules->time, error))) {
        return false;
    }
    const ColumnNames *const names = &plan->run->columns;
    bool counts = names->counts == COUNTS_YES;
    if (rules->time != NO_COLUMN) {
        split_key(table, rules);
        const ColumnList key = columns_join(rules->unit, rules->by, &table->arena);
        if (column_list_has(key, rules->time)) {
            return error_usage(error, "'%s' cannot be both the time and a group", options->time);
        }
        counts |= names->counts == COUNTS_IF_PAIRS && panel_host_part(header, key) != NO_COLUMN;
    }
    const bool named = options->formula != NULL || names->value != NULL;
    return (!table->arena.failed || error_memory(error)) &&
           cell_columns_find(header, named ? plan->formula.variables[0].column : NULL, counts,
                             &rules->cells, error);
}
