/* A cell as seen from the nearest observation on each side of it. */
#ifndef LACUNA_METHODS_HIER_VIEW_H
#define LACUNA_METHODS_HIER_VIEW_H

#include "methods/hier/track.h"

#define NO_ANCHOR SIZE_MAX

/* A cell, and the anchors around it; those between them are treated as unseen. One of the two may
   be NO_ANCHOR. */
typedef struct {
    const HierTrack *track;
    size_t cell;
    size_t before;
    size_t after;
    /* A lesson can hide the peers too, as when a year is not yet published. */
    unsigned blind; /* bit g: those of grouping g are hidden */
    size_t sighted; /* at an end of the series: they are still seen from the anchor to this cell */
} HierQuery;

/* The query for a cell that is no anchor, where `next` is the first anchor after it. */
static inline HierQuery hier_gap_query(const HierTrack *track, size_t cell, size_t next) {
    return (HierQuery){track, cell, next > 0 ? next - 1 : NO_ANCHOR,
                       next < track->anchor_count ? next : NO_ANCHOR};
}

/* One of a cell's two anchors. Where there is none, it lies at the cell and all else is 0. */
typedef struct {
    const HierHistory *history;
    size_t cell;
    float level;
    float value;
    float distance; /* in periods */
    float weight;   /* in the straight line */
} HierSide;

typedef struct {
    const HierQuery *query;
    const HierTrack *track;
    HierSide near;
    HierSide far;
    bool inner;
    bool forward; /* the near anchor is the earlier */
    float reach;  /* the variance of a Brownian bridge, or of a walk, in periods */
    float line;   /* the straight line between the anchors, or the one anchor's level */
} HierView;

static inline HierSide hier_side(const HierQuery *query, size_t anchor,
                                 const HierHistory *histories) {
    static const HierHistory NONE = {0};
    if (anchor == NO_ANCHOR) {
        return (HierSide){&NONE, query->cell};
    }
    const HierAnchor at = query->track->anchors[anchor];
    return (HierSide){&histories[anchor], at.cell, at.level, at.value,
                      hier_distance(query->track, at.cell, query->cell)};
}

static inline HierView hier_view(const HierQuery *query) {
    const HierSide before = hier_side(query, query->before, query->track->earlier);
    const HierSide after = hier_side(query, query->after, query->track->later);
    HierView view = {query, query->track,
                     .inner = query->before != NO_ANCHOR && query->after != NO_ANCHOR};
    view.forward = view.inner ? before.distance <= after.distance : query->after == NO_ANCHOR;
    view.near = view.forward ? before : after;
    view.far = view.forward ? after : before;
    if (view.inner) {
        view.far.weight = view.near.distance / (view.near.distance + view.far.distance);
    }
    view.near.weight = 1 - view.far.weight;
    view.reach = view.near.distance * view.near.weight;
    view.line = view.near.weight * view.near.level + view.far.weight * view.far.level;
    return view;
}

/* The straight line between two quantities at the anchors. */
static inline float hier_between(const HierView *view, float near, float far) {
    return view->near.weight * near + view->far.weight * far;
}

static inline bool hier_is_blind(const HierView *view, size_t grouping) {
    return view->query->blind >> grouping & 1U;
}

/* Whether some peer is observed in the cell's period. */
static inline bool hier_is_watched(const HierView *view, size_t grouping) {
    const unsigned watched = view->track->path[view->query->cell].watched;
    return (watched & ~view->query->blind) >> grouping & 1U;
}

#endif
