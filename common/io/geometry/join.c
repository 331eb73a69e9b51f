/* Which row of a table goes with which shape of a map. */
#include "io/geometry/geometry.h"

#include "io/export/typed.h"
#include "io/import/gdal_module.h"

enum { NAMED_STRAYS = 5 };

/* A shape's id as the map spells it, and as a weights file does, with underscores for blanks. */
enum { ID_SPELLED, ID_JOINED };

typedef struct {
    const Table *table;
    size_t key;
    const Observer *observer;
    Features features;
    Table spellings; /* a row for each feature */
    Factor ids;
    uint32_t *unit_of; /* each row */
    Grouping rows;     /* by unit */
    Buffer row_of;     /* of each feature to write, as uint32_t; NO_LEVEL if it has none */
    Buffer feature_of; /* likewise */
    Table joined;
} Join;

static bool spell_ids(Join *join, Error *error) {
    const Table *const parts = &join->features.ids;
    Buffer id = {0};
    bool ok = table_start_named(&join->spellings, "spelled,joined", error);
    for (size_t row = 0; ok && row < parts->rows; row++) {
        id.length = 0;
        for (size_t part = 0; part < parts->columns; part++) {
            buffer_add(&id, table_field(parts, row, part));
        }
        table_put(&join->spellings, buffer_text(&id));
        ids_join_words(id.bytes, id.length);
        table_put(&join->spellings, buffer_text(&id));
    }
    ok = ok && (!id.failed || error_memory(error)) && table_check(&join->spellings, error);
    buffer_free(&id);
    return ok;
}

static bool match_rows(Join *join, Error *error) {
    const Table *const table = join->table;
    Arena *const arena = &join->spellings.arena;
    join->unit_of = ARENA_ARRAY(arena, uint32_t, table->rows);
    if (join->unit_of == NULL) {
        return error_memory(error);
    }
    if (!factor_build_column(&join->spellings, ID_JOINED, arena, &join->ids, error)) {
        return false;
    }
    const size_t width = ids_width(&join->ids);
    for (size_t row = 0; row < table->rows; row++) {
        const Text id = table_field(table, row, join->key);
        join->unit_of[row] = id.length > 0 ? ids_find(&join->ids, width, id) : NO_UNIT;
    }
    const size_t units = join->ids.levels;
    if (!grouping_build(join->unit_of, table->rows, units, arena, &join->rows, error)) {
        return false;
    }
    const Text example = units > 0 ? table_field(&join->spellings, 0, ID_SPELLED) : text_of("");
    return join->rows.first[units] > 0 ||
           error_set(error,
                     "%s: no id is on the map, where they look like '%.*s'; name the table's "
                     "column with --unit, and the map's field with --id",
                     table->header->source, TEXT_ARGS(example));
}

static void add_pair(Join *join, uint32_t row, uint32_t feature) {
    buffer_add(&join->row_of, (Text){(const char *)&row, sizeof row});
    buffer_add(&join->feature_of, (Text){(const char *)&feature, sizeof feature});
}

static bool pair_shapes(Join *join, Error *error) {
    const size_t *const bytes = (const size_t *)join->features.bytes.bytes;
    const char *const source = join->table->header->source;
    size_t bare = 0;
    size_t repeated_bytes = 0;
    for (uint32_t feature = 0; feature < join->spellings.rows; feature++) {
        const uint32_t *const first = &join->rows.first[join->ids.level[feature]];
        if (first[0] == first[1]) {
            add_pair(join, NO_LEVEL, feature);
            bare++;
        } else {
            repeated_bytes += (first[1] - first[0] - 1) * bytes[feature];
        }
        if (repeated_bytes > LIMIT_TABLE_BYTES) {
            return error_set(error,
                             "%s: a copy of a shape for each of its rows passes the limit of %d "
                             "MB; keep fewer rows with --where",
                             source, LIMIT_TABLE_BYTES >> 20);
        }
        for (uint32_t at = first[0]; at < first[1]; at++) {
            add_pair(join, join->rows.member[at], feature);
        }
        if (!table_check_size(source, 0, join->row_of.length / sizeof(uint32_t),
                              join->table->columns, error)) {
            return false;
        }
    }
    if (bare > 0) {
        observer_note(join->observer,
                      "%zu of the map's %zu shapes have no row, so their fields are empty", bare,
                      join->spellings.rows);
    }
    return true;
}

