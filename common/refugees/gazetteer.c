#include "refugees/gazetteer.h"

#include <stdio.h>
#include <stdlib.h>

struct GazetteerEntry {
    Text key;
    Text name;
    PlaceId place;
};

static int compare_entries(const void *left, const void *right) {
    return strcmp(((const GazetteerEntry *)left)->key.start,
                  ((const GazetteerEntry *)right)->key.start);
}

static void sort_entries(Gazetteer *gazetteer) {
    qsort(gazetteer->entries, gazetteer->entry_count, sizeof(GazetteerEntry), compare_entries);
}

static void add_name(Gazetteer *gazetteer, Text name, size_t place, Arena *arena) {
    const NameKey key = name_key(name);
    const size_t length = strlen(key.letters);
    const char *const letters = arena_string(arena, key.letters, length);
    if (letters != NULL) {
        gazetteer->entries[gazetteer->entry_count++] =
            (GazetteerEntry){{letters, length}, name, (PlaceId)place};
    }
}

static size_t count_names(void) {
    size_t count = 0;
    Text name;
    for (size_t i = 0; i < territory_count(); i++) {
        count++;
        for (Text rest = text_of(territory_at(i).other_names); text_split(&rest, '|', &name);) {
            count++;
        }
    }
    return count;
}

static void add_territory(Gazetteer *gazetteer, Territory territory, Arena *arena) {
    const size_t place = gazetteer->place_count++;
    gazetteer->places[place].territory = territory;
    add_name(gazetteer, text_of(territory.name), place, arena);
    Text name;
    for (Text rest = text_of(territory.other_names);
         text_split(&rest, '|', &name) && name.length > 0;) {
        add_name(gazetteer, name, place, arena);
    }
}

static bool assign(Gazetteer *gazetteer, const char *assignment, Arena *arena, Error *error) {
    const char *const equals = strrchr(assignment, '=');
    const Text name = text_trim((Text){assignment, equals ? (size_t)(equals - assignment) : 0});
    if (equals == NULL || name_key(name).letters[0] == '\0' ||
        strpbrk(assignment, "\t\r\n") != NULL) {
        return error_usage(error, "--assign '%s': write NAME=CODE, as in 'Hong Kong=710'",
                           assignment);
    }
    PlaceId place = gazetteer_find_name(gazetteer, name);
    if (place == NO_PLACE) {
        place = gazetteer_find_code(gazetteer, name, CODE_ISO3);
    }
    if (place == NO_PLACE) {
        const char *const copy = arena_string(arena, name.start, name.length);
        if (copy == NULL) {
            return error_memory(error);
        }
        place = (PlaceId)gazetteer->place_count;
        add_territory(gazetteer, (Territory){copy, "", "", {"", ""}, {"", ""}, false, ""}, arena);
        sort_entries(gazetteer);
    }
    const Text code = text_trim(text_of(equals + 1));
    gazetteer->places[place].assigned = arena_string(arena, code.start, code.length);
    return true;
}

bool gazetteer_build(const char *const *assignments, size_t count, Arena *arena,
                     Gazetteer *gazetteer, Error *error) {
    if (count > LIMIT_ASSIGNMENTS) {
        return error_usage(error, "--assign: at most %d names can be assigned", LIMIT_ASSIGNMENTS);
    }
    *gazetteer = (Gazetteer){.places = ARENA_ARRAY(arena, Place, territory_count() + count),
                             .entries = ARENA_ARRAY(arena, GazetteerEntry, count_names() + count)};
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t i = 0; i < territory_count(); i++) {
        add_territory(gazetteer, territory_at(i), arena);
    }
    sort_entries(gazetteer);
    gazetteer->unknown = gazetteer_find_name(gazetteer, text_of("Unknown"));
    for (size_t i = 0; i < count; i++) {
        if (!assign(gazetteer, assignments[i], arena, error)) {
            return false;
        }
    }
    return !arena->failed || error_memory(error);
}

PlaceId gazetteer_find_name(const Gazetteer *gazetteer, Text name) {
    const NameKey key = name_key(name);
    const GazetteerEntry wanted = {.key = text_of(key.letters)};
    const GazetteerEntry *const entry = bsearch(&wanted, gazetteer->entries, gazetteer->entry_count,
                                                sizeof wanted, compare_entries);
    return entry != NULL ? entry->place : NO_PLACE;
}

PlaceId gazetteer_find_code(const Gazetteer *gazetteer, Text code, CodeKind kind) {
    enum { CODE_LETTERS = 3 };
    if (code.length != CODE_LETTERS) {
        return NO_PLACE;
    }
    char upper[CODE_LETTERS + 1] = {0};
    for (size_t i = 0; i < CODE_LETTERS; i++) {
        const char letter = code.start[i];
        upper[i] = (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
    }
    for (size_t i = 0; i < territory_count(); i++) {
        const Place *const place = &gazetteer->places[i];
        const char *const codes[CODE_KINDS] = {place->territory.iso3, place->territory.unhcr};
        for (size_t k = 0; k < CODE_KINDS; k++) {
            if (codes[k][0] == upper[0] && strcmp(codes[k], upper) == 0 &&
                (k == kind || place_is_unknown(place))) {
                return (PlaceId)i;
            }
        }
    }
    return NO_PLACE;
}

static bool differ_by_a_swap(Text a, Text b) {
    size_t at = 0;
    while (a.length == b.length && at + 2 < a.length && a.start[at] == b.start[at]) {
        at++;
    }
    return a.length == b.length && at + 2 <= a.length && a.start[at] == b.start[at + 1] &&
           a.start[at + 1] == b.start[at] &&
           text_equal(text_after(a, at + 2), text_after(b, at + 2));
}

/* Names of different states are often close, so little is forgiven, and never the first letter:
   Siberia is no slip for Liberia. */
static bool is_slip_for(Text typed, Text known) {
    enum { SHORTEST = 4, LONG = 11 };
    if (typed.length < SHORTEST || typed.start[0] != known.start[0]) {
        return false;
    }
    const size_t forgiven = typed.length >= LONG ? 2 : 1;
    return text_distance(typed, known) <= forgiven || differ_by_a_swap(typed, known);
}

Hint gazetteer_hint(const Gazetteer *gazetteer, Text name) {
    const NameKey key = name_key(name);
    const GazetteerEntry *meant = NULL;
    Hint hint = {{0}};
    for (size_t i = 0; i < gazetteer->entry_count; i++) {
        const GazetteerEntry *const entry = &gazetteer->entries[i];
        if (entry->place < territory_count() && is_slip_for(text_of(key.letters), entry->key)) {
            meant = entry;
        }
    }
    for (size_t i = 0; meant != NULL && i < gazetteer->entry_count; i++) {
        const GazetteerEntry *const rival = &gazetteer->entries[i];
        if (rival->place < territory_count() && rival->place != meant->place &&
            (is_slip_for(text_of(key.letters), rival->key) ||
             text_starts_with(rival->key, key.letters))) {
            return hint;
        }
    }
    if (meant != NULL) {
        (void)snprintf(hint.text, sizeof hint.text, " (nearest: '%.*s')", TEXT_ARGS(meant->name));
    }
    return hint;
}
