/* A weights file, GAL or GWT: its units' ids and its matrix. */
#ifndef LACUNA_WEIGHTS_MAP_H
#define LACUNA_WEIGHTS_MAP_H

#include "frame/factor.h"
#include "weights/weights.h"

enum { LIMIT_MAP_UNITS = 10000000, LIMIT_MAP_LINKS = 50000000 };

/* What the third column of a GWT file is: GeoDa puts distances there, and spdep weights. Unstated,
   it is weights, unless it looks like distances, which is an error. */
typedef enum { LINKS_UNSTATED = -1, LINKS_WEIGHTS, LINKS_IGNORE, LINKS_INVERSE } LinkValues;

#define LINK_VALUES_CHOICES "weights|ignore|inverse"
#define LINK_VALUES_HELP                                                                           \
    "take a GWT file's third column as weights, ignore it, or weight by its inverse (default: "    \
    "weights, but what looks like distances is refused)"

/* Units are numbered in the natural order of their ids, whatever the file's order. It points into
   itself, so do not copy it. */
typedef struct {
    Weights weights;
    size_t unnamed;  /* islands that a GWT file counts but cannot list; not among the units */
    size_t id_width; /* of ids with leading zeros, or 0 */
    Header header;   /* its source is the file's name */
    Table mentions;  /* the ids, one a row, some perhaps again */
    Factor ids;
    uint32_t *by_number; /* a short cut for ids that are small whole numbers: the unit, from 1 */
    size_t numbers;
} Map;

/* Gzip or plain. Call map_free whether or not these succeed. */
bool map_read(const char *path, LinkValues values, Map *map, Error *error);
bool map_parse(Text text, const char *name, LinkValues values, Map *map, Error *error);
void map_free(Map *map);

static inline Text map_id(const Map *map, size_t unit) {
    return factor_key(&map->ids, unit, 0);
}

/* The unit with this id; failing that, with the same whole number (1001, 01001, 1001.0), or with
   underscores for its blanks, which a weights file cannot hold. NO_UNIT if there is none. */
uint32_t map_find(const Map *map, Text id);
uint32_t map_find_exact(const Map *map, Text id);

/* For the reader: makes the units out of the mentions so far. */
bool map_number_units(Map *map, Error *error);

#endif
