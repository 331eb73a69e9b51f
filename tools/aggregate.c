#include "io/cli/cli.h"
#include "io/import/import.h"
#include "panel/totals.h"
#include "refugees/regions.h"

static bool read_groups(const char *path, void *options, const Run *run, Table *groups,
                        Error *error) {
    (void)options;
    (void)run;
    return strcmp(path, "un-regions") == 0 ? table_parse(regions_table(), path, groups, error)
                                           : import_table(path, groups, error);
}

int main(int argc, char **argv) {
    static const OptionReader readers[] = {{"groups", read_groups}, {0}};
    static const Tool tool = {
        .operation = &AGGREGATE,
        .examples = "aggregate --by host,year filled.tsv.gz -o hosted.tsv\n"
                    "aggregate --by host,year --groups un-regions filled.tsv.gz\n"
                    "aggregate --by host,year --pairs neighbours.csv filled.tsv.gz\n"
                    "aggregate --by year --where 'origin == 652' filled.tsv.gz\n"
                    "impute-hier --draws 20 panel.tsv.gz | reconcile | aggregate --by year --pool",
        .readers = readers};
    return cli_main(&tool, argc, argv);
}
