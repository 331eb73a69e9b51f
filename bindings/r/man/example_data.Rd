\name{example_data}
\alias{example_data}
\title{Synthetic Tables to Try Things On}
\description{Three small tables with gaps. All their numbers are made up, also where the countries are real.}
\usage{example_data(name = c("refugees", "countries", "districts"))}
\arguments{
\item{name}{\code{"refugees"} is laid out as UNHCR's counts are. \code{"countries"} has GDP and trade by country and
year. \code{"districts"} has deaths and people on a square grid.}
}
\value{A data frame.}
\examples{
head(example_data("countries"))
}
