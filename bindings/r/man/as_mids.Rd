\name{as_mids}
\alias{as_mids}
\title{Hand Draws to mice}
\description{Turns an imputer's draws into a \code{mids} object, so that any model can be fitted to each and pooled.}
\usage{as_mids(x)}
\arguments{\item{x}{What an imputer returned when it was asked for \code{draws}.}}
\value{An object of mice's class \code{mids}.}
\examples{
if (requireNamespace("mice", quietly = TRUE)) {
    imputed <- impute_joint(example_data("countries"), unit = "country", value = c("gdp", "trade"),
                            draws = 5)
    summary(mice::pool(with(as_mids(imputed), lm(log(gdp) ~ log(trade)))))
}
}
