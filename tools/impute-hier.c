#include "io/cli/cli.h"
#include "methods/hier/hier.h"

static HierImputer hier = {.level = 0.9};
static Imputer imputer = {
    .name = "hier", .state = &hier, .intervals = true, .fill = hier_fill, .draw = hier_draw};

static const OldOption OPTIONS[] = {
    {"context", OPTION_STRING, &imputer.context_path, "FILE",
     "further series to learn from; those also in the input are not read"},
    {"draws", OPTION_COUNT, &hier.draws, "M",
     "write M multiple imputations, each a whole copy of the input, instead of the medians", 1,
     100000},
    {"level", OPTION_NUMBER, &hier.level, "P",
     "the probability between lower and upper (default 0.9)", 0.01, 0.999},
    {0}};

static bool impute(const Run *run, Error *error) {
    imputer.draws = hier.draws;
    const bool done = impute_stream(run, &imputer, error);
    hier_free(&hier);
    return done;
}

int main(int argc, char **argv) {
    static const OldTool tool = {
        .name = "impute-hier",
        .summary =
            "Fill the gaps of each series from dynamics learned across all series, with intervals.",
        .examples =
            "impute-hier panel.tsv.gz | reconcile -o filled.tsv.gz\n"
            "impute-hier --draws 20 panel.tsv.gz | reconcile | aggregate --by host,year --pool\n"
            "impute-hier --unit country --value gdp gdp.csv -o filled.tsv\n"
            "mask --replicates 500 panel.tsv.gz | impute-hier --context panel.tsv.gz | score",
        .description = "The model learns by hiding observed cells and predicting them from the "
                       "rest of their series, and from the series that share their first or second "
                       "key column. value is the median of a cell's predictive distribution; lower "
                       "and upper are its quantiles, in draws too. Counts are whole and never "
                       "negative. It takes a gap to be like the cells that were observed: for "
                       "UNHCR's counts, where a gap often means nobody, follow it with reconcile.",
        .options = OPTIONS,
        .takes = TAKES_IMPUTER | TAKES_SEED,
        .run = impute};
    return old_cli_main(&tool, argc, argv);
}
