/* From a map file's features to units. */
#include "io/geometry/geometry.h"

#include "io/import/gdal_module.h"

#include <math.h>

typedef struct {
    const MapRequest *request;
    Features features;
    Selection selection; /* its `keep` is NULL if all are kept */
    uint32_t *row_of;    /* each feature among the keys; NO_LEVEL if it is left out */
    uint32_t *feature_of;
    Factor ids;
    Arena arena;
} Reading;

static bool select_features(const GdalModule *gdal, const MapFile *map, Reading *reading,
                            Error *error) {
    const Where where = reading->request->where;
    Dataset attributes = {0};
    const bool ok = gdal->read_attributes(map, &attributes, error) &&
                    where.select(where.expression, &attributes.table, &reading->arena,
                                 &reading->selection, error);
    selection_note_missing(reading->request->observer, reading->selection.missing);
    const size_t rows = attributes.table.rows;
    table_free(&attributes.table);
    return ok && (rows == reading->features.ids.rows ||
                  error_set(error, "%s: it changed while it was read", reading->request->path));
}

static bool read_features(Reading *reading, Shapes *shapes, Error *error) {
    const MapRequest *const request = reading->request;
    const GdalModule *const gdal = gdal_module(request->path, "a map", error);
    MapFile *const map = gdal != NULL ? gdal->open(request->path, request->layer, error) : NULL;
    if (map == NULL) {
        return false;
    }
    const FeatureRequest features = {request->id, .observer = request->observer};
    shapes->layer = arena_printf(&shapes->keys.arena, "%s", gdal->layer_name(map));
    const bool ok =
        gdal->read_features(map, features, &reading->features, error) &&
        (request->where.expression == NULL || select_features(gdal, map, reading, error));
    gdal->close(map);
    return ok;
}

/* The parts of a feature's id, with that between them. */
static Text spell_id(const Table *parts, size_t feature, const char *between, Buffer *id) {
    id->length = 0;
    for (size_t part = 0; part < parts->columns; part++) {
        buffer_add_string(id, part > 0 ? between : "");
        buffer_add(id, table_field(parts, feature, part));
    }
    return buffer_text(id);
}

static bool check_id(const Reading *reading, size_t feature, Text id, Error *error) {
    const Table *const parts = &reading->features.ids;
    bool whole = true;
    for (size_t part = 0; part < parts->columns; part++) {
        whole &= table_field(parts, feature, part).length > 0;
    }
    return (whole && text_valid_length(id) == id.length) ||
           error_set(error, "%s, feature %zu: %s", reading->request->path, feature + 1,
                     whole ? "its id is not UTF-8; name a shapefile's encoding in a .cpg file "
                             "beside it, or choose another --id"
                           : "its id is empty; choose another --id, or leave such features out "
                             "with --where");
}

static bool list_keys(Reading *reading, Table *keys, Error *error) {
    const Table *const parts = &reading->features.ids;
    const size_t *const bytes = (const size_t *)reading->features.bytes.bytes;
    const bool *const keep = reading->selection.keep;
    reading->row_of = ARENA_ARRAY(&reading->arena, uint32_t, parts->rows);
    reading->feature_of = ARENA_ARRAY(&reading->arena, uint32_t, parts->rows);
    bool ok = !reading->arena.failed || error_memory(error);
    Buffer id = {0};
    for (uint32_t feature = 0; ok && feature < parts->rows; feature++) {
        const bool blank = spell_id(parts, feature, "", &id).length == 0 && bytes[feature] == 0;
        const bool kept = !blank && (keep == NULL || keep[feature]);
        reading->row_of[feature] = kept ? (uint32_t)keys->rows : NO_LEVEL;
        if (kept) {
            ok = check_id(reading, feature, buffer_text(&id), error);
            reading->feature_of[keys->rows] = feature;
            ids_join_words(id.bytes, id.length);
            table_put(keys, buffer_text(&id));
        }
    }
    ok = ok && (!id.failed || error_memory(error)) && table_check(keys, error);
    buffer_free(&id);
    return ok && (keys->rows > 0 ||
                  error_set(error, "%s: %s", reading->request->path,
                            keep != NULL ? "--where keeps no feature" : "it has no features"));
}

/* Joining 1 and 11 gives the same as joining 11 and 1. */
static bool check_parts(const Reading *reading, Error *error) {
    const Factor *const ids = &reading->ids;
    const Table *const parts = &reading->features.ids;
    Buffer spelled[2] = {0};
    bool ok = true;
    for (size_t row = 0; ok && row < ids->table->rows; row++) {
        const size_t earlier = ids->first_row[ids->level[row]];
        if (earlier != row) {
            const Text first = spell_id(parts, reading->feature_of[earlier], ", ", &spelled[0]);
            const Text own = spell_id(parts, reading->feature_of[row], ", ", &spelled[1]);
            ok =
                text_equal(first, own) ||
                error_set(error, "%s: '%.*s' and '%.*s' both give the id %.*s; choose another --id",
                          reading->request->path, TEXT_ARGS(first), TEXT_ARGS(own),
                          TEXT_ARGS(table_field(ids->table, row, 0)));
        }
    }
    buffer_free(&spelled[0]);
    buffer_free(&spelled[1]);
    return ok;
}

