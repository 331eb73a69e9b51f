#include "io/geometry/polygon_read.h"

#include "io/geometry/polygon_report.h"
#include "weights/map.h"

#include <cpl_string.h>
#include <math.h>
#include <ogr_srs_api.h>

enum { KEY_ID, KEY_PARTS, KEY_COLUMNS };

typedef struct {
    const MapFile *map;
    PolygonStore *store;
    IdFields id;
    size_t number; /* of the feature in the file, from 1 */
    uint32_t kept;
    Buffer parts;
} Reading;

/* Parsing the other attributes would take longer than the shapes. */
static void ignore_other_fields(const Reading *reading) {
    OGRFeatureDefnH definition = OGR_L_GetLayerDefn(reading->map->layer);
    char **ignored = NULL;
    for (int field = 0; field < OGR_FD_GetFieldCount(definition); field++) {
        bool needed = false;
        for (size_t i = 0; i < reading->id.count; i++) {
            needed |= reading->id.field[i] == field;
        }
        if (!needed) {
            ignored =
                CSLAddString(ignored, OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(definition, field)));
        }
    }
    OGR_L_SetIgnoredFields(reading->map->layer, (const char **)ignored);
    CSLDestroy(ignored);
}

static bool add_key(Reading *reading, OGRFeatureH feature, Error *error) {
    Buffer *const keys = &reading->store->keys.text;
    Buffer *const parts = &reading->parts;
    parts->length = 0;
    for (size_t i = 0; i < reading->id.count; i++) {
        const size_t start = parts->length;
        gdal_add_field(feature, reading->id.field[i], parts);
        if (parts->length == start) {
            return error_set(error, "its id is empty; choose another --id, or leave such features "
                                    "out with --where");
        }
        /* Blanks separate the ids of a GAL file. */
        for (size_t at = start; at < parts->length; at++) {
            buffer_add_byte(keys, (char)(parts->bytes[at] == ' ' ? '_' : parts->bytes[at]));
        }
        buffer_add_string(parts, i + 1 < reading->id.count ? ", " : "");
    }
    const Text text = buffer_text(parts);
    if (text_valid_length(text) < text.length) {
        return error_set(error, "its id is not UTF-8; name a shapefile's encoding in a .cpg file "
                                "beside it, or choose another --id");
    }
    buffer_add_byte(keys, '\t');
    buffer_add(keys, text);
    buffer_add_byte(keys, '\n');
    return true;
}

static bool add_ring(Reading *reading, OGRGeometryH shape, bool hole, Error *error) {
    Buffer *const store = &reading->store->points;
    const size_t first = store->length / sizeof(Point);
    size_t count = (size_t)OGR_G_GetPointCount(shape);
    if (count == 0) {
        return true;
    }
    if (first + count >= LIMIT_MAP_POINTS) {
        return error_set(error, "the map has more than %d points; simplify it", LIMIT_MAP_POINTS);
    }
    if (!buffer_reserve(store, (count + 1) * sizeof(Point))) {
        return error_memory(error);
    }
    Point *const points = (Point *)store->bytes + first;
    OGR_G_GetPoints(shape, &points->x, sizeof(Point), &points->y, sizeof(Point), NULL, 0);
    for (size_t i = 0; i < count; i++) {
        if (!(fabs(points[i].x) < 1e100 && fabs(points[i].y) < 1e100)) {
            return error_set(error, "the point (%g, %g) is no place; repair the map", points[i].x,
                             points[i].y);
        }
    }
    if (points[0].x != points[count - 1].x || points[0].y != points[count - 1].y) {
        points[count++] = points[0];
    }
    store->length += count * sizeof(Point);
    const Ring ring = {(uint32_t)first, (uint32_t)count, reading->kept, hole};
    buffer_add(&reading->store->rings, (Text){(const char *)&ring, sizeof ring});
    return true;
}

