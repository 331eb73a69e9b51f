# Usage: spatial-default.R CHECK
# Measures the default of impute-spatial on real maps, and stops if it is not as the manual says.
shared <- file.path(Sys.getenv("SHARED"), "reference")
hole_file <- function(name) file.path(shared, "holes", name)
set.seed(1)

fill <- function(table, formula, ...) {
  write.table(table, "in.tsv", sep = "\t", na = "", quote = FALSE, row.names = FALSE)
  arguments <- c("--quiet", "--formula", shQuote(formula), ..., "in.tsv", "-o", "out.tsv")
  stopifnot(system2("impute-spatial", arguments) == 0)
  filled <- read.delim("out.tsv")
  filled[startsWith(filled$status, "spatial"), ]
}

# A copy of the table for each set of rows, with those rows' values moved to `truth`.
hide <- function(table, sets, column = "y") {
  do.call(rbind, lapply(seq_along(sets), function(replicate) {
    copy <- cbind(replicate, table, truth = table[[column]])
    copy[sets[[replicate]], column] <- NA
    copy
  }))
}

random_sets <- function(table, count) replicate(count, sample(nrow(table), nrow(table) / 5), simplify = FALSE)
covers <- function(filled) filled$lower <= filled$truth & filled$truth <= filled$upper
rmse <- function(filled, column = "y") sqrt(mean((filled[[column]] - filled$truth)^2))
say <- function(what, values) cat(what, ": ", paste(signif(values, 3), collapse = " "), "\n", sep = "")
between <- function(values, low, high) all(values >= low & values <= high)

check_masks <- function() {
  masks <- read.delim(hole_file("masks.tsv"))
  scores <- read.delim(hole_file("scores.tsv"))
  for (row in seq_len(nrow(scores))) {
    map <- scores$map[row]
    hidden <- masks$hidden[masks$map == map & masks$scheme == scores$scheme[row]]
    masked <- hide(read.delim(hole_file(paste0(map, ".tsv"))), lapply(strsplit(hidden, ","), as.integer))
    filled <- fill(masked, scores$formula[row], "--coords cx,cy --weights", hole_file(paste0(map, ".gal")))
    scores$ratio[row] <- mean(sapply(split(filled, filled$replicate), rmse)) / scores$lacuna_0_1[row]
    scores$coverage[row] <- mean(covers(filled))
  }
  print(scores[c("map", "scheme", "ratio", "coverage")], digits = 3)
  ratio <- exp(tapply(log(scores$ratio), scores$scheme, mean))[c("random", "block")]
  coverage <- tapply(scores$coverage, scores$scheme, mean)[c("random", "block")]
  say("RMSE over 0.1's, then coverage (random, block)", c(ratio, coverage))
  stopifnot(ratio <= c(0.91, 0.89), scores$ratio <= 1.05, between(coverage, 0.87, 0.93))
}

check_suppressed <- function() {
  counties <- read.csv(hole_file("sids-suppressed.csv"))
  counties$truth <- counties$real
  formula <- "deaths ~ nw + offset(log(births))"
  map <- paste("--weights", hole_file("sids-suppressed.gal"))
  filled <- fill(counties, formula, map)
  draws <- fill(counties, formula, map, "--draws 200")
  say("RMSE, coverage, sum", c(rmse(filled, "deaths"), mean(covers(filled)), sum(filled$deaths)))
  say("RMSE with the offset alone", rmse(fill(counties, "deaths ~ offset(log(births))", map), "deaths"))
  stopifnot(rmse(filled, "deaths") <= 1.8, between(c(filled$lower, filled$upper, draws$deaths), 0, 9))
}

read_shapes <- function(name, count, people) {
  shapes <- sf::st_read(system.file("shapes", name, package = "spData"), quiet = TRUE)
  places <- sf::st_coordinates(sf::st_centroid(sf::st_set_crs(sf::st_geometry(shapes), NA)))
  data.frame(y = round(shapes[[count]]), people = shapes[[people]], cx = places[, 1], cy = places[, 2])
}

