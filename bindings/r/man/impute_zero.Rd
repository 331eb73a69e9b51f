% Written by tools/generate.R from the core's option tables. `make r-sync` renews it.
\name{impute_zero}
\alias{impute_zero}
\title{Fill Gaps with Zeros}
\description{
Fill every gap with 0: the common practice, and the baseline to beat.
}
\usage{
impute_zero(data, unit = NULL, time = NULL, value = NULL, counts = NULL, after = NULL,
            threads = NULL)
}
\arguments{
\item{data}{A data frame, tibble, data.table or sf object. \code{NA} is a gap. Groups stand in for \code{unit}.}
\item{unit}{The columns that name a series (default host,origin; a lone series needs none).}
\item{time}{The column of years, quarters, months, weeks or days (default year).}
\item{value}{The column of values (default value).}
\item{counts}{One of \code{"yes"}, \code{"no"}: whether the values are counts (default: only if the unit is host,origin).}
\item{after}{COL was filled before: keep its status, lower and upper as COL_status and so on.}
\item{threads}{How many threads: by default the option \code{lacuna.threads}, or 2. The result is the same for any.}
}
\details{
A redacted cell becomes 1, the least that it can hold. Unless the values are counts, a series with no observed value stays missing.
}
\value{
The table as it came, with its gaps filled and a column \code{status} that says by what. A method with intervals adds \code{lower} and \code{upper}, and with \code{draws} the copies are numbered by \code{draw}. See \link{lacuna_filled} for its methods.
}
\examples{
summary(impute_zero(harmonize(example_data("refugees"))))
}