/* Lines, which repairing a polygon often leaves beside it, are passed over. */
static bool add_shape(Reading *reading, OGRGeometryH shape, Error *error) {
    const OGRwkbGeometryType type = wkbFlatten(OGR_G_GetGeometryType(shape));
    if (type == wkbPoint) {
        return OGR_G_IsEmpty(shape) || add_ring(reading, shape, false, error);
    }
    if (type == wkbCurvePolygon) {
        OGRGeometryH straight = OGR_G_GetLinearGeometry(shape, 0, NULL);
        const bool added = straight == NULL || add_shape(reading, straight, error);
        OGR_G_DestroyGeometry(straight);
        return added;
    }
    const bool rings = type == wkbPolygon || type == wkbTriangle;
    const int count = OGR_G_GetGeometryCount(shape);
    for (int i = 0; i < count; i++) {
        OGRGeometryH part = OGR_G_GetGeometryRef(shape, i);
        if (!(rings ? add_ring(reading, part, i > 0, error) : add_shape(reading, part, error))) {
            return false;
        }
    }
    return true;
}

static bool has_id(Reading *reading, OGRFeatureH feature) {
    reading->parts.length = 0;
    for (size_t i = 0; i < reading->id.count; i++) {
        gdal_add_field(feature, reading->id.field[i], &reading->parts);
    }
    return reading->parts.length > 0;
}

static bool add_feature(Reading *reading, OGRFeatureH feature, Error *error) {
    OGRGeometryH shape = OGR_F_GetGeometryRef(feature);
    if (shape == NULL && !has_id(reading, feature)) {
        return true; /* an empty row */
    }
    if (reading->kept == LIMIT_MAP_UNITS) {
        return error_set(error, "%s: more than %d features", reading->map->path, LIMIT_MAP_UNITS);
    }
    if (!add_key(reading, feature, error) || (shape != NULL && !add_shape(reading, shape, error))) {
        error_prefix(error, "%s, feature %zu", reading->map->path, reading->number);
        return false;
    }
    reading->kept++;
    return true;
}

static bool read_features(Reading *reading, const PolygonRequest *request, Error *error) {
    const MapFile *const map = reading->map;
    OGR_L_ResetReading(map->layer);
    bool ok = true;
    for (OGRFeatureH feature; ok && (feature = OGR_L_GetNextFeature(map->layer)) != NULL;) {
        const size_t index = reading->number++;
        if (request->keep == NULL || (index < request->features && request->keep[index])) {
            ok = add_feature(reading, feature, error);
        }
        OGR_F_Destroy(feature);
        observer_progress(request->observer, "features", reading->number, 0);
    }
    const PolygonStore *const store = reading->store;
    if (!ok || !gdal_check(map->path, error)) {
        return false;
    }
    if (store->keys.text.failed || store->rings.failed || reading->parts.failed) {
        return error_memory(error);
    }
    if (reading->kept == 0) {
        return error_set(error, "%s: %s", map->path,
                         reading->number > 0 ? "--where keeps no feature" : "it has no features");
    }
    return store->rings.length > 0 || error_set(error, "%s: it has no polygons", map->path);
}

