/* Keys that would silently merge or split series. */
#ifndef LACUNA_PANEL_KEYS_H
#define LACUNA_PANEL_KEYS_H

#include "panel/panel.h"

/* Refuses a key that is blank, padded or written in two ways. It needs the panel's unit and
   periods. In `pairs` of host and origin, neither part may be blank. */
bool keys_check(const Panel *panel, bool pairs, Arena *arena, Error *error);

/* A table with no key is taken for one series. This refuses it if a column looks like a key. */
bool keys_check_lone(const Table *table, const PanelColumns *columns, Error *error);

#endif
