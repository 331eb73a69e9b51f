# What the help pages say that only holds in R.

r_help <- list(
    seed = "The seed of random numbers. By default it is drawn from R's own, so \\code{set.seed()} governs it.",
    threads = "How many threads: by default the option \\code{lacuna.threads}, or 2. The result is the same for any.",
    weights = paste("The neighbours: spdep's \\code{nb} or \\code{listw}, or a data frame of links with the columns",
                    "\\code{from} and \\code{to}. Without \\code{unit}, spdep's units are in the order of the rows."),
    formula = paste("The model, as for \\code{\\link{lm}}: factors, \\code{I()} and other functions of columns work.",
                    "In \\code{impute_spatial}, the column to fill stands on the left."),
    map = "An sf object with the column that \\code{unit} names, if \\code{data} is not one itself.",
    groups = paste("Sums hosts and origins by their groups: a data frame of codes and groups, or",
                   "\\code{\"un-regions\"}.")
)

any_table <- "A data frame, tibble, data.table or sf object. \\code{NA} is a gap. Groups stand in for \\code{unit}."
filled <- paste("The table as it came, with its gaps filled and a column \\code{status} that says by what. A method",
                "with intervals adds \\code{lower} and \\code{upper}, and with \\code{draws} the copies are numbered",
                "by \\code{draw}. See \\link{lacuna_filled} for its methods.")
page <- function(title, example, data = any_table, value = filled) {
    list(title = title, example = example, data = data, value = value)
}

pages <- list(
    harmonize = page("Turn UNHCR's Counts into a Panel", '
panel <- harmonize(example_data("refugees"), names = TRUE)
head(panel)',
        data = "UNHCR's counts by host, origin and year, such as \\code{refugees::population}.",
        value = paste("A table with a row for each host, origin and year. Its \\code{status} tells reported counts",
                      "from gaps, and from the residual of people whose origin is unknown.")),
    impute_zero = page("Fill Gaps with Zeros", '
summary(impute_zero(harmonize(example_data("refugees"))))'),
    impute_interp = page("Fill Gaps by Interpolation", '
filled <- impute_interp(example_data("countries"), unit = "country", value = "gdp")
plot(filled, top = 4)'),
    impute_lasso = page("Fill Gaps from Related Series", '
summary(impute_lasso(example_data("countries"), unit = "country", value = "gdp"))'),
    impute_hier = page("Fill One Column of a Panel, with Intervals", '
filled <- impute_hier(example_data("countries"), unit = "country", value = "gdp")
plot(filled, top = 4)'),
    impute_joint = page("Fill Several Columns of a Panel Together", '
filled <- impute_joint(example_data("countries"), unit = "country", value = c("gdp", "trade"))
summary(filled)',
        value = paste(filled, "Of several columns, each has its own, as \\code{gdp_status}. An ordered factor, or",
                      "one with two levels, is filled with its levels, and its interval gives their numbers.")),
    impute_spatial = page("Fill the Holes in a Map", '
filled <- impute_spatial(example_data("districts"), deaths ~ offset(log(people)),
                         coords = c("x", "y"), family = "poisson")
summary(filled)',
        data = paste(any_table, "An sf object gives its own places and neighbours.")),
    reconcile = page("Weigh Imputed Refugees against Their Hosts' Totals", '
filled <- example_data("refugees") |> harmonize() |> impute_hier() |> reconcile()
plot(filled, host = "Germany")',
        data = "A whole panel from \\code{\\link{harmonize}}, filled by any imputer."),
    mask = page("Hide Values to Test an Imputer", '
masked <- mask(example_data("countries"), unit = "country", value = "gdp", scheme = "mcar")
plot(impute_hier(masked, unit = "country", value = "gdp"), type = "truth")',
        value = "Copies of the table, numbered by \\code{replicate}, with the hidden values in \\code{truth}."),
    score = page("Score Imputations against Hidden Values", '
example_data("countries") |>
    mask(unit = "country", value = "gdp", scheme = "mcar", replicates = 5) |>
    impute_interp(unit = "country", value = "gdp") |>
    score(value = "gdp")',
        data = "A table that went through \\code{\\link{mask}} and then an imputer.",
        value = "A table with a row for each measure of error."),
    totals = page("Sum a Filled Panel", '
filled <- example_data("refugees") |> harmonize() |> impute_hier(draws = 20) |> reconcile()
totals(filled, by = "year", pool = TRUE)',
        data = "A panel, filled or not. This function is the tool \\code{aggregate}.",
        value = "A table of totals, with reported, imputed and residual people kept apart."),
    probit_replicate = page("Fit a Probit, Logit or Linear Regression", '
imputed <- impute_joint(example_data("countries"), unit = "country", value = c("gdp", "trade"),
                        draws = 5)
fit <- probit_replicate(imputed, log(gdp) ~ log(trade), link = "linear", cluster = "country")
fit
confint(fit)',
        data = "A data frame, with or without draws, or mice's \\code{mids}.",
        value = "A table of estimates. See \\link{lacuna_fit} for its methods."),
    simulate_map = page("Draw Data on a Map", "
ring <- data.frame(from = c(1:20, 1:20), to = c(2:20, 1, 20, 1:19))
head(simulate_map(weights = ring, rho = 0.5, delta = 0.5))",
        value = "A data frame with the columns \\code{replicate}, \\code{id}, \\code{y}, \\code{x1} and so on.")
)