# A quarter of one map is a few dozen units, so the verdict is on three maps together.
check_quarters <- function() {
  counties <- transform(read.delim(hole_file("sids_count.tsv")), people = births)
  maps <- list(
    "North Carolina" = counties[c("y", "people", "cx", "cy")],
    "Auckland" = read_shapes("auckland.shp", "M77_85", "Und5_81"),
    "New York" = read_shapes("NY8_utm18.shp", "Cases", "POP8")
  )
  by_quarter <- function(what, column, formula, ...) {
    coverage <- t(sapply(maps, function(map) {
      map <- transform(map, rate = 1000 * y / people, trials = 9 * people)
      filled <- fill(hide(map, random_sets(map, 50), column), formula, "--coords cx,cy", ...)
      tapply(covers(filled), cut(filled$people, c(0, quantile(map$people, 1:4 / 4)), FALSE), mean)
    }))
    for (name in names(maps)) say(paste(what, "in", name), coverage[name, ])
    together <- apply(coverage, 2, weighted.mean, sapply(maps, nrow))
    say(paste(what, "in all"), together)
    together
  }
  coverage <- c(
    by_quarter("Poisson", "y", "y ~ offset(log(people))"),
    by_quarter("binomial", "y", "y ~ 1", "--trials trials"),
    by_quarter("rates", "rate", "rate ~ 1", "--precision people")
  )
  stopifnot(between(coverage, 0.85, 0.95))
}

# mgcv has the same covariance, but is told its range. Its nugget is an effect for each unit.
check_mgcv <- function() {
  units <- 200
  map <- data.frame(cx = runif(units), cy = runif(units), x = rnorm(units), people = round(exp(rnorm(units, 7))))
  field <- t(chol(0.2 * exp(-as.matrix(dist(map[1:2])) / 0.3))) %*% rnorm(units)
  eta <- -4.5 + 0.4 * map$x + field + rnorm(units, 0, 0.15)
  hidden <- 1:40
  compare <- function(count, formula, options, peer_formula, family, scale) {
    map$y <- count
    map$unit <- factor(seq_len(units))
    filled <- fill(hide(map, list(hidden)), formula, "--coords cx,cy --model gp --fit fit.tsv", options)
    fit <- read.delim("fit.tsv")
    peer_formula <- update(peer_formula, ~ . + s(cx, cy, bs = "gp", m = c(2, 0.3, 1), k = 80) + s(unit, bs = "re"))
    # It wants more rows than coefficients, so each count is split in two.
    seen <- map[-hidden, ]
    half <- transform(seen, people = people %/% 2, y = rhyper(nrow(seen), y, people - y, people %/% 2))
    rest <- transform(seen, people = people - half$people, y = y - half$y)
    peer <- mgcv::gam(peer_formula, family, rbind(half, rest), method = "REML")
    theirs <- suppressWarnings(predict(peer, map[hidden, ], se.fit = TRUE, exclude = "s(unit)"))
    slope <- fit[fit$term == "x", ]
    apart <- sqrt(mean((scale(filled$y, filled$people) - theirs$fit)^2))
    say("slope and its error, ours and mgcv's", c(slope$estimate, slope$std_error, summary(peer)$p.table["x", 1:2]))
    say("predictions apart, and mgcv's standard error", c(apart, mean(theirs$se.fit)))
    stopifnot(abs(slope$estimate - coef(peer)["x"]) < slope$std_error / 2, apart < 0.7 * mean(theirs$se.fit))
  }
  compare(
    rpois(units, map$people * exp(eta)), "y ~ x + offset(log(people))", NULL,
    y ~ x + offset(log(people)), poisson, function(y, people) log(y)
  )
  compare(
    rbinom(units, map$people, plogis(eta + 2)), "y ~ x", "--trials people",
    cbind(y, people - y) ~ x, binomial, function(y, people) qlogis(y / people)
  )
}

districts <- function() read.delim(file.path(shared, "spatial", "ahs284.tsv"))
district_map <- paste("--weights", file.path(shared, "spatial", "ahs284.gal"))

check_covariates <- function() {
  masked <- hide(districts(), random_sets(districts(), 30), "tfr")
  whole <- fill(masked, "tfr ~ anc + unmet", district_map)
  masked[is.na(masked$tfr) | runif(nrow(masked)) < 0.1, c("anc", "unmet")] <- NA
  filled <- fill(masked, "tfr ~ anc + unmet", district_map)
  say("RMSE and coverage with whole covariates", c(rmse(whole, "tfr"), mean(covers(whole))))
  say("and with holes in them", c(rmse(filled, "tfr"), mean(covers(filled))))
  stopifnot(between(mean(covers(filled)), 0.87, 0.93))
}

# The share of patches whose true mean lies within the middle 90% of its draws.
patch_coverage <- function(draws, column) {
  means <- tapply(draws[[column]] - draws$truth, draws[c("replicate", "draw")], mean)
  mean(apply(means, 1, function(errors) prod(quantile(errors, c(0.05, 0.95), type = 6)) < 0))
}

