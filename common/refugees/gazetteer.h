/* Finds places by name or code. A place is a territory of the table, or one that the user adds. */
#ifndef LACUNA_REFUGEES_GAZETTEER_H
#define LACUNA_REFUGEES_GAZETTEER_H

#include "base/arena.h"
#include "base/error.h"
#include "base/names.h"
#include "panel/cells.h"
#include "refugees/territories.h"

typedef uint16_t PlaceId;
enum { NO_PLACE = UINT16_MAX, LIMIT_ASSIGNMENTS = 500 };

typedef enum { CODE_ISO3, CODE_UNHCR, CODE_KINDS } CodeKind;

typedef struct {
    Territory territory;  /* of an added place, only the name is not empty */
    const char *assigned; /* the code that the user gave it, or NULL */
} Place;

typedef struct GazetteerEntry GazetteerEntry;

typedef struct {
    Place *places; /* the territories in the table's order, then the added ones */
    size_t place_count;
    PlaceId unknown;
    GazetteerEntry *entries;
    size_t entry_count;
} Gazetteer;

/* Each assignment is NAME=CODE, and must outlive the gazetteer. */
bool gazetteer_build(const char *const *assignments, size_t count, Arena *arena,
                     Gazetteer *gazetteer, Error *error);
PlaceId gazetteer_find_name(const Gazetteer *gazetteer, Text name);
/* The codes of the unknown and the stateless are found as either kind. */
PlaceId gazetteer_find_code(const Gazetteer *gazetteer, Text code, CodeKind kind);

typedef struct {
    char text[NAME_BYTES + 16];
} Hint;

/* For a message: " (nearest: 'Germany')" if the name is a slip of the pen for just one place, and
   otherwise nothing. */
Hint gazetteer_hint(const Gazetteer *gazetteer, Text name);

static inline bool place_is_unknown(const Place *place) {
    return strcmp(place->territory.cow.code, UNKNOWN_CODE) == 0;
}

#endif
