# Synthetic tables for the examples. They are made by arithmetic, so they leave R's seed alone.

# Evenly scattered normal values, from the fractional parts of squares.
scatter <- function(count, start) {
    stats::qnorm((((start + seq_len(count))^2 * sqrt(2)) %% 1) * 0.998 + 0.001)
}

wander <- function(series, periods, start) {
    as.vector(apply(matrix(scatter(series * periods, start), periods), 2, cumsum))
}

example_refugees <- function() {
    table <- expand.grid(year = 2000:2015, coo_iso = c("AFG", "IRQ", "SOM", "ERI", "LKA"),
                         coa_iso = c("DEU", "FRA", "SWE", "KEN", "CAN", "EGY"),
                         stringsAsFactors = FALSE, KEEP.OUT.ATTRS = FALSE)
    table$refugees <- round(exp(8 + rep(scatter(30, 1), each = 16) + 0.12 * wander(30, 16, 50) +
                                    0.1 * wander(5, 16, 900)))
    # For five years one host names no origin, and a few other counts are lost.
    unnamed <- table$coa_iso == "DEU" & table$year < 2005
    residual <- data.frame(year = 2000:2004, coo_iso = "UNK", coa_iso = "DEU",
                           refugees = as.vector(tapply(table$refugees[unnamed], table$year[unnamed], sum)))
    # A table with few origins would be taken for an extract, so one host has a few people from everywhere.
    others <- setdiff(grep("^[A-Z]{3}$", un_regions()$code, value = TRUE), c(table$coo_iso, "CAN"))
    few <- data.frame(year = 2015, coo_iso = others, coa_iso = "CAN", refugees = 5)
    rbind(table[!unnamed & scatter(nrow(table), 7000) > -1.6, ], residual, few, make.row.names = FALSE)
}

example_countries <- function() {
    table <- data.frame(country = rep(paste("Country", LETTERS[1:20]), each = 25), year = 1996:2020)
    openness <- rep(scatter(20, 1), each = 25) / 2 + 0.1 * wander(20, 25, 100)
    table$trade <- round(60 * exp(0.4 * openness), 1)
    table$gdp <- round(5000 * exp(0.5 * openness + 0.02 * (table$year - 1996) + 0.03 * wander(20, 25, 2000)))
    table$trade[scatter(500, 4000) > 1] <- NA
    table$gdp[scatter(500, 6000) > 1.2] <- NA
    table
}

example_districts <- function() {
    table <- data.frame(id = 1:100, x = rep(1:10, 10), y = rep(1:10, each = 10))
    table$people <- round(exp(9 + 0.6 * scatter(100, 1)))
    rate <- 0.004 * exp(0.4 * sin(table$x / 2) + 0.3 * cos(table$y / 3))
    table$deaths <- stats::qpois(stats::pnorm(scatter(100, 300)), rate * table$people)
    table$deaths[scatter(100, 800) > 1] <- NA
    table
}

example_data <- function(name = c("refugees", "countries", "districts")) {
    switch(match.arg(name), refugees = example_refugees, countries = example_countries,
           districts = example_districts)()
}
