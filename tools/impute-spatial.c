#include "io/cli/cli.h"
#include "io/geometry/geometry.h"
#include "methods/spatial/spatial.h"

/* What says how to read the files of --weights and --map. */
typedef struct {
    int link_values;
    const char *id;
    const char *layer;
} Reading;

static Reading reading = {.link_values = LINKS_UNSTATED};
static Table map_links;

static const Option OPTIONS[] = {
    {"id", OPTION_STRING, offsetof(Reading, id), "FIELD",
     "the field of --map that has the units' ids (default: as --unit)"},
    {"layer", OPTION_STRING, offsetof(Reading, layer), "NAME", "of a --map that has several"},
    {"link-values", OPTION_CHOICE, offsetof(Reading, link_values), LINK_VALUES_CHOICES,
     LINK_VALUES_HELP},
    {0}};

static bool read_weights(const char *path, void *options, const Run *run, Table *links,
                         Error *error) {
    (void)options;
    (void)run;
    return links_read(path, (LinkValues)reading.link_values, links, error);
}

/* The map gives the neighbours too, unless --weights has. */
static bool read_map(const char *path, void *given, const Run *run, Table *centroids,
                     Error *error) {
    SpatialOptions *const options = given;
    const char *const unit = options->unit != NULL ? options->unit : "id";
    const MapRequest request = {path, reading.layer, reading.id != NULL ? reading.id : unit,
                                run->observer};
    Table *const links = options->weights == NULL ? &map_links : NULL;
    options->weights = links != NULL ? links : options->weights;
    return map_read_tables(&request, (MapTables){centroids, links}, error);
}

/* The table's ids are in a column of the field's name, if it has one. */
static bool impute(const Run *run, const Files *files, void *given, Error *error) {
    (void)files;
    SpatialOptions *const options = given;
    if (reading.id != NULL && options->map == NULL) {
        return error_usage(error, "--id is a field of --map; name the table's column with --unit");
    }
    if (options->unit == NULL && reading.id != NULL &&
        header_find(run->in->header, reading.id) != NO_COLUMN) {
        options->unit = reading.id;
    }
    return IMPUTE_SPATIAL.run(run, options, error);
}

int main(int argc, char **argv) {
    static const OptionReader readers[] = {{"weights", read_weights}, {"map", read_map}, {0}};
    static const Tool tool = {
        .operation = &IMPUTE_SPATIAL,
        .examples =
            "impute-spatial --map districts.zip --id id --formula 'tfr ~ anc' survey.csv -o "
            "full.csv\n"
            "impute-spatial --coords lon,lat --formula 'deaths ~ offset(log(births))' counts.csv\n"
            "impute-spatial --weights map.gal --value cases --totals states.csv --draws 20 "
            "cases.csv\n"
            "impute-spatial --weights map.gal --unit state --time year --value income panel.dta",
        .readers = readers,
        .options = OPTIONS,
        .own = &reading,
        .run = impute};
    const int status = cli_main(&tool, argc, argv);
    table_free(&map_links);
    return status;
}
