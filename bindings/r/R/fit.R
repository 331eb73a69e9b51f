# A regression's result: the tool's table, with the methods that R's tables of models ask for.

# Most of a wide table is of no use to the model.
needed_columns <- function(data, arguments) {
    if (!is.data.frame(data) || isTRUE(arguments$save)) return(data)
    texts <- Filter(function(value) is.character(value) || inherits(value, "formula"), arguments)
    words <- tolower(paste(c(unlist(lapply(texts, function(value) if (is.character(value)) value else all.vars(value))),
                             "replicate draw .imp .id _mi_m imputation_ ccode1 ccode2 year"), collapse = " "))
    needed <- vapply(tolower(names(data)), grepl, TRUE, words, fixed = TRUE)
    named <- unlist(lapply(Filter(function(value) inherits(value, "formula"), texts), all.vars))
    if (all(named %in% names(data)) && any(needed)) new_frame(unclass(data)[needed]) else data
}

run_regression <- function(operation, data, arguments) {
    if (inherits(data, "mids")) data <- mice::complete(data, "long")
    arguments[c("covariances", "exact")] <- list(TRUE, !isFALSE(arguments$exact))
    model <- core_model(arguments$formula, data, with_outcome = TRUE)
    arguments$formula <- model$formula
    arguments$margins <- core_margins(arguments$margins, model)
    if (length(model$columns) > 0) {
        data <- new_frame(replace(unclass(data), names(model$columns), model$columns))
    }
    columns <- call_core(operation, core_columns(needed_columns(data, arguments), "data"), arguments)
    fit <- with_outputs(new_frame(lapply(columns, plain_column)), columns)
    fit$term <- with_r_levels(fit$term, model)
    for (side in c("term", "other")) {
        attr(fit, "covariances")[[side]] <- with_r_levels(attr(fit, "covariances")[[side]], model)
    }
    structure(fit, class = c("lacuna_fit", "data.frame"))
}

r_terms <- function(terms) {
    sub("^_cons$", "(Intercept)", terms)
}

rows_of_kind <- function(fit, kind) {
    if (length(unique(fit[["replicate"]])) > 1) fail("this fit has several replicates; use it as a data frame")
    rows <- structure(fit, class = "data.frame")[fit$kind == kind, , drop = FALSE]
    rows$term <- r_terms(rows$term)
    rows[order(rows$term != "(Intercept)"), , drop = FALSE]
}

coef.lacuna_fit <- function(object, ...) {
    rows <- rows_of_kind(object, "coef")
    stats::setNames(rows$estimate, rows$term)
}

vcov.lacuna_fit <- function(object, ...) {
    terms <- names(stats::coef(object))
    cells <- attr(object, "covariances")
    order <- r_terms(unique(cells$term))
    matrix(cells$covariance, length(order), dimnames = list(order, order))[terms, terms, drop = FALSE]
}

confint.lacuna_fit <- function(object, parm, level = 0.95, ...) {
    rows <- rows_of_kind(object, "coef")
    cells <- attr(object, "covariances")
    df <- cells$df[match(rows$term, r_terms(cells$term))]
    tails <- c(1 - level, 1 + level) / 2
    reach <- rows$std_error * stats::qt(tails[2], ifelse(is.na(df), Inf, df))
    limits <- cbind(rows$estimate - reach, rows$estimate + reach)
    dimnames(limits) <- list(rows$term, paste(format(100 * tails, trim = TRUE), "%"))
    if (missing(parm)) limits else limits[parm, , drop = FALSE]
}

measures <- function(fit) {
    rows <- rows_of_kind(fit, "fit")
    as.list(stats::setNames(rows$estimate, rows$term))
}

nobs.lacuna_fit <- function(object, ...) { # nolint: object_name_linter.
    measures(object)$n
}

tidy.lacuna_fit <- function(x, conf.int = FALSE, conf.level = 0.95, ...) { # nolint: object_name_linter.
    rows <- rows_of_kind(x, "coef")
    result <- data.frame(term = rows$term, estimate = rows$estimate, std.error = rows$std_error, statistic = rows$z,
                         p.value = rows$p)
    if (conf.int) result[c("conf.low", "conf.high")] <- as.data.frame(stats::confint(x, level = conf.level))
    result
}

glance.lacuna_fit <- function(x, ...) { # nolint: object_name_linter.
    result <- measures(x)
    # modelsummary prints a measure that it does not know with all its digits.
    if (!is.null(result$auc)) result$auc <- round(result$auc, 3)
    usual <- c(n = "nobs", loglik = "logLik", r2 = "r.squared", rmse = "sigma", draws = "nimp")
    names(result) <- ifelse(names(result) %in% names(usual), usual[names(result)], names(result))
    as.data.frame(result)
}

summary.lacuna_fit <- function(object, ...) {
    rows <- rows_of_kind(object, "coef")
    data.frame(rows[setdiff(names(rows), c("replicate", "kind", "term"))], row.names = rows$term)
}

print.lacuna_fit <- function(x, digits = 4, ...) {
    if (length(unique(x[["replicate"]])) > 1 || !all(c("kind", "term", "estimate", "std_error") %in% names(x))) {
        return(NextMethod())
    }
    print(summary(x), digits = digits, ...)
    margins <- rows_of_kind(x, "ame")
    if (nrow(margins) > 0) {
        cat("\nAverage marginal effects\n")
        print(data.frame(margins[names(summary(x))], row.names = margins$term), digits = digits, ...)
    }
    cat("\n", paste(names(measures(x)), vapply(measures(x), format, "", digits = digits), collapse = ", "), "\n",
        sep = "")
    invisible(x)
}

plot.lacuna_fit <- function(x, ...) {
    rows <- summary(x)
    rows <- rows[rev(which(rownames(rows) != "(Intercept)" | nrow(rows) == 1)), ]
    saved <- graphics::par(mar = c(4, 1 + 0.55 * max(nchar(rownames(rows))), 1, 1))
    on.exit(graphics::par(saved))
    places <- seq_len(nrow(rows))
    graphics::plot(rows$estimate, places, xlim = range(0, rows$lower, rows$upper, na.rm = TRUE),
                   ylim = c(0.5, nrow(rows) + 0.5), pch = 19, yaxt = "n", xlab = "Coefficient", ylab = "", ...)
    graphics::axis(2, places, rownames(rows), las = 1)
    graphics::segments(rows$lower, places, rows$upper, places)
    graphics::abline(v = 0, lty = 3)
    invisible(x)
}
