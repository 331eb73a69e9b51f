/* Local vector files through GDAL: quietly, with errors returned, and never over a network. */
#ifndef LACUNA_IO_IMPORT_GDAL_OPEN_H
#define LACUNA_IO_IMPORT_GDAL_OPEN_H

#include "base/buffer.h"

#include <gdal.h>
#include <ogr_api.h>

/* Loads GDAL, with the drivers of local files only. The functions that open a file call it. */

bool gdal_start(const char *path, Error *error);
/* False, with "PATH: GDAL's reason", if a call to GDAL has failed since the last check. */
bool gdal_check(const char *path, Error *error);

/* Any local vector file or folder; "-" is standard input. `options` are GDAL's open options, or
   NULL. NULL on failure; GDALClose it. */
GDALDatasetH gdal_open(const char *path, const char *const *options, Error *error);

typedef struct {
    const char *path;
    GDALDatasetH dataset;
    OGRLayerH layer;
} MapFile;

/* The one layer of shapes in a file or anywhere in a zip. Where there are several, `layer` names
   it; otherwise it may be NULL. Call map_file_close whether or not this succeeds. */
bool map_file_open(const char *path, const char *layer, MapFile *map, Error *error);
/* The number that GDAL gives each feature: "fid", or a GeoPackage's key column. */
enum { FIELD_FEATURE_ID = -1 };
enum { MOST_ID_FIELDS = 16 };

/* The attributes that together make a shape's id. */
typedef struct {
    int field[MOST_ID_FIELDS];
    size_t count;
} IdFields;

/* Finds them by their names, which commas separate, ignoring case. */
bool map_file_id_fields(const MapFile *map, const char *names, IdFields *id, Error *error);

/* Appends "; its fields are ..." */
void map_file_list_fields(const MapFile *map, Error *error);
void map_file_close(MapFile *map);

/* Adds an attribute as a field of the stream: nothing for null, 7 for 7.000, no tab or line end.
   An id must read the same in every tool, so all of them take it from here. */
void gdal_add_field(OGRFeatureH feature, int field, Buffer *out);

#endif
