% Written by tools/generate.R from the core's option tables. `make r-sync` renews it.
\name{impute_interp}
\alias{impute_interp}
\title{Fill Gaps by Interpolation}
\description{
Fill gaps along a straight line in time between observed values.
}
\usage{
impute_interp(data, ends = "carry", max_gap = NULL, log = FALSE, unit = NULL,
              time = NULL, value = NULL, counts = NULL, after = NULL, threads = NULL)
}
\arguments{
\item{data}{A data frame, tibble, data.table or sf object. \code{NA} is a gap. Groups stand in for \code{unit}.}
\item{ends}{One of \code{"carry"}, \code{"zero"}, \code{"leave"}: before the first and after the last observed value: repeat it (the default), write 0, or leave the gap.}
\item{max_gap}{Leave runs of more than N missing periods unfilled, at the ends too.}
\item{log}{If \code{TRUE}: draw the line through ln(1 + value).}
\item{unit}{The columns that name a series (default host,origin; a lone series needs none).}
\item{time}{The column of years, quarters, months, weeks or days (default year).}
\item{value}{The column of values (default value).}
\item{counts}{One of \code{"yes"}, \code{"no"}: whether the values are counts (default: only if the unit is host,origin).}
\item{after}{COL was filled before: keep its status, lower and upper as COL_status and so on.}
\item{threads}{How many threads: by default the option \code{lacuna.threads}, or 2. The result is the same for any.}
}
\details{
A series with no observed value becomes 0 if the values are counts, and otherwise stays missing.
}
\value{
The table as it came, with its gaps filled and a column \code{status} that says by what. A method with intervals adds \code{lower} and \code{upper}, and with \code{draws} the copies are numbered by \code{draw}. See \link{lacuna_filled} for its methods.
}
\examples{
filled <- impute_interp(example_data("countries"), unit = "country", value = "gdp")
plot(filled, top = 4)
}
