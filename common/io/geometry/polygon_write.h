/* A map's neighbours and outlines as files. */
#ifndef LACUNA_IO_GEOMETRY_POLYGON_WRITE_H
#define LACUNA_IO_GEOMETRY_POLYGON_WRITE_H

#include "io/text/writer.h"
#include "weights/polygons.h"
#include "weights/weights.h"

/* GeoDa's GAL, whose first line names the layer and the id field. */
bool polygons_write_gal(const Polygons *polygons, const Weights *weights, const char *layer,
                        const char *field, Writer *writer, Error *error);
/* id ring hole x y: a row for each point, to draw the map with. */
bool polygons_write_outlines(const Polygons *polygons, Writer *writer, Error *error);

#endif
