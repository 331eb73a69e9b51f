/* The geometry of contiguity: how two short stretches of boundary meet. */
#ifndef LACUNA_WEIGHTS_CONTIGUITY_TOUCH_H
#define LACUNA_WEIGHTS_CONTIGUITY_TOUCH_H

#include "weights/contiguity.h"

enum { STRETCH_EDGES = 12 };

/* Consecutive edges of a ring: edges + 1 points. */
typedef struct {
    const Point *points;
    uint32_t edges;
    uint32_t unit;
} Stretch;

typedef struct {
    ContiguityRule rule;
    double snap;
    double reach; /* at least `snap`: wider gaps are of no interest */
} Tolerance;

/* What is known so far of how two units meet. */
typedef struct {
    double gap_squared;
    Point first;   /* contact */
    bool crossing; /* two edges do, so the units overlap */
    bool touching;
    bool spread; /* two contacts are too far apart to be one corner */
    bool along;  /* two edges run side by side */
    bool linked; /* the rule is met, so there is no need to look further */
} Meeting;

Meeting meeting_start(void);
void meeting_add(Meeting *meeting, Stretch a, Stretch b, const Tolerance *tolerance);

#endif
