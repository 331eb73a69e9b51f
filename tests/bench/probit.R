# probit.R PEER DATA FORMULA [DRAWS]: the least seconds to read the data and get clustered errors.
# With draws of a panel, the model is fitted on each draw's stocks from 1989 and pooled.
arguments <- commandArgs(trailingOnly = TRUE)
peer <- arguments[1]
model <- as.formula(arguments[3])
suppressMessages({
    library(data.table)
    library(if (peer == "fixest") "fixest" else "sandwich", character.only = TRUE)
})
setDTthreads(1)

read <- function(path, ...) {
    if (endsWith(path, ".dta")) return(haven::read_dta(path))
    if (endsWith(path, ".gz")) fread(cmd = paste("gzip -dc", shQuote(path)), ...) else fread(path, ...)
}

fit <- function(data) {
    if (peer == "fixest") {
        result <- feglm(model, data, binomial("probit"), cluster = ~dyad, nthreads = 1, notes = FALSE)
        return(cbind(coef(result), se(result)))
    }
    result <- suppressWarnings(glm(model, binomial("probit"), data))
    cbind(coef(result), sqrt(diag(vcovCL(result, cluster = data$dyad[-c(result$na.action, nrow(data) + 1)]))))
}

rubin <- function(fits) {
    estimates <- sapply(fits, function(each) each[, 1])
    within <- rowMeans(sapply(fits, function(each) each[, 2]^2))
    cbind(rowMeans(estimates), sqrt(within + (1 + 1 / length(fits)) * apply(estimates, 1, var)))
}

over_draws <- function(data) {
    data <- data[year >= 1989 & micro == 0]
    stocks <- read(arguments[4], select = c("draw", "host", "origin", "year", "value"))[year <= max(data$year)]
    rubin(lapply(split(stocks, by = "draw"), function(draw) {
        data[draw, logref1 := log1p(i.value / 1000), on = c(ccode1 = "host", ccode2 = "origin", "year")]
        data[draw, logref2 := log1p(i.value / 1000), on = c(ccode2 = "host", ccode1 = "origin", "year")]
        fit(data)
    }))
}

swaps <- length(arguments) > 3
wanted <- c(all.vars(model), "dyad", "draw", if (swaps) c("ccode1", "ccode2", "year", "micro"))
job <- function() {
    data <- suppressWarnings(read(arguments[2], select = wanted))
    if (swaps) return(over_draws(data))
    if ("draw" %in% names(data)) rubin(lapply(split(data, by = "draw"), fit)) else fit(data)
}

once <- function() {
    started <- Sys.time()
    job()
    as.numeric(Sys.time() - started, units = "secs")
}
first <- once()
cat(min(first, if (first < 2) replicate(2, once())), "\n")
