/* What GDAL does for us in io/modules/gdal/: on local files only, quietly, and with errors
 * returned. */
#ifndef LACUNA_IO_IMPORT_GDAL_MODULE_H
#define LACUNA_IO_IMPORT_GDAL_MODULE_H

#include "io/import/dataset.h"
#include "io/import/module.h"
#include "weights/polygons.h"

typedef struct TypedTable TypedTable;

/* One layer of a file. */
typedef struct MapFile MapFile;

/* The features of a layer, in its order. */
typedef struct {
    Table ids;               /* a column for each field of the id */
    Buffer points;           /* Points */
    Buffer rings;            /* Rings, whose `unit` is the feature's row */
    Buffer bytes;            /* the size of each feature's shape, as size_t; 0 if it has none */
    Coordinates coordinates; /* as the file has it */
} Features;

typedef struct {
    const char *id; /* fields, comma-separated. NULL is an error that lists them */
    bool hold;      /* leave the shapes in the MapFile for write_package, and give no rings */
    const Observer *observer;
} FeatureRequest;

#define NO_FEATURE UINT32_MAX

typedef struct {
    /* The one layer of shapes in a file or anywhere in a zip, or a .dbf by itself. Where there are
       several, `layer` names it. "-" is standard input. NULL on failure. */
    MapFile *(*open)(const char *path, const char *layer, Error *error);
    void (*close)(MapFile *map);
    const char *(*layer_name)(const MapFile *map);
    bool (*read_attributes)(const MapFile *map, Dataset *dataset, Error *error);
    bool (*read_features)(MapFile *map, FeatureRequest request, Features *features, Error *error);
    /* Adds a GeoPackage in which each row has the shape and the fields of one held feature. */
    bool (*write_package)(const MapFile *map, const TypedTable *typed, const uint32_t *feature_of,
                          Buffer *out, Error *error);
    /* Adds the cells of one sheet of an OpenDocument workbook, as tab-separated text. */
    bool (*read_ods)(Text bytes, const char *name, const char *wanted, Buffer *text, Error *error);
} GdalModule;

static inline const GdalModule *gdal_module(const char *file, const char *format, Error *error) {
    return module_load((Module){"gdal", "GDAL"}, file, format, error);
}

static inline void features_free(Features *features) {
    table_free(&features->ids);
    buffer_free(&features->points);
    buffer_free(&features->rings);
    buffer_free(&features->bytes);
}

#endif
