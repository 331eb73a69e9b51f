#include "io/modules/gdal/layer.h"

#include "io/export/names.h"
#include "io/export/typed.h"

#include <math.h>

#define SCRATCH_FILE "/vsimem/joined.gpkg"

/* The fields are the table's columns, then those of the map's own that have other names. */
typedef struct {
    const MapFile *map;
    const TypedTable *typed;
    const uint32_t *feature_of; /* each row */
    OGRLayerH layer;
    int *field_of; /* each of the map's fields; -1 if it is left out */
    Buffer scratch;
} Package;

static OGRFieldType field_type(const TypedColumn *column) {
    if (column->variable.type != VARIABLE_NUMBER) {
        return column->variable.type == VARIABLE_DATE ? OFTDate : OFTString;
    }
    return column_fits(column, -INT32_MAX, INT32_MAX) ? OFTInteger : OFTReal;
}

/* A shapefile's layer of polygons holds multipolygons too, which a GeoPackage's may not. */
static OGRwkbGeometryType shape_type(OGRLayerH map) {
    const OGRwkbGeometryType type = OGR_L_GetGeomType(map);
    const OGRwkbGeometryType flat = OGR_GT_Flatten(type);
    return flat == wkbPolygon || flat == wkbLineString ? OGR_GT_GetCollection(type) : type;
}

/* The fields' names, then those of the row number and of the geometry, all distinct. */
static const char **field_names(const Package *package, Arena *arena, size_t *count, Error *error) {
    OGRFeatureDefnH fields = OGR_L_GetLayerDefn(package->map->layer);
    const Header *const header = package->typed->table->header;
    const int own = OGR_FD_GetFieldCount(fields);
    const char **const names = ARENA_ARRAY(arena, const char *, header->columns + (size_t)own + 2);
    if (names == NULL) {
        (void)error_memory(error);
        return NULL;
    }
    for (*count = 0; *count < header->columns; ++*count) {
        names[*count] = header->names[*count][0] != '\0' ? header->names[*count] : "unnamed";
    }
    for (int i = 0; i < own; i++) {
        const char *const name = OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(fields, i));
        package->field_of[i] = header_find(header, name) != NO_COLUMN ? -1 : (int)*count;
        if (package->field_of[i] >= 0) {
            names[(*count)++] = name;
        }
    }
    names[*count] = "fid";
    names[*count + 1] = "geom";
    return names_make_distinct(names, *count + 2, SIZE_MAX, true, arena, error) ? names : NULL;
}

static void add_field(OGRLayerH layer, const char *name, OGRFieldType type) {
    OGRFieldDefnH field = OGR_Fld_Create(name, type);
    OGR_L_CreateField(layer, field, TRUE);
    OGR_Fld_Destroy(field);
}

static bool create_layer(GDALDatasetH file, Package *package, Arena *arena, Error *error) {
    const MapFile *const map = package->map;
    OGRFeatureDefnH fields = OGR_L_GetLayerDefn(map->layer);
    package->field_of = ARENA_ARRAY(arena, int, (size_t)OGR_FD_GetFieldCount(fields));
    if (package->field_of == NULL) {
        return error_memory(error);
    }
    size_t count = 0;
    const char **const names = field_names(package, arena, &count, error);
    if (names == NULL) {
        return false;
    }
    char **options = CSLSetNameValue(NULL, "FID", names[count]);
    options = CSLSetNameValue(options, "GEOMETRY_NAME", names[count + 1]);
    package->layer = GDALDatasetCreateLayer(file, "joined", OGR_L_GetSpatialRef(map->layer),
                                            shape_type(map->layer), options);
    CSLDestroy(options);
    if (package->layer == NULL) {
        return error_set(error, "%s: cannot become a GeoPackage: %s", map->path,
                         CPLGetLastErrorMsg());
    }
    for (size_t column = 0; column < package->typed->table->columns; column++) {
        add_field(package->layer, names[column], field_type(&package->typed->columns[column]));
    }
    for (int i = 0; i < OGR_FD_GetFieldCount(fields); i++) {
        if (package->field_of[i] >= 0) {
            add_field(package->layer, names[package->field_of[i]],
                      OGR_Fld_GetType(OGR_FD_GetFieldDefn(fields, i)));
        }
    }
    return gdal_check(map->path, error);
}