/* Joining 1 and 11 gives the same as joining 11 and 1. */
static bool check_parts(const Table *keys, const Factor *ids, const char *path, Error *error) {
    for (size_t row = 0; row < keys->rows; row++) {
        const Text first = table_field(keys, ids->first_row[ids->level[row]], KEY_PARTS);
        const Text parts = table_field(keys, row, KEY_PARTS);
        if (!text_equal(first, parts)) {
            return error_set(error,
                             "%s: '%.*s' and '%.*s' both give the id %.*s; choose another "
                             "--id",
                             path, TEXT_ARGS(first), TEXT_ARGS(parts),
                             TEXT_ARGS(table_field(keys, row, KEY_ID)));
        }
    }
    return true;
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

static bool sort_rings(PolygonStore *store, const Factor *ids, Error *error) {
    Arena *const arena = &store->keys.arena;
    const Ring *const rings = (const Ring *)store->rings.bytes;
    const size_t count = store->rings.length / sizeof(Ring);
    uint32_t *const units = ARENA_ARRAY(arena, uint32_t, count);
    Ring *const sorted = ARENA_ARRAY(arena, Ring, count);
    Text *const names = ARENA_ARRAY(arena, Text, ids->levels);
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        units[i] = ids->level[rings[i].unit];
    }
    Grouping by_unit;
    if (!grouping_build(units, count, ids->levels, arena, &by_unit, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        sorted[i] = rings[by_unit.member[i]];
        sorted[i].unit = units[by_unit.member[i]];
    }
    for (size_t unit = 0; unit < ids->levels; unit++) {
        names[unit] = factor_key(ids, unit, 0);
    }
    store->polygons =
        (Polygons){ids->levels, names, (const Point *)store->points.bytes, sorted, by_unit.first};
    return true;
}

static bool could_be_degrees(const PolygonStore *store) {
    const Point *const points = (const Point *)store->points.bytes;
    for (size_t i = 0; i < store->points.length / sizeof(Point); i++) {
        if (fabs(points[i].x) > 361 || fabs(points[i].y) > 91) {
            return false;
        }
    }
    return true;
}

/* GeoJSON claims degrees by default, whatever it holds, so the numbers are asked first. */
static bool settle_coordinates(const MapFile *map, Coordinates given, PolygonStore *store,
                               Error *error) {
    Coordinates *const coordinates = &store->polygons.coordinates;
    if (!could_be_degrees(store)) {
        *coordinates = COORDINATES_PLANAR;
        return given != COORDINATES_LONLAT ||
               error_set(error, "%s: its coordinates are too large to be longitude and latitude",
                         map->path);
    }
    OGRSpatialReferenceH system = OGR_L_GetSpatialRef(map->layer);
    const char *const name = system != NULL ? OSRGetName(system) : NULL;
    /* A GeoPackage must name a system, and has "Undefined geographic SRS" for none. */
    if (given != COORDINATES_UNSTATED || name == NULL || STARTS_WITH_CI(name, "Undefined")) {
        *coordinates = given;
    } else {
        *coordinates = OSRIsGeographic(system) ? COORDINATES_LONLAT : COORDINATES_PLANAR;
    }
    return true;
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

static void unwrap_rings(PolygonStore *store) {
    const Polygons *const polygons = &store->polygons;
    const size_t count = polygons->first_ring[polygons->units];
    for (size_t r = 0; polygons->coordinates == COORDINATES_LONLAT && r < count; r++) {
        unwrap_ring((Point *)store->points.bytes + polygons->rings[r].first,
                    polygons->rings[r].count);
    }
}

bool polygons_read(const MapFile *map, const PolygonRequest *request, PolygonStore *store,
                   Error *error) {
    static const char *key_names[KEY_COLUMNS] = {"id", "parts"};
    *store = (PolygonStore){.header = {map->path, "", key_names, KEY_COLUMNS, '\t'}};
    Table *const keys = &store->keys;
    keys->header = &store->header;
    Reading reading = {.map = map, .store = store};
    if (!map_file_id_fields(reading.map, request->id, &reading.id, error)) {
        return false;
    }
    ignore_other_fields(&reading);
    const bool read = read_features(&reading, request, error);
    buffer_free(&reading.parts);
    keys->rows = reading.kept;
    Factor ids;
    if (!read || !table_index(keys, error) ||
        !factor_build_column(keys, KEY_ID, &keys->arena, &ids, error) ||
        !check_parts(keys, &ids, map->path, error) || !sort_rings(store, &ids, error) ||
        !settle_coordinates(map, request->coordinates, store, error)) {
        return false;
    }
    unwrap_rings(store);
    return note_merges(&store->polygons, &ids, &keys->arena, request->observer, error);
}

void polygons_free(PolygonStore *store) {
    table_free(&store->keys);
    buffer_free(&store->points);
    buffer_free(&store->rings);
}
