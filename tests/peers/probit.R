# probit.R CHECK [PATH]...: one of the checks that probit.sh runs.
arguments <- commandArgs(trailingOnly = TRUE)
set.seed(1)

save_table <- function(data, path) {
    digits <- lapply(data, function(x) if (is.double(x)) sprintf("%.17g", x) else x)
    write.table(data.frame(digits, check.names = FALSE), path, sep = "\t", quote = FALSE, row.names = FALSE)
    path
}

ours <- function(data, model, ...) {
    words <- c("--quiet", "--plain", "--exact", "--formula", deparse1(model), ..., save_table(data, "data.tsv"))
    result <- read.delim(text = system2("probit-replicate", shQuote(words), stdout = TRUE))
    rownames(result) <- paste0(ifelse(result$kind == "coef", "", paste0(result$kind, " ")),
                               sub("^_cons$", "(Intercept)", result$term))
    result
}

expect_close <- function(what, actual, expected, tolerance) {
    gap <- max(abs(actual / expected - 1))
    cat(sprintf("%-45s relative gap %.1e\n", what, gap))
    stopifnot(length(actual) == length(expected), gap < tolerance)
}

jacobian <- function(f, at, step = 1e-5) {
    sapply(seq_along(at), function(j) {
        shift <- replace(0 * at, j, step)
        (f(at + shift) - f(at - shift)) / (2 * step)
    })
}

precisely <- function(model, data) {
    suppressWarnings(glm(model, binomial("probit"), data, control = list(epsilon = 1e-15, maxit = 100)))
}

check_nist <- function(folder) {
    for (path in list.files(folder, full.names = TRUE)) {
        lines <- readLines(path)
        certified <- read.table(text = grep("^ +B[0-9]+ ", lines, value = TRUE))
        data <- read.table(text = lines[-seq_len(max(grep("^Data:", lines)))])
        constant <- certified[1, 1] == "B0"
        x <- if (ncol(data) > 2) data[-1] else outer(as.double(data[[2]]), seq_len(nrow(certified) - constant), "^")
        data <- data.frame(y = data[[1]], x = x)
        model <- reformulate(names(data)[-1], "y", constant)
        theirs <- suppressWarnings(coef(summary(lm(model, data, tol = 1e-12))))
        fit <- ours(data, model, "--link", "linear")[rownames(theirs), ]
        digits <- function(value, truth) min(15, -log10(abs(value - truth) / ifelse(truth == 0, 1, abs(truth))))
        table <- c(digits(fit$estimate, certified[[2]]), digits(theirs[, 1], certified[[2]]),
                   digits(fit$std_error, certified[[3]]), digits(theirs[, 2], certified[[3]]))
        cat(do.call(sprintf, c("%-13s estimates %4.1f (R %4.1f)  errors %4.1f (R %4.1f)\n",
                               basename(path), as.list(table))))
        stopifnot(table[1] > table[2] - 1, table[3] > table[4] - 1.5)
    }
}

sample_data <- function(n) {
    data <- data.frame(x = rnorm(n), z = rexp(n), g = sample(c("p", "q", "r"), n, TRUE), a = sample(60, n, TRUE),
                       b = sample(5:70, n, TRUE))
    data$y <- as.integer(with(data, x * (g == "q") + 0.3 * log(z) + sin(a) / 2 + rnorm(n)) > 0)
    data
}

check_logit <- function() {
    data <- sample_data(900)
    model <- y ~ x * factor(g) + log(z)
    fits <- list(logit = glm(model, binomial, data, control = list(epsilon = 1e-15, maxit = 100)),
                 linear = lm(model, data))
    for (link in names(fits)) {
        fit <- fits[[link]]
        terms <- names(coef(fit))
        expect_close(link, ours(data, model, "--link", link)[terms, "estimate"], coef(fit), 1e-9)
        expect_close("errors", ours(data, model, "--link", link)[terms, "std_error"], sqrt(diag(vcov(fit))), 1e-7)
        ours(data, model, "--link", link, "--cluster", "a,b", "--covariances", "v.tsv")
        cells <- read.delim("v.tsv")
        order <- c(terms[-1], terms[1])
        expect_close("two-way covariances", cells$covariance,
                     as.vector(sandwich::vcovCL(fit, data[c("a", "b")])[order, order]), 1e-6)
    }
}

