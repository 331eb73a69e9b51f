#include "io/export/join.h"

#include "io/import/gdal_lazy.h"
#include "io/text/scan.h"
#include "weights/map.h"

enum { NAMED_STRAYS = 5 };

/* A shape's id as the map spells it, and as a weights file does, with underscores for blanks. */
enum { ID_SPELLED, ID_JOINED, ID_COLUMNS };

typedef struct {
    const Table *table;
    size_t key;
    Dataset ids; /* of each shape */
    Map index;   /* of the ids, for map_find: it has no links */
    uint32_t *unit_of;
    Grouping rows; /* by unit */
} Matching;

static void add_feature(Buffer *list, OGRFeatureH feature) {
    buffer_add(list, (Text){(const char *)&feature, sizeof feature});
}

static OGRFeatureH shape_at(const Joined *joined, size_t index) {
    return ((OGRFeatureH *)joined->shapes.bytes)[index];
}

static bool read_shapes(MapJoin join, Joined *joined, Dataset *ids, Error *error) {
    IdFields id;

    if (!map_file_id_fields(&joined->map, join.id, &id, error) ||
        !dataset_begin(ids, join.path, 0, ID_COLUMNS, error)) {
        return false;
    }
    for (OGRFeatureH shape = NULL; (shape = OGR_L_GetNextFeature(joined->map.layer)) != NULL;) {
        add_feature(&joined->shapes, shape);
        for (size_t column = 0; column < ID_COLUMNS; column++) {
            Buffer *const text = &ids->table.text;
            const size_t start = text->length;
            for (size_t i = 0; i < id.count; i++) {
                gdal_add_field(shape, id.field[i], text);
            }
            if (column == ID_JOINED && text->length > start) {
                scan_replace(text->bytes + start, text->length - start, ' ', '_');
            }
            dataset_end_field(ids, column);
        }
    }
    return gdal_check(join.path, error) && (!joined->shapes.failed || error_memory(error)) &&
           dataset_finish(ids, error);
}

static bool match_rows(Matching *matching, Error *error) {
    const Table *const table = matching->table;
    Table *const ids = &matching->ids.table;
    matching->unit_of = ARENA_ARRAY(&ids->arena, uint32_t, table->rows);
    if (matching->unit_of == NULL) {
        return error_memory(error);
    }
    if (!factor_build_column(ids, ID_JOINED, &ids->arena, &matching->index.ids, error)) {
        return false;
    }
    for (size_t shape = 0; shape < ids->rows; shape++) {
        const Text id = table_field(ids, shape, ID_SPELLED);
        if (id.length > 1 && id.start[0] == '0') {
            matching->index.id_width = id.length;
        }
    }
    for (size_t row = 0; row < table->rows; row++) {
        const Text id = table_field(table, row, matching->key);
        matching->unit_of[row] = id.length > 0 ? map_find(&matching->index, id) : NO_LEVEL;
    }
    const size_t units = matching->index.ids.levels;
    if (!grouping_build(matching->unit_of, table->rows, units, &ids->arena, &matching->rows,
                        error)) {
        return false;
    }
    if (matching->rows.first[units] > 0) {
        return true;
    }
    return error_set(error,
                     "%s: no id is on the map, where they look like '%.*s'; name the table's "
                     "column with --unit, and the map's field with --id",
                     table->header->source,
                     TEXT_ARGS(ids->rows > 0 ? table_field(ids, 0, ID_SPELLED) : text_of("")));
}

/* With NO_LEVEL for a row, all but the id is empty. */
static void add_row(const Matching *matching, uint32_t row, Text id, OGRFeatureH shape,
                    Joined *joined) {
    for (size_t column = 0; column < matching->table->columns; column++) {
        if (column == matching->key || row != NO_LEVEL) {
            buffer_add(&joined->rows.table.text,
                       column == matching->key ? id : table_field(matching->table, row, column));
        }
        dataset_end_field(&joined->rows, column);
    }
    add_feature(&joined->shape_of, shape);
}

static bool add_shapes(const Matching *matching, const Observer *observer, Joined *joined,
                       Error *error) {
    const Table *const ids = &matching->ids.table;
    size_t bare = 0;
    size_t repeated_bytes = 0;
    for (size_t i = 0; i < ids->rows && dataset_fits(&joined->rows); i++) {
        OGRFeatureH shape = shape_at(joined, i);
        OGRGeometryH geometry = OGR_F_GetGeometryRef(shape);
        const uint32_t *const first = &matching->rows.first[matching->index.ids.level[i]];
        if (first[0] == first[1]) {
            add_row(matching, NO_LEVEL, table_field(ids, i, ID_SPELLED), shape, joined);
            bare++;
        } else if (geometry != NULL) {
            repeated_bytes += (first[1] - first[0] - 1) * OGR_G_WkbSizeEx(geometry);
        }
        if (repeated_bytes > LIMIT_TABLE_BYTES) {
            return error_set(error,
                             "%s: a copy of a shape for each of its rows passes the limit of %d "
                             "MB; keep fewer rows with --where",
                             matching->table->header->source, LIMIT_TABLE_BYTES >> 20);
        }
        for (uint32_t at = first[0]; at < first[1]; at++) {
            add_row(matching, matching->rows.member[at], table_field(ids, i, ID_SPELLED), shape,
                    joined);
        }
    }
    if (bare > 0) {
        observer_note(observer,
                      "%zu of the map's %zu shapes have no row, so their fields are empty", bare,
                      ids->rows);
    }
    return true;
}

static void add_strays(const Matching *matching, const Observer *observer, Joined *joined) {
    Buffer named = {0};
    size_t strays = 0;
    for (uint32_t row = 0; row < matching->table->rows; row++) {
        const Text id = table_field(matching->table, row, matching->key);
        if (matching->unit_of[row] == NO_LEVEL) {
            add_row(matching, row, id, NULL, joined);
            if (strays++ < NAMED_STRAYS) {
                buffer_printf(&named, "%s'%.*s'", strays > 1 ? ", " : "", TEXT_ARGS(id));
            }
        }
    }
    if (strays > 0 && !named.failed) {
        observer_note(observer, "%zu rows are not on the map, so they have no shape: %s%s", strays,
                      named.bytes, strays > NAMED_STRAYS ? ", ..." : "");
    }
    buffer_free(&named);
}

bool join_map(const Table *table, MapJoin join, const Observer *observer, Joined *joined,
              Error *error) {
    *joined = (Joined){0};
    Matching matching = {.table = table};
    if (!header_require(table->header, join.unit, &matching.key, error)) {
        error_append(error, "; name the one that holds the ids with --unit");
        return false;
    }
    bool ok = map_file_open(join.path, join.layer, &joined->map, error) &&
              read_shapes(join, joined, &matching.ids, error) && match_rows(&matching, error) &&
              dataset_copy_header(&joined->rows, table->header, table->rows, error) &&
              add_shapes(&matching, observer, joined, error);
    if (ok) {
        add_strays(&matching, observer, joined);
        ok = (!joined->shape_of.failed || error_memory(error)) &&
             dataset_finish(&joined->rows, error);
    }
    table_free(&matching.ids.table);
    return ok;
}

void joined_free(Joined *joined) {
    for (size_t i = 0; i < joined->shapes.length / sizeof(OGRFeatureH); i++) {
        OGR_F_Destroy(shape_at(joined, i));
    }
    map_file_close(&joined->map);
    buffer_free(&joined->shapes);
    buffer_free(&joined->shape_of);
    table_free(&joined->rows.table);
}
