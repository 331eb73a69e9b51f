# Written by tools/generate.R from the core's option tables. `make r-sync` renews it.

harmonize <- function(data, from = 1951, to = 2050, population = "refugees",
                      unrwa = NULL, flows = NULL, codes = "cow", microstates = "keep",
                      zeros = "doubt", assign = NULL, names = FALSE, ledger = FALSE,
                      threads = NULL) {
    run_operation("harmonize", environment())
}

impute_zero <- function(data, unit = NULL, time = NULL, value = NULL, counts = NULL,
                        after = NULL, threads = NULL) {
    run_operation("impute-zero", environment())
}

impute_interp <- function(data, ends = "carry", max_gap = NULL, log = FALSE,
                          unit = NULL, time = NULL, value = NULL, counts = NULL,
                          after = NULL, threads = NULL) {
    run_operation("impute-interp", environment())
}

impute_lasso <- function(data, context = NULL, rules = NULL, lambda = "1se",
                         predictors = "related", unit = NULL, time = NULL,
                         value = NULL, counts = NULL, after = NULL, seed = NULL,
                         threads = NULL) {
    run_operation("impute-lasso", environment())
}

impute_hier <- function(data, context = NULL, draws = NULL, level = 0.9, bounds = NULL,
                        season = NULL, without = "nothing", unit = NULL, time = NULL,
                        value = NULL, counts = NULL, after = NULL, seed = NULL,
                        threads = NULL) {
    run_operation("impute-hier", environment())
}

impute_joint <- function(data, value = NULL, given = NULL, bounds = NULL,
                         season = NULL, draws = NULL, level = 0.9, unit = NULL,
                         time = NULL, counts = NULL, after = NULL, seed = NULL,
                         threads = NULL) {
    run_operation("impute-joint", environment())
}

impute_spatial <- function(data, formula = NULL, weights = NULL, map = NULL,
                           coords = NULL, unit = NULL, time = NULL, by = NULL,
                           family = NULL, trials = NULL, precision = NULL,
                           bounds = NULL, totals = NULL, transform = NULL,
                           absent = NULL, level = 0.9, draws = NULL, fit = FALSE,
                           model = "auto", predict = "conditional", noise = "none",
                           value = NULL, counts = NULL, after = NULL, seed = NULL,
                           threads = NULL) {
    run_operation("impute-spatial", environment())
}

reconcile <- function(data, strict = FALSE, level = NULL, constant = NULL, unit = NULL,
                      time = NULL, value = NULL, seed = NULL, threads = NULL) {
    run_operation("reconcile", environment())
}

mask <- function(data, scheme = "patterns", rate = NULL, by = NULL, weights = NULL,
                 before = NULL, replicates = NULL, to_residual = NULL,
                 uncounted = NULL, value = NULL, unit = NULL, time = NULL,
                 counts = NULL, seed = NULL, threads = NULL) {
    run_operation("mask", environment())
}

score <- function(data, by = NULL, label = NULL, level = NULL, per_replicate = FALSE,
                  merge = FALSE, replicates = NULL, value = NULL, threads = NULL) {
    run_operation("score", environment())
}

totals <- function(data, by = NULL, groups = NULL, pairs = NULL, pool = FALSE,
                   level = NULL, value = NULL, unit = NULL, time = NULL, counts = NULL,
                   threads = NULL) {
    run_operation("aggregate", environment())
}

probit_replicate <- function(data, formula, link = "probit", robust = FALSE,
                             cluster = NULL, dyadic = NULL, margins = NULL,
                             imputation = NULL, level = 0.95, roc = FALSE,
                             stocks = NULL, stock_key = "ccode1,ccode2,year",
                             stock_columns = "logref1,logref2", lag = 0, scale = 1000,
                             alias = NULL, absent = "refuse", save = FALSE,
                             unit = NULL, time = NULL, value = NULL, threads = NULL) {
    run_operation("probit-replicate", environment())
}

simulate_map <- function(weights, rho, delta, lambda = 0.05, beta = "-3,3.5,-3",
                         theta = "-1,1,-1", gamma = "0", sd_v = 1, sd_e = 1,
                         replicates = 1, seed = NULL, threads = NULL) {
    run_operation("simulate", environment())
}
