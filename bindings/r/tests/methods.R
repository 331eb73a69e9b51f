# Seeds, a user's own method, and the methods of a fit, against R's own functions.
library(lacuna)
countries <- example_data("countries")
draw <- function(seed) {
    set.seed(seed)
    impute_joint(countries, unit = "country", value = c("gdp", "trade"), draws = 5)
}
imputed <- draw(1)
stopifnot(identical(imputed, draw(1)), !identical(imputed$gdp, draw(2)$gdp))

own <- function(table) {
    stopifnot(!any(grepl("truth", names(table))))
    ave(table$gdp, table$country, FUN = function(x) stats::approx(seq_along(x), x, seq_along(x), rule = 2)$y)
}
scores <- score_methods(countries, list(own = own, ours = impute_interp), unit = "country", value = "gdp",
                        scheme = "mcar", replicates = 3)
stopifnot(all.equal(scores$mean[scores$method == "own"], scores$mean[scores$method == "ours"]))

model <- log(gdp) ~ log(trade) + year
fit <- probit_replicate(countries, model, link = "linear")
theirs <- lm(model, countries)
stopifnot(all.equal(coef(fit), coef(theirs)), all.equal(vcov(fit), vcov(theirs)), nobs(fit) == nobs(theirs),
          all.equal(confint(fit, level = 0.8), confint(theirs, level = 0.8)))
if (requireNamespace("generics", quietly = TRUE)) {
    stopifnot(all.equal(generics::tidy(fit)$p.value, unname(coef(summary(theirs))[, 4])),
              all.equal(generics::glance(fit)$r.squared, summary(theirs)$r.squared))
}
if (requireNamespace("mice", quietly = TRUE)) {
    pooled <- mice::pool(with(as_mids(imputed), lm(log(gdp) ~ log(trade) + year)))$pooled
    fit <- probit_replicate(imputed, model, link = "linear")
    stopifnot(all.equal(unname(coef(fit)), pooled$estimate), all.equal(unname(diag(vcov(fit))), pooled$t),
              all.equal(coef(probit_replicate(as_mids(imputed), model, link = "linear")), coef(fit)))
}
