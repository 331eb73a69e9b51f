#include "io/geometry/geometry.h"

#include "base/buffer.h"
#include "base/sets.h"

#include <math.h>

enum { MOST_LISTED = 10 };

/* On a clean map, very short borders make a few near misses; slivers make more than this share. */
#define SLIVER_SHARE 0.03

void polygons_note_units(const Polygons *polygons, const bool *chosen, const char *what,
                         const Observer *observer) {
    Buffer list = {0};
    size_t count = 0;
    for (size_t unit = 0; unit < polygons->units; unit++) {
        if (chosen[unit] && count++ < MOST_LISTED) {
            buffer_printf(&list, "%s%.*s", count > 1 ? ", " : "", TEXT_ARGS(polygons->ids[unit]));
        }
    }
    if (count > 0) {
        observer_note(observer, "%s (%zu): %.*s%s", what, count, (int)list.length,
                      buffer_text(&list).start, count > MOST_LISTED ? ", ..." : "");
    }
    buffer_free(&list);
}

/* Union-find. */
typedef struct {
    uint32_t *parent;
    size_t count;
} Components;

static bool join(Components *components, uint32_t a, uint32_t b) {
    const bool apart = sets_join(components->parent, a, b);
    components->count -= apart;
    return apart;
}

static void join_links(const Weights *weights, Components *components) {
    components->count = weights->units;
    for (uint32_t unit = 0; unit < weights->units; unit++) {
        components->parent[unit] = unit;
    }
    for (uint32_t unit = 0; unit < weights->units; unit++) {
        for (size_t p = weights->first[unit]; p < weights->first[unit + 1]; p++) {
            join(components, unit, weights->neighbor[p]);
        }
    }
}

/* The next of 1, 2, 5, 10, 20... above the value. */
static double round_up(double value) {
    const double power = pow(10, floor(log10(value)));
    return power * (value < 2 * power ? 2 : value < 5 * power ? 5 : 10);
}

/* The distance suggested closes each gap that splits the map, nine in ten of all if there are many,
   and then any that are not much wider. */
static void suggest_snap(const Contiguity *found, Components *components,
                         const Observer *observer) {
    const Weights *const weights = &found->weights;
    const bool many = (double)found->miss_count > SLIVER_SHARE * weights->first[weights->units] / 2;
    double widest = many ? found->misses[found->miss_count * 9 / 10].gap : 0;
    for (size_t i = 0; i < found->miss_count; i++) {
        if (join(components, found->misses[i].unit[0], found->misses[i].unit[1])) {
            widest = fmax(widest, found->misses[i].gap);
        }
    }
    if (widest > 0) {
        size_t closed = 0;
        for (; closed < found->miss_count && found->misses[closed].gap <= 2 * round_up(widest);
             closed++) {
            widest = fmax(widest, found->misses[closed].gap);
        }
        observer_note(observer,
                      "slivers seem to part %zu pair%s of units that nearly touch; "
                      "try --snap %g",
                      closed, plural_ending(closed), round_up(widest));
    }
}

static void note_lonely(const Polygons *polygons, const Weights *weights, bool *chosen,
                        const Observer *observer) {
    for (size_t unit = 0; unit < polygons->units; unit++) {
        chosen[unit] = polygons->first_ring[unit] == polygons->first_ring[unit + 1];
    }
    polygons_note_units(polygons, chosen, "units without a shape", observer);
    for (size_t unit = 0; unit < polygons->units; unit++) {
        chosen[unit] = weights->first[unit] == weights->first[unit + 1];
    }
    polygons_note_units(polygons, chosen, "islands", observer);
}

static void note_overlaps(const Polygons *polygons, const Contiguity *found, bool *chosen,
                          const Observer *observer) {
    const NearMiss *const overlaps = found->misses + found->miss_count;
    memset(chosen, 0, polygons->units * sizeof *chosen);
    for (size_t i = 0; i < found->overlap_count; i++) {
        chosen[overlaps[i].unit[0]] = chosen[overlaps[i].unit[1]] = true;
    }
    polygons_note_units(polygons, chosen, "units that overlap another but are not linked to it",
                        observer);
    observer_note(observer, "to link those, try --snap %g",
                  round_up(overlaps[found->overlap_count - 1].gap));
}

bool polygons_report(const Polygons *polygons, const Contiguity *found, const Observer *observer,
                     Error *error) {
    const Weights *const weights = &found->weights;
    Arena arena = {0};
    Components components = {ARENA_ARRAY(&arena, uint32_t, weights->units)};
    bool *const chosen = ARENA_ARRAY(&arena, bool, weights->units);
    const bool ok = !arena.failed || error_memory(error);
    if (ok) {
        size_t fewest = SIZE_MAX;
        size_t most = 0;
        size_t islands = 0;
        for (size_t unit = 0; unit < weights->units; unit++) {
            const size_t count = weights->first[unit + 1] - weights->first[unit];
            fewest = count < fewest ? count : fewest;
            most = count > most ? count : most;
            islands += count == 0;
        }
        join_links(weights, &components);
        observer_note(observer,
                      "%zu unit%s, %u directed links (%zu to %zu a unit), %zu island%s, "
                      "%zu component%s",
                      weights->units, plural_ending(weights->units), weights->first[weights->units],
                      fewest, most, islands, plural_ending(islands), components.count,
                      plural_ending(components.count));
        note_lonely(polygons, weights, chosen, observer);
        suggest_snap(found, &components, observer);
        if (found->overlap_count > 0) {
            note_overlaps(polygons, found, chosen, observer);
        }
    }
    arena_free(&arena);
    return ok;
}
