#include "io/modules/gdal/layer.h"

#include "weights/weights.h"

#include <ogr_srs_api.h>

enum { MOST_ID_FIELDS = 16, LIMIT_MAP_POINTS = 250000000 };

/* The attributes that together make a shape's id. */
typedef struct {
    int field[MOST_ID_FIELDS];
    size_t count;
} IdFields;

typedef struct {
    MapFile *map;
    Features *features;
    IdFields id;
    uint32_t row;
} Reading;

static void list_fields(const MapFile *map, Error *error) {
    OGRFeatureDefnH fields = OGR_L_GetLayerDefn(map->layer);
    const int count = OGR_FD_GetFieldCount(fields);
    error_append(error, "; %s",
                 count > 0 ? "its fields are " : "it has none (a shapefile's are in its .dbf)");
    for (int i = 0; i < count; i++) {
        error_append(error, "%s%s", i > 0 ? ", " : "",
                     OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(fields, i)));
    }
}

static bool find_field(const MapFile *map, Text name, int *field, Error *error) {
    *field =
        OGR_FD_GetFieldIndex(OGR_L_GetLayerDefn(map->layer), CPLSPrintf("%.*s", TEXT_ARGS(name)));
    if (*field >= 0 || text_equal_folded(name, text_of("fid")) ||
        (name.length > 0 && text_equal_folded(name, text_of(OGR_L_GetFIDColumn(map->layer))))) {
        return true;
    }
    error_format(error, false, "%s: no field '%.*s'", map->path, TEXT_ARGS(name));
    list_fields(map, error);
    error_append(error, "; name the one that holds the ids with --id");
    return false;
}

static bool find_id_fields(const MapFile *map, const char *names, IdFields *id, Error *error) {
    if (names == NULL) {
        error_format(error, true, "--id must name a field of %s", map->path);
        list_fields(map, error);
        return false;
    }
    Text rest = text_of(names);
    for (Text name; text_split(&rest, ',', &name); id->count++) {
        if (id->count == MOST_ID_FIELDS) {
            return error_usage(error, "--id takes at most %d fields", MOST_ID_FIELDS);
        }
        if (!find_field(map, text_trim(name), &id->field[id->count], error)) {
            return false;
        }
    }
    return true;
}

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

static bool add_ring(Reading *reading, OGRGeometryH shape, bool hole, Error *error) {
    Buffer *const store = &reading->features->points;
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
    if (points[0].x != points[count - 1].x || points[0].y != points[count - 1].y) {
        points[count++] = points[0];
    }
    store->length += count * sizeof(Point);
    const Ring ring = {(uint32_t)first, (uint32_t)count, reading->row, hole};
    buffer_add(&reading->features->rings, (Text){(const char *)&ring, sizeof ring});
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

static bool add_feature(Reading *reading, OGRFeatureH feature, bool hold, Error *error) {
    Features *const features = reading->features;
    OGRGeometryH shape = OGR_F_GetGeometryRef(feature);
    const size_t bytes = shape != NULL ? OGR_G_WkbSizeEx(shape) : 0;
    buffer_add(&features->bytes, (Text){(const char *)&bytes, sizeof bytes});
    for (size_t i = 0; i < reading->id.count; i++) {
        gdal_add_field(feature, reading->id.field[i], &features->ids.column[i]);
    }
    if (reading->row == LIMIT_MAP_UNITS) {
        return error_set(error, "%s: more than %d features", reading->map->path, LIMIT_MAP_UNITS);
    }
    if (!hold && shape != NULL && !add_shape(reading, shape, error)) {
        error_prefix(error, "%s, feature %u", reading->map->path, reading->row + 1);
        return false;
    }
    features->ids.rows = ++reading->row;
    return true;
}

static Coordinates stated_coordinates(const MapFile *map) {
    OGRSpatialReferenceH system = OGR_L_GetSpatialRef(map->layer);
    const char *const name = system != NULL ? OSRGetName(system) : NULL;
    /* A GeoPackage must name a system, and has "Undefined geographic SRS" for none. */
    if (name == NULL || STARTS_WITH_CI(name, "Undefined")) {
        return COORDINATES_UNSTATED;
    }
    return OSRIsGeographic(system) ? COORDINATES_LONLAT : COORDINATES_PLANAR;
}

bool gdal_read_features(MapFile *map, FeatureRequest request, Features *features, Error *error) {
    Reading reading = {map, features};
    bool ok = find_id_fields(map, request.id, &reading.id, error) &&
              table_start_named(&features->ids, "", error);
    for (size_t i = 0; ok && i < reading.id.count; i++) {
        table_insert_column(&features->ids, i, "id");
    }
    ok = ok && table_check(&features->ids, error);
    if (!request.hold) {
        ignore_other_fields(&reading);
    }
    OGR_L_ResetReading(map->layer);
    for (OGRFeatureH feature; ok && (feature = OGR_L_GetNextFeature(map->layer)) != NULL;) {
        ok = add_feature(&reading, feature, request.hold, error);
        if (request.hold && buffer_reserve(&map->held, sizeof feature)) {
            buffer_add(&map->held, (Text){(const char *)&feature, sizeof feature});
        } else {
            OGR_F_Destroy(feature);
        }
        observer_progress(request.observer, "features", reading.row, 0);
    }
    ok = ok && gdal_check(map->path, error);
    features->coordinates = stated_coordinates(map);
    const bool failed = features->rings.failed || features->bytes.failed || map->held.failed;
    return ok && (!failed || error_memory(error)) && table_check(&features->ids, error);
}
