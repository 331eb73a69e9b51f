#include "weights/contiguity_touch.h"

#include <math.h>

Meeting meeting_start(void) {
    return (Meeting){.gap_squared = INFINITY};
}

static double distance_squared(Point a, Point b) {
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/* From p to the nearest point of the edge; exactly 0 at either end. */
static double edge_distance_squared(Point p, const Point *edge) {
    const Point along = {edge[1].x - edge[0].x, edge[1].y - edge[0].y};
    const Point offset = {p.x - edge[0].x, p.y - edge[0].y};
    const double projection = offset.x * along.x + offset.y * along.y;
    const double length_squared = along.x * along.x + along.y * along.y;
    if (projection <= 0 || projection >= length_squared) {
        return distance_squared(p, edge[projection > 0]);
    }
    const double cross = offset.x * along.y - offset.y * along.x;
    return cross * cross / length_squared;
}

static double least(double a, double b) {
    return a < b ? a : b;
}

static double most(double a, double b) {
    return a > b ? a : b;
}

typedef struct {
    Point low;
    Point high;
} Window;

static Window window_around(const Point *points, size_t count, double margin) {
    Window window = {points[0], points[0]};
    for (size_t i = 1; i < count; i++) {
        window.low = (Point){least(window.low.x, points[i].x), least(window.low.y, points[i].y)};
        window.high = (Point){most(window.high.x, points[i].x), most(window.high.y, points[i].y)};
    }
    return (Window){{window.low.x - margin, window.low.y - margin},
                    {window.high.x + margin, window.high.y + margin}};
}

static bool window_meets(Window window, const Point *edge) {
    const Window own = window_around(edge, 2, 0);
    return (own.low.x <= window.high.x) & (own.high.x >= window.low.x) &
           (own.low.y <= window.high.y) & (own.high.y >= window.low.y);
}

static bool add_contact(Meeting *meeting, Point p, const Point *edge, double snap_squared) {
    const double gap_squared = edge_distance_squared(p, edge);
    meeting->gap_squared = least(meeting->gap_squared, gap_squared);
    if (gap_squared > snap_squared) {
        return false;
    }
    if (!meeting->touching) {
        meeting->touching = true;
        meeting->first = p;
    }
    meeting->spread |= distance_squared(p, meeting->first) > 4 * snap_squared;
    return true;
}

static bool straddles(const Point *a, const Point *b) {
    const Point along = {b[1].x - b[0].x, b[1].y - b[0].y};
    const double first = (a[0].x - b->x) * along.y - (a[0].y - b->y) * along.x;
    const double second = (a[1].x - b->x) * along.y - (a[1].y - b->y) * along.x;
    return first * second < 0;
}

/* Edges run side by side if one lies on the other, or each has an end on the other and those ends
   are not the same corner. */
static void add_edges(Meeting *meeting, const Point *a, const Point *b, double snap_squared) {
    bool on_b[2];
    bool on_a[2];
    for (size_t end = 0; end < 2; end++) {
        on_b[end] = add_contact(meeting, a[end], b, snap_squared);
        on_a[end] = add_contact(meeting, b[end], a, snap_squared);
    }
    meeting->crossing |= !meeting->touching && straddles(a, b) && straddles(b, a);
    meeting->along |= (on_b[0] && on_b[1] && distance_squared(a[0], a[1]) > 0) ||
                      (on_a[0] && on_a[1] && distance_squared(b[0], b[1]) > 0) ||
                      ((on_b[0] || on_b[1]) && (on_a[0] || on_a[1]) &&
                       distance_squared(a[on_b[1]], b[on_a[1]]) > snap_squared);
}

void meeting_add(Meeting *meeting, Stretch a, Stretch b, const Tolerance *tolerance) {
    const Window around_b = window_around(b.points, b.edges + 1, tolerance->reach);
    for (size_t i = 0; i < a.edges; i++) {
        if (!window_meets(around_b, a.points + i)) {
            continue;
        }
        const Window around_edge = window_around(a.points + i, 2, tolerance->reach);
        for (size_t j = 0; j < b.edges; j++) {
            if (!window_meets(around_edge, b.points + j)) {
                continue;
            }
            add_edges(meeting, a.points + i, b.points + j, tolerance->snap * tolerance->snap);
            meeting->linked = tolerance->rule == RULE_QUEEN ? meeting->touching
                                                            : meeting->along && meeting->spread;
            if (meeting->linked) {
                return;
            }
        }
    }
}
