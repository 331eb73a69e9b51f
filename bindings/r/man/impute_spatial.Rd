% Written by tools/generate.R from the core's option tables. `make r-sync` renews it.
\name{impute_spatial}
\alias{impute_spatial}
\title{Fill the Holes in a Map}
\description{
Fill the holes in a map from nearby units and covariates, with intervals.
}
\usage{
impute_spatial(data, formula = NULL, weights = NULL, map = NULL, coords = NULL,
               unit = NULL, time = NULL, by = NULL, family = NULL, trials = NULL,
               precision = NULL, bounds = NULL, totals = NULL, transform = NULL,
               absent = NULL, level = 0.9, draws = NULL, fit = FALSE, model = "auto",
               predict = "conditional", noise = "none", value = NULL, counts = NULL,
               after = NULL, seed = NULL, threads = NULL)
}
\arguments{
\item{data}{A data frame, tibble, data.table or sf object. \code{NA} is a gap. Groups stand in for \code{unit}. An sf object gives its own places and neighbours.}
\item{formula}{The model, as for \code{\link{lm}}: factors, \code{I()} and other functions of columns work. In \code{impute_spatial}, the column to fill stands on the left.}
\item{weights}{The neighbours: spdep's \code{nb} or \code{listw}, or a data frame of links with the columns \code{from} and \code{to}. Without \code{unit}, spdep's units are in the order of the rows.}
\item{map}{An sf object with the column that \code{unit} names, if \code{data} is not one itself.}
\item{coords}{The columns of each unit's place; they are degrees if named as lon and lat are.}
\item{unit}{The column of the map's ids; several are joined (default: id).}
\item{time}{Start from each unit's own series in this column's times.}
\item{by}{Fit each group of rows by itself.}
\item{family}{One of \code{"gaussian"}, \code{"poisson"}, \code{"binomial"}: of the value (default: binomial with \code{trials}, poisson with offset(log()), else gaussian).}
\item{trials}{The number of trials of a binomial count.}
\item{precision}{How precise each value is: a rate's population, a sample's size, or 1 / variance.}
\item{bounds}{The values that are possible (default: as the data suggest).}
\item{totals}{A data frame: a table of groups and of the value's total in each, which the filled cells add up to.}
\item{transform}{One of \code{"log"}, \code{"logit"}: the scale of the model (default: chosen from the data; none for a named lag model).}
\item{absent}{One of \code{"fill"}, \code{"drop"}: add and impute the map's units that have no row, or use the rest of the map (default: stop).}
\item{level}{Of the intervals (default: 0.9).}
\item{draws}{Write M multiple imputations.}
\item{fit}{If \code{TRUE}, the result gets this table as an attribute: write the estimates and their standard errors.}
\item{model}{One of \code{"auto"}, \code{"gp"}, \code{"aicc"}, \code{"ols"}, \code{"slx"}, \code{"slm"}, \code{"sem"}, \code{"sdm"}, \code{"sdem"}: see below (default: auto).}
\item{predict}{One of \code{"conditional"}, \code{"trend"}: of a lag model: from all observed rows (the default), or from the covariates alone.}
\item{noise}{One of \code{"none"}, \code{"residual"}: of a lag model: add nothing (the default), or a draw from N(0, sigma2) and no interval.}
\item{value}{The column of values (default value).}
\item{counts}{One of \code{"yes"}, \code{"no"}: whether the values are counts (default: only if the unit is host,origin).}
\item{after}{COL was filled before: keep its status, lower and upper as COL_status and so on.}
\item{seed}{The seed of random numbers. By default it is drawn from R's own, so \code{set.seed()} governs it.}
\item{threads}{How many threads: by default the option \code{lacuna.threads}, or 2. The result is the same for any.}
}
\details{
The default, auto, averages a Gaussian process on distance with covariates that bend, a forest and a lag model, by their leave-out errors. Cells such as <10 or 1-9 are used for what they say, and filled within it. gp is the Gaussian process alone.

The lag models are a plain regression (ols); with the neighbours' covariates (slx), their outcome (slm) or their errors (sem); slm and sem with the neighbours' covariates too (sdm, sdem); and whichever of these has the least AICc (aicc).

If the draws are to be a regressor, put that regression's outcome in the formula, or its slope will be too small.
}
\value{
The table as it came, with its gaps filled and a column \code{status} that says by what. A method with intervals adds \code{lower} and \code{upper}, and with \code{draws} the copies are numbered by \code{draw}. See \link{lacuna_filled} for its methods.
}
\examples{
filled <- impute_spatial(example_data("districts"), deaths ~ offset(log(people)),
                         coords = c("x", "y"), family = "poisson")
summary(filled)
}
