% Written by tools/generate.R from the core's option tables. `make r-sync` renews it.
\name{impute_hier}
\alias{impute_hier}
\title{Fill One Column of a Panel, with Intervals}
\description{
Fill the gaps of each series from dynamics learned across all series, with intervals.
}
\usage{
impute_hier(data, context = NULL, draws = NULL, level = 0.9, bounds = NULL,
            season = NULL, without = "nothing", unit = NULL, time = NULL, value = NULL,
            counts = NULL, after = NULL, seed = NULL, threads = NULL)
}
\arguments{
\item{data}{A data frame, tibble, data.table or sf object. \code{NA} is a gap. Groups stand in for \code{unit}.}
\item{context}{A data frame: further series to learn from; those also in the input are not read.}
\item{draws}{Write M multiple imputations, each a whole copy of the input, instead of the medians.}
\item{level}{The probability between lower and upper (default 0.9).}
\item{bounds}{The range of the values, of which either end may be left out (default: what the data show).}
\item{season}{The periods in a cycle, or 1 for none (default: 12 for months, 4 for quarters, 52 for weeks, 7 for days).}
\item{without}{One of \code{"nothing"}, \code{"history"}, \code{"peers"}, \code{"elsewhere"}, \code{"arrivals"}, \code{"damping"}, \code{"ceilings"}, \code{"network"}, \code{"checks"}, \code{"absence"}: leave out one part of the model, to see what it is worth (default nothing).}
\item{unit}{The columns that name a series (default host,origin; a lone series needs none).}
\item{time}{The column of years, quarters, months, weeks or days (default year).}
\item{value}{The column of values (default value).}
\item{counts}{One of \code{"yes"}, \code{"no"}: whether the values are counts (default: only if the unit is host,origin).}
\item{after}{COL was filled before: keep its status, lower and upper as COL_status and so on.}
\item{seed}{The seed of random numbers. By default it is drawn from R's own, so \code{set.seed()} governs it.}
\item{threads}{How many threads: by default the option \code{lacuna.threads}, or 2. The result is the same for any.}
}
\details{
The model learns by hiding observed cells and predicting them from the rest of their series, and from the series that share their first or second key column. For counts by host and origin it also reads the column arrivals, if there is one. value is the median of a cell's predictive distribution, and does not depend on the seed; lower and upper are its quantiles, in draws too. All three keep to the kind of the values: counts, shares, 0 and 1, or a short scale. In UNHCR's counts it also weighs whether a pair had anybody at all. To weigh them against their hosts' totals, follow it with reconcile.
}
\value{
The table as it came, with its gaps filled and a column \code{status} that says by what. A method with intervals adds \code{lower} and \code{upper}, and with \code{draws} the copies are numbered by \code{draw}. See \link{lacuna_filled} for its methods.
}
\examples{
filled <- impute_hier(example_data("countries"), unit = "country", value = "gdp")
plot(filled, top = 4)
}
