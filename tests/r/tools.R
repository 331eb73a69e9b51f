# Every function of the package against its tool, on the same table and with the same seed.
library(lacuna)
checked <- character()

save_table <- function(data) {
    path <- tempfile(fileext = ".tsv")
    digits <- lapply(data, function(x) if (is.double(x)) ifelse(is.na(x), "", sprintf("%.17g", x)) else x)
    write.table(data.frame(digits), path, sep = "\t", quote = FALSE, row.names = FALSE, na = "")
    path
}

as_word <- function(value) {
    if (is.data.frame(value)) return(save_table(value))
    if (inherits(value, "formula")) deparse1(value) else if (isTRUE(value)) "yes" else paste(value, collapse = ",")
}

compare <- function(name, data, ..., tool = gsub("_", "-", name), more = NULL) {
    arguments <- list(...)
    ours <- suppressMessages(do.call(name, c(if (!is.null(data)) list(data), arguments)))
    words <- c(sprintf("--%s=%s", gsub("_", "-", names(arguments)), vapply(arguments, as_word, "")), more,
               "--quiet", "--plain", if (!is.null(data)) save_table(data))
    theirs <- read.delim(text = system2(tool, shQuote(words), stdout = TRUE), na.strings = "")
    stopifnot(identical(names(ours), names(theirs)), nrow(ours) == nrow(theirs))
    for (column in names(ours)) {
        # R's own reading of a number may be off in its last bit.
        same <- if (is.numeric(ours[[column]])) {
            all.equal(as.double(ours[[column]]), as.double(theirs[[column]]), tolerance = 1e-13)
        } else {
            identical(as.character(ours[[column]]), as.character(theirs[[column]]))
        }
        if (!isTRUE(same)) stop(name, ": ", column, " differs")
    }
    checked <<- c(checked, name)
    invisible(ours)
}

panel <- compare("harmonize", example_data("refugees"))
compare("impute_zero", panel)
compare("impute_interp", panel, log = TRUE)
compare("impute_lasso", panel, seed = 3)
draws <- compare("reconcile", compare("impute_hier", panel, draws = 20, seed = 3), seed = 3)
compare("totals", draws, by = c("host", "year"), pool = TRUE, groups = "un-regions", tool = "aggregate")

countries <- example_data("countries")
masked <- compare("mask", countries, unit = "country", value = "gdp", scheme = "block", replicates = 3, seed = 3)
compare("score", compare("impute_hier", masked, unit = "country", value = "gdp", level = 0.8, seed = 3), value = "gdp")
imputed <- compare("impute_joint", countries, unit = "country", value = c("gdp", "trade"), draws = 4, seed = 3)
compare("probit_replicate", imputed, formula = log(gdp) ~ trade, link = "linear", cluster = "country", more = "--exact")

ring <- data.frame(from = c(1:100, 1:100), to = c(2:100, 1, 100, 1:99))
compare("simulate_map", NULL, weights = ring, rho = 0.5, delta = 0.3, seed = 3, tool = "simulate")
compare("impute_spatial", example_data("districts"), formula = deaths ~ offset(log(people)), weights = ring,
        coords = c("x", "y"), draws = 3, seed = 3)

stopifnot(setequal(checked, vapply(lacuna:::describe_operations(), function(op) lacuna:::function_name(op$name), "")))