static void set_fields(Package *package, size_t row, OGRFeatureH feature) {
    const Table *const table = package->typed->table;
    for (size_t column = 0; column < table->columns; column++) {
        const TypedColumn *const type = &package->typed->columns[column];
        const Text field = typed_text(package->typed, row, column);
        if (type->variable.type == VARIABLE_NUMBER &&
            !isnan(typed_value(package->typed, row, column))) {
            OGR_F_SetFieldDouble(feature, (int)column, typed_value(package->typed, row, column));
        } else if (type->variable.type != VARIABLE_NUMBER && field.length > 0) {
            OGR_F_SetFieldString(feature, (int)column, text_terminated(field, &package->scratch));
        } else {
            OGR_F_SetFieldNull(feature, (int)column);
        }
    }
}

static bool add_features(Package *package, Error *error) {
    OGRFeatureH *const held = (OGRFeatureH *)package->map->held.bytes;
    const OGRwkbGeometryType type = OGR_L_GetGeomType(package->layer);
    bool ok = true;
    for (size_t row = 0; ok && row < package->typed->table->rows; row++) {
        OGRFeatureH feature = OGR_F_Create(OGR_L_GetLayerDefn(package->layer));
        if (package->feature_of[row] != NO_FEATURE) {
            OGR_F_SetFromWithMap(feature, held[package->feature_of[row]], TRUE, package->field_of);
            OGRGeometryH geometry = OGR_F_StealGeometry(feature);
            OGR_F_SetGeometryDirectly(feature, OGR_G_ForceTo(geometry, type, NULL));
        }
        set_fields(package, row, feature);
        ok = OGR_L_CreateFeature(package->layer, feature) == OGRERR_NONE ||
             error_set(error, "%s: cannot become a GeoPackage: %s", package->map->path,
                       CPLGetLastErrorMsg());
        OGR_F_Destroy(feature);
    }
    return ok && (!package->scratch.failed || error_memory(error));
}

/* SQLite has to seek, so the file is built in memory. */
static bool build(Package *package, Error *error) {
    /* Not the present, so that the same table gives the same bytes. */
    CPLSetConfigOption("OGR_CURRENT_DATE", "1970-01-01T00:00:00.000Z");
    GDALDatasetH file =
        GDALCreate(GDALGetDriverByName("GPKG"), SCRATCH_FILE, 0, 0, 0, GDT_Unknown, NULL);
    if (file == NULL) {
        return error_set(error, "cannot make a GeoPackage: %s", CPLGetLastErrorMsg());
    }
    Arena arena = {0};
    GDALDatasetStartTransaction(file, FALSE);
    const bool ok = create_layer(file, package, &arena, error) && add_features(package, error);
    GDALDatasetCommitTransaction(file);
    GDALClose(file);
    arena_free(&arena);
    return ok && gdal_check(package->map->path, error);
}

bool gdal_write_package(const MapFile *map, const TypedTable *typed, const uint32_t *feature_of,
                        Buffer *out, Error *error) {
    Package package = {map, typed, feature_of};
    const bool ok = build(&package, error);
    if (ok) {
        vsi_l_offset length = 0;
        const char *const bytes = (const char *)VSIGetMemFileBuffer(SCRATCH_FILE, &length, FALSE);
        buffer_add(out, (Text){bytes, (size_t)length});
    }
    VSIUnlink(SCRATCH_FILE);
    buffer_free(&package.scratch);
    return ok && (!out->failed || error_memory(error));
}
