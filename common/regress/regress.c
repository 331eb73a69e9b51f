#include "regress/regress.h"

#include "regress/job.h"

#define AT(field) offsetof(RegressOptions, field)

static const RegressOptions DEFAULTS = {
    .level = 0.95,
    .stocks = {.key = "ccode1,ccode2,year", .columns = "logref1,logref2", .scale = 1000}};

static const Option OPTIONS[] = {
    {"formula", OPTION_STRING, AT(formula), "FORMULA",
     "the model, such as 'y ~ a + b*c + factor(g) + log(d) + log1p(e)'; a:b is a product alone, "
     "and - 1 removes the constant",
     .required = true},
    {"where", OPTION_WHERE, AT(where), "LUA",
     "fit the rows where this is true, such as 'year >= 1989 & micro == 0'"},
    {"link", OPTION_CHOICE, AT(link), LINK_CHOICES,
     "a probit (the default), least squares, or a logit"},
    {"robust", OPTION_FLAG, AT(robust), NULL, "errors that are robust, as Stata's vce(robust)"},
    {"cluster", OPTION_STRING, AT(cluster), "COLS",
     "errors clustered by one column, as Stata's, or two ways by two"},
    {"dyadic", OPTION_STRING, AT(dyadic), "COLS",
     "errors that let any two rows be correlated if their pairs share a member"},
    {"margins", OPTION_STRING, AT(margins), "COLS",
     "add the average marginal effects of these columns, or of all"},
    {"imputation", OPTION_STRING, AT(imputation), "COL",
     "the column that numbers the data's imputations, or none for one plain table (default: draw, "
     ".imp, _mi_m or Imputation_)"},
    {"level", OPTION_NUMBER, AT(level), "P", "the intervals' coverage (default 0.95)", 0.5, 0.9999},
    {"exact", OPTION_FLAG, AT(exact), NULL, "write every digit of the results, not ten"},
    {"roc", OPTION_OUTPUT, AT(roc), "FILE", "write the ROC curve here"},
    {"covariances", OPTION_OUTPUT, AT(covariances), "FILE",
     "write the covariances of the coefficients here"},
    {"stocks", OPTION_INPUT, AT(stocks.input), "FILE",
     "swap in refugee stocks from this filled panel or from its totals by country, with or without "
     "draws; --unit, --time and --value name its columns"},
    {"stock-key", OPTION_STRING, AT(stocks.key), "COLS",
     "the data's one or two states, and its time (default ccode1,ccode2,year)"},
    {"stock-columns", OPTION_STRING, AT(stocks.columns), "COLS",
     "the names for the stock that the first state hosts from the second, and for the reverse; or "
     "for each state's total (default logref1,logref2)"},
    {"lag", OPTION_COUNT, AT(stocks.lag), "N", "take stocks from N periods earlier (default 0)", 0,
     1000},
    {"scale", OPTION_NUMBER, AT(stocks.scale), "S",
     "a stock enters as ln(1 + people / S) (default 1000)", 1e-6, 1e12},
    {"alias", OPTION_STRING, AT(stocks.aliases), "FROM=TO,...",
     "add the panel's stocks of one code to those of another; 667=666 counts Palestinians as from "
     "Israel, as Salehyan does"},
    {"absent", OPTION_CHOICE, AT(stocks.absent), "refuse|drop",
     "a row whose pair or year the panel lacks, as a state's first year with --lag, is an error "
     "(the default), or is dropped and counted"},
    {"save", OPTION_OUTPUT, AT(save), "FILE",
     "write the rows that --where keeps with the stocks in place, to regress on in R or Stata; "
     "from draws, each is the mean of its logarithms"},
    {0}};

const Operation PROBIT_REPLICATE = {
    .name = "probit-replicate",
    .summary = "Fit a probit, logit or linear regression, with Stata's standard errors.",
    .description =
        "Rows that lack a variable are dropped and counted.\n\n"
        "Draws in --stocks never saw the outcome, so the likelihood is averaged over them, and "
        "their uncertainty enters the errors. Draws in the data themselves (a column draw, "
        ".imp or _mi_m) are pooled by Rubin's rules. Each replicate is fitted by itself.",
    .options = OPTIONS,
    OPTION_DEFAULTS(DEFAULTS),
    .takes = TAKES_STREAM | TAKES_KEY | TAKES_VALUE,
    .files = FILES_ONE,
    .run = regress_run};

double regress_level(const void *options) {
    return ((const RegressOptions *)options)->level;
}
