% Written by tools/generate.R from the core's option tables. `make r-sync` renews it.
\name{simulate_map}
\alias{simulate_map}
\title{Draw Data on a Map}
\description{
Draw spatially autocorrelated data on a map, to test an imputer with.
}
\usage{
simulate_map(weights, rho, delta, lambda = 0.05, beta = "-3,3.5,-3", theta = "-1,1,-1",
             gamma = "0", sd_v = 1, sd_e = 1, replicates = 1, seed = NULL,
             threads = NULL)
}
\arguments{
\item{weights}{The neighbours: spdep's \code{nb} or \code{listw}, or a data frame of links with the columns \code{from} and \code{to}. Without \code{unit}, spdep's units are in the order of the rows.}
\item{rho}{The autocorrelation of y.}
\item{delta}{The autocorrelation of each x.}
\item{lambda}{The autocorrelation of u (default 0.05).}
\item{beta}{The effect of each x, which sets their number (default -3,3.5,-3).}
\item{theta}{The effect of each lagged x (default -1,1,-1).}
\item{gamma}{The effect of each x on u, as of an omitted variable (default 0).}
\item{sd_v}{The standard deviation of v (default 1).}
\item{sd_e}{The standard deviation of e (default 1).}
\item{replicates}{How many data sets (default 1).}
\item{seed}{The seed of random numbers. By default it is drawn from R's own, so \code{set.seed()} governs it.}
\item{threads}{How many threads: by default the option \code{lacuna.threads}, or 2. The result is the same for any.}
}
\details{
It writes the columns replicate, id, y, x1, x2... With W the row-standardised weights and v and e normal, x = (I - delta W)^-1 v, u = (I - lambda W)^-1 (X gamma + e) and y = (I - rho W)^-1 (X beta + W X theta + u). The defaults are those of Puranik et al. (2021). One value of \code{delta}, \code{theta} or \code{gamma} serves for every x.
}
\value{
A data frame with the columns \code{replicate}, \code{id}, \code{y}, \code{x1} and so on.
}
\examples{
ring <- data.frame(from = c(1:20, 1:20), to = c(2:20, 1, 20, 1:19))
head(simulate_map(weights = ring, rho = 0.5, delta = 0.5))
}
