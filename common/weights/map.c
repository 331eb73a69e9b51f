#include "weights/map.h"

#include "frame/column.h"

#include <math.h>

typedef struct {
    const Table *table;
    size_t ends[2];      /* the columns `from` and `to` */
    uint32_t *listed[2]; /* for each of their entries: its row among the ids, plus 1 */
    size_t weight;       /* NO_COLUMN if all are 1 */
    double *values;
    WeightLink *links; /* between rows of the ids, until those are sorted */
    size_t count;
} Links;

/* NO_UNIT where the field is empty. */
static uint32_t list_id(const Links *links, size_t end, size_t row, Map *map) {
    const Column *const column = &links->table->column[links->ends[end]];
    const uint32_t code = column_code(column, row);
    uint32_t *const known = &links->listed[end][code];
    if (*known == 0 && column_entry(column, code).length > 0) {
        Column *const ids = &map->mentions.column[0];
        *known = column_enter(ids, column_entry(column, code)) + 1;
        column_add(ids, *known - 1, ids->entries - ids->rows);
    }
    return *known - 1;
}

static bool add_link(Links *links, size_t row, Map *map, Error *error) {
    const Table *const table = links->table;
    const uint32_t from = list_id(links, 0, row, map);
    const double weight = links->values != NULL ? links->values[row] : 1;
    /* R writes NA for both an island's neighbour and its weight. */
    const bool none = isnan(weight) && field_is_missing(table_field(table, row, links->ends[1]));
    const uint32_t to = none ? NO_UNIT : list_id(links, 1, row, map);
    map->unnamed += from == NO_UNIT;
    if (to == NO_UNIT || (weight == 0 && from != NO_UNIT)) {
        return true;
    }
    if (from == NO_UNIT) {
        return table_error(table, row, links->ends[0], error, "the id is missing");
    }
    if (from == to) {
        return table_error(table, row, NO_COLUMN, error,
                           "'%.*s' is its own neighbour; remove that link",
                           TEXT_ARGS(table_field(table, row, links->ends[0])));
    }
    links->links[links->count++] = (WeightLink){from, to, weight};
    return (weight >= 1e-100 && weight <= 1e100) ||
           table_error(table, row, links->weight, error,
                       "a weight must be 0, or lie between 1e-100 and 1e100");
}

/* Whether both columns have the same entries, each once, as they have from a GAL or GWT file. */
static bool share_entries(const Column *from, const Column *to) {
    return !from->repeats && from->entries == to->entries &&
           text_equal(buffer_text(&from->text), buffer_text(&to->text));
}

static bool start_links(const Table *table, Arena *arena, Links *links, Error *error) {
    *links = (Links){table, .weight = header_find(table->header, "weight")};
    if (!header_require(table->header, "from", &links->ends[0], error) ||
        !header_require(table->header, "to", &links->ends[1], error)) {
        return false;
    }
    for (size_t end = 0; end < 2; end++) {
        links->listed[end] = ARENA_ARRAY(arena, uint32_t, table->column[links->ends[end]].entries);
    }
    if (share_entries(&table->column[links->ends[0]], &table->column[links->ends[1]])) {
        links->listed[1] = links->listed[0];
    }
    links->links = ARENA_ARRAY(arena, WeightLink, table->rows);
    if (arena->failed) {
        return error_memory(error);
    }
    if (links->weight != NO_COLUMN) {
        links->values = table_number_array(table, links->weight, NULL, arena, error);
    }
    return links->weight == NO_COLUMN || links->values != NULL;
}

static bool number_units(Links *links, Map *map, Error *error) {
    Table *const listed = &map->mentions;
    listed->rows = listed->column[0].rows;
    if (!table_check(listed, error) ||
        !factor_build_column(listed, 0, &listed->arena, &map->ids, error)) {
        return false;
    }
    map->id_width = ids_width(&map->ids);
    const uint32_t *const unit = map->ids.level;
    for (WeightLink *link = links->links; link < links->links + links->count; link++) {
        *link = (WeightLink){unit[link->from], unit[link->to], link->value};
    }
    return listed->rows > 0 || error_set(error, "%s: has no units", map->header.source);
}

bool map_from_links(const Table *table, Map *map, Error *error) {
    static const char *const names[] = {"id"};
    *map = (Map){.header = {"", "", (const char **)names, 1, '\t'}};
    if (!table_start(&map->mentions, &map->header, error)) {
        return false;
    }
    const char *const source = table->header->source;
    map->header.source = arena_string(&map->mentions.arena, source, strlen(source));
    Arena scratch = {0};
    Links links;
    bool ok = start_links(table, &scratch, &links, error);
    Column *const ids = &map->mentions.column[0];
    ids->distinct = true;
    /* Shared entries are listed once each, so none need be looked up. */
    ids->repeats = links.listed[0] == links.listed[1];
    for (size_t row = 0; ok && row < table->rows; row++) {
        ok = add_link(&links, row, map, error);
    }
    ids->repeats &= links.listed[0] != links.listed[1];
    ok = ok && number_units(&links, map, error) &&
         weights_build(map->mentions.rows, links.links, links.count, &map->mentions.arena,
                       &map->weights, error);
    arena_free(&scratch);
    return ok;
}

void map_free(Map *map) {
    table_free(&map->mentions);
}

bool map_is_numbered(const Map *map) {
    const size_t last = map->weights.units - 1;
    const size_t first = text_plain_number(map_id(map, 0));
    return first <= 1 && text_plain_number(map_id(map, last)) == first + last;
}
