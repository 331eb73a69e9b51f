/* What the series of each group did in each period. */
#ifndef LACUNA_METHODS_HIER_PEERS_H
#define LACUNA_METHODS_HIER_PEERS_H

#include "methods/hier/series.h"

/* Means over a series' peers of their changes in one period. */
enum {
    PEER_DRIFT,       /* all alike */
    PEER_DRIFT_SIZED, /* by their level */
    PEER_DRIFT_LARGE, /* by the root of their value */
    PEER_UNREST,      /* of the absolute change */
    PEER_STILL,       /* the share that did not change */
    PEER_EVIDENCE,    /* from 0 with no peers, towards 1 */
    PEER_SIGNALS
};

/* Among peers a change counts for at most four mean steps. NAN stays NAN. */
static inline double hier_clip_change(double change) {
    return fabs(change) > 4 ? copysign(4, change) : change;
}

typedef struct PeerTally PeerTally;

typedef struct {
    uint64_t *keys; /* rising */
    size_t count;
    PeerTally *tallies; /* by group, then period */
} PeerGroups;

typedef struct {
    double *times; /* rising */
    size_t periods;
    PeerGroups grouping[HIER_GROUPINGS];
} HierPeers;

/* levels[s] has a level, or NAN, for each cell of series s. False if memory ran out. */
bool hier_peers_build(HierSample sample, const float *const *levels, const HierScale *scale,
                      Arena *arena, HierPeers *peers);

/* The place of the series' group; SIZE_MAX if it has none. */
size_t hier_peers_group(const HierPeers *peers, size_t grouping, const HierSeries *series);
/* The place of a time, found quickly if it follows `last`; SIZE_MAX if it has none. */
size_t hier_peers_period(const HierPeers *peers, double time, size_t last);

/* Each signal, summed from the series' first cell to this one. */
typedef struct {
    float sum[HIER_GROUPINGS][PEER_SIGNALS];
} PeerPath;

/* The path of a series' peers in `own`, of which it is one and is left out, and in `others`, which
   may be NULL. */
void hier_peers_path(const HierPeers *own, const HierPeers *others, const HierSeries *series,
                     const float *levels, const HierScale *scale, PeerPath *path);

#endif
