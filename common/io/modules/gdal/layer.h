/* What the files of this module share. io/import/gdal_module.h describes its functions. */
#ifndef LACUNA_IO_MODULES_GDAL_LAYER_H
#define LACUNA_IO_MODULES_GDAL_LAYER_H

#include "io/import/gdal_module.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal.h>
#include <ogr_api.h>

struct MapFile {
    const char *path;
    GDALDatasetH dataset;
    OGRLayerH layer;
    Buffer held; /* OGRFeatureH */
};

/* Registers the drivers of local files, once. */
void gdal_start(void);
/* False, with "PATH: GDAL's reason", if a call to GDAL has failed since the last check. */
bool gdal_check(const char *path, Error *error);

/* The number that GDAL gives each feature: "fid", or a GeoPackage's key column. */
enum { FIELD_FEATURE_ID = -1 };
/* Adds an attribute as a row of the column: nothing for null, and 7 for 7.000. An id must read the
   same in every tool, so all of them take it from here. */
void gdal_add_field(OGRFeatureH feature, int field, Column *column);

bool gdal_read_attributes(const MapFile *map, Dataset *dataset, Error *error);
bool gdal_read_features(MapFile *map, FeatureRequest request, Features *features, Error *error);
bool gdal_write_package(const MapFile *map, const TypedTable *typed, const uint32_t *feature_of,
                        Buffer *out, Error *error);
bool gdal_read_ods(Text bytes, const char *name, const char *wanted, Buffer *text, Error *error);

#endif
