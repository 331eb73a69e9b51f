/* The pairs of cells from which the regressions learn. */
#ifndef LACUNA_METHODS_RECONCILE_LESSONS_H
#define LACUNA_METHODS_RECONCILE_LESSONS_H

#include "methods/reconcile/regression.h"

enum { MOST_LESSONS = 12000 };

/* Fills blocks that are all 0 before, and gives their number. */
size_t lessons_choose(const Evidence *evidence, Direction direction, Lessons *blocks);

#endif
