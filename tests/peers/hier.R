# Rscript hier.R kalman|amelia MASKED: fills a table of unit, time, value and truth, on the scale
# ln(1 + value), and prints its masked cells for score.
suppressMessages(library(data.table))
setDTthreads(1)
arguments <- commandArgs(TRUE)
panel <- fread(arguments[2], colClasses = list(numeric = "value"))[status != "residual"]
setorder(panel, replicate, unit, time)
panel[, level := log1p(value)]

line <- function(level) {
    known <- which(!is.na(level))
    if (length(known) < 2) return(rep(level[known], length(level)))
    approx(known, level[known], seq_along(level), rule = 2)$y
}

# The calls of imputeTS's na_kalman, but with a local level, which does better here than its default
# of a local trend. Where that fails or has under three values, the straight line.
kalman <- function(level) {
    if (sum(!is.na(level)) < 3) return(line(level))
    start <- level
    start[1] <- level[!is.na(level)][1]
    tryCatch(KalmanSmooth(level, suppressWarnings(StructTS(start, type = "level"))$model0, nit = -1)$smooth[, 1],
             error = function(condition) line(level))
}

# With three lags and three leads, the series' mean and the time as further variables. The estimate
# is the mean of five imputations.
amelia <- function(cells) {
    model <- cells[, c(.(level = level, time = time, mean = mean(level, na.rm = TRUE)),
                       shift(level, c(-3:-1, 1:3))), by = unit]
    fit <- Amelia::amelia(as.data.frame(model[, -1]), m = 5, p2s = 0, boot.type = "none",
                          tolerance = 1e-3, incheck = FALSE)
    rowMeans(sapply(fit$imputations, `[[`, "level"))
}

set.seed(1)
panel <- panel[, if (any(!is.na(level))) .SD, by = .(replicate, unit)]
if (arguments[1] == "kalman") {
    panel[, estimate := if (all(is.na(truth))) level else kalman(level), by = .(replicate, unit)]
} else {
    panel[, estimate := amelia(.SD), by = replicate]
}
fwrite(panel[!is.na(truth), .(replicate, value = pmax(expm1(estimate), 0), truth)], sep = "\t")
