# Rscript lasso-path.R PANEL PROBE: our path and our choice of penalty against glmnet's.
arguments <- commandArgs(TRUE)
source(file.path(Sys.getenv("ROOT"), "tests/peers/lasso-design.R"))

ours <- function(problem, folds) {
  writeBin(as.numeric(c(dim(problem$x), problem$y, problem$x, folds)), "problem.bin")
  stopifnot(system2(arguments[2], stdin = "problem.bin", stdout = "fit.bin") == 0)
  out <- readBin("fit.bin", "double", file.size("fit.bin") / 8)
  path <- matrix(out[-(1:3)], ncol = out[1])
  beta <- 3 + seq_len(ncol(problem$x))
  list(index = out[2:3], lambda = path[1, ], cvm = path[2, ], cvsd = path[3, ],
       beta = path[beta, , drop = FALSE], predicted = path[-c(1:3, beta), , drop = FALSE])
}

check_path <- function(fit, x, y) {
  centred <- sweep(x, 2, colMeans(x))
  fitted <- mean(y) + centred %*% fit$beta
  spread <- sqrt(colMeans(centred^2))
  pull <- crossprod(centred, y - fitted) / length(y) / ifelse(spread > 1e-12, spread, Inf)
  bound <- matrix(fit$lambda, nrow(pull), ncol(pull), byrow = TRUE)
  breach <- ifelse(fit$beta == 0, abs(pull) - bound, abs(pull - sign(fit$beta) * bound))
  peer <- glmnet(x, y, thresh = 1e-22, maxit = 1e7)
  stopifnot(length(fit$lambda) == length(peer$lambda))
  list(breach = max(breach) / sd(y), fitted = max(abs(fitted - predict(peer, x))) / sd(y),
       grid = max(abs(fit$lambda / peer$lambda - 1)))
}

check_choice <- function(fit, problem, folds, setting) {
  gave_up <- FALSE
  peer <- withCallingHandlers(
    do.call(cross_validate, c(list(problem, folds), setting)),
    warning = function(w) {
      gave_up <<- gave_up || grepl("Convergence", conditionMessage(w))
      invokeRestart("muffleWarning")
    })
  both <- seq_len(min(length(fit$lambda), length(peer$lambda)))
  scale <- sd(problem$y, na.rm = TRUE)
  gaps <- problem$x[!problem$seen, , drop = FALSE]
  list(gave_up = gave_up, min = peer$index[1] - fit$index[1], se = peer$index[2] - fit$index[2],
       curve = max(abs(c(fit$cvm[both] - peer$cvm[both], fit$cvsd[both] - peer$cvsd[both]))) / scale,
       imputed = mean(abs(predict(peer, gaps) - fit$predicted[!problem$seen, fit$index[2]])) / scale)
}

pairs <- read_pairs(arguments[1])
set.seed(1)
paths <- choices <- NULL
for (id in sample(pairs$series[target == TRUE, id], 200)) {
  problem <- regression(pairs, id)
  folds <- draw_folds(problem)
  fit <- ours(problem, folds)
  path <- check_path(fit, problem$x[problem$seen, , drop = FALSE], problem$y[problem$seen])
  paths <- rbind(paths, as.data.table(path))
  choice <- lapply(glmnet_settings, check_choice, fit = fit, problem = problem, folds = folds)
  choices <- rbind(choices, rbindlist(choice, idcol = "glmnet"))
}

cat("Largest on 200 series; breach of optimality and difference in fitted values are in SDs:\n")
print(paths[, lapply(.SD, max)], digits = 2, row.names = FALSE)
cat("Series on which glmnet picks another penalty with the same folds:\n")
print(choices[, .(lambda.1se = sum(se != 0), median_steps = as.numeric(median(abs(se[se != 0]))),
                  lambda.min = sum(min != 0), gave_up = sum(gave_up),
                  mean_change_in_sds = mean(imputed)), by = glmnet], digits = 2, row.names = FALSE)
settled <- choices[glmnet == "untied" & !gave_up]
cat(sprintf("On the %d series where untied glmnet converges: %d other choices, curves within %.1e SDs\n",
            nrow(settled), settled[, sum(se != 0 | min != 0)], max(settled$curve)))
stopifnot(paths$breach < 1e-10, paths$fitted < 1e-5, paths$grid < 1e-10, nrow(settled) >= 190,
          settled$se == 0, settled$min == 0, settled$curve < 1e-5)
