#include "evaluate/mask.h"
#include "io/cli/cli.h"
#include "io/geometry/geometry.h"

/* A patch depends only on who is linked, so distances may pass for weights. */
static bool read_links(const char *path, void *options, const Run *run, Table *links,
                       Error *error) {
    (void)options;
    (void)run;
    return links_read(path, LINKS_WEIGHTS, links, error);
}

int main(int argc, char **argv) {
    static const OptionReader readers[] = {{"weights", read_links}, {0}};
    static const Tool tool = {
        .operation = &MASK,
        .examples =
            "mask --replicates 500 panel.tsv.gz | impute-interp | score\n"
            "mask --scheme origins --replicates 6 panel.tsv.gz | impute-hier | reconcile | score\n"
            "mask --scheme mcar --unit country --value gdp,trade table.dta\n"
            "mask --scheme block --weights districts.gal --unit id --value y districts.csv",
        .readers = readers};
    return cli_main(&tool, argc, argv);
}
