# Rscript hier-absence.R PANEL: prints the coefficients of hier/absence.c, backward and then forward.
# A case is a report and another year of its pair, in which the host's residual has no room for it.
suppressMessages(library(data.table))
setDTthreads(1)
panel <- fread(commandArgs(TRUE)[1])
panel[, residual := sum(value[status == "residual"]), by = .(host, year)]
panel <- panel[status != "residual", if (any(!is.na(value))) .SD, by = .(host, origin)]
setorder(panel, host, origin, year)
panel[, seen := !is.na(value)]
panel[, line := if (sum(seen) > 1) approx(year, value, year)$y else as.numeric(value), by = .(host, origin)]
panel[is.na(line), line := 0]
panel[, abroad := (sum(line) - line) * (sum(seen) > seen), by = .(origin, year)]

# Large stocks and short distances are drawn more often.
set.seed(1)
reports <- panel[seen == TRUE, .(host, origin, from = year, count = value, then = abroad)]
reports <- reports[sample(.N, 1e6, TRUE, (1 + count)^(1 / 3))]
reports[, year := from + sample(c(-1, 1), .N, TRUE) * floor(60^runif(.N))]
cases <- merge(reports, panel, by = c("host", "origin", "year"))[residual <= 0.1 * count]
cases[, few := 10 + 0.02 * count]
for (way in c(-1, 1)) {
    fit <- glm(!seen | value <= 0.02 * count ~ log(abs(year - from)) + log1p(count) +
                   pmin(log((abroad + few) / (then + few)), 0) + I(count / (1 + count + 3 * abroad)),
               binomial, cases[sign(year - from) == way])
    cat(sprintf("%.2f", coef(fit)), sep = "\n")
}
