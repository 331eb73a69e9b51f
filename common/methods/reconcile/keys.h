/* The hosts and origins of a panel, and whether it is whole. */
#ifndef LACUNA_METHODS_RECONCILE_KEYS_H
#define LACUNA_METHODS_RECONCILE_KEYS_H

#include "panel/panel.h"

typedef enum { SIDE_HOST, SIDE_ORIGIN, SIDES } Side;

typedef struct {
    size_t part;       /* its place in the panel's key */
    size_t count;      /* of different codes */
    uint32_t *code;    /* of each series */
    uint32_t *example; /* of each code: a series that has it */
    uint32_t *heir;    /* of each code: the one under which its series go on, or itself */
    bool *present;     /* code * periods + t: some cell has it then */
} Codes;

typedef struct {
    const Panel *panel;
    Codes side[SIDES];
} Keys;

bool keys_read(const Panel *panel, Arena *arena, Keys *keys, Error *error);

static inline Text keys_text(const Keys *keys, Side side, size_t code) {
    const Codes *const codes = &keys->side[side];
    return factor_key(&keys->panel->unit, codes->example[code], codes->part);
}

/* Refuses a panel that has plainly lost origins, reports or its residual rows. */
bool keys_require_whole(const Keys *keys, Error *error);

#endif
