# Usage: spatial-kriging.R UNITS COPIES [peers]
# Writes copies of a synthetic map, with a fifth of its units hidden, to points.tsv. With `peers` it
# prints the seconds that one copy takes with gstat, and with mgcv.
arguments <- commandArgs(TRUE)
units <- as.integer(arguments[1])
set.seed(1)
map <- data.frame(id = seq_len(units), x = runif(units), y = runif(units), a = rnorm(units), b = rnorm(units))
wave <- function() cos(5 * rt(1, 2) * map$x + 5 * rt(1, 2) * map$y + runif(1, 0, 2 * pi))
field <- rowSums(replicate(60, wave())) / sqrt(30)
map$people <- round(exp(rnorm(units, 8.5)))
map$z <- map$a + map$b^2 / 2 + field + rnorm(units, 0, 0.5)
map$count <- rpois(units, map$people * exp(-6 + 0.3 * map$a + 0.4 * field + rnorm(units, 0, 0.15)))
hidden <- runif(units) < 0.2
map[hidden, c("z", "count")] <- NA
copies <- cbind(replicate = rep(seq_len(as.integer(arguments[2])), each = units), map)
write.table(copies, "points.tsv", sep = "\t", na = "", quote = FALSE, row.names = FALSE)

krige <- function() {
  model <- gstat::fit.variogram(gstat::variogram(z ~ a + b, ~ x + y, map[!hidden, ]), gstat::vgm("Exp"))
  gstat::krige(z ~ a + b, ~ x + y, map[!hidden, ], map[hidden, ], model, debug.level = 0)
}
smooth <- function() {
  fit <- mgcv::gam(count ~ a + b + s(x, y) + offset(log(people)), mgcv::nb(), map[!hidden, ], method = "REML")
  predict(fit, map[hidden, ], se.fit = TRUE)
}
best <- function(work) min(replicate(if (units > 1000) 2 else 5, system.time(suppressWarnings(work()))[["elapsed"]]))
if (length(arguments) > 2) cat(best(krige), best(smooth), "\n")
