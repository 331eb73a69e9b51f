/* What is known of a cell, given the nearest observation on each side of it. */
#ifndef LACUNA_METHODS_HIER_FEATURES_H
#define LACUNA_METHODS_HIER_FEATURES_H

#include "methods/hier/peers.h"

enum { HIER_FEATURES = 64, HIER_PREDICTORS = 24 };

#define NO_ANCHOR SIZE_MAX

typedef struct HierHistory HierHistory;

/* An observed cell. */
typedef struct {
    uint32_t cell;
    float level;
} HierAnchor;

/* A series made ready for hier_describe. */
typedef struct {
    const HierSeries *series;
    const float *levels; /* of each cell */
    PeerPath *path;      /* of each cell */
    size_t anchor_count;
    HierAnchor *anchors;
    HierHistory *earlier; /* of each anchor: the series up to it */
    HierHistory *later;   /* likewise, from the end back to it */
} HierTrack;

typedef struct {
    HierTrack *tracks; /* one for each series */
    size_t count;
    HierPeers peers;
} HierTracks;

/* `others` holds further peers, or is NULL. False if memory ran out. */
bool hier_tracks_build(HierSample sample, const HierScale *scale, const HierPeers *others,
                       Arena *arena, HierTracks *tracks);

/* For each grouping by a key column, the share of a change's variance that the whole group has. */
void hier_common_shares(const HierTracks *tracks, float shares[HIER_KEYED_GROUPINGS]);

/* A cell, and the anchors around it; those between them are treated as unseen. One of the two may
   be NO_ANCHOR. */
typedef struct {
    const HierTrack *track;
    size_t cell;
    size_t before;
    size_t after;
} HierQuery;

/* The cell's level is modelled as base + the weighted sum of the predictors + an error. */
typedef struct {
    float base;         /* the straight line between the anchors, or the steady trend from one */
    float spread;       /* the error of a random walk with the series' own steps */
    float spread_above; /* the same, upwards */
    float peak;         /* the highest level in sight, or where a steady rise would lead */
    float predictor[HIER_PREDICTORS];
} HierCase;

/* Lessons lie all over memory: asking for a batch of them first overlaps the waits. */
void hier_prefetch(const HierQuery *query);
void hier_describe(const HierQuery *query, const HierScale *scale, HierCase *description,
                   float features[HIER_FEATURES]);

#endif
