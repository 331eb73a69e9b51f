#include "io/plot/outlines.h"

#include "base/sort.h"
#include "io/plot/axis.h"
#include "stats/elementary.h"

enum { FULL_TURN = 360, POINT_RADIUS = 3 };

/* Corners are moved to a grid of this size in pixels, which thins both sides of a border alike. */
static const double GRAIN = 0.7;

static double ring_area(const Point *points, size_t count) {
    double twice = 0;
    for (size_t i = 1; i < count; i++) {
        twice +=
            (points[i].x - points[i - 1].x) * (points[i].y + points[i - 1].y - 2 * points[0].y);
    }
    return fabs(twice) / 2;
}

static double projected_x(const Outlines *outlines, Point point) {
    return outlines->stretch * (point.x + (outlines->shifted && point.x < 0 ? FULL_TURN : 0));
}

/* Finds the map's edges, and gives its width. */
static double measure(Outlines *outlines) {
    outlines->across = outlines->up = (Range){INFINITY, -INFINITY};
    for (const Ring *ring = outlines->rings; ring < outlines->rings + outlines->count; ring++) {
        for (size_t i = ring->first; i < ring->first + ring->count; i++) {
            range_extend(&outlines->across, projected_x(outlines, outlines->points[i]));
            range_extend(&outlines->up, outlines->points[i].y);
        }
    }
    return outlines->across.most - outlines->across.least;
}

/* Degrees are drawn true to scale at the middle latitude. A map that crosses the date line is drawn
   in one piece, if that halves its width. */
static void project(Outlines *outlines, bool degrees) {
    const double width = measure(outlines);
    if (degrees) {
        outlines->shifted = true;
        outlines->shifted = 2 * measure(outlines) < width;
        outlines->stretch =
            math_cos((outlines->up.least + outlines->up.most) * MATH_PI / FULL_TURN);
        measure(outlines);
    }
}

/* The largest ring comes first, so that painting in order leaves holes and enclaves in sight. */
bool outlines_build(const Polygons *polygons, const uint32_t *row, Arena *arena, Outlines *outlines,
                    Error *error) {
    const size_t count = polygons->first_ring[polygons->units];
    double *const falling = ARENA_ARRAY(arena, double, count);
    for (size_t i = 0; falling != NULL && i < count; i++) {
        /* An enclave and its hole are the same ring; the hole goes first. */
        const Ring ring = polygons->rings[i];
        falling[i] =
            -ring_area(polygons->points + ring.first, ring.count) * (ring.hole ? 1 + 1e-6 : 1);
    }
    const uint32_t *const order =
        falling != NULL ? sort_order(count, sort_by_value, falling, arena) : NULL;
    *outlines = (Outlines){polygons->points, ARENA_ARRAY(arena, Ring, count), .stretch = 1};
    if (order == NULL || outlines->rings == NULL) {
        return error_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        if (row[polygons->rings[order[i]].unit] != UINT32_MAX) {
            outlines->rings[outlines->count++] = polygons->rings[order[i]];
        }
    }
    project(outlines, polygons->coordinates != COORDINATES_PLANAR);
    return outlines->count > 0 ||
           error_set(error, "none of the table's units has a shape in the map");
}

Box outlines_fit(const Outlines *outlines, Box room) {
    const double width = outlines->across.most - outlines->across.least;
    const double height = outlines->up.most - outlines->up.least;
    const double scale = width + height > 0 ? fmin(room.width / width, room.height / height) : 0;
    return (Box){room.left + (room.width - scale * width) / 2, room.top, scale * width,
                 scale * height};
}

static double share_of(Range range, double value) {
    return range.most > range.least ? (value - range.least) / (range.most - range.least) : 0;
}

void outlines_trace(const Outlines *outlines, Ring ring, Box box, Page *page, Pen pen,
                    unsigned colour) {
    static const double DIAMOND[][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 0}};
    const size_t start = page->strokes[pen].length;
    size_t corners = 0;
    double x = NAN;
    double y = NAN;
    for (size_t i = ring.first; i < ring.first + ring.count; i++) {
        const double across =
            box.width * share_of(outlines->across, projected_x(outlines, outlines->points[i]));
        const double down = box.height * (1 - share_of(outlines->up, outlines->points[i].y));
        const double next_x = box.left + GRAIN * round(across / GRAIN);
        const double next_y = box.top + GRAIN * round(down / GRAIN);
        if (next_x != x || next_y != y) {
            x = next_x;
            y = next_y;
            page_point(page, pen, x, y, colour);
            corners++;
        }
    }
    /* A point, or a ring that is smaller than the grain, still gets a mark. */
    if (corners < COUNT_OF(DIAMOND) - 1) {
        const double radius = ring.count == 1 ? POINT_RADIUS : GRAIN;
        page->strokes[pen].length = start;
        for (size_t i = 0; !ring.hole && i < COUNT_OF(DIAMOND); i++) {
            page_point(page, pen, x + radius * DIAMOND[i][0], y + radius * DIAMOND[i][1], colour);
        }
    }
    page_lift(page, pen);
}
