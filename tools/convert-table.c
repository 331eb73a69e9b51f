#include "io/cli/cli.h"
#include "io/cli/where.h"
#include "io/convert/convert.h"

#define AT(field) offsetof(Conversion, field)

static const Option OPTIONS[] = {
    {"to", OPTION_CHOICE, AT(format), FORMAT_CHOICES,
     "the format to write (default: by the output's name, or else tsv)"},
    {"table", OPTION_STRING, AT(table), "NAME",
     "the sheet, file in a zip, R object or layer to read, where there are several"},
    {"decimal", OPTION_CHOICE, AT(decimal), "point|comma",
     "the decimal mark, for a column with only such numbers as 1,234 or 1.234"},
    {"from-wide", OPTION_FLAG, AT(from_wide), NULL,
     "turn a column for each year, quarter or month into a row for each; --time and --value name "
     "the new columns"},
    {"where", OPTION_WHERE, AT(where), "LUA", WHERE_HELP},
    {"complete", OPTION_FLAG, AT(complete), NULL,
     "add a missing row for each period that a unit lacks"},
    {"mi", OPTION_CHOICE, AT(stack), "stata|mice",
     "write draws in the long form of 'mi import flong' or of mice::as.mids"},
    {"labels", OPTION_TABLE, AT(labels), "FILE",
     "label the variables of a .dta or .rds, from a table with the columns `column` and `label`"},
    {"map", OPTION_STRING, AT(map.path), "MAP",
     "join the rows to this map's shapes by --unit (default: id), and write a GeoPackage"},
    {"id", OPTION_STRING, AT(map.id), "FIELD",
     "the map's field of ids, or several to be joined (default: the unit's name)"},
    {"layer", OPTION_STRING, AT(map.layer), "NAME", "the map's layer, where there are several"},
    {"cells", OPTION_FLAG, AT(cells), NULL,
     "write a workbook's cells as they are, title rows too, as TSV; other options don't apply"},
    {0}};

static bool run(const Run *settings, const Files *files, void *conversion, Error *error) {
    return convert_table(settings, files->inputs[0], files->output, conversion, error);
}

int main(int argc, char **argv) {
    static const Conversion defaults = {
        .format = FORMAT_BY_NAME, .decimal = DECIMAL_UNSTATED, .stack = STACK_NONE};
    static const Operation operation = {
        .name = "convert-table",
        .summary = "Convert a table to or from the formats of spreadsheets, Stata, R and maps.",
        .description =
            "It reads TSV, CSV, xlsx, xls, ods, .dta, .rds, .rda and a map's attributes, also "
            "packed (zip, gzip, bzip2, xz), and tells them apart by their bytes. The steps run in "
            "the order of the options above. On standard output only TSV and rds are gzip.",
        .options = OPTIONS,
        OPTION_DEFAULTS(defaults),
        .takes = TAKES_STREAM | TAKES_VALUE | TAKES_KEY,
        .files = FILES_ONE};
    static const Tool tool = {
        &operation,
        "convert-table filled.tsv.gz -o filled.dta\n"
        "convert-table --where 'host == 255 & year >= 2000' filled.tsv.gz -o de.csv\n"
        "convert-table --from-wide wdi.xls | impute-interp --unit 'Country Code'\n"
        "convert-table --mi mice draws.tsv.gz -o long.rds\n"
        "convert-table --map districts.zip --id CODE filled.tsv -o filled.gpkg",
        .run = run, .opens_files = true};
    return cli_main(&tool, argc, argv);
}
