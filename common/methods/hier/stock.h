/* The evidence on a stock of refugees that lies outside its own series: the origin's people in
   other hosts, and the people who came. All but the shares are levels, or differences of levels. A
   "change" is the departure at the cell from the straight line between the anchors. */
#ifndef LACUNA_METHODS_HIER_STOCK_H
#define LACUNA_METHODS_HIER_STOCK_H

#include "methods/hier/view.h"

typedef struct {
    float linear;         /* the straight line through the counts, less that through the levels */
    float largeness;      /* of the people on that line */
    float elsewhere;      /* at the near anchor */
    float elsewhere_now;  /* at the cell */
    float abroad;         /* the one over the other, in people, and at most 1 */
    float origin_change;  /* of all the origin's people, if this pair had stayed on its line */
    float carried_change; /* the same, with other pairs carried past their first and last counts */
    float staying;        /* the arrivals who are still there */
    float staying_change;
    float explained; /* those at the near anchor, as a share of its stock, and at most 1 */
    float complete;  /* the weight in `staying` of the periods since the panel began */
    float balance;   /* the near anchor's change if all who came in between had stayed */
} HierStock;

/* From 0 for a few people, towards 1. */
static inline float hier_largeness(float people) {
    const float large = 30000;
    return people / (people + large);
}

HierStock hier_stock(const HierView *view);

#endif
