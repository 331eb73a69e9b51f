/* Lessons for the hierarchical imputer: an observed cell is hidden, with a stretch of the
   observations around it. */
#ifndef LACUNA_METHODS_HIER_LESSONS_H
#define LACUNA_METHODS_HIER_LESSONS_H

#include "methods/hier/features.h"
#include "stats/random.h"

typedef struct {
    uint32_t track;
    uint32_t anchor;
} HierTarget;

/* A real gap, as a pattern for lessons. */
typedef struct {
    uint32_t before; /* cells to the anchor, or 0 if there is none */
    uint32_t after;
    uint32_t blind; /* as in HierQuery */
    float sighted;  /* the share of the way from the anchor in which peers were seen */
} HierShape;

typedef struct {
    const HierTracks *tracks;
    size_t cells;        /* that can be hidden */
    HierTarget *targets; /* an even sample of them, in which large series weigh more */
    size_t target_count;
    HierShape *shapes; /* an even sample of the gaps */
    size_t shape_count;
} HierLessons;

typedef struct {
    HierQuery query;
    float truth;
    size_t fold;
} HierLesson;

/* False if memory ran out. */
bool hier_lessons_build(const HierTracks *tracks, Arena *arena, HierLessons *lessons);

/* There must be cells to hide. With `like_gaps` the lesson has the shape of a real gap, if there is
   one, and otherwise a random shape. */
HierLesson hier_lesson_draw(const HierLessons *lessons, bool like_gaps, size_t folds,
                            Random *random);

#endif
