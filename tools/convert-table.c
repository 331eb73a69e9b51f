#include "io/cli/cli.h"
#include "io/cli/where.h"
#include "io/convert/convert.h"

static Conversion conversion = {
    .format = FORMAT_BY_NAME, .where.select = where_select, .stack = STACK_NONE};
static int decimal = -1;

static const OldOption OPTIONS[] = {
    {"to", OPTION_CHOICE, &conversion.format, FORMAT_CHOICES,
     "the format to write (default: by the output's name, or else tsv)"},
    {"table", OPTION_STRING, &conversion.table, "NAME",
     "the sheet, file in a zip, R object or layer to read, where there are several"},
    {"decimal", OPTION_CHOICE, &decimal, "point|comma",
     "the decimal mark, for a column with only such numbers as 1,234 or 1.234"},
    {"from-wide", OPTION_FLAG, &conversion.from_wide, NULL,
     "turn a column for each year into a row for each year; --time and --value name the new "
     "columns"},
    {"where", OPTION_STRING, &conversion.where.expression, "LUA", WHERE_HELP},
    {"complete", OPTION_FLAG, &conversion.complete, NULL,
     "add a missing row for each year that a unit lacks"},
    {"mi", OPTION_CHOICE, &conversion.stack, "stata|mice",
     "write draws in the long form of 'mi import flong' or of mice::as.mids"},
    {"map", OPTION_STRING, &conversion.map.path, "MAP",
     "join the rows to this map's shapes by --unit (default: id), and write a GeoPackage"},
    {"id", OPTION_STRING, &conversion.map.id, "FIELD",
     "the map's field of ids, or several to be joined (default: the unit's name)"},
    {"layer", OPTION_STRING, &conversion.map.layer, "NAME",
     "the map's layer, where there are several"},
    {"cells", OPTION_FLAG, &conversion.cells, NULL,
     "write a workbook's cells as they are, title rows too, as TSV; other options don't apply"},
    {0}};

static bool run(const Run *settings, Error *error) {
    MapJoin *const map = &conversion.map;
    if (map->path == NULL && (map->id != NULL || map->layer != NULL)) {
        return error_usage(error, "--id and --layer go with --map");
    }
    map->unit = settings->columns.unit != NULL ? settings->columns.unit : "id";
    map->id = map->id != NULL ? map->id : map->unit;
    conversion.decimal = (char)(decimal < 0 ? 0 : ".,"[decimal]);
    return convert_table(settings, &conversion, error);
}

int main(int argc, char **argv) {
    static const OldTool tool = {
        .name = "convert-table",
        .summary = "Convert a table to or from the formats of spreadsheets, Stata, R and maps.",
        .examples = "convert-table filled.tsv.gz -o filled.dta\n"
                    "convert-table --where 'host == 255 and year >= 2000' filled.tsv.gz -o de.csv\n"
                    "convert-table --from-wide wdi.csv | impute-interp --unit 'Country Code'\n"
                    "convert-table --mi mice draws.tsv.gz -o long.rds\n"
                    "convert-table --map districts.zip --id CODE filled.tsv -o filled.gpkg",
        .description =
            "It reads TSV, CSV, xlsx, ods, .dta, .rds, .rda and a map's attributes, also packed "
            "(zip, gzip, bzip2, xz), and tells them apart by their bytes. The steps run in the "
            "order of the options above. On standard output only TSV and rds are gzip.",
        .options = OPTIONS,
        .takes = TAKES_STREAM | TAKES_VALUE | TAKES_KEY,
        .files = FILES_ONE,
        .run = run};
    return old_cli_main(&tool, argc, argv);
}