static void add_strays(Join *join) {
    Buffer named = {0};
    size_t strays = 0;
    for (uint32_t row = 0; row < join->table->rows; row++) {
        if (join->unit_of[row] == NO_UNIT) {
            add_pair(join, row, NO_FEATURE);
            if (strays++ < NAMED_STRAYS) {
                buffer_printf(&named, "%s'%.*s'", strays > 1 ? ", " : "",
                              TEXT_ARGS(table_field(join->table, row, join->key)));
            }
        }
    }
    if (strays > 0 && !named.failed) {
        observer_note(join->observer, "%zu rows are not on the map, so they have no shape: %s%s",
                      strays, named.bytes, strays > NAMED_STRAYS ? ", ..." : "");
    }
    buffer_free(&named);
}

/* The id is spelled as on the map. */
static bool gather_rows(Join *join, Error *error) {
    const Table *const table = join->table;
    const uint32_t *const rows = (const uint32_t *)join->row_of.bytes;
    const uint32_t *const features = (const uint32_t *)join->feature_of.bytes;
    if (join->row_of.failed || join->feature_of.failed) {
        return error_memory(error);
    }
    if (!table_start(&join->joined, table->header, error)) {
        return false;
    }
    for (size_t i = 0; i < join->row_of.length / sizeof *rows; i++) {
        for (size_t column = 0; column < table->columns; column++) {
            if (column == join->key && features[i] != NO_FEATURE) {
                table_put_field(&join->joined, &join->spellings, features[i], ID_SPELLED);
            } else {
                table_put(&join->joined,
                          rows[i] != NO_LEVEL ? table_field(table, rows[i], column) : text_of(""));
            }
        }
    }
    for (size_t column = 0; column < table->columns; column++) {
        const bool key = column == join->key;
        join->joined.column[column].type = key ? COLUMN_TEXT : table->column[column].type;
        join->joined.column[column].settled = table->column[column].settled;
    }
    return table_check(&join->joined, error);
}

static bool join_map(const GdalModule *gdal, MapFile *map, const char *id, Join *join,
                     Error *error) {
    const FeatureRequest request = {id, .hold = true, .observer = join->observer};
    if (!gdal->read_features(map, request, &join->features, error) || !spell_ids(join, error) ||
        !match_rows(join, error) || !pair_shapes(join, error)) {
        return false;
    }
    add_strays(join);
    return gather_rows(join, error);
}

bool package_write(const Table *table, const Dataset *origin, const char *unit,
                   const MapRequest *request, Writer *writer, Error *error) {
    Join join = {table, .observer = request->observer};
    if (!header_require(table->header, unit, &join.key, error)) {
        error_append(error, "; name the one that holds the ids with --unit");
        return false;
    }
    const GdalModule *const gdal = gdal_module(request->path, "a map", error);
    MapFile *const map = gdal != NULL ? gdal->open(request->path, request->layer, error) : NULL;
    if (map == NULL) {
        return false;
    }
    TypedTable typed = {0};
    Buffer bytes = {0};
    const bool ok =
        join_map(gdal, map, request->id, &join, error) &&
        table_type(&join.joined, origin, &typed, error) &&
        gdal->write_package(map, &typed, (const uint32_t *)join.feature_of.bytes, &bytes, error) &&
        writer_drain(writer, &bytes, error);
    gdal->close(map);
    buffer_free(&bytes);
    arena_free(&typed.arena);
    features_free(&join.features);
    table_free(&join.spellings);
    table_free(&join.joined);
    buffer_free(&join.row_of);
    buffer_free(&join.feature_of);
    return ok;
}