check_patches <- function() {
  coverage <- sapply(c("elect80_south", "meuse_nocov", "boston"), function(name) {
    map <- read.delim(hole_file(paste0(name, ".tsv")))
    distance <- as.matrix(dist(map[c("cx", "cy")]))
    patches <- lapply(sample(nrow(map), 40), function(centre) order(distance[centre, ])[1:15])
    formula <- paste("y ~", paste(c(1, setdiff(names(map), c("id", "y", "cx", "cy"))), collapse = " + "))
    patch_coverage(fill(hide(map, patches), formula, "--coords cx,cy --draws 40"), "y")
  })
  say("coverage of a patch's mean by the draws", coverage)
  states <- hide(districts(), split(seq_len(284), districts()$id %/% 100), "tfr")
  filled <- fill(states, "tfr ~ anc + unmet", district_map)
  say("coverage with each Indian state left out", tapply(covers(filled), filled$replicate, mean))
  say("of the states' means", patch_coverage(fill(states, "tfr ~ anc + unmet", district_map, "--draws 100"), "tfr"))
  stopifnot(mean(coverage) > 0.85)
}

# Every third variable of the Annual Health Survey, with each state left out in turn.
check_states <- function() {
  survey <- read.csv(file.path(Sys.getenv("SHARED"), "data", "ahs-districts.csv"))
  crosswalk <- read.delim(file.path(shared, "spatial", "ahs-crosswalk.tsv"))
  map <- districts()[c("id", "state")]
  survey <- survey[crosswalk$ahs_row[match(map$id, crosswalk$id)], endsWith(names(survey), "_Total")]
  survey <- Filter(function(y) is.numeric(y) && !anyNA(y), survey)
  coverage <- rowMeans(sapply(survey[seq(5, ncol(survey), 3)], function(y) {
    masked <- hide(cbind(map, y), split(seq_along(y), map$state))
    draws <- fill(masked, "y ~ 1", district_map, "--draws 39")
    c(mean(covers(fill(masked, "y ~ 1", district_map))), patch_coverage(draws, "y"))
  }))
  say("variables, and coverage of a missing state's districts and mean", c(length(seq(5, ncol(survey), 3)), coverage))
  stopifnot(between(coverage, 0.87, 0.95))
}

check_scales <- function() {
  tracts <- read.delim(hole_file("boston.tsv"))
  map <- paste("--weights", hole_file("boston.gal"))
  crime <- fill(hide(tracts, random_sets(tracts, 10), "CRIM"), "CRIM ~ LSTAT + DIS", map)
  say("least lower limit of crime, and coverage", c(min(crime$lower), mean(covers(crime))))
  counties <- read.delim(hole_file("sids_count.tsv"))
  largest <- hide(counties, list(which.max(counties$births)))
  filled <- fill(largest, "y ~ births", "--transform log --weights", hole_file("sids_count.gal"))
  say("the largest county's deaths, filled and true", c(filled$y, filled$truth))
  stopifnot(crime$lower >= 0, filled$y < 2 * filled$truth)
}

check_time <- function() {
  loadNamespace("sf")
  states <- spData::us_states[spData::us_states$NAME != "District of Columbia", ]
  panel <- read.delim(file.path(shared, "panels", "produc.tsv"))
  ids <- sub("TENNESSEE", grep("^TENN", panel$unit, value = TRUE)[1], gsub(" ", "_", toupper(states$NAME)))
  links <- spdep::poly2nb(states)
  table <- data.frame(from = rep(ids, lengths(links)), to = ids[unlist(links)])
  write.table(table, "links.tsv", sep = "\t", quote = FALSE, row.names = FALSE)
  masked <- hide(panel, random_sets(panel, 10), "unemp")
  by_year <- fill(masked, "unemp ~ 1", "--weights links.tsv --unit unit --by time")
  filled <- fill(masked, "unemp ~ 1", "--weights links.tsv --unit unit --time time")
  stopifnot(system("impute-hier --quiet --unit unit --time time --value unemp in.tsv -o hier.tsv") == 0)
  hier <- subset(read.delim("hier.tsv"), status == "hier")
  errors <- sapply(list(filled, hier, by_year), rmse, "unemp")
  say("RMSE of unemployment with --time, impute-hier and --by; coverage", c(errors, mean(covers(filled))))
  stopifnot(errors[1] < errors[-1], between(mean(covers(filled)), 0.85, 0.95))
}

get(paste0("check_", commandArgs(TRUE)))()
