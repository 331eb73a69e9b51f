/* Maps and weights as files. Call table_free on a table whether or not these succeed. */
#ifndef LACUNA_IO_GEOMETRY_GEOMETRY_H
#define LACUNA_IO_GEOMETRY_GEOMETRY_H

#include "frame/selection.h"
#include "io/import/dataset.h"
#include "io/text/writer.h"
#include "weights/contiguity.h"
#include "weights/map.h"

/* A GAL or GWT file, gzip or plain, as the table that map_from_links takes. A table of any format
   that has those columns will do too. */
bool links_read(const char *path, LinkValues values, Table *links, Error *error);
bool links_parse(Text text, const char *name, LinkValues values, Table *links, Error *error);

typedef struct {
    const char *path;
    const char *layer; /* NULL if the map has just one */
    const char *id;    /* fields, comma-separated, whose texts are joined */
    const Observer *observer;
    Where where;                    /* on the map's attributes */
    const Coordinates *coordinates; /* overrides the file, unless NULL or unstated */
} MapRequest;

/* Owns what `polygons` points to. */
typedef struct {
    Polygons polygons;
    const char *layer;
    Table keys; /* a row for each feature that was kept: its id */
    Buffer points;
} Shapes;

/* Features with one id are one unit, and a blank in an id becomes _. Call shapes_free whether or
   not this succeeds. */
bool shapes_read(const MapRequest *request, Shapes *shapes, Error *error);
void shapes_free(Shapes *shapes);

/* `id ring hole x y`: a row for each point, to draw the map with. */
bool shapes_outlines(const Polygons *polygons, Table *outlines, Error *error);

/* Those that are not NULL are made. */
typedef struct {
    Table *centroids; /* `id x y`, or `id longitude latitude`; empty for a unit with no shape */
    Table *links;     /* `from to weight`, by the queen's rule; a map of points has only islands */
    Table *outlines;
} MapTables;

bool map_read_tables(const MapRequest *request, MapTables tables, Error *error);

/* GeoDa's GAL, whose first line names the layer and the id field. */
bool gal_write(const Shapes *shapes, const Weights *weights, const char *field, Writer *writer,
               Error *error);

/* Tells the user of islands, components and slivers. */
bool polygons_report(const Polygons *polygons, const Contiguity *found, const Observer *observer,
                     Error *error);
/* Notes "WHAT (COUNT): ID, ID...", if any unit is chosen. */
void polygons_note_units(const Polygons *polygons, const bool *chosen, const char *what,
                         const Observer *observer);

/* A GeoPackage with a feature for each pair of a row and a shape with the same id, which is in the
   column `unit`. Neither is dropped: a shape with no row has empty fields, a row with no shape has
   no geometry, and a note counts both. */
bool package_write(const Table *table, const Dataset *origin, const char *unit,
                   const MapRequest *request, Writer *writer, Error *error);

#endif
