# Rscript reconcile.R masks PANEL BASELINE FILLED [DRAWS]: errors as ratios to the baseline's, and coverage
#                                                          by the size of the series.
# Rscript reconcile.R uscri REFERENCE TOTALS: hosts' totals against an independent count.
# Rscript reconcile.R draws DRAWS:            where the draws of large cells lie.
suppressMessages(library(data.table))
setDTthreads(1)
arguments <- commandArgs(TRUE)
show <- function(...) {
    figures <- c(...)
    cat(sprintf("%s\t%.3f\n", names(figures), figures), sep = "")
}

errors <- function(cells) {
    each <- cells[, .(mean_ae = mean(abs(value - truth)), rmse = sqrt(mean((value - truth)^2)),
                      median_ae = as.numeric(median(abs(value - truth)))), by = replicate]
    colMeans(each[, -1])
}

# North America, western Europe, Australia and New Zealand, whose arrivals are applications.
is_rich <- function(host) host %in% c(2, 20, 200:255, 305, 325, 375:395, 900, 920)

by_size <- function(cells, peaks, label) {
    cells <- peaks[cells, on = .(host, origin)]
    cells[, size := cut(peak, c(-1, 999, 99999, Inf), c("small", "middle", "large"))]
    covered <- cells$lower <= cells$truth & cells$truth <= cells$upper
    shares <- c(all = mean(covered), tapply(covered, cells$size, mean))
    setNames(shares, paste(label, names(shares), sep = "_"))
}

score_masks <- function(panel, baseline, filled, draws) {
    peaks <- fread(panel)[status == "reported", .(peak = max(value)), by = .(host, origin)]
    baseline <- fread(baseline)
    filled <- fread(filled)
    rich <- errors(filled[is_rich(host)]) / errors(baseline[is_rich(host)])
    show(errors(filled) / errors(baseline), rich_mean_ae = rich[["mean_ae"]], rich_rmse = rich[["rmse"]])
    if ("upper" %in% names(filled)) show(by_size(filled, peaks, "coverage"))
    if (!is.na(draws)) {
        # A further draw falls within the range of 19 with probability 0.9.
        ranges <- fread(draws)[, .(lower = min(value), upper = max(value)),
                               by = .(replicate, host, origin, year, truth)]
        show(by_size(ranges, peaks, "draws"))
        totals <- fread(draws)[, .(value = sum(value), truth = sum(truth), hosts = .N),
                               by = .(replicate, origin, year, draw)][hosts >= 3]
        totals <- totals[, .(held = min(value) <= truth[1] && truth[1] <= max(value)), by = .(replicate, origin, year)]
        show(draws_by_origin = mean(totals$held))
    }
}

score_hosts <- function(reference, totals) {
    totals <- fread(totals)[, .(host = fifelse(host == 260, 255L, host), year, value, upper)]
    totals <- totals[, .(value = sum(value), upper = sum(upper)), by = .(host, year)]
    hosts <- totals[fread(reference)[disputed == 1], on = .(host, year)]
    hosts[is.na(value), c("value", "upper") := 0]
    show(error = hosts[, mean(abs(log((value + 5000) / (uscri + 5000))))])
    show(reached = hosts[uscri > 1.5 * unhcr + 20000, sum(upper >= uscri / 2)])
}

score_draws <- function(draws) {
    cells <- fread(draws)[median > 10000]
    show(below = cells[, mean((value < median) + (value == median) / 2)],
         within = cells[, mean(lower <= value & value <= upper)])
}

switch(arguments[1],
    masks = score_masks(arguments[2], arguments[3], arguments[4], arguments[5]),
    uscri = score_hosts(arguments[2], arguments[3]),
    draws = score_draws(arguments[2])
)
