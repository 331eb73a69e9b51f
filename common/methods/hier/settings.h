/* What the user can set. */
#ifndef LACUNA_METHODS_HIER_SETTINGS_H
#define LACUNA_METHODS_HIER_SETTINGS_H

#include "variable/domain.h"

/* Parts of the model that can be left out, to show what each is worth. */
enum {
    WITHOUT_HISTORY = 1 << 0,
    WITHOUT_PEERS = 1 << 1,
    WITHOUT_ELSEWHERE = 1 << 2,
    WITHOUT_ARRIVALS = 1 << 3,
    WITHOUT_DAMPING = 1 << 4,
    WITHOUT_CEILINGS = 1 << 5,
    WITHOUT_NETWORK = 1 << 6,
    WITHOUT_CHECKS = 1 << 7,
    WITHOUT_ABSENCE = 1 << 8,
};

typedef struct {
    Bounds bounds;
    size_t season; /* periods in a cycle; 0 leaves it to the times */
    unsigned without;
} HierSettings;

#endif
