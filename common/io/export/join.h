/* Which row of a table goes with which shape of a map. */
#ifndef LACUNA_IO_EXPORT_JOIN_H
#define LACUNA_IO_EXPORT_JOIN_H

#include "io/export/gpkg.h"
#include "io/import/gdal_open.h"

typedef struct {
    MapFile map;
    Buffer shapes;   /* OGRFeatureH, in the map's order */
    Dataset rows;    /* one for each feature to write, with the id as the map spells it */
    Buffer shape_of; /* the OGRFeatureH of each of those rows; NULL if it has none */
} Joined;

/* Call joined_free whether or not this succeeds. */
bool join_map(const Table *table, MapJoin join, const Observer *observer, Joined *joined,
              Error *error);
void joined_free(Joined *joined);

#endif
