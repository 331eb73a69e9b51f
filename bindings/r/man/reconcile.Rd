% Written by tools/generate.R from the core's option tables. `make r-sync` renews it.
\name{reconcile}
\alias{reconcile}
\title{Weigh Imputed Refugees against Their Hosts' Totals}
\description{
Weigh imputed counts against the totals that their hosts reported.
}
\usage{
reconcile(data, strict = FALSE, level = NULL, constant = NULL, unit = NULL,
          time = NULL, value = NULL, seed = NULL, threads = NULL)
}
\arguments{
\item{data}{A whole panel from \code{\link{harmonize}}, filled by any imputer.}
\item{strict}{If \code{TRUE}: believe the hosts' totals: in a year in which a host reports, its gaps hold no more than its residual.}
\item{level}{The probability between lower and upper (default: that of the input's intervals, or 0.9).}
\item{constant}{Change one of the model's constants, to see what it does: imputer, ceiling, remnant, bulk, share, claim, unseen, spill, widening, vote, silence, second, moved, misdated, sole, persistence, step, jump, fleeting, renamed, toll, elsewhere or learning.}
\item{unit}{The columns that name a series (default host,origin; a lone series needs none).}
\item{time}{The column of years, quarters, months, weeks or days (default year).}
\item{value}{The column of values (default value).}
\item{seed}{The seed of random numbers. By default it is drawn from R's own, so \code{set.seed()} governs it.}
\item{threads}{How many threads: by default the option \code{lacuna.threads}, or 2. The result is the same for any.}
}
\details{
The people of a missing pair may be few or none, in the host's residual (its people of unknown origin), or uncounted. One probability model weighs the three by the imputer's estimate, the residual's changes, the origin's stock in other hosts, and the column arrivals if there is one.

The value becomes the median of the people who were there, and lower and upper its interval. In a stream of draws, each value is a draw from the same distribution.

A cell whose value lies outside its host's total is marked +unbounded, and any other that changed +reconciled. Reported and residual values never change. The new column unplaced says how much of each residual went to no pair.
}
\value{
The table as it came, with its gaps filled and a column \code{status} that says by what. A method with intervals adds \code{lower} and \code{upper}, and with \code{draws} the copies are numbered by \code{draw}. See \link{lacuna_filled} for its methods.
}
\examples{
filled <- example_data("refugees") |> harmonize() |> impute_hier() |> reconcile()
plot(filled, host = "Germany")
}
