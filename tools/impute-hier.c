#include "io/cli/cli.h"
#include "methods/hier/hier.h"

int main(int argc, char **argv) {
    static const Tool tool = {
        &IMPUTE_HIER,
        "impute-hier panel.tsv.gz | reconcile -o filled.tsv.gz\n"
        "impute-hier --draws 20 panel.tsv.gz | reconcile | aggregate --by host,year --pool\n"
        "impute-hier --unit country --value gdp gdp.csv -o filled.tsv\n"
        "mask --replicates 500 panel.tsv.gz | impute-hier --context panel.tsv.gz | score"};
    return cli_main(&tool, argc, argv);
}