check_models <- function() {
    data <- sample_data(900)
    n <- nrow(data)
    for (model in c(y ~ x * factor(g) + log(z) + x:z, y ~ factor(g) + x:factor(g) + log1p(z) - 1)) {
        fit <- precisely(model, data)
        b <- coef(fit)
        sign <- 2 * data$y - 1
        x <- model.matrix(fit)
        scores <- function(b) x * drop(sign * dnorm(x %*% b) / pnorm(sign * x %*% b))
        bread <- solve(-jacobian(function(b) colSums(scores(b)), b))
        linked <- with(data, outer(a, a, "==") | outer(a, b, "==") | outer(b, a, "==") | outer(b, b, "=="))
        meats <- list(solve(bread), crossprod(scores(b)) * n / (n - 1), crossprod(rowsum(scores(b), data$a)) * 60 / 59,
                      t(scores(b)) %*% linked %*% scores(b))
        linear <- lm(model, data)
        linear_covariances <- list(vcov(linear), sandwich::vcovHC(linear, "HC1"),
                                   sandwich::vcovCL(linear, data$a, "HC1"))
        chance <- function(b, name, value) {
            changed <- data
            changed[[name]] <- value
            pnorm(model.matrix(model, rbind(changed, data))[1:n, ] %*% b)
        }
        slope <- function(b, name, step) {
            mean((chance(b, name, data[[name]] + step) - chance(b, name, data[[name]] - step)) / (2 * step))
        }
        margins <- function(b) {
            c(slope(b, "x", 1e-4), slope(b, "z", 1e-4 * data$z), mean(chance(b, "g", "r") - chance(b, "g", "p")))
        }
        gradient <- jacobian(margins, b, 1e-4)
        options <- list(NULL, "--robust", c("--cluster", "a"), c("--dyadic", "a,b"))
        for (kind in seq_along(options)) {
            name <- c(options[[kind]], "classical")[1]
            result <- ours(data, model, options[[kind]], "--margins", "all")
            covariance <- bread %*% meats[[kind]] %*% bread
            expect_close(paste("probit", name), unlist(result[names(b), 3:4]), c(b, sqrt(diag(covariance))), 1e-5)
            expect_close(paste("margins", name), unlist(result[paste("ame", c("x", "z", "factor(g)r")), 3:4]),
                         c(margins(b), sqrt(diag(gradient %*% covariance %*% t(gradient)))), 1e-5)
            if (kind <= 3) {
                error <- sqrt(diag(linear_covariances[[kind]]))
                df <- if (kind == 3) 59 else linear$df.residual
                expect_close(paste("linear", name),
                             unlist(ours(data, model, options[[kind]], "--link", "linear")[names(b), c(3, 4, 6, 8)]),
                             c(coef(linear), error, 2 * pt(-abs(coef(linear) / error), df),
                               coef(linear) + qt(0.975, df) * error), 1e-8)
            }
        }
    }
}

check_mice <- function() {
    data <- sample_data(120)[c("y", "x", "z")]
    data$x[1:50] <- data$z[40:70] <- NA
    imputed <- mice::mice(data, m = 7, printFlag = FALSE)
    pooled <- mice::pool(with(imputed, lm(y ~ x + z)))
    theirs <- summary(pooled, conf.int = TRUE)
    long <- mice::complete(imputed, "long", include = TRUE)
    result <- ours(long, y ~ x + z, "--link", "linear")[as.character(theirs$term), ]
    expect_close("mice::pool", unlist(result[c("estimate", "std_error", "p", "lower", "upper", "df", "fmi")]),
                 c(unlist(theirs[c("estimate", "std.error", "p.value", "2.5 %", "97.5 %", "df")]),
                   pooled$pooled$fmi), 1e-9)
}

# With so many draws the correction for their number is small, and the estimate is the maximum.
check_stocks <- function() {
    draws <- 400
    data <- expand.grid(ccode1 = 1:20, ccode2 = 21:40, year = 2000L)
    n <- nrow(data)
    data$x <- rnorm(n)
    centre <- rnorm(n, 7, 2)
    people <- round(exp(centre + matrix(rnorm(n * draws), n) * 1.5 * (seq_len(n) %% 2)))
    logs <- log1p(people / 1000)
    data$y <- as.integer(logs[, 1] * (1 + data$x / 2) + rnorm(n) > 1)
    stocks <- data.frame(draw = rep(seq_len(draws), each = n), host = data$ccode1, origin = data$ccode2, year = 2000L,
                         value = c(people))
    index <- function(b) b[1] + b[2] * logs + b[3] * data$x + b[4] * logs * data$x
    loglik <- function(b) sum(log(rowMeans(pnorm((2 * data$y - 1) * index(b)))))
    best <- optim(rep(0, 4), loglik, method = "BFGS", hessian = TRUE, control = list(fnscale = -1, reltol = 1e-14))
    result <- ours(data, y ~ logref1 * x, "--stocks", save_table(stocks, "stocks.tsv"), "--margins", "logref1")
    terms <- c("(Intercept)", "logref1", "x", "logref1:x")
    errors <- sqrt(diag(solve(-best$hessian)))
    expect_close("the maximum", result["fit loglik", "estimate"], best$value, 1e-9)
    expect_close("estimates, in standard errors", 1 + (result[terms, "estimate"] - best$par) / errors, rep(1, 4), 0.02)
    expect_close("errors", result[terms, "std_error"], errors, 0.1)
    b <- result[terms, "estimate"]
    expect_close("the margin", result["ame logref1", "estimate"], mean(dnorm(index(b)) * (b[2] + b[4] * data$x)), 1e-9)
}

check_palestinians <- function(data_path, panel_path) {
    library(data.table)
    data <- as.data.table(read.delim(data_path))[year >= 1989 & micro == 0]
    model <- reformulate(names(data)[6:26], "mzinit_lead")
    panel <- as.data.table(read.delim(panel_path))
    zero_filled <- function(panel) {
        stocks <- panel[, .(stock = log1p(sum(value, na.rm = TRUE) / 1000)), .(host, origin, year)]
        swapped <- copy(data)
        swapped[stocks, logref1 := stock, on = c(ccode1 = "host", ccode2 = "origin", "year")]
        swapped[stocks, logref2 := stock, on = c(ccode2 = "host", ccode1 = "origin", "year")]
        coef(precisely(model, swapped))[2:3]
    }
    expect_close("without them, the reference's", zero_filled(panel), c(0.06597290631, 0.05758307405), 1e-5)
    expect_close("as from Israel, the data's own", zero_filled(copy(panel)[origin == 667, origin := 666]),
                 coef(precisely(model, data))[2:3], 1e-5)
}

invisible(do.call(paste0("check_", arguments[1]), as.list(arguments[-1])))
