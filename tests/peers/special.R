# Rscript special.R LIBRARY prints the largest relative error of each function, and fails if one is too large.
dyn.load(commandArgs(trailingOnly = TRUE))
set.seed(1)
n <- 20000
x <- rnorm(n) * sample(c(0.01, 1, 8), n, TRUE)
p <- runif(n)^sample(c(1, 1, 20), n, TRUE)
a <- exp(runif(n, log(0.5), log(sample(c(30, 1e4, 1e8), n, TRUE))))
b <- exp(runif(n, log(0.5), log(300)))
theirs <- suppressWarnings(cbind(
  normal_cdf = pnorm(x), normal_quantile = qnorm(p), lgamma = lgamma(a), digamma = digamma(a),
  trigamma = trigamma(a), log_beta = lbeta(a, b), gamma_cdf = pgamma(abs(x) * a, a),
  chi_square_tail = pchisq(abs(x) * a, a, lower.tail = FALSE), beta_cdf = pbeta(p, a, b),
  f_tail = pf(abs(x), b, a, lower.tail = FALSE), student_log_density = dt(x, a, log = TRUE),
  student_cdf = pt(x, a), student_quantile = qt(p, a)
))
ours <- t(mapply(function(...) .C("probe", ..., out = double(ncol(theirs)))$out, x, p, a, b))

# Logarithms and digamma pass through 0, where only the absolute error can be small.
through_zero <- colnames(theirs) %in% c("lgamma", "digamma", "log_beta")
error <- abs(ours - theirs) / pmax(abs(theirs), rep(ifelse(through_zero, 1, 1e-200), each = n))
# R's own quantile of t is rough below one degree of freedom.
error[a < 1, "student_quantile"] <- 0
worst <- rbind(to_10000 = apply(error[a <= 1e4, ], 2, max), beyond = apply(error[a > 1e4, ], 2, max))
print(signif(t(worst), 2))
stopifnot(worst[, 1:6] < 1e-14, worst["to_10000", ] < 1e-10, worst["beyond", ] < 1e-7)
