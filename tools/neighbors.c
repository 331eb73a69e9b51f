#include "io/cli/cli.h"
#include "io/geometry/geometry.h"
#include "weights/nearest.h"

#include <math.h>

enum { RULE_UNSTATED = -1 };

typedef struct {
    MapRequest map;
    int rule; /* a ContiguityRule */
    double snap;
    size_t knn;
    int coordinates;
    Output *outlines;
} Neighbors;

#define AT(field) offsetof(Neighbors, field)

static const Option OPTIONS[] = {
    {"id", OPTION_STRING, AT(map.id), "FIELD[,FIELD]...",
     "the field that names each unit; several are joined, so that 09 and 11 give 0911. Without it, "
     "the map's fields are listed"},
    {"rule", OPTION_CHOICE, AT(rule), "queen|rook",
     "neighbours share a point of their boundaries (queen, the default) or a stretch (rook)"},
    {"snap", OPTION_NUMBER, AT(snap), "D",
     "boundaries touch across a gap of at most D, in the map's own units (default 1.5e-8)", 0,
     1e12},
    {"knn", OPTION_COUNT, AT(knn), "K",
     "link each unit to the K with the nearest centroids: instead, or with --rule as well, and "
     "then both ways, which leaves no island",
     1, 1e6},
    {"coordinates", OPTION_CHOICE, AT(coordinates), "lonlat|planar",
     "what the coordinates are (default: as the map says)"},
    {"layer", OPTION_STRING, AT(map.layer), "NAME", "the layer to read, where the map has several"},
    {"where", OPTION_WHERE, AT(map.where), "LUA",
     "keep the features where this is true, such as 'STATE == \"Bihar\"'"},
    {"outlines", OPTION_OUTPUT, AT(outlines), "FILE",
     "also write the shapes as a table (id, ring, hole, x, y), to draw them with"},
    {0}};

static bool check_options(const Neighbors *options, Destination output, Error *error) {
    if (destination_ends_in(output, "gwt")) {
        return error_usage(error, "%s: the output is a GAL file; end its name in .gal",
                           output.path);
    }
    return options->knn == 0 || options->rule != RULE_UNSTATED || isnan(options->snap) ||
           error_usage(error, "--knn goes by centroids, so it takes no --snap; for touching units "
                              "as well, add --rule");
}

static bool find(const Neighbors *options, const Polygons *polygons, Arena *arena,
                 Contiguity *found, Error *error) {
    const size_t k = options->knn;
    bool ok = false;
    if (k > 0 && options->rule == RULE_UNSTATED) {
        ok = nearest_find(polygons, k, arena, &found->weights, error);
    } else {
        Weights nearest;
        ok = contiguity_find(polygons, options->rule == RULE_ROOK ? RULE_ROOK : RULE_QUEEN,
                             isnan(options->snap) ? DEFAULT_SNAP : options->snap, arena, found,
                             error) &&
             (k == 0 || (nearest_find(polygons, k, arena, &nearest, error) &&
                         weights_join(&nearest, arena, &found->weights, error)));
    }
    if (!ok) {
        error_prefix(error, "%s", options->map.path);
    }
    return ok;
}

static bool save(const Neighbors *options, const Shapes *shapes, const Weights *weights,
                 Destination output, Error *error) {
    Table outlines = {0};
    Writer *const writer = writer_open((Destination){output.path, .plain = true}, error);
    const bool whole =
        writer != NULL &&
        (options->outlines == NULL || (shapes_outlines(&shapes->polygons, &outlines, error) &&
                                       output_write(options->outlines, &outlines, error))) &&
        gal_write(shapes, weights, options->map.id, writer, error);
    table_free(&outlines);
    return writer_close(writer, whole, error);
}

static bool run(const Run *settings, const Files *files, void *own, Error *error) {
    Neighbors *const options = own;
    const Coordinates coordinates = (Coordinates)options->coordinates;
    options->map.path = files->inputs[0];
    options->map.observer = settings->observer;
    MapRequest request = options->map;
    request.coordinates = &coordinates;
    Shapes shapes = {0};
    Arena arena = {0};
    Contiguity found = {0};
    const bool ok = check_options(options, files->output, error) &&
                    shapes_read(&request, &shapes, error) &&
                    find(options, &shapes.polygons, &arena, &found, error) &&
                    save(options, &shapes, &found.weights, files->output, error) &&
                    polygons_report(&shapes.polygons, &found, settings->observer, error);
    arena_free(&arena);
    shapes_free(&shapes);
    return ok;
}

int main(int argc, char **argv) {
    static const Neighbors defaults = {
        .rule = RULE_UNSTATED, .snap = NAN, .coordinates = COORDINATES_UNSTATED};
    static const Operation operation = {
        .name = "neighbors",
        .summary = "Find which units of a map are neighbours, and write them as a GAL file.",
        .description = "MAP is any local file of polygons that GDAL reads: a shapefile or its zip, "
                       "a GeoPackage, GeoJSON and so on; --knn takes points too. Features with one "
                       "id are one unit, and a blank in an id is written as _. The output is plain "
                       "text, for impute-spatial, spdep, GeoDa or PySAL. Islands and components "
                       "are reported on standard error.",
        .options = OPTIONS,
        OPTION_DEFAULTS(defaults),
        .takes = TAKES_THREADS,
        .files = FILES_ONE};
    static const Tool tool = {
        &operation,
        "neighbors --id GEOID counties.zip -o counties.gal\n"
        "neighbors --id STATEFP,COUNTYFP --rule rook counties.shp -o counties.gal\n"
        "neighbors --id name --knn 4 islands.geojson -o islands.gal",
        "MAP", .run = run, .opens_files = true};
    return cli_main(&tool, argc, argv);
}
