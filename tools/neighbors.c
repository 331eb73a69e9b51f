#include "io/cli/cli.h"
#include "io/cli/where.h"
#include "io/geometry/polygon_read.h"
#include "io/geometry/polygon_report.h"
#include "io/geometry/polygon_write.h"
#include "io/import/gdal_read.h"
#include "weights/nearest.h"

#include <cpl_conv.h>
#include <math.h>

enum { RULE_UNSTATED = -1 };

static const char *id;
static int rule = RULE_UNSTATED;
static double snap = NAN;
static size_t knn;
static int coordinates = COORDINATES_UNSTATED;
static const char *layer;
static const char *where;
static const char *outlines;

static const OldOption OPTIONS[] = {
    {"id", OPTION_STRING, &id, "FIELD[,FIELD]...",
     "the field that names each unit; several are joined, so that 09 and 11 give 0911. Without it, "
     "the map's fields are listed"},
    {"rule", OPTION_CHOICE, &rule, "queen|rook",
     "neighbours share a point of their boundaries (queen, the default) or a stretch (rook)"},
    {"snap", OPTION_NUMBER, &snap, "D",
     "boundaries touch across a gap of at most D, in the map's own units (default 1.5e-8)", 0,
     1e12},
    {"knn", OPTION_COUNT, &knn, "K",
     "link each unit to the K with the nearest centroids: instead, or with --rule as well, and "
     "then both ways, which leaves no island",
     1, 1e6},
    {"coordinates", OPTION_CHOICE, &coordinates, "lonlat|planar",
     "what the coordinates are (default: as the map says)"},
    {"layer", OPTION_STRING, &layer, "NAME", "the layer to read, where the map has several"},
    {"where", OPTION_STRING, &where, "LUA",
     "keep the features where this Lua expression is true, such as 'STATE == \"Bihar\"'"},
    {"outlines", OPTION_STRING, &outlines, "FILE",
     "also write the shapes as a table (id, ring, hole, x, y), to draw them with", .writes = true},
    {0}};

static bool check_options(const MapFile *map, const char *output, Error *error) {
    if (output != NULL && EQUAL(CPLGetExtension(output), "gwt")) {
        return error_usage(error, "%s: the output is a GAL file; end its name in .gal", output);
    }
    if (knn > 0 && rule == RULE_UNSTATED && !isnan(snap)) {
        return error_usage(error, "--knn goes by centroids, so it takes no --snap; for touching "
                                  "units as well, add --rule");
    }
    if (id == NULL) {
        error_format(error, true, "--id must name a field of %s", map->path);
        map_file_list_fields(map, error);
    }
    return id != NULL;
}

static bool read_polygons(const MapFile *map, const Observer *observer, PolygonStore *store,
                          Error *error) {
    PolygonRequest request = {.id = id, .coordinates = coordinates, .observer = observer};
    if (where == NULL) {
        return polygons_read(map, &request, store, error);
    }
    Dataset attributes = {0};
    Table *const table = &attributes.table;
    Selection selection = {0};
    bool ok = gdal_read_attributes(map->layer, map->path, &attributes, error) &&
              where_select(where, table, &table->arena, &selection, error);
    selection_note_missing(observer, selection.missing);

    request.keep = selection.keep;
    request.features = table->rows;
    ok = ok && polygons_read(map, &request, store, error);
    table_free(table);
    return ok;
}

static bool find(const MapFile *map, const Polygons *polygons, Arena *arena, Contiguity *found,
                 Error *error) {
    const bool touching = knn == 0 || rule != RULE_UNSTATED;
    Weights nearest;
    const bool ok =
        (!touching || contiguity_find(polygons, rule == RULE_ROOK ? RULE_ROOK : RULE_QUEEN,
                                      isnan(snap) ? DEFAULT_SNAP : snap, arena, found, error)) &&
        (knn == 0 ||
         (nearest_find(polygons, knn, arena, touching ? &nearest : &found->weights, error) &&
          (!touching || weights_join(&nearest, arena, &found->weights, error))));
    if (!ok) {
        error_prefix(error, "%s", map->path);
    }
    return ok;
}

static bool save_outlines(const Polygons *polygons, Error *error) {
    Writer *const writer = writer_open((Destination){outlines, .plain = true}, error);
    return writer_close(writer, writer != NULL && polygons_write_outlines(polygons, writer, error),
                        error);
}

static bool save(const MapFile *map, const Polygons *polygons, const Weights *weights,
                 const char *path, Error *error) {
    Writer *const writer = writer_open((Destination){path, .plain = true}, error);
    const bool whole =
        writer != NULL && (outlines == NULL || save_outlines(polygons, error)) &&
        polygons_write_gal(polygons, weights, OGR_L_GetName(map->layer), id, writer, error);
    return writer_close(writer, whole, error);
}

static bool run(const Run *settings, Error *error) {
    MapFile map;
    PolygonStore store = {0};
    Arena arena = {0};
    Contiguity found = {0};
    const bool ok = map_file_open(settings->inputs[0], layer, &map, error) &&
                    check_options(&map, settings->output.path, error) &&
                    read_polygons(&map, settings->observer, &store, error) &&
                    find(&map, &store.polygons, &arena, &found, error) &&
                    save(&map, &store.polygons, &found.weights, settings->output.path, error) &&
                    polygons_report(&store.polygons, &found, settings->observer, error);
    arena_free(&arena);
    polygons_free(&store);
    map_file_close(&map);
    return ok;
}

int main(int argc, char **argv) {
    static const OldTool tool = {
        .name = "neighbors",
        .summary = "Find which units of a map are neighbours, and write them as a GAL file.",
        .operands = "MAP",
        .examples = "neighbors --id GEOID counties.zip -o counties.gal\n"
                    "neighbors --id STATEFP,COUNTYFP --rule rook counties.shp -o counties.gal\n"
                    "neighbors --id name --knn 4 islands.geojson -o islands.gal",
        .description = "MAP is any local file of polygons that GDAL reads: a shapefile or its zip, "
                       "a GeoPackage, GeoJSON and so on; --knn takes points too. Features with one "
                       "id are one unit, and a blank in an id is written as _. The output is plain "
                       "text, for impute-spatial, spdep, GeoDa or PySAL. Islands and components "
                       "are reported on standard error.",
        .options = OPTIONS,
        .takes = TAKES_THREADS,
        .files = FILES_ONE,
        .run = run};
    return old_cli_main(&tool, argc, argv);
}
