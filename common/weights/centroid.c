#include "weights/centroid.h"

#include "stats/elementary.h"
#include "weights/polygon_index.h"

#include <math.h>

#define RADIANS (MATH_PI / 180)

/* The shoelace formulas, about the ring's first point so that no digits are lost. */
static double ring_area(const Point *points, size_t count, Point *centroid) {
    double twice = 0;
    Point moment = {0, 0};
    for (size_t i = 1; i + 1 < count; i++) {
        const Point a = {points[i].x - points->x, points[i].y - points->y};
        const Point b = {points[i + 1].x - points->x, points[i + 1].y - points->y};
        const double cross = a.x * b.y - b.x * a.y;
        twice += cross;
        moment = (Point){moment.x + (a.x + b.x) * cross, moment.y + (a.y + b.y) * cross};
    }
    *centroid = twice == 0 ? *points
                           : (Point){points->x + moment.x / (3 * twice),
                                     points->y + moment.y / (3 * twice)};
    return fabs(twice) / 2;
}

void point_place(Point point, bool lonlat, double *place) {
    if (!lonlat) {
        place[0] = point.x;
        place[1] = point.y;
        place[2] = 0;
        return;
    }
    const double radius = math_cos(point.y * RADIANS);
    place[0] = radius * math_cos(point.x * RADIANS);
    place[1] = radius * math_sin(point.x * RADIANS);
    place[2] = math_sin(point.y * RADIANS);
}

static Point point_of(const double *sum, double weight, bool lonlat) {
    if (!lonlat) {
        return (Point){sum[0] / weight, sum[1] / weight};
    }
    return (Point){math_atan2(sum[1], sum[0]) / RADIANS,
                   math_atan2(sum[2], sqrt(sum[0] * sum[0] + sum[1] * sum[1])) / RADIANS};
}

/* Rings are averaged in space, so a unit that lies on both sides of longitude 180 stays there.
   They count by area or, in a unit of points, alike. */
Point polygons_centroid(const Polygons *polygons, size_t unit) {
    const bool lonlat = polygons->coordinates == COORDINATES_LONLAT;
    const Ring *const rings = polygons->rings + polygons->first_ring[unit];
    const size_t count = polygons->first_ring[unit + 1] - polygons->first_ring[unit];
    double by_area[AXES] = {0};
    double alike[AXES] = {0};
    double total = 0;
    Point centroid = {NAN, NAN};
    for (const Ring *ring = rings; ring < rings + count; ring++) {
        double area = ring_area(polygons->points + ring->first, ring->count, &centroid);
        if (count == 1) {
            break;
        }
        area *= (ring->hole ? -1 : 1) * (lonlat ? math_cos(centroid.y * RADIANS) : 1);
        double place[AXES];
        point_place(centroid, lonlat, place);
        for (size_t axis = 0; axis < AXES; axis++) {
            by_area[axis] += area * place[axis];
            alike[axis] += place[axis];
        }
        total += area;
    }
    if (count <= 1) {
        return centroid;
    }
    return total > 0 ? point_of(by_area, total, lonlat) : point_of(alike, (double)count, lonlat);
}
