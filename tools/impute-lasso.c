#include "io/cli/cli.h"
#include "methods/lasso/lasso.h"

int main(int argc, char **argv) {
    static const Tool tool = {
        &IMPUTE_LASSO,
        "impute-lasso panel.tsv.gz -o filled.tsv.gz\n"
        "impute-lasso --unit country --value gdp gdp.csv -o filled.tsv\n"
        "mask --replicates 500 panel.tsv.gz | impute-lasso --context panel.tsv.gz | score"};
    return cli_main(&tool, argc, argv);
}
