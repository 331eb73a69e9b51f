# Rscript joint-rubin.R DESIGN REPLICATES [SEED]: simulates panels with unit and year effects and heavy
# tails, hides 30% of the outcome and of the regressor in runs, and pools the two-way regressions
# on impute-joint's draws by Rubin's rules. It prints the bias in percent and the coverage of the
# 95% intervals, with the draws and with nothing hidden.
#   continuous  the regressor is continuous
#   binary      it is 0 or 1, and changes rarely
#   selective   gaps are likelier where a third column is high
arguments <- commandArgs(TRUE)
design <- arguments[1]
replicates <- as.integer(arguments[2])
set.seed(if (length(arguments) > 2) as.integer(arguments[3]) else 1)
units <- 40
years <- 20
draws <- 10
slope <- 1

# Each of these is a matrix of years by units.
persistent <- function(memory) {
    shocks <- matrix(rt(units * years, 4), years) / sqrt(2)
    shocks[1, ] <- shocks[1, ] / sqrt(1 - memory^2)
    matrix(stats::filter(shocks, memory, "recursive"), years)
}

effects <- function() outer(cumsum(rnorm(years, sd = 0.3)), rnorm(units, sd = 2), "+")

hide <- function(values, chance) {
    while (mean(is.na(values)) < 0.3) {
        middle <- sample(length(values), 1, prob = chance) - 1
        run <- middle %% years + seq_len(sample(3:8, 1)) - 2
        values[run[run >= 1 & run <= years], middle %/% years + 1] <- NA
    }
    values
}

simulate <- function(replicate) {
    shared <- effects()
    third <- persistent(0.7)
    x <- shared + persistent(0.7) + 0.5 * third
    if (design == "binary") x <- (persistent(0.9) + 0.5 * shared + 0.5 * third > 0) + 0
    y <- slope * x + 0.5 * third + 0.5 * shared + effects() + persistent(0.5)
    chance <- if (design == "selective") plogis(2 * third) else NULL
    data.frame(replicate, unit = c(col(x)), year = c(row(x)), third = c(third), whole_x = c(x), whole_y = c(y),
               x = c(hide(x, chance)), y = c(hide(y, chance)))
}

within <- function(values) {
    values <- matrix(values, years)
    c(values - outer(rowMeans(values), colMeans(values), "+") + mean(values))
}

# The slope, and its variance with units as clusters.
regress <- function(y, x, third) {
    partial <- function(values) qr.resid(qr(within(third)), within(values))
    x <- partial(x)
    y <- partial(y)
    estimate <- sum(x * y) / sum(x^2)
    c(estimate, sum(colSums(matrix(x * (y - estimate * x), years))^2) / sum(x^2)^2 * units / (units - 1))
}

# With Barnard and Rubin's degrees of freedom.
pool <- function(table) {
    fits <- sapply(split(table, table$draw), function(one) regress(one$y, one$x, one$third))
    between <- (1 + 1 / draws) * var(fits[1, ])
    total <- mean(fits[2, ]) + between
    lost <- between / total
    df <- 1 / (lost^2 / (draws - 1) + (units + 2) / (units * (units - 1) * (1 - lost)))
    c(mean(fits[1, ]), abs(mean(fits[1, ]) - slope) < qt(0.975, df) * sqrt(total))
}

panels <- lapply(seq_len(replicates), simulate)
complete <- sapply(panels, function(one) regress(one$whole_y, one$whole_x, one$third))
hidden <- do.call(rbind, panels)[c("replicate", "unit", "year", "third", "x", "y")]
write.table(hidden, "hidden.tsv", sep = "\t", na = "", quote = FALSE, row.names = FALSE)
command <- paste("impute-joint --quiet --plain --unit unit --value x,y --given third hidden.tsv --draws", draws)
filled <- data.table::fread(cmd = command, select = c("replicate", "draw", "third", "x", "y"), data.table = FALSE)
pooled <- sapply(split(filled, filled$replicate), pool)
cat(sprintf("%.1f", 100 * c(mean(pooled[1, ]) / slope - 1, mean(pooled[2, ]), mean(complete[1, ]) / slope - 1,
                            mean(abs(complete[1, ] - slope) < qt(0.975, units - 1) * sqrt(complete[2, ])))), "\n")
