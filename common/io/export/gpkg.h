/* A table joined to a map's shapes, as a GeoPackage. */
#ifndef LACUNA_IO_EXPORT_GPKG_H
#define LACUNA_IO_EXPORT_GPKG_H

#include "io/import/dataset.h"
#include "io/text/writer.h"

typedef struct {
    const char *path;
    const char *layer; /* NULL if the map has just one */
    const char *id;   /* the map's fields, comma-separated, whose texts together are a shape's id */
    const char *unit; /* the table's column of ids */
} MapJoin;

/* A feature for each pair of a row and a shape with the same id. Neither is dropped: a shape with
   no row has empty fields, a row with no shape has no geometry, and a note counts both. */
bool write_gpkg(const Table *table, const Dataset *origin, MapJoin join, const Observer *observer,
                Writer *writer, Error *error);

#endif
