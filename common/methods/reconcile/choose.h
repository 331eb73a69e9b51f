/* A choice among cases by their running totals. */
#ifndef LACUNA_METHODS_RECONCILE_CHOOSE_H
#define LACUNA_METHODS_RECONCILE_CHOOSE_H

#include <stddef.h>

/* The uniform is replaced by its place within the chosen case, which is uniform again. */
static inline size_t choose(const double *running, size_t count, double *uniform) {
    const double target = *uniform * running[count - 1];
    size_t chosen = 0;
    for (size_t left = count; left > 1;) {
        const size_t half = left / 2;
        chosen += running[chosen + half - 1] < target ? half : 0;
        left -= half;
    }
    const double before = chosen > 0 ? running[chosen - 1] : 0;
    *uniform = running[chosen] > before ? (target - before) / (running[chosen] - before) : 0.5;
    return chosen;
}

#endif
