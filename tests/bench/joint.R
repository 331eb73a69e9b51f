# Rscript joint.R panel UNITS PERIODS VARIABLES   prints a synthetic panel with 15% of its cells in gaps
# Rscript joint.R amelia|mice FILE UNITS DRAWS     prints the seconds for 20 draws with lags and leads,
#                                                  scaled up from DRAWS of the first UNITS units
arguments <- commandArgs(TRUE)
set.seed(1)

make_panel <- function(units, periods, variables) {
    walks <- function(count, memory) {
        c(stats::filter(matrix(rnorm(periods * count), periods), memory, "recursive"))
    }
    shared <- replicate(3, walks(units, 0.9) + walks(1, 0.9) + rep(rnorm(units, sd = 5), each = periods))
    values <- shared %*% matrix(rnorm(3 * variables), 3) + replicate(variables, walks(units, 0.7))
    starts <- which(runif(length(values)) < 0.054)
    lengths <- sample(5, length(starts), TRUE)
    values[pmin(sequence(lengths, starts), length(values))] <- NA
    colnames(values) <- paste0("v", seq_len(variables))
    data.frame(unit = rep(seq_len(units), each = periods), year = seq_len(periods), signif(values, 6))
}

shifted <- function(panel, columns, by) {
    row <- match(paste(panel$unit, panel$year + by), paste(panel$unit, panel$year))
    setNames(panel[row, columns], paste0(columns, if (by < 0) "_lag" else "_lead"))
}

peers <- list(
    amelia = function(panel, columns, draws) {
        fit <- Amelia::amelia(panel, m = draws, ts = "year", cs = "unit", lags = columns, leads = columns, p2s = 0)
        stopifnot(fit$code == 1)
    },
    # Its five rounds take equally long, so one is timed.
    mice = function(panel, columns, draws) {
        wide <- cbind(panel[columns], shifted(panel, columns, -1), shifted(panel, columns, 1))
        mice::mice(wide, m = draws, maxit = 1, printFlag = FALSE)
    }
)

if (arguments[1] == "panel") {
    panel <- do.call(make_panel, as.list(as.integer(arguments[2:4])))
    write.table(panel, sep = "\t", na = "", quote = FALSE, row.names = FALSE)
} else {
    invisible(loadNamespace(c(amelia = "Amelia", mice = "mice")[[arguments[1]]]))
    panel <- read.delim(arguments[2])
    sample <- panel[panel$unit <= as.integer(arguments[3]), ]
    draws <- as.integer(arguments[4])
    seconds <- sum(system.time(peers[[arguments[1]]](sample, names(panel)[-(1:2)], draws))[1:2])
    rounds <- if (arguments[1] == "mice") 5 else 1
    cat(seconds * rounds * 20 / draws * nrow(panel) / nrow(sample), "\n")
}
