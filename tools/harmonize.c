#include "refugees/harmonize.h"
#include "io/cli/cli.h"

int main(int argc, char **argv) {
    static const Tool tool = {
        .operation = &HARMONIZE,
        .operands = "[EXPORT]",
        .examples = "harmonize query_data.zip -o panel.tsv.gz\n"
                    "harmonize --flows UNHCR_Flow_Data.xlsx query_data.zip -o panel.tsv.gz\n"
                    "harmonize --codes iso3 --names --population refugees,oip population.csv\n"
                    "harmonize --from 1989 --unrwa unrwa.csv --ledger ledger.tsv export.csv"};
    return cli_main(&tool, argc, argv);
}
