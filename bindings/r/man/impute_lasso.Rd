% Written by tools/generate.R from the core's option tables. `make r-sync` renews it.
\name{impute_lasso}
\alias{impute_lasso}
\title{Fill Gaps from Related Series}
\description{
Fill the gaps of each series by a LASSO regression on related series.
}
\usage{
impute_lasso(data, context = NULL, rules = NULL, lambda = "1se",
             predictors = "related", unit = NULL, time = NULL, value = NULL,
             counts = NULL, after = NULL, seed = NULL, threads = NULL)
}
\arguments{
\item{data}{A data frame, tibble, data.table or sf object. \code{NA} is a gap. Groups stand in for \code{unit}.}
\item{context}{A data frame: further series to learn from; those also in the input are not read.}
\item{rules}{One of \code{"paper"}, \code{"guarded"}: Marbach's rules (the default for counts by host and origin), or rules that neither extrapolate wildly nor lose to interpolation (the default elsewhere).}
\item{lambda}{One of \code{"1se"}, \code{"min"}: the largest penalty within one standard error of the least cross-validated error (the default), or the penalty with that error.}
\item{predictors}{One of \code{"related"}, \code{"all"}: the series whose key differs in one column, such as those with the same host or origin (the default), or all series.}
\item{unit}{The columns that name a series (default host,origin; a lone series needs none).}
\item{time}{The column of years, quarters, months, weeks or days (default year).}
\item{value}{The column of values (default value).}
\item{counts}{One of \code{"yes"}, \code{"no"}: whether the values are counts (default: only if the unit is host,origin).}
\item{after}{COL was filled before: keep its status, lower and upper as COL_status and so on.}
\item{seed}{The seed of random numbers. By default it is drawn from R's own, so \code{set.seed()} governs it.}
\item{threads}{How many threads: by default the option \code{lacuna.threads}, or 2. The result is the same for any.}
}
\details{
A series with a gap and at least 3 different observed values is regressed on the interpolated values of other series (counts as ln(1 + count)). The penalty is chosen as by R's cv.glmnet, with 10 random folds and the mean absolute error. Other series are interpolated, and get the status interp.

Under the paper's rules, no prediction before a series' first observed value or after its last exceeds that value. Under the guarded rules, the regression corrects the straight line between the series' own values, in those gaps where cross-validation says that it does better than that line, and where its predictors stay near their observed range.
}
\value{
The table as it came, with its gaps filled and a column \code{status} that says by what. A method with intervals adds \code{lower} and \code{upper}, and with \code{draws} the copies are numbered by \code{draw}. See \link{lacuna_filled} for its methods.
}
\examples{
summary(impute_lasso(example_data("countries"), unit = "country", value = "gdp"))
}
