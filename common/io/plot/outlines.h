/* A map's rings, made ready for a page. */
#ifndef LACUNA_IO_PLOT_OUTLINES_H
#define LACUNA_IO_PLOT_OUTLINES_H

#include "base/arena.h"
#include "frame/range.h"
#include "io/plot/page.h"
#include "weights/polygons.h"

typedef struct {
    const Point *points;
    Ring *rings; /* in the order in which to paint them */
    size_t count;
    double stretch; /* of x */
    bool shifted;   /* western longitudes go on from 180 */
    Range across;
    Range up;
} Outlines;

/* Takes the units whose `row` is not UINT32_MAX. */
bool outlines_build(const Polygons *polygons, const uint32_t *row, Arena *arena, Outlines *outlines,
                    Error *error);
/* The largest box of the map's proportions at the top of the room. */
Box outlines_fit(const Outlines *outlines, Box room);
void outlines_trace(const Outlines *outlines, Ring ring, Box box, Page *page, Pen pen,
                    unsigned colour);

#endif
