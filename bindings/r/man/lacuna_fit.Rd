\name{lacuna_fit}
\alias{lacuna_fit}
\alias{coef.lacuna_fit}
\alias{vcov.lacuna_fit}
\alias{confint.lacuna_fit}
\alias{nobs.lacuna_fit}
\alias{tidy.lacuna_fit}
\alias{glance.lacuna_fit}
\alias{summary.lacuna_fit}
\alias{print.lacuna_fit}
\alias{plot.lacuna_fit}
\title{Methods for a Regression}
\description{
What \code{\link{probit_replicate}} returns is a data frame with a row for each coefficient, marginal effect and measure
of fit. It has methods for \code{print}, \code{summary}, \code{plot}, \code{coef}, \code{vcov}, \code{confint} and
\code{nobs}, and for the \code{tidy} and \code{glance} that broom and modelsummary call.
}
\examples{
fit <- probit_replicate(example_data("countries"), log(gdp) ~ log(trade) + year, link = "linear",
                        cluster = "country")
coef(fit)
vcov(fit)
plot(fit)
}
