#include "io/cli/cli.h"
#include "methods/lasso/lasso.h"

static LassoImputer lasso;
static Imputer imputer = {.name = "lasso",
                          .unobserved_status = "interp",
                          .check_totals = true,
                          .state = &lasso,
                          .prepare = lasso_prepare,
                          .fill = lasso_fill};

static const OldOption OPTIONS[] = {
    {"context", OPTION_STRING, &imputer.context_path, "FILE",
     "further series to learn from; those also in the input are not read"},
    {"lambda", OPTION_CHOICE, &lasso.rule, "1se|min",
     "the largest penalty within one standard error of the least cross-validated error (the "
     "default), or the penalty with that error"},
    {"predictors", OPTION_CHOICE, &lasso.predictors, "related|all",
     "the series whose key differs in one column, such as those with the same host or origin (the "
     "default), or all series"},
    {0}};

static bool impute(const Run *run, Error *error) {
    const bool done = impute_stream(run, &imputer, error);
    lasso_pool_free(&lasso.context);
    return done;
}

int main(int argc, char **argv) {
    static const OldTool tool = {
        .name = "impute-lasso",
        .summary = "Fill the gaps of each series by a LASSO regression on related series.",
        .examples =
            "impute-lasso panel.tsv.gz -o filled.tsv.gz\n"
            "impute-lasso --unit country --value gdp gdp.csv -o filled.tsv\n"
            "mask --replicates 500 panel.tsv.gz | impute-lasso --context panel.tsv.gz | score",
        .description =
            "A series with a gap and at least 3 different observed values is regressed on the "
            "interpolated values of other series (counts as ln(1 + count)). The penalty is chosen "
            "as by R's cv.glmnet, with 10 random folds and the mean absolute error. Before a "
            "series' first observed value and after its last, no prediction exceeds that value. "
            "Other series are interpolated, and get the status interp. A negative prediction "
            "becomes 0 for counts; for another series that is never negative, the cell is "
            "interpolated.",
        .options = OPTIONS,
        .takes = TAKES_IMPUTER | TAKES_SEED,
        .run = impute};
    return old_cli_main(&tool, argc, argv);
}
