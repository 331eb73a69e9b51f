/* The tables that only GDAL reads. `wanted` names one of several sheets or layers, or is NULL. */
#ifndef LACUNA_IO_IMPORT_GDAL_READ_H
#define LACUNA_IO_IMPORT_GDAL_READ_H

#include "io/import/dataset.h"

#include <ogr_api.h>

/* Adds the cells of one sheet as tab-separated text, with any title above the header. */
bool gdal_read_workbook(Text bytes, const char *name, const char *wanted, Buffer *text,
                        Error *error);
/* The attributes of a map, or a .dbf by itself. */
bool gdal_read_map(const char *path, const char *wanted, Dataset *dataset, Error *error);
/* Reads on from the layer's present feature, and leaves its shapes switched off. */
bool gdal_read_attributes(OGRLayerH layer, const char *path, Dataset *dataset, Error *error);

#endif
