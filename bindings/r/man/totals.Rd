% Written by tools/generate.R from the core's option tables. `make r-sync` renews it.
\name{totals}
\alias{totals}
\title{Sum a Filled Panel}
\description{
Sum a stream by any columns, with reported and imputed people kept apart.
}
\usage{
totals(data, by = NULL, groups = NULL, pairs = NULL, pool = FALSE, level = NULL,
       value = NULL, unit = NULL, time = NULL, counts = NULL, threads = NULL)
}
\arguments{
\item{data}{A panel, filled or not. This function is the tool \code{aggregate}.}
\item{by}{Sum by these columns (default: one grand total).}
\item{groups}{Sums hosts and origins by their groups: a data frame of codes and groups, or \code{"un-regions"}.}
\item{pairs}{A data frame: sum only the pairs of host and origin that this table lists, year by year if it has a year.}
\item{pool}{If \code{TRUE}: sum up the draws as a mean, with lower and upper.}
\item{level}{The level of that interval (default: the stream's, or 0.9).}
\item{value}{The columns to sum (default: the one that was filled, or value).}
\item{unit}{The columns that name a series (default host,origin; a lone series needs none).}
\item{time}{The column of years, quarters, months, weeks or days (default year).}
\item{counts}{One of \code{"yes"}, \code{"no"}: whether the values are counts (default: only if the unit is host,origin).}
\item{threads}{How many threads: by default the option \code{lacuna.threads}, or 2. The result is the same for any.}
}
\details{
In the result, value = reported + imputed and benchmark = reported + residual. After reconcile, value also holds the people of the residual whom it left unplaced. The missing column counts unfilled cells and absent rows; where there are any, value is empty, since a gap is never summed as 0. Replicates and draws stay apart. A key that occurs twice is an error; \code{unit} and \code{time} name it.
}
\value{
A table of totals, with reported, imputed and residual people kept apart.
}
\examples{
filled <- example_data("refugees") |> harmonize() |> impute_hier(draws = 20) |> reconcile()
totals(filled, by = "year", pool = TRUE)
}
