/* What a user is told of a map's neighbours: islands, components and slivers. */
#ifndef LACUNA_IO_GEOMETRY_POLYGON_REPORT_H
#define LACUNA_IO_GEOMETRY_POLYGON_REPORT_H

#include "weights/contiguity.h"

/* Notes "WHAT (COUNT): ID, ID...", if any unit is chosen. */
void polygons_note_units(const Polygons *polygons, const bool *chosen, const char *what,
                         const Observer *observer);

bool polygons_report(const Polygons *polygons, const Contiguity *found, const Observer *observer,
                     Error *error);

#endif
