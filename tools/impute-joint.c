#include "io/cli/cli.h"
#include "methods/joint/joint.h"

int main(int argc, char **argv) {
    static const Tool tool = {
        &IMPUTE_JOINT,
        "impute-joint --unit country --value gdp,trade,polity table.csv -o filled.csv\n"
        "impute-joint --unit country --value gdp,trade --given war --draws 20 table.dta -o m.dta\n"
        "impute-joint --unit state --time month --value sales,jobs --bounds jobs=0: sales.csv"};
    return cli_main(&tool, argc, argv);
}
