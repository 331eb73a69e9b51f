% Written by tools/generate.R from the core's option tables. `make r-sync` renews it.
\name{probit_replicate}
\alias{probit_replicate}
\title{Fit a Probit, Logit or Linear Regression}
\description{
Fit a probit, logit or linear regression, with Stata's standard errors.
}
\usage{
probit_replicate(data, formula, link = "probit", robust = FALSE, cluster = NULL,
                 dyadic = NULL, margins = NULL, imputation = NULL, level = 0.95,
                 roc = FALSE, stocks = NULL, stock_key = "ccode1,ccode2,year",
                 stock_columns = "logref1,logref2", lag = 0, scale = 1000,
                 alias = NULL, absent = "refuse", save = FALSE, unit = NULL,
                 time = NULL, value = NULL, threads = NULL)
}
\arguments{
\item{data}{A data frame, with or without draws, or mice's \code{mids}.}
\item{formula}{The model, as for \code{\link{lm}}: factors, \code{I()} and other functions of columns work. In \code{impute_spatial}, the column to fill stands on the left.}
\item{link}{One of \code{"probit"}, \code{"linear"}, \code{"logit"}: a probit (the default), least squares, or a logit.}
\item{robust}{If \code{TRUE}: errors that are robust, as Stata's vce(robust).}
\item{cluster}{Errors clustered by one column, as Stata's, or two ways by two.}
\item{dyadic}{Errors that let any two rows be correlated if their pairs share a member.}
\item{margins}{Add the average marginal effects of these columns, or of all.}
\item{imputation}{The column that numbers the data's imputations, or none for one plain table (default: draw, .imp, _mi_m or Imputation_).}
\item{level}{The intervals' coverage (default 0.95).}
\item{roc}{If \code{TRUE}, the result gets this table as an attribute: write the ROC curve here.}
\item{stocks}{A data frame: swap in refugee stocks from this filled panel or from its totals by country, with or without draws; \code{unit}, \code{time} and \code{value} name its columns.}
\item{stock_key}{The data's one or two states, and its time (default ccode1,ccode2,year).}
\item{stock_columns}{The names for the stock that the first state hosts from the second, and for the reverse; or for each state's total (default logref1,logref2).}
\item{lag}{Take stocks from N periods earlier (default 0).}
\item{scale}{A stock enters as ln(1 + people / S) (default 1000).}
\item{alias}{Add the panel's stocks of one code to those of another; 667=666 counts Palestinians as from Israel, as Salehyan does.}
\item{absent}{One of \code{"refuse"}, \code{"drop"}: a row whose pair or year the panel lacks, as a state's first year with \code{lag}, is an error (the default), or is dropped and counted.}
\item{save}{If \code{TRUE}, the result gets this table as an attribute: write the rows with the stocks in place, to regress on in R or Stata; from draws, each is the mean of its logarithms.}
\item{unit}{The columns that name a series (default host,origin; a lone series needs none).}
\item{time}{The column of years, quarters, months, weeks or days (default year).}
\item{value}{The column of values (default value).}
\item{threads}{How many threads: by default the option \code{lacuna.threads}, or 2. The result is the same for any.}
}
\details{
Rows that lack a variable are dropped and counted.

Draws in \code{stocks} never saw the outcome, so the likelihood is averaged over them, and their uncertainty enters the errors. Draws in the data themselves (a column draw, .imp or _mi_m) are pooled by Rubin's rules. Each replicate is fitted by itself.
}
\value{
A table of estimates. See \link{lacuna_fit} for its methods.
}
\examples{
imputed <- impute_joint(example_data("countries"), unit = "country", value = c("gdp", "trade"),
                        draws = 5)
fit <- probit_replicate(imputed, log(gdp) ~ log(trade), link = "linear", cluster = "country")
fit
confint(fit)
}
