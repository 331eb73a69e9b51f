\name{score_methods}
\alias{score_methods}
\title{Score Several Methods on the Same Masks}
\description{
Hides some values, lets each method fill them, and scores the results. A method sees one replicate at a time and never
the hidden values.
}
\usage{
score_methods(data, methods, ..., unit = NULL, time = NULL, value = NULL, replicates = 20)
}
\arguments{
\item{data}{A data frame.}
\item{methods}{A named list of functions. Each takes a table with gaps, and returns it filled, or just the filled
column. It may add \code{lower} and \code{upper}. It is given \code{unit}, \code{time} and \code{value} if it has
arguments of those names, as lacuna's imputers do.}
\item{...}{Further arguments of \code{\link{mask}}, such as \code{scheme} and \code{seed}.}
\item{unit, time, value}{Names of columns, as for the imputers.}
\item{replicates}{How many masks to draw.}
}
\value{The tables of \code{\link{score}} for all methods, one below the other.}
\examples{
series_mean <- function(table) {
    ave(table$gdp, table$country, FUN = function(x) replace(x, is.na(x), mean(x, na.rm = TRUE)))
}
score_methods(example_data("countries"), list(mean = series_mean, interp = impute_interp),
              unit = "country", value = "gdp", scheme = "mcar", replicates = 5)
}