/* An id that was meant to be unique, such as a district's name, often is not. */
static bool note_merges(const Polygons *polygons, const Factor *ids, Arena *arena,
                        const Observer *observer, Error *error) {
    bool *const merged = ARENA_ARRAY(arena, bool, polygons->units);
    if (merged == NULL) {
        return error_memory(error);
    }
    for (size_t row = 0; row < ids->table->rows; row++) {
        merged[ids->level[row]] |= ids->first_row[ids->level[row]] != row;
    }
    polygons_note_units(polygons, merged, "features that share an id are one unit", observer);
    return true;
}

static bool sort_rings(Reading *reading, Shapes *shapes, Error *error) {
    const Factor *const ids = &reading->ids;
    Arena *const arena = &shapes->keys.arena;
    const Ring *const rings = (const Ring *)reading->features.rings.bytes;
    const size_t count = reading->features.rings.length / sizeof(Ring);
    uint32_t *const units = ARENA_ARRAY(&reading->arena, uint32_t, count);
    Ring *const sorted = ARENA_ARRAY(arena, Ring, count);
    Text *const names = ARENA_ARRAY(arena, Text, ids->levels);
    if (arena->failed || units == NULL) {
        return error_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t row = reading->row_of[rings[i].unit];
        units[i] = row != NO_LEVEL ? ids->level[row] : NO_LEVEL;
    }
    Grouping by_unit;
    if (!grouping_build(units, count, ids->levels, arena, &by_unit, error)) {
        return false;
    }
    const size_t kept = by_unit.first[ids->levels];
    for (size_t i = 0; i < kept; i++) {
        sorted[i] = rings[by_unit.member[i]];
        sorted[i].unit = units[by_unit.member[i]];
    }
    for (size_t unit = 0; unit < ids->levels; unit++) {
        names[unit] = factor_key(ids, unit, 0);
    }
    shapes->points = reading->features.points;
    reading->features.points = (Buffer){0};
    shapes->polygons = (Polygons){ids->levels, names,         (const Point *)shapes->points.bytes,
                                  sorted,      by_unit.first, reading->features.coordinates};
    return kept > 0 || error_set(error, "%s: it has no polygons", reading->request->path);
}

/* GeoJSON claims degrees by default, whatever it holds, so the numbers are asked first. */
static bool settle_coordinates(const MapRequest *request, Polygons *polygons, Error *error) {
    const Coordinates given =
        request->coordinates != NULL ? *request->coordinates : COORDINATES_UNSTATED;
    bool degrees = true;
    for (size_t r = 0; r < polygons->first_ring[polygons->units]; r++) {
        const Point *const points = polygons->points + polygons->rings[r].first;
        for (const Point *point = points; point < points + polygons->rings[r].count; point++) {
            if (!(fabs(point->x) < 1e100 && fabs(point->y) < 1e100)) {
                return error_set(error,
                                 "%s, unit %.*s: the point (%g, %g) is no place; repair the map",
                                 request->path, TEXT_ARGS(polygons->ids[polygons->rings[r].unit]),
                                 point->x, point->y);
            }
            degrees &= fabs(point->x) <= 361 && fabs(point->y) <= 91;
        }
    }
    if (!degrees || given != COORDINATES_UNSTATED) {
        polygons->coordinates = degrees ? given : COORDINATES_PLANAR;
    }
    return degrees || given != COORDINATES_LONLAT ||
           error_set(error, "%s: its coordinates are too large to be longitude and latitude",
                     request->path);
}

/* By how much an edge's end must move, if it is to go the short way across longitude 180. */
static double wrap(const Point *edge) {
    const double step = edge[1].x - edge[0].x;
    return step > 270 ? -360 : step < -270 ? 360 : 0;
}

/* A ring that was not cut at 180 jumps there and back, and is made whole. One round a pole jumps
   once; a band round the world has no width but for its jumps. Those two stay as they are. */
static void unwrap_ring(Point *points, size_t count) {
    double shift = 0;
    double length = 0;
    for (size_t i = 0; i + 1 < count; i++) {
        shift += wrap(points + i);
        length += fabs(points[i + 1].x - points[i].x + wrap(points + i));
    }
    for (size_t i = 0; shift == 0 && length > 0 && i + 1 < count; i++) {
        points[i + 1].x += wrap(points + i);
    }
}

static void unwrap_rings(Shapes *shapes) {
    const Polygons *const polygons = &shapes->polygons;
    const size_t count = polygons->first_ring[polygons->units];
    for (size_t r = 0; polygons->coordinates == COORDINATES_LONLAT && r < count; r++) {
        unwrap_ring((Point *)shapes->points.bytes + polygons->rings[r].first,
                    polygons->rings[r].count);
    }
}

bool shapes_read(const MapRequest *request, Shapes *shapes, Error *error) {
    *shapes = (Shapes){0};
    Reading reading = {request};
    const bool ok =
        table_start_named(&shapes->keys, "id", error) && read_features(&reading, shapes, error) &&
        list_keys(&reading, &shapes->keys, error) &&
        factor_build_column(&shapes->keys, 0, &reading.arena, &reading.ids, error) &&
        check_parts(&reading, error) && sort_rings(&reading, shapes, error) &&
        settle_coordinates(request, &shapes->polygons, error) &&
        note_merges(&shapes->polygons, &reading.ids, &reading.arena, request->observer, error);
    if (ok) {
        unwrap_rings(shapes);
    }
    features_free(&reading.features);
    arena_free(&reading.arena);
    return ok;
}

void shapes_free(Shapes *shapes) {
    table_free(&shapes->keys);
    buffer_free(&shapes->points);
}
