/* The k units whose centroids are nearest to each unit's own. */
#ifndef LACUNA_WEIGHTS_NEAREST_H
#define LACUNA_WEIGHTS_NEAREST_H

#include "weights/polygons.h"
#include "weights/weights.h"

/* Longitude and latitude are measured on the sphere. Of two units equally far, the one with the
   earlier id is taken. A unit with no shape is an island. If the coordinates are unstated and it
   matters, that is an error. */
bool nearest_find(const Polygons *polygons, size_t k, Arena *arena, Weights *weights, Error *error);
/* The same for points. One whose x is NAN is an island. */
bool nearest_points(const Point *points, size_t units, bool lonlat, size_t k, Arena *arena,
                    Weights *weights, Error *error);

#endif
