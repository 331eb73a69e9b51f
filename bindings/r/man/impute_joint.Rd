% Written by tools/generate.R from the core's option tables. `make r-sync` renews it.
\name{impute_joint}
\alias{impute_joint}
\title{Fill Several Columns of a Panel Together}
\description{
Fill several columns of a panel from each other and from time, with intervals.
}
\usage{
impute_joint(data, value = NULL, given = NULL, bounds = NULL, season = NULL,
             draws = NULL, level = 0.9, unit = NULL, time = NULL, counts = NULL,
             after = NULL, seed = NULL, threads = NULL)
}
\arguments{
\item{data}{A data frame, tibble, data.table or sf object. \code{NA} is a gap. Groups stand in for \code{unit}.}
\item{value}{The columns to fill (default value).}
\item{given}{Further columns, of numbers or text, that inform them and are not filled.}
\item{bounds}{The range of a column, or without COL= of all (default: what its values show).}
\item{season}{The periods in a cycle, or 1 for none (default: 12 for months, 4 for quarters, and so on).}
\item{draws}{Write M multiple imputations, each a whole copy of the input, instead of the medians.}
\item{level}{The probability between lower and upper (default 0.9).}
\item{unit}{The columns that name a series (default host,origin; a lone series needs none).}
\item{time}{The column of years, quarters, months, weeks or days (default year).}
\item{counts}{One of \code{"yes"}, \code{"no"}: whether the values are counts (default: only if the unit is host,origin).}
\item{after}{COL was filled before: keep its status, lower and upper as COL_status and so on.}
\item{seed}{The seed of random numbers. By default it is drawn from R's own, so \code{set.seed()} governs it.}
\item{threads}{How many threads: by default the option \code{lacuna.threads}, or 2. The result is the same for any.}
}
\details{
Each unit's variables follow one Gaussian process, around time effects that units share. A series with no value at all is filled from the unit's other variables. A column a gets a_status, a_lower and a_upper; a single one gets status, lower and upper. Its value is the median of the cell's predictive distribution. Values, limits and draws keep to the column's kind, such as 0 and 1 or a share, and to what a cell such as <10 says. For a regression, make draws, name every one of its variables in \code{value} or \code{given}, and pool the fits by Rubin's rules.
}
\value{
The table as it came, with its gaps filled and a column \code{status} that says by what. A method with intervals adds \code{lower} and \code{upper}, and with \code{draws} the copies are numbered by \code{draw}. See \link{lacuna_filled} for its methods. Of several columns, each has its own, as \code{gdp_status}. An ordered factor, or one with two levels, is filled with its levels, and its interval gives their numbers.
}
\examples{
filled <- impute_joint(example_data("countries"), unit = "country", value = c("gdp", "trade"))
summary(filled)
}
