#include "methods/lasso/lasso.h"

#include "methods/lasso/fill.h"

#define AT(field) offsetof(LassoOptions, field)

static const Option OPTIONS[] = {
    {"context", OPTION_TABLE, AT(context), "FILE",
     "further series to learn from; those also in the input are not read"},
    {"rules", OPTION_CHOICE, AT(rules), "paper|guarded",
     "Marbach's rules (the default for counts by host and origin), or rules that neither "
     "extrapolate wildly nor lose to interpolation (the default elsewhere)"},
    {"lambda", OPTION_CHOICE, AT(lambda), "1se|min",
     "the largest penalty within one standard error of the least cross-validated error (the "
     "default), or the penalty with that error"},
    {"predictors", OPTION_CHOICE, AT(predictors), "related|all",
     "the series whose key differs in one column, such as those with the same host or origin (the "
     "default), or all series"},
    {0}};

static const LassoOptions DEFAULTS = {.rules = RULES_BY_KEY};

static bool impute(const Run *run, const void *given, Error *error) {
    const LassoOptions *const options = given;
    LassoImputer lasso = {options};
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
        "interpolated values of other series (counts as ln(1 + count)). The penalty is chosen as "
        "by R's cv.glmnet, with 10 random folds and the mean absolute error. Other series are "
        "interpolated, and get the status interp.\n\n"
        "Under the paper's rules, no prediction before a series' first observed value or after its "
        "last exceeds that value. Under the guarded rules, the regression corrects the straight "
        "line between the series' own values, in those gaps where cross-validation says that it "
        "does better than that line, and where its predictors stay near their observed range.",
    .options = OPTIONS,
    OPTION_DEFAULTS(DEFAULTS),
    .takes = TAKES_IMPUTER | TAKES_SEED,
    .run = impute};
