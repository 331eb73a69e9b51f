#include "io/cli/cli.h"
#include "methods/interp/interp.h"

static InterpOptions interp;

static const OldOption OPTIONS[] = {
    {"ends", OPTION_CHOICE, &interp.ends, "carry|zero|leave",
     "before the first and after the last observed value: repeat it (the default), write 0, or "
     "leave the gap"},
    {"max-gap", OPTION_COUNT, &interp.max_gap, "N",
     "leave runs of more than N missing periods unfilled, at the ends too", 1, 1e9},
    {"log", OPTION_FLAG, &interp.log, NULL, "draw the line through ln(1 + value)"},
    {0}};

static bool run(const Run *settings, Error *error) {
    const Imputer imputer = {
        .name = "interp", .state = &interp, .check_totals = true, .fill = interp_fill};
    return impute_stream(settings, &imputer, error);
}

int main(int argc, char **argv) {
    static const OldTool tool = {
        .name = "impute-interp",
        .summary = "Fill gaps along a straight line in time between observed values.",
        .examples = "impute-interp panel.tsv.gz -o interp.tsv.gz\n"
                    "impute-interp --unit country --value gdp --ends leave gdp.csv -o filled.tsv",
        .description = "A series with no observed value becomes 0 if the values are counts, and "
                       "otherwise stays missing.",
        .options = OPTIONS,
        .takes = TAKES_IMPUTER,
        .run = run};
    return old_cli_main(&tool, argc, argv);
}
