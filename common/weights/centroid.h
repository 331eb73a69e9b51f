/* The centre of a unit's area, on the plane or on the sphere. */
#ifndef LACUNA_WEIGHTS_CENTROID_H
#define LACUNA_WEIGHTS_CENTROID_H

#include "weights/polygons.h"

/* In the map's own coordinates. NAN for a unit with no shape. */
Point polygons_centroid(const Polygons *polygons, size_t unit);

/* Three coordinates in which a straight line measures nearness: on the unit sphere, the nearer by
   the chord is the nearer by the great circle. On a plane the third is 0. */
void point_place(Point point, bool lonlat, double *place);

#endif
