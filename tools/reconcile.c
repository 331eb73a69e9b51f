#include "methods/reconcile/reconcile.h"
#include "io/cli/cli.h"

int main(int argc, char **argv) {
    static const Tool tool = {
        &RECONCILE,
        "impute-hier panel.tsv.gz | reconcile -o filled.tsv.gz\n"
        "impute-interp panel.tsv.gz | reconcile --strict | aggregate --by host,year\n"
        "mask --to-residual --replicates 20 panel.tsv.gz | impute-hier | reconcile | score",
        .needs_much_memory = true};
    return cli_main(&tool, argc, argv);
}
