#include "io/cli/cli.h"
#include "io/cli/where.h"
#include "io/text/reader.h"
#include "panel/totals.h"
#include "refugees/regions.h"

static TotalsOptions totals = {.level = 0.9, .where.select = where_select};
static const char *groups_path;

static const OldOption OPTIONS[] = {
    {"by", OPTION_STRING, &totals.by, "COLS", "sum by these columns (default: one grand total)"},
    {"where", OPTION_STRING, &totals.where.expression, "LUA", WHERE_HELP},
    {"groups", OPTION_STRING, &groups_path, "FILE",
     "sum hosts and origins by their groups, from a table of codes and groups; the name un-regions "
     "gives the built-in table of UN regions"},
    {"pool", OPTION_FLAG, &totals.pool, NULL, "sum up the draws as a mean, with lower and upper"},
    {"level", OPTION_NUMBER, &totals.level, "P", "the level of that interval (default 0.9)", 0.01,
     0.9999},
    {0}};

static bool read_groups(Table *groups, Error *error) {
    return strcmp(groups_path, "un-regions") == 0
               ? table_parse(regions_table(), groups_path, groups, error)
               : table_read(groups_path, groups, error);
}

static bool run(const Run *settings, Error *error) {
    Table groups = {0};
    totals.groups = groups_path != NULL ? &groups : NULL;
    const bool ok = (groups_path == NULL || read_groups(&groups, error)) &&
                    totals_stream(settings, &totals, error);
    table_free(&groups);
    return ok;
}

int main(int argc, char **argv) {
    static const OldTool tool = {
        .name = "aggregate",
        .summary = "Sum a stream by any columns, with reported and imputed people kept apart.",
        .examples = "aggregate --by host,year filled.tsv.gz -o hosted.tsv\n"
                    "aggregate --by host,year --groups un-regions filled.tsv.gz\n"
                    "aggregate --by year --where 'origin == 652' filled.tsv.gz\n"
                    "impute-hier --draws 20 panel.tsv.gz | reconcile | aggregate --by year --pool",
        .description =
            "In the result, value = reported + imputed and benchmark = reported + residual. The "
            "missing column counts unfilled cells; where there are any, value is empty, since a "
            "gap is never summed as 0. Replicates and draws stay apart. A key that occurs twice is "
            "an error; --unit and --time name it.",
        .options = OPTIONS,
        .takes = TAKES_PANEL,
        .run = run};
    return old_cli_main(&tool, argc, argv);
}
