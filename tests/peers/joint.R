# Rscript joint.R saved FOLDER   impute-joint's RMSE as a ratio to interpolation's, and its coverage, on the saved masks
# Rscript joint.R periods FOLDER its coverage when the last periods, or whole inner ones, are hidden
# Rscript joint.R mids FOLDER    the slope that mice pools from its draws, and the one from Rubin's rules by hand
# With "hier" as a third argument, the first two are of impute-hier, which fills one column at a time.
arguments <- commandArgs(TRUE)
method <- if (length(arguments) > 2) arguments[3] else "joint"
folder <- arguments[2]
panels <- c("freetrade", "produc", "pwt", "retail")
truths <- lapply(setNames(file.path(folder, paste0(panels, ".tsv")), panels), read.delim)

impute <- function(table, panel, options = NULL) {
    write.table(table, "masked.tsv", sep = "\t", na = "", quote = FALSE, row.names = FALSE)
    columns <- names(truths[[panel]])[-(1:2)]
    run <- function(value) {
        read.delim(pipe(paste0("impute-", method, " --quiet --plain --unit unit --time time --value ", value, " ",
                               options, if (panel == "retail") " --season 12", " masked.tsv")))
    }
    if (method == "joint") return(run(paste(columns, collapse = ",")))
    for (name in columns) {
        table[paste0(name, c("", "_status", "_lower", "_upper"))] <- run(name)[c(name, "status", "lower", "upper")]
    }
    table
}

# For each variable, the RMSE over all replicates, on logarithms if it is positive, and the coverage.
measure <- function(filled, panel) {
    truth <- truths[[panel]]
    truth <- truth[match(paste(filled$unit, filled$time), paste(truth$unit, truth$time)), -(1:2)]
    sapply(names(truth), function(name) {
        real <- truth[[name]]
        hidden <- filled[[paste0(name, "_status")]] == method & !is.na(real)
        scale <- if (all(real > 0, na.rm = TRUE)) log else identity
        covered <- filled[[paste0(name, "_lower")]] <= real & real <= filled[[paste0(name, "_upper")]]
        c(rmse = sqrt(mean((scale(filled[[name]]) - scale(real))[hidden]^2)), coverage = mean(covered[hidden]))
    })
}

saved <- function(scheme) {
    scores <- read.delim(file.path(folder, "scores.tsv"))
    by_panel <- sapply(panels, function(panel) {
        ours <- measure(impute(read.delim(file.path(folder, paste0(panel, "-", scheme, ".tsv.gz"))), panel), panel)
        peer <- scores[scores$panel == panel & scores$mask == scheme, ]
        c(mean(log(ours["rmse", peer$variable] / peer$interp)), mean(ours["coverage", ]))
    })
    cat(scheme, sprintf("%.3f", c(exp(mean(by_panel[1, ])), mean(by_panel[2, ]), exp(by_panel[1, ]))), "\n")
}

periods <- function(name, choose) {
    by_panel <- sapply(panels, function(panel) {
        masked <- do.call(rbind, lapply(1:3, function(replicate) {
            table <- truths[[panel]]
            table[table$time %in% choose(sort(unique(table$time)), replicate), -(1:2)] <- NA
            cbind(replicate, table)
        }))
        mean(measure(impute(masked, panel), panel)["coverage", ])
    })
    cat(name, sprintf("%.3f", c(mean(by_panel), by_panel)), "\n")
}

mids <- function() {
    table <- truths$freetrade
    draws <- impute(table, "freetrade", "--draws 5")
    long <- rbind(cbind(table, draw = 0), draws[c(names(table), "draw")])
    long$row <- seq_len(nrow(table))
    fits <- with(mice::as.mids(long, .imp = "draw", .id = "row"), lm(tariff ~ polity + unit))
    by_hand <- sapply(split(draws, draws$draw), function(one) coef(lm(tariff ~ polity + unit, one))[["polity"]])
    cat(mice::pool(fits)$pooled$estimate[2], mean(by_hand), mice::pool(fits)$pooled$b[2], "\n")
}

if (arguments[1] == "saved") {
    for (scheme in c("mcar", "block", if (method == "joint") "whole")) saved(scheme)
} else if (arguments[1] == "periods") {
    periods("last", function(times, replicate) tail(times, replicate))
    periods("inner", function(times, replicate) times[seq(2 + replicate, length(times) - 2, by = 7)])
} else {
    mids()
}
