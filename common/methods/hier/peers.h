/* What the other series of each group did in each period. */
#ifndef LACUNA_METHODS_HIER_PEERS_H
#define LACUNA_METHODS_HIER_PEERS_H

#include "methods/hier/scale.h"

/* Means over a series' peers of their changes in one period. Stocks are weighted by their squared
   logarithm. */
enum {
    PEER_DRIFT,    /* of the change */
    PEER_UNREST,   /* of the absolute change */
    PEER_STILL,    /* the share that did not change */
    PEER_EVIDENCE, /* from 0 with no peers, towards 1 */
    PEER_SIGNALS
};

/* A series' peers at one of its cells. */
typedef struct {
    float sum[HIER_GROUPINGS][PEER_SIGNALS]; /* from the series' first cell to this one */
    float elsewhere;                         /* the origin's people in other hosts */
    float carried;   /* the same, with each pair carried past its first and last count */
    uint8_t watched; /* bit g: a peer in grouping g is observed now */
    uint8_t flows;   /* the host's pairs that have had arrivals, up to 255 */
} PeerPath;

/* A series with its levels, which are NAN where nothing is known. */
typedef struct {
    const HierSeries *series;
    const HierScale *scale;
    const float *levels;
} HierLevels;

typedef struct PeerTally PeerTally;

typedef struct {
    bool stocks;
    double *times; /* rising */
    size_t periods;
    HierGroups groups[HIER_GROUPINGS];
    PeerTally *tallies[HIER_GROUPINGS]; /* by group, then period */
} HierPeers;

/* With empty tallies. False if memory ran out. */
bool hier_peers_start(HierSample sample, bool stocks, Arena *arena, HierPeers *peers);
void hier_peers_add(HierLevels member, HierPeers *peers);

/* The place of a time, found quickly if it follows `last`; SIZE_MAX if it has none. */
size_t hier_peers_period(const HierPeers *peers, double time, size_t last);

/* The path of a series' peers in `own`, of which it is one and is left out, and in `others`, which
   may be NULL. */
void hier_peers_path(const HierPeers *own, const HierPeers *others, HierLevels member,
                     PeerPath *path);

/* The people of a series' origin at one of its cells; infinite if no series has that origin, or
   that time. */
double hier_peers_people(const HierPeers *peers, const HierSeries *series, size_t cell);

/* The logarithm of the stock that has a weight of 1, among peers and lessons: about 20 people. */
#define HIER_MODEST_SIZE 3.0

/* Among peers a change counts for at most four mean steps. NAN stays NAN. */
static inline double hier_clip_change(double change) {
    return range_clamp((Range){-4, 4}, change);
}

#endif
