#include "io/cli/cli.h"
#include "io/cli/where.h"
#include "regress/regress.h"

static RegressOptions regress = {
    .level = 0.95,
    .where.select = where_select,
    .stocks = {.key = "ccode1,ccode2,year", .columns = "logref1,logref2", .scale = 1000}};
static bool robust;
static const char *cluster;
static const char *dyadic;

static const OldOption OPTIONS[] = {
    {"formula", OPTION_STRING, &regress.formula, "FORMULA",
     "the model, such as 'y ~ a + b*c + factor(g) + log(d) + log1p(e)'; a:b is a product alone, "
     "and - 1 removes the constant",
     .required = true},
    {"where", OPTION_STRING, &regress.where.expression, "LUA", WHERE_HELP},
    {"link", OPTION_CHOICE, &regress.link, "probit|linear",
     "a probit (the default), or least squares"},
    {"robust", OPTION_FLAG, &robust, NULL, "errors that are robust, as Stata's vce(robust)"},
    {"cluster", OPTION_STRING, &cluster, "COL", "errors clustered by this column, as Stata's"},
    {"dyadic", OPTION_STRING, &dyadic, "COL,COL",
     "errors that let any two rows be correlated if their pairs share a member"},
    {"margins", OPTION_STRING, &regress.margins, "COLS",
     "add the average marginal effects of these columns, or of all"},
    {"imputation", OPTION_STRING, &regress.imputation, "COL",
     "the column that numbers the data's imputations, or none for one plain table (default: draw, "
     ".imp, _mi_m or Imputation_)"},
    {"level", OPTION_NUMBER, &regress.level, "P", "the intervals' coverage (default 0.95)", 0.5,
     0.9999},
    {"exact", OPTION_FLAG, &regress.exact, NULL, "write every digit of the results, not ten"},
    {"roc", OPTION_STRING, &regress.roc, "FILE", "write the ROC curve here", .writes = true},
    {"stocks", OPTION_STRING, &regress.stocks.path, "FILE",
     "swap in refugee stocks from this filled panel, or from its draws; --unit, --time and --value "
     "name its columns"},
    {"stock-key", OPTION_STRING, &regress.stocks.key, "COLS",
     "the data's two states and year (default ccode1,ccode2,year)"},
    {"stock-columns", OPTION_STRING, &regress.stocks.columns, "COLS",
     "the names for the stock that the first state hosts from the second, and for the reverse "
     "(default logref1,logref2)"},
    {"lag", OPTION_COUNT, &regress.stocks.lag, "N", "take stocks from N years earlier (default 0)",
     0, 1000},
    {"scale", OPTION_NUMBER, &regress.stocks.scale, "S",
     "a stock enters as ln(1 + people / S) (default 1000)", 1e-6, 1e12},
    {"alias", OPTION_STRING, &regress.stocks.aliases, "FROM=TO,...",
     "add the panel's stocks of one code to those of another; 667=666 counts Palestinians as from "
     "Israel, as Salehyan does"},
    {"absent", OPTION_CHOICE, &regress.stocks.absent, "refuse|drop",
     "a row whose pair or year the panel lacks, as a state's first year with --lag, is an error "
     "(the default), or is dropped and counted"},
    {"save", OPTION_STRING, &regress.save, "FILE",
     "write the rows that --where keeps with the stocks in place, to regress on in R or Stata; "
     "from draws, each is the mean of its logarithms",
     .writes = true},
    {0}};

static bool run(const Run *settings, Error *error) {
    if (robust + (cluster != NULL) + (dyadic != NULL) > 1) {
        return error_usage(error, "give only one of --robust, --cluster and --dyadic");
    }
    if (regress.stocks.path == NULL && (regress.save != NULL || regress.stocks.lag > 0)) {
        return error_usage(error, "--save and --lag need --stocks");
    }
    if (regress.stocks.path != NULL && strcmp(regress.stocks.path, "-") == 0 &&
        strcmp(settings->inputs[0], "-") == 0) {
        return error_usage(error, "the data and --stocks cannot both be standard input");
    }
    regress.errors = dyadic != NULL    ? ERRORS_DYADIC
                     : cluster != NULL ? ERRORS_CLUSTER
                     : robust          ? ERRORS_ROBUST
                                       : ERRORS_CLASSICAL;
    regress.groups = dyadic != NULL ? dyadic : cluster;
    regress.stocks.panel = settings->columns;
    return regress_run(settings, &regress, error);
}

int main(int argc, char **argv) {
    static const OldTool tool = {
        .name = "probit-replicate",
        .summary = "Fit a probit or linear regression, with Stata's standard errors.",
        .examples = "probit-replicate --formula 'foreign ~ weight + mpg' --robust auto.dta\n"
                    "probit-replicate --formula 'war ~ logref1 * democracy' --dyadic ccode1,ccode2 "
                    "--margins logref1 dyads.csv\n"
                    "probit-replicate --formula 'war ~ logref1 + logref2' --where 'year >= 1989' "
                    "--stocks draws.tsv.gz --cluster dyad dyads.csv",
        .description =
            "The data may be text, Stata's .dta, R's .rds or .rda, or a workbook. Rows that lack a "
            "variable are dropped and counted.\n\n"
            "Draws in --stocks never saw the outcome, so the likelihood is averaged over them, and "
            "their uncertainty enters the errors. Draws in the data themselves (a column draw, "
            ".imp or _mi_m) are pooled by Rubin's rules. Each replicate is fitted by itself.",
        .options = OPTIONS,
        .takes = TAKES_STREAM | TAKES_KEY | TAKES_VALUE,
        .files = FILES_ONE,
        .run = run};
    return old_cli_main(&tool, argc, argv);
}
