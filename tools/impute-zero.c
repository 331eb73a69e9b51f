#include "io/cli/cli.h"
#include "methods/interp/interp.h"

int main(int argc, char **argv) {
    static const Tool tool = {&IMPUTE_ZERO,
                              "impute-zero panel.tsv.gz -o zero.tsv.gz\n"
                              "mask --replicates 500 panel.tsv.gz | impute-zero | score"};
    return cli_main(&tool, argc, argv);
}
