/* From a map file's features to units. */
#ifndef LACUNA_IO_GEOMETRY_POLYGON_READ_H
#define LACUNA_IO_GEOMETRY_POLYGON_READ_H

#include "frame/table.h"
#include "io/import/gdal_open.h"
#include "weights/polygons.h"

enum { LIMIT_MAP_POINTS = 250000000 };

typedef struct {
    const char *id;          /* fields, comma-separated, whose texts are joined */
    const bool *keep;        /* by feature, or NULL for all */
    size_t features;         /* the length of `keep` */
    Coordinates coordinates; /* overrides the file, unless unstated */
    const Observer *observer;
} PolygonRequest;

/* Owns what `polygons` points to. */
typedef struct {
    Polygons polygons;
    Header header;
    Table keys; /* a row for each feature: its id, and the parts of that */
    Buffer points;
    Buffer rings;
} PolygonStore;

/* Features with one id are one unit. Call polygons_free whether or not this succeeds. */
bool polygons_read(const MapFile *map, const PolygonRequest *request, PolygonStore *store,
                   Error *error);
void polygons_free(PolygonStore *store);

#endif
