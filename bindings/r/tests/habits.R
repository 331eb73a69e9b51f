# What users of R write out of habit gives what they expect.
library(lacuna)
has <- function(package) requireNamespace(package, quietly = TRUE)
refusal <- function(code) tryCatch(code, lacuna_error = conditionMessage)
countries <- example_data("countries")[1:150, ]
countries$regime <- factor(rep(c("free", "unfree", "partly", "free", "partly"), 30), c("unfree", "partly", "free"))
countries$war <- factor(ifelse(sin(1:150 * 7) > 0.3, "war", "peace"))

# Factors keep their base level, and any function may be a term.
for (model in c(log(gdp / 1000) ~ regime * trade + I(trade^2), gdp ~ poly(year, 2) + country + factor(regime))) {
    fit <- probit_replicate(countries, model, link = "linear")
    theirs <- lm(model, countries)
    stopifnot(all.equal(coef(fit), coef(theirs)), all.equal(vcov(fit), vcov(theirs)))
}
few <- countries[c("war", "regime", "trade")]
stopifnot(all.equal(coef(probit_replicate(few, war ~ ., link = "logit")), coef(glm(war ~ ., binomial, few)),
                    tolerance = 1e-6))
fit <- probit_replicate(countries, gdp ~ regime, link = "linear", margins = "regime", cluster = ~country)
stopifnot(all.equal(fit$estimate[fit$kind == "ame"], unname(coef(lm(gdp ~ regime, countries))[-1])),
          grepl("cannot follow", refusal(probit_replicate(few, war ~ trade + I(trade^2), margins = "trade"))))

# Factors are filled with their own levels.
gaps <- countries
gaps[c(7, 33), c("regime", "war")] <- NA
stopifnot(grepl("no order", refusal(impute_joint(gaps, unit = "country", value = "regime"))))
gaps$regime <- as.ordered(gaps$regime)
filled <- impute_joint(gaps, unit = "country", value = c("regime", "war"))
stopifnot(identical(filled$regime[-c(7, 33)], gaps$regime[-c(7, 33)]), !anyNA(filled$regime),
          identical(levels(filled$war), levels(gaps$war)), !anyNA(filled$war))

both <- countries |> impute_interp(unit = "country", value = "gdp") |> impute_zero(unit = "country", value = "trade")
stopifnot(identical(both$gdp_status == "interp", is.na(countries$gdp)), all(both$trade[is.na(countries$trade)] == 0))

noons <- seq(as.POSIXct("2020-03-27 12:00", tz = "Europe/Berlin"), by = "DSTday", length.out = 5)
stopifnot(impute_interp(data.frame(day = noons, value = 1:5)[-3, ], time = "day")$day == noons)

stopifnot(grepl("`scheme = \"mcar\"`", refusal(mask(data.frame(id = 1:9, value = 1:9), unit = "id",
                                                    scheme = "block"))))

if (has("dplyr")) {
    grouped <- impute_interp(dplyr::group_by(countries[-3, ], country), value = "gdp")
    stopifnot(identical(grouped$gdp, impute_interp(countries[-3, ], unit = "country", value = "gdp")$gdp),
              identical(dplyr::group_size(grouped), rep(25L, 6)))
}
if (has("sf") && has("spdep")) {
    districts <- sf::st_sf(example_data("districts")[c("people", "deaths")], code = paste0("d", 1:100),
                           geometry = sf::st_make_grid(offset = c(0, 0), cellsize = 1, n = c(10, 10)))
    filled <- impute_spatial(districts, deaths ~ offset(log(people / 1000)), family = poisson, unit = "code",
                             weights = spdep::poly2nb(districts))
    stopifnot(!anyNA(filled$deaths), setequal(names(filled), c(names(districts), "status", "lower", "upper")),
              any(!is.na(mask(districts, value = "deaths", scheme = "block", replicates = 1)$truth)))
}
