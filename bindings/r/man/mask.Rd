% Written by tools/generate.R from the core's option tables. `make r-sync` renews it.
\name{mask}
\alias{mask}
\title{Hide Values to Test an Imputer}
\description{
Hide reported values, and keep them in a truth column for score.
}
\usage{
mask(data, scheme = "patterns", rate = NULL, by = NULL, weights = NULL, before = NULL,
     replicates = NULL, to_residual = NULL, uncounted = NULL, value = NULL,
     unit = NULL, time = NULL, counts = NULL, seed = NULL, threads = NULL)
}
\arguments{
\item{data}{A data frame, tibble, data.table or sf object. \code{NA} is a gap. Groups stand in for \code{unit}.}
\item{scheme}{One of \code{"patterns"}, \code{"mcar"}, \code{"mar"}, \code{"block"}, \code{"origins"}, \code{"whole"}: which cells to hide (default patterns).}
\item{rate}{The share of reported cells to hide (default 0.1); for whole, of the series; for origins, of the hosts (default 0.25).}
\item{by}{The column whose lowest quarter mar draws from.}
\item{weights}{The neighbours: spdep's \code{nb} or \code{listw}, or a data frame of links with the columns \code{from} and \code{to}. Without \code{unit}, spdep's units are in the order of the rows.}
\item{before}{Origins hides all before one of these years, which the replicates take in turn (default 2005,2010,2015).}
\item{replicates}{How many masked copies (default 1); a stream that has replicates is masked once in each.}
\item{to_residual}{Move the hidden people, or that share of them, into their host's residual; writes every series that was ever reported, and the residual rows.}
\item{uncounted}{As \code{to_residual}, but that share of the hidden series reaches no residual.}
\item{value}{The columns to mask (default value); of several, each gets its own status and truth.}
\item{unit}{The columns that name a series (default host,origin; a lone series needs none).}
\item{time}{The column of years, quarters, months, weeks or days (default year).}
\item{counts}{One of \code{"yes"}, \code{"no"}: whether the values are counts (default: only if the unit is host,origin).}
\item{seed}{The seed of random numbers. By default it is drawn from R's own, so \code{set.seed()} governs it.}
\item{threads}{How many threads: by default the option \code{lacuna.threads}, or 2. The result is the same for any.}
}
\details{
The patterns scheme (Marbach 2018) writes only the series with no gap, and gives each the gaps of a series drawn at random. Of the others, mcar hides cells at random, block one run in each series or patches of a map, mar cells in the lowest quarter of a column, and whole entire series. Under origins, some hosts name no origin before some year, and all their people are residual.
}
\value{
Copies of the table, numbered by \code{replicate}, with the hidden values in \code{truth}.
}
\examples{
masked <- mask(example_data("countries"), unit = "country", value = "gdp", scheme = "mcar")
plot(impute_hier(masked, unit = "country", value = "gdp"), type = "truth")
}
