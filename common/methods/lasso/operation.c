#include "methods/lasso/lasso.h"

typedef struct {
    const Table *context;
    int lambda;
    int predictors;
} LassoOptions;

#define AT(field) offsetof(LassoOptions, field)

static const Option OPTIONS[] = {
    {"context", OPTION_TABLE, AT(context), "FILE",
     "further series to learn from; those also in the input are not read"},
    {"lambda", OPTION_CHOICE, AT(lambda), "1se|min",
     "the largest penalty within one standard error of the least cross-validated error (the "
     "default), or the penalty with that error"},
    {"predictors", OPTION_CHOICE, AT(predictors), "related|all",
     "the series whose key differs in one column, such as those with the same host or origin (the "
     "default), or all series"},
    {0}};

static const LassoOptions DEFAULTS = {0};

static bool impute(const Run *run, const void *given, Error *error) {
    const LassoOptions *const options = given;
    LassoImputer lasso = {options->lambda, options->predictors};
    const Imputer imputer = {.name = "lasso",
                             .unobserved_status = "interp",
                             .check_totals = true,
                             .state = &lasso,
                             .context = options->context,
                             .prepare = lasso_prepare,
                             .fill = lasso_fill};
    const bool done = impute_stream(run, &imputer, error);
    lasso_pool_free(&lasso.context);
    return done;
}

const Operation IMPUTE_LASSO = {
    .name = "impute-lasso",
    .summary = "Fill the gaps of each series by a LASSO regression on related series.",
    .description =
        "A series with a gap and at least 3 different observed values is regressed on the "
        "interpolated values of other series (counts as ln(1 + count)). The penalty is chosen "
        "as by R's cv.glmnet, with 10 random folds and the mean absolute error. Before a "
        "series' first observed value and after its last, no prediction exceeds that value. "
        "Other series are interpolated, and get the status interp. A negative prediction "
        "becomes 0 for counts; for another series that is never negative, the cell is "
        "interpolated.",
    .options = OPTIONS,
    OPTION_DEFAULTS(DEFAULTS),
    .takes = TAKES_IMPUTER | TAKES_SEED,
    .run = impute};
