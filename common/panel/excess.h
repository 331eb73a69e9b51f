/* How many people an imputation adds beyond all that their hosts reported. */
#ifndef LACUNA_PANEL_EXCESS_H
#define LACUNA_PANEL_EXCESS_H

#include "panel/panel.h"

typedef struct {
    double added;  /* person-years in the cells that were filled, redacted ones aside */
    double beyond; /* of those, the ones for which their host's residual of that year has no room */
} Excess;

/* All 0 unless the panel is of hosts and origins and has residual rows. */
bool excess_measure(const Panel *panel, const Fill *fill, Excess *excess, Error *error);

#endif
