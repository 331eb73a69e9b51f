#include "evaluate/mask.h"
#include "io/cli/cli.h"

int main(int argc, char **argv) {
    static const Tool tool = {
        .operation = &MASK,
        .examples =
            "mask --replicates 500 panel.tsv.gz | impute-interp | score\n"
            "mask --scheme origins --replicates 6 panel.tsv.gz | impute-hier | reconcile | score\n"
            "mask --scheme mcar --unit country --value gdp,trade table.dta\n"
            "mask --scheme block --weights districts.gal --unit id --value y districts.csv"};
    return cli_main(&tool, argc, argv);
}
