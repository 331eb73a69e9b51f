/* Lessons for the hierarchical imputer: an observed cell is hidden, with a random stretch of the
   observations around it. */
#ifndef LACUNA_METHODS_HIER_LESSONS_H
#define LACUNA_METHODS_HIER_LESSONS_H

#include "methods/hier/features.h"
#include "methods/hier/network.h"

enum { HIER_FOLDS = 8 };

typedef struct {
    uint32_t track;
    uint32_t anchor;
} HierTarget;

/* The cells that can be hidden, by fold. Large series are rare and hold most of the total, so their
   cells are listed several times. */
typedef struct {
    const HierTrack *tracks;
    HierTarget *targets;
    size_t first[HIER_FOLDS + 1];
    size_t cells; /* each counted once */
} HierLessons;

/* False if memory ran out. */
bool hier_lessons_build(const HierTracks *tracks, const HierScale *scale, Arena *arena,
                        HierLessons *lessons);

/* The cells of one fold, or of all the others. */
typedef struct {
    size_t fold;
    bool within;
} HierShare;

size_t hier_lessons_size(const HierLessons *lessons, HierShare share);

/* Draws a batch of queries from a share that is not empty, and gives their true levels. */
void hier_lessons_draw(const HierLessons *lessons, HierShare share, Random *random,
                       HierQuery queries[NETWORK_BATCH], float truth[NETWORK_BATCH]);

#endif
