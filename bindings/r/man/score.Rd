% Written by tools/generate.R from the core's option tables. `make r-sync` renews it.
\name{score}
\alias{score}
\title{Score Imputations against Hidden Values}
\description{
Compare imputed values with the truth that mask hid.
}
\usage{
score(data, by = NULL, label = NULL, level = NULL, per_replicate = FALSE,
      merge = FALSE, replicates = NULL, value = NULL, threads = NULL)
}
\arguments{
\item{data}{A table that went through \code{\link{mask}} and then an imputer.}
\item{by}{Score each group of these columns by itself.}
\item{label}{Add a first column, method, that holds NAME.}
\item{level}{The level of the intervals, where the stream does not say (default 0.9).}
\item{per_replicate}{If \code{TRUE}: write each replicate's metrics, at full precision.}
\item{merge}{If \code{TRUE}: sum up files of \code{per_replicate} rows, and refuse a missing or doubled shard.}
\item{replicates}{With \code{merge}, how many replicates there must be.}
\item{value}{The columns to score (default: those that were masked).}
\item{threads}{How many threads: by default the option \code{lacuna.threads}, or 2. The result is the same for any.}
}
\details{
Each metric is worked out on the masked cells of each replicate, and then averaged over the replicates in which it is defined: rmse, median_ae, mean_ae, pearson, log_rmse (of ln(1 + value)), bias and, given lower and upper, coverage and interval_score. Draws are scored by their mean, and by draw_coverage. An unfilled masked cell is an error.
}
\value{
A table with a row for each measure of error.
}
\examples{
example_data("countries") |>
    mask(unit = "country", value = "gdp", scheme = "mcar", replicates = 5) |>
    impute_interp(unit = "country", value = "gdp") |>
    score(value = "gdp")
}
