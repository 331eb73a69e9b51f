% Written by tools/generate.R from the core's option tables. `make r-sync` renews it.
\name{harmonize}
\alias{harmonize}
\title{Turn UNHCR's Counts into a Panel}
\description{
Turn a UNHCR export into a grid of hosts, origins and years, with its gaps.
}
\usage{
harmonize(data, from = 1951, to = 2050, population = "refugees", unrwa = NULL,
          flows = NULL, codes = "cow", microstates = "keep", zeros = "doubt",
          assign = NULL, names = FALSE, ledger = FALSE, threads = NULL)
}
\arguments{
\item{data}{UNHCR's counts by host, origin and year, such as \code{refugees::population}.}
\item{from}{The first year (default: the export's).}
\item{to}{The last year (default: the export's).}
\item{population}{Sum these, comma-separated: refugees (the default), refugee-like, oip, asylum-seekers, returned-refugees, idps, returned-idps, ooc, hst.}
\item{unrwa}{A data frame: add UNRWA's counts of Palestinians in Jordan, Lebanon and Syria.}
\item{flows}{A data frame: add the column arrivals, from UNHCR's flow data.}
\item{codes}{One of \code{"cow"}, \code{"gw"}, \code{"iso3"}: the states of the Correlates of War (the default) or of Gleditsch and Ward, or ISO codes with no territory folded into another.}
\item{microstates}{One of \code{"keep"}, \code{"drop"}: the 24 states with at most 250,000 people in some year since 1989 (default keep).}
\item{zeros}{One of \code{"doubt"}, \code{"keep"}: doubt, the default, makes a 0 missing where the host's residual exceeds its attributed people in that year.}
\item{assign}{Count this territory as that state in all years; may be repeated.}
\item{names}{If \code{TRUE}: add the columns host_name and origin_name.}
\item{ledger}{If \code{TRUE}, the result gets this table as an attribute: list the people who are not in the panel, with the reason.}
\item{threads}{How many threads: by default the option \code{lacuna.threads}, or 2. The result is the same for any.}
}
\details{
The export is any of UNHCR's tables of population figures by origin and asylum. The columns written are host, origin, year, value and status. The status is reported, redacted (1 to 4 people), missing, or residual (an unknown origin or host, code 9999). Each person read is in the panel or in the ledger.
}
\value{
A table with a row for each host, origin and year. Its \code{status} tells reported counts from gaps, and from the residual of people whose origin is unknown.
}
\examples{
panel <- harmonize(example_data("refugees"), names = TRUE)
head(panel)
}
