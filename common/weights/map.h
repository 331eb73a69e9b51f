/* A map's units and their matrix of weights, from a table of links. */
#ifndef LACUNA_WEIGHTS_MAP_H
#define LACUNA_WEIGHTS_MAP_H

#include "weights/ids.h"

/* What the third column of a GWT file is: GeoDa puts distances there, and spdep weights. Unstated,
   it is weights, unless it looks like distances, which is an error. */
typedef enum { LINKS_UNSTATED = -1, LINKS_WEIGHTS, LINKS_IGNORE, LINKS_INVERSE } LinkValues;

#define LINK_VALUES_CHOICES "weights|ignore|inverse"
#define LINK_VALUES_HELP                                                                           \
    "take a GWT file's third column as weights, ignore it, or weight by its inverse (default: "    \
    "weights, but what looks like distances is refused)"

/* Units are numbered in the natural order of their ids, whatever the order of the links. It points
   into itself, so do not copy it. */
typedef struct {
    Weights weights;
    size_t unnamed; /* islands that a GWT file counts but cannot list; not among the units */
    Header header;  /* its source is the name of the links */
    Table mentions; /* each id once */
    Factor ids;
    size_t id_width;
} Map;

/* The table has the columns `from` and `to`, and perhaps `weight`. An island has an empty `to`, and
   one without a name an empty `from` too. A weight of 0 links nothing. Call map_free whether or not
   this succeeds. */
bool map_from_links(const Table *links, Map *map, Error *error);
void map_free(Map *map);

static inline Text map_id(const Map *map, size_t unit) {
    return factor_key(&map->ids, unit, 0);
}

/* As ids_find. */
static inline uint32_t map_find(const Map *map, Text id) {
    return ids_find(&map->ids, map->id_width, id);
}

/* Whether its ids are 0 or 1 and so on up, as positions would be. */
bool map_is_numbered(const Map *map);

#endif
