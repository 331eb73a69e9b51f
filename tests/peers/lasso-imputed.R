# Rscript lasso-imputed.R PANEL FILLED: the tool's output against the whole method in R. With up to
# 10 observed values each is a fold of its own, so no random number has to match.
arguments <- commandArgs(TRUE)
source(file.path(Sys.getenv("ROOT"), "tests/peers/lasso-design.R"))

pairs <- read_pairs(arguments[1])
filled <- fread(arguments[2])
regressed <- unique(filled[status == "lasso", .(host, origin)])
stopifnot(fsetequal(regressed, pairs$series[target == TRUE, .(host, origin)]))
setkey(filled, host, origin, year)

difference <- function(id) {
  problem <- regression(pairs, id)
  folds <- seq_len(sum(problem$seen))
  peer <- tryCatch(do.call(cross_validate, c(list(problem, folds), glmnet_settings$untied)),
                   warning = function(w) NULL)
  if (is.null(peer)) return(NA)
  value <- pmax(drop(predict(peer, problem$x)), 0)
  ends <- range(which(problem$seen))
  outside <- seq_along(value) < ends[1] | seq_along(value) > ends[2]
  value[outside] <- pmin(value, problem$cells$line)[outside]
  ours <- filled[problem$cells[, .(host, origin, year)], value]
  max(abs(ours - value)[!problem$seen]) / sd(problem$y, na.rm = TRUE)
}

set.seed(1)
found <- sapply(sample(pairs$series[target & observed <= 10, id], 100), difference)
cat(sprintf("%d series regressed. Of 100 short ones glmnet converges on %d; values differ by at most %.1e SDs\n",
            nrow(regressed), sum(!is.na(found)), max(found, na.rm = TRUE)))
stopifnot(sum(!is.na(found)) >= 90, max(found, na.rm = TRUE) < 1e-5)
