\name{lacuna-package}
\alias{lacuna-package}
\alias{lacuna}
\docType{package}
\title{Fill the Gaps in Refugee Counts, Panels and Maps}
\description{
For UNHCR's counts, use \code{\link{harmonize}}, \code{\link{impute_hier}} and \code{\link{reconcile}}. For a
country-year table use \code{\link{impute_joint}}, and for a map \code{\link{impute_spatial}}.
\code{\link{score_methods}} shows which method does best on your own data.
}
\section{Errors and notes}{
An error has the class \code{lacuna_error}, and where a cell is at fault, the fields \code{row} and \code{column}. Notes
are messages.
}
\section{Threads}{
Two are used unless you ask for more, as with \code{options(lacuna.threads = 8)}.
}
