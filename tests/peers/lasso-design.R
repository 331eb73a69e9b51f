# The paper's regressions, built from a panel of pairs with no code of ours.
suppressMessages({
  library(data.table)
  library(glmnet)
})
setDTthreads(1)

read_cells <- function(path) {
  fread(cmd = paste("gzip -dcf", shQuote(path)))[status != "residual", .(host, origin, year, value)]
}

# A second path is a context.
read_pairs <- function(paths) {
  cells <- read_cells(paths[1])[, own := TRUE]
  if (length(paths) > 1) {
    cells <- rbind(cells, read_cells(paths[2])[!cells, on = .(host, origin)][, own := FALSE])
  }
  setkey(cells, host, origin, year)
  cells[, value := as.numeric(value)]
  cells[, line := {
    seen <- !is.na(value)
    if (sum(seen) > 1) approx(year[seen], value[seen], year, rule = 2)$y else sum(value[seen])
  }, by = .(host, origin)]
  cells[, id := .GRP, by = .(host, origin)]
  series <- cells[, .(target = own[1] && anyNA(value) && uniqueN(value, na.rm = TRUE) >= 3,
                      observed = sum(!is.na(value))), by = .(id, host, origin)]
  x <- matrix(0, diff(range(cells$year)) + 1, nrow(series))
  cells[, period := year - min(year) + 1]
  x[cbind(cells$period, cells$id)] <- log1p(cells$line)
  list(cells = setkey(cells, id, year), series = series, x = x)
}

regression <- function(pairs, which) {
  own <- pairs$cells[.(which)]
  related <- xor(pairs$series$host == own$host[1], pairs$series$origin == own$origin[1])
  x <- pairs$x[own$period, related, drop = FALSE]
  x <- x[, colSums(x != rep(x[1, ], each = nrow(x))) > 0, drop = FALSE]
  list(x = x, y = own$value, seen = !is.na(own$value), cells = own)
}

draw_folds <- function(problem) sample(rep_len(1:10, sum(problem$seen)))

# NULL where glmnet refuses, as it does when the response of a fold is constant.
cross_validate <- function(problem, folds, ...) {
  tryCatch(
    cv.glmnet(problem$x[problem$seen, , drop = FALSE], problem$y[problem$seen], foldid = folds,
              type.measure = "mae", grouped = FALSE, ...),
    error = function(e) NULL)
}

# Of predictors that are equal once standardised, all but the first.
repeats <- function(x, ...) {
  varying <- which(apply(x, 2, function(column) any(column != column[1])))
  same <- abs(cor(x[, varying, drop = FALSE])) > 1 - 1e-13
  varying[colSums(same & upper.tri(same)) > 0]
}

# For cross_validate: less and less is left to glmnet's convergence and to its handling of ties.
glmnet_settings <- list(default = list(), converged = list(thresh = 1e-22, maxit = 1e7),
                 untied = list(thresh = 1e-22, maxit = 1e7, exclude = repeats))
