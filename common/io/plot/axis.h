/* Scales with round numbers or dates along them. */
#ifndef LACUNA_IO_PLOT_AXIS_H
#define LACUNA_IO_PLOT_AXIS_H

#include "frame/range.h"
#include "frame/time.h"
#include "io/plot/page.h"

/* Where a panel stands, and the times and values at its edges. */
typedef struct {
    Box box;
    Range x;
    Range y;
} Axes;

static inline double axes_x(const Axes *axes, double x) {
    return axes->box.left + axes->box.width * (x - axes->x.least) / (axes->x.most - axes->x.least);
}

static inline double axes_y(const Axes *axes, double y) {
    return axes->box.top + axes->box.height * (axes->y.most - y) / (axes->y.most - axes->y.least);
}

/* A short text such as 250k, which still tells apart numbers `step` apart. `room` has TIME_BYTES.
 */
Text axis_number(double value, double step, char *room);

/* Widens `y` to round numbers and draws them, in room that it takes from the left of the box. */
void axes_draw_values(Page *page, Axes *axes);
/* Draws the times below the box. */
void axes_draw_times(Page *page, const Axes *axes, const TimeForm *form);

#endif
