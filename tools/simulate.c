#include "io/cli/cli.h"
#include "io/geometry/geometry.h"
#include "methods/spatial/spatial.h"

static int link_values = LINKS_UNSTATED;

static bool read_weights(const char *path, void *options, const Run *run, Table *links,
                         Error *error) {
    (void)options;
    (void)run;
    return links_read(path, (LinkValues)link_values, links, error);
}

int main(int argc, char **argv) {
    static const OptionReader readers[] = {{"weights", read_weights}, {0}};
    static const Option options[] = {
        {"link-values", OPTION_CHOICE, 0, LINK_VALUES_CHOICES, LINK_VALUES_HELP}, {0}};
    static const Tool tool = {
        .operation = &SIMULATE,
        .examples =
            "simulate --weights map.gal --rho 0.8 --delta 0.6 --replicates 1000 -o y.tsv.gz\n"
            "simulate --weights map.gal --rho 0.5 --delta 0 --beta 2 --theta 0 -o slm.tsv",
        .readers = readers,
        .options = options,
        .own = &link_values};
    return cli_main(&tool, argc, argv);
}
