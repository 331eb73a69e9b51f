/* From a panel to the hierarchical imputer's series. */
#ifndef LACUNA_METHODS_HIER_SAMPLE_H
#define LACUNA_METHODS_HIER_SAMPLE_H

#include "methods/hier/series.h"
#include "methods/hier/settings.h"
#include "panel/panel.h"

typedef struct {
    HierSample seen;   /* with a value, or a censored cell */
    HierSample unseen; /* with neither */
    bool stocks;       /* the values are whole counts of people by host and origin */
} HierPanel;

/* Leaves out the series in `skip`, which may be NULL. */
bool hier_panel_read(const Panel *panel, const bool *skip, const HierSettings *settings,
                     Arena *arena, HierPanel *result, Error *error);

#endif
