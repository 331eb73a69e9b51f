/* A map as the tables that the core takes. */
#include "io/geometry/geometry.h"

#include "weights/centroid.h"

#include <math.h>

/* Messages about the table name the map. */
static bool start(const char *names, const char *path, Table *table, Error *error) {
    if (!table_start_named(table, names, error)) {
        return false;
    }
    Header *const header = ARENA_ARRAY(&table->arena, Header, 1);
    if (header == NULL) {
        return error_memory(error);
    }
    *header = *table->header;
    header->source = path;
    table->header = header;
    return true;
}

bool shapes_outlines(const Polygons *polygons, Table *outlines, Error *error) {
    const size_t rings = polygons->first_ring[polygons->units];
    const bool ok = table_start_named(outlines, "id,ring,hole,x,y", error);
    for (size_t r = 0; ok && r < rings; r++) {
        const Ring ring = polygons->rings[r];
        for (size_t i = ring.first; i < ring.first + ring.count; i++) {
            table_put(outlines, polygons->ids[ring.unit]);
            table_put_number(outlines, (double)r + 1);
            table_put_number(outlines, ring.hole);
            table_put_number(outlines, polygons->points[i].x);
            table_put_number(outlines, polygons->points[i].y);
        }
    }
    return ok && table_check(outlines, error);
}

static bool list_centroids(const MapRequest *request, Polygons polygons, Table *table,
                           Error *error) {
    if (polygons.coordinates == COORDINATES_UNSTATED) {
        observer_note(request->observer,
                      "%s does not say what its coordinates are; they are taken for longitude and "
                      "latitude, which they could be",
                      request->path);
        polygons.coordinates = COORDINATES_LONLAT;
    }
    const bool lonlat = polygons.coordinates == COORDINATES_LONLAT;
    const bool ok = start(lonlat ? "id,longitude,latitude" : "id,x,y", request->path, table, error);
    for (size_t unit = 0; ok && unit < polygons.units; unit++) {
        const Point centroid = polygons_centroid(&polygons, unit);
        table_put(table, polygons.ids[unit]);
        table_put_exact(table, centroid.x);
        table_put_exact(table, centroid.y);
    }
    return ok && table_check(table, error);
}

static bool has_boundaries(const Polygons *polygons) {
    bool any = false;
    for (size_t r = 0; r < polygons->first_ring[polygons->units]; r++) {
        any |= polygons->rings[r].count > 1;
    }
    return any;
}

static void put_link(Table *links, Text from, Text to) {
    table_put(links, from);
    table_put(links, to);
    table_put_number(links, to.length > 0 ? 1 : NAN);
}

static bool list_links(const char *path, const Polygons *polygons, Table *links, Error *error) {
    Arena arena = {0};
    Contiguity found = {0};
    const Weights *const weights = &found.weights;
    const bool ok =
        start("from,to,weight", path, links, error) &&
        (has_boundaries(polygons)
             ? contiguity_find(polygons, RULE_QUEEN, DEFAULT_SNAP, &arena, &found, error)
             : weights_build(polygons->units, NULL, 0, &arena, &found.weights, error));
    for (size_t unit = 0; ok && unit < polygons->units; unit++) {
        if (weights->first[unit] == weights->first[unit + 1]) {
            put_link(links, polygons->ids[unit], text_of(""));
        }
        for (size_t p = weights->first[unit]; p < weights->first[unit + 1]; p++) {
            put_link(links, polygons->ids[unit], polygons->ids[weights->neighbor[p]]);
        }
    }
    arena_free(&arena);
    return ok && table_check(links, error);
}

bool map_read_tables(const MapRequest *request, MapTables tables, Error *error) {
    Table *const all[] = {tables.centroids, tables.links, tables.outlines};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (all[i] != NULL) {
            *all[i] = (Table){0};
        }
    }
    Shapes shapes;
    const Polygons *const polygons = &shapes.polygons;
    const bool ok =
        shapes_read(request, &shapes, error) &&
        (tables.centroids == NULL || list_centroids(request, *polygons, tables.centroids, error)) &&
        (tables.links == NULL || list_links(request->path, polygons, tables.links, error)) &&
        (tables.outlines == NULL || shapes_outlines(polygons, tables.outlines, error));
    shapes_free(&shapes);
    return ok;
}
