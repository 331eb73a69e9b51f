# Rscript reconcile-rules.R carry|arrivals MASKED: two short rules for hosts that name no origin
# before some year, as yardsticks. It prints the masked cells for score.
suppressMessages(library(data.table))
setDTthreads(1)
arguments <- commandArgs(TRUE)
panel <- fread(arguments[2], colClasses = list(numeric = c("value", "truth", "arrivals")))
panel <- panel[unique(panel[!is.na(truth), .(replicate, host)]), on = .(replicate, host)]
totals <- panel[status == "residual", .(total = sum(value)), by = .(replicate, host, year)]
pairs <- panel[status != "residual"][order(year)]

pairs[, named_from := min(year[status == "reported"]), by = .(replicate, host)]
pairs[, first := sum(value[year == named_from], na.rm = TRUE), by = .(replicate, host, origin)]
pairs[, claim := first]
if (arguments[1] == "arrivals") {
    pairs[, came := as.numeric(filter(fcoalesce(arrivals, 0), 0.88, "recursive")), by = .(replicate, host, origin)]
    pairs[, claim := first * (came + 1 + first / 20) / (sum(came[year == named_from]) + 1 + first / 20),
          by = .(replicate, host, origin)]
    pairs[, claim := 0.9 * claim / sum(claim) + 0.1 * came / max(1, sum(came)), by = .(replicate, host, year)]
}
pairs <- totals[pairs, on = .(replicate, host, year)]
pairs[, value := total * claim / sum(claim), by = .(replicate, host, year)]
fwrite(pairs[!is.na(truth), .(replicate, host, origin, year, value, status = "rule", truth)], sep = "\t")
