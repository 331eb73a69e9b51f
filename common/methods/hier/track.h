/* A series made ready for the model: its levels, its peers' path, and its history at each
   observation. */
#ifndef LACUNA_METHODS_HIER_TRACK_H
#define LACUNA_METHODS_HIER_TRACK_H

#include "methods/hier/peers.h"

/* A series as it arrives at an observation, from earlier periods or from later ones. Changes are
   signed in the direction of travel. "Recent" and "usual" means forget quickly and slowly. */
typedef struct {
    float last_change;
    float pace; /* the mean size of the last two changes */
    float recent_change;
    float usual_change;
    float steadiness;  /* (mean change)^2 / mean square change */
    float recent_size; /* the logarithm of the mean absolute change */
    float usual_size;  /* the mean absolute change */
    float still_share;
    float to_usual_level;
    float to_highest;
    float to_lowest;
    float changes;                            /* how many have been seen */
    float surprise;                           /* the last change, less that of the host's peers */
    float peers_change[HIER_KEYED_GROUPINGS]; /* the usual change of each group */
} HierHistory;

/* An observed cell, or a censored one at the middle of its range. */
typedef struct {
    uint32_t cell;
    float level;
    float value; /* of a stock */
} HierAnchor;

typedef struct {
    const HierSeries *series;
    const HierScale *scale;
    size_t first;   /* its first cell, counting through all tracks */
    float *levels;  /* of each cell; NAN unless it is an anchor */
    PeerPath *path; /* of each cell */
    size_t anchor_count;
    HierAnchor *anchors;
    HierHistory *earlier; /* of each anchor: the series up to it */
    HierHistory *later;   /* likewise, from the end back to it */
    float period;         /* the time between two cells */
    float highest;        /* the highest level of any series */
    bool stocks;
} HierTrack;

typedef struct {
    HierTrack *tracks; /* one for each series */
    size_t count;
    HierPeers peers;
} HierTracks;

/* Keeps the logarithm of no change finite. */
#define HIER_LEAST_CHANGE 0.01F

/* `others` holds further peers, or is NULL. False if memory ran out. */
bool hier_tracks_build(HierSample sample, const HierScale *scales, const HierScaling *scaling,
                       const HierPeers *others, Arena *arena, HierTracks *tracks);

static inline float hier_distance(const HierTrack *track, size_t from, size_t to) {
    const double time = hier_time(track->series, to) - hier_time(track->series, from);
    return fabsf((float)time) / track->period;
}

static inline float hier_peer_change(const HierTrack *track, size_t from, size_t to,
                                     size_t grouping, size_t signal) {
    return track->path[to].sum[grouping][signal] - track->path[from].sum[grouping][signal];
}

#endif
