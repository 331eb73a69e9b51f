\name{lacuna_filled}
\alias{lacuna_filled}
\alias{print.lacuna_filled}
\alias{summary.lacuna_filled}
\alias{plot.lacuna_filled}
\alias{plot_gaps}
\title{Look at Gaps and Their Imputations}
\description{
\code{plot_gaps} shows where a table's gaps are. For what an imputer returns, \code{summary} counts the cells by their
status, and \code{plot} draws the series with their intervals, or a map if the table is an sf object.
}
\usage{
plot_gaps(data, unit = NULL, time = NULL, value = NULL)
\method{plot}{lacuna_filled}(x, ..., type = c("values", "truth"), value = NULL, top = 9)
\method{summary}{lacuna_filled}(object, ...)
\method{print}{lacuna_filled}(x, ...)
}
\arguments{
\item{data}{A data frame.}
\item{unit, time, value}{Names of columns, as for the imputers.}
\item{x, object}{What an imputer returned.}
\item{...}{For \code{plot}, the rows to show, as \code{host = "Germany"}.}
\item{type}{\code{"truth"} draws the values that \code{\link{mask}} hid against their imputations.}
\item{top}{How many series to draw. Those with the most imputed come first.}
}
\value{\code{summary} gives a data frame. The others return their table, invisibly.}
\examples{
table <- example_data("countries")
plot_gaps(table, unit = "country", value = "gdp")
filled <- impute_hier(table, unit = "country", value = "gdp")
summary(filled)
plot(filled, country = c("Country A", "Country B"))
}
