# The spatial study in R, at its best: eigenvalues and inverses are worked out once.
#   puranik.R simulate GAL REPLICATES   prints the seconds to draw and write that many data sets
#   puranik.R study GAL SURVEY          prints the seconds for one replicate of each scenario at one
#                                       rate: draw, mask, fit six models, predict, score
suppressMessages({
    library(spatialreg)
    library(spdep)
    library(data.table)
})
arguments <- commandArgs(TRUE)
neighbors <- read.gal(arguments[2], override.id = TRUE)
weights <- nb2listw(neighbors)
ids <- attr(neighbors, "region.id")
n <- length(ids)
links <- as(weights, "CsparseMatrix")
set.seed(1)

simulator <- function(rho, delta) {
    spread <- lapply(c(rho, delta, 0.05), function(r) solve(diag(n) - r * as.matrix(links)))
    function(replicates) {
        noise <- function() matrix(rnorm(n * replicates), n)
        x <- lapply(1:3, function(k) spread[[2]] %*% noise())
        sum <- -3 * x[[1]] + 3.5 * x[[2]] - 3 * x[[3]] + as.matrix(links %*% (x[[2]] - x[[1]] - x[[3]]))
        y <- spread[[1]] %*% (sum + spread[[3]] %*% noise())
        data.table(replicate = rep(seq_len(replicates), each = n), id = ids, y = c(y),
                   x1 = c(x[[1]]), x2 = c(x[[2]]), x3 = c(x[[3]]))
    }
}

# spatialreg cannot fit with holes. It gets the whole y, which spares it the eigenvalues of a new
# map for each mask.
score_six <- function(data, rate, control) {
    covariates <- grep("^x", names(data), value = TRUE)
    formula <- reformulate(covariates, "y")
    hidden <- sample(order(data$x1)[seq_len(n / 4)], round(rate * n))
    rmse <- function(prediction, sigma2) {
        sqrt(mean((prediction + rnorm(length(hidden), sd = sqrt(sigma2)) - data$y[hidden])^2))
    }
    conditional <- function(fit, r) {
        filter <- (Matrix::Diagonal(n) - r * links)[, hidden]
        shift <- Matrix::solve(Matrix::crossprod(filter), Matrix::crossprod(filter, residuals(fit)))
        rmse(data$y[hidden] - as.vector(shift), fit$s2)
    }
    plain <- sapply(list(lm(formula, data), lmSLX(formula, data, weights)),
                    function(fit) rmse(fitted(fit)[hidden], mean(residuals(fit)^2)))
    c(plain, sapply(c(FALSE, TRUE), function(durbin) {
        lag <- lagsarlm(formula, data, weights, Durbin = durbin, control = control)
        error <- errorsarlm(formula, data, weights, Durbin = durbin, control = control)
        c(conditional(lag, lag$rho), conditional(error, error$lambda))
    }))
}

elapsed <- function(work) system.time(work)[["elapsed"]]
if (arguments[1] == "simulate") {
    cat(elapsed(fwrite(simulator(0.8, 0.6)(as.integer(arguments[3])), "simulated.tsv", sep = "\t")), "\n")
} else {
    control <- list(pre_eig = eigenw(similar.listw(weights)))
    survey <- fread(arguments[3], colClasses = c(id = "character"))
    survey <- survey[match(ids, id)]
    sources <- c(Map(simulator, c(0.8, 0.2, 0.8, 0.2), c(0.6, 0.1, 0.1, 0.6)),
                 function(replicates) survey[, .(y = tfr, x1 = anc, x2 = unmet)],
                 function(replicates) survey[, .(y = teen, x1 = tfr, x2 = flit)])
    round_of <- function(rate) elapsed(for (source in sources) score_six(as.data.frame(source(1)), rate, control))
    cat(median(sapply(c(0.05, 0.15, 0.25), round_of)), "\n")
}
