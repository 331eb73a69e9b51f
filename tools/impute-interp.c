#include "io/cli/cli.h"
#include "methods/interp/interp.h"

int main(int argc, char **argv) {
    static const Tool tool = {
        &IMPUTE_INTERP,
        "impute-interp panel.tsv.gz -o interp.tsv.gz\n"
        "impute-interp --unit country --value gdp --ends leave gdp.dta -o filled.dta"};
    return cli_main(&tool, argc, argv);
}
