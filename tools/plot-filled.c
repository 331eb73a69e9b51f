#include "io/cli/cli.h"
#include "io/cli/where.h"
#include "io/plot/plot.h"
#include "io/stream/input.h"

#include <stdlib.h>

#define AT(field) offsetof(PlotOptions, field)

static const PlotOptions DEFAULTS = {.width = 6.5};

static const Option OPTIONS[] = {
    {"where", OPTION_WHERE, AT(where), "LUA", WHERE_HELP},
    {"top", OPTION_COUNT, AT(top), "N", "how many series to draw (default: 12 panels' worth)", 1,
     LIMIT_PLOT_PANELS},
    {"rank", OPTION_STRING, AT(rank), "COL",
     "take the series with the largest sums of this column (default: the most imputed)"},
    {"compare", OPTION_STRING, AT(compare), "COLS", "draw these columns too, as dashed lines"},
    {"map", OPTION_STRING, AT(map), "MAP",
     "colour this map's shapes, matched by --unit (default: the column named as --id, or id)"},
    {"id", OPTION_STRING, AT(id), "FIELD",
     "the map's field of ids, or several to be joined (default: the unit's name)"},
    {"layer", OPTION_STRING, AT(layer), "NAME", "the map's layer, where there are several"},
    {"title", OPTION_STRING, AT(title), "TEXT", "a line above the picture"},
    {"note", OPTION_STRING, AT(note), "TEXT", "a line below it, such as the data's source"},
    {"width", OPTION_NUMBER, AT(width), "INCHES",
     "the picture's width (default 6.5); its text is always of 9 points", 3, 40},
    {"value", OPTION_STRING, 0, "COLS", "the columns to draw (default: all that were filled)"},
    {"output", OPTION_STRING, AT(output), "FILE",
     "the picture, whose name ends in .svg, .pdf or .png"},
    {0}};

static bool run(const Run *shared, const Files *files, void *options, Error *error) {
    FileInput input = {0};
    Run opened = *shared;
    opened.in = &input.input;
    const bool ok =
        file_input_open(&input, files->inputs, files->input_count, opened.columns, error) &&
        plot_filled(&opened, options, error);
    file_input_close(&input);
    return ok;
}

int main(int argc, char **argv) {
    static const Operation operation = {
        .name = "plot-filled",
        .summary = "Draw a filled table: its series with their intervals, or a map.",
        .description =
            "Each series gets a panel for each column of values, with what was observed, what was "
            "filled in, and the intervals. Of draws it shows the median and the first five. With "
            "--map, the filled units are outlined, and a second map shows the width of their "
            "intervals. It needs gnuplot.",
        .options = OPTIONS,
        OPTION_DEFAULTS(DEFAULTS),
        .takes = TAKES_THREADS | TAKES_VALUE | TAKES_KEY | TAKES_COUNTS};
    static const Tool tool = {
        &operation,
        "plot-filled filled.tsv.gz -o largest.pdf\n"
        "plot-filled --unit country --where 'year >= 2000' --top 6 imputed.dta -o gaps.png\n"
        "plot-filled --map districts.zip --id CODE filled.tsv -o map.svg",
        .run = run, .opens_files = true};
    /* For gnuplot, which is given UTF-8 and complains of any other locale. */
    setenv("LC_ALL", "C.UTF-8", 1);
    return cli_main(&tool, argc, argv);
}
