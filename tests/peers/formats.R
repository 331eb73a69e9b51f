# One check of tests/peers/formats.sh, named by the argument.

convert <- function(...) stopifnot(system2("convert-table", shQuote(c(...))) == 0)
shared <- function(...) file.path(Sys.getenv("SHARED"), ...)
read_tsv <- function(file, ...) read.delim(file, na.strings = "", quote = "", check.names = FALSE, ...)

# Values alone, to the last bit. Stata has no missing text but "".
expect_same <- function(a, b, what) {
  plain <- function(x) {
    if (is.numeric(x) || is.logical(x)) return(as.numeric(x))
    x <- as.character(x)
    replace(x, x %in% "", NA)
  }
  stopifnot(identical(unname(lapply(a, plain)), unname(lapply(b, plain))))
  cat(sprintf("%s: %d rows of %d columns are equal\n", what, nrow(a), ncol(a)))
}

awkward_frame <- function(rows = 5000) {
  set.seed(1)
  with_gaps <- function(x) replace(x, sample(rows, rows / 10), NA)
  data.frame(
    tiny = with_gaps(sample(-127:100, rows, TRUE)),
    short = with_gaps(sample(c(-128L, 101L, 32740L), rows, TRUE)),
    whole = with_gaps(sample(c(-2147483647L, 32741L, 2147483647L), rows, TRUE)),
    real = with_gaps(rnorm(rows) * 10^sample(-20:14, rows, TRUE)),
    code = sample(c("007", "12"), rows, TRUE),
    name = with_gaps(sample(c("T\u00fcrkiye", "NA", "Korea, \"Rep.\"", strrep("long", 700)), rows, TRUE))
  )
}

checks <- list(
  ours = function() {
    frame <- awkward_frame()
    text <- replace(frame, "real", list(ifelse(is.na(frame$real), NA, sprintf("%.17g", frame$real))))
    write.csv(text, "in.csv", na = "")
    for (format in c("dta", "rds")) convert("in.csv", "-o", paste0("out.", format))
    stopifnot(identical(readRDS("out.rds"), frame))
    cat("readRDS: identical\n")
    expect_same(haven::read_dta("out.dta"), frame, "haven")
  },
  theirs = function() {
    frame <- awkward_frame()
    frame$level <- factor(frame$code, c("12", "007"))
    frame$day <- as.Date("1955-01-01") + frame$tiny * 100
    frame$flag <- frame$tiny > 0
    frame$count <- seq_len(nrow(frame))
    saveRDS(frame, "gzip.rds")
    saveRDS(data.table::as.data.table(transform(frame, day = data.table::as.IDate(day))), "table.rds", compress = "xz")
    other <- c(1, 2)
    save(other, frame, convert, file = "frame.rda", compress = "bzip2")
    stata <- transform(frame, level = as.character(level), whole = as.numeric(whole))
    stata$name[is.na(stata$name)] <- ""
    for (version in c(14, 15)) haven::write_dta(stata, paste0(version, ".dta"), version = version)
    for (file in c("gzip.rds", "table.rds", "frame.rda", "14.dta", "15.dta")) {
      convert(file, "-o", "back.rds")
      expect_same(readRDS("back.rds"), frame, file)
    }
    old <- frame[c("tiny", "real", "code", "day")]
    for (version in c(8, 12, 13)) {
      haven::write_dta(old, "old.dta", version = version)
      convert("old.dta", "-o", "back.dta")
      expect_same(haven::read_dta("back.dta"), old, paste("Stata", version))
    }
    sheet <- transform(frame[c("tiny", "whole", "code", "name", "day")], tiny = tiny / 8)
    openxlsx::write.xlsx(sheet, "sheet.xlsx", startRow = 3, startCol = 2)
    convert("sheet.xlsx", "-o", "back.rds")
    expect_same(readRDS("back.rds"), sheet, "xlsx")
  },
  types = function() {
    frame <- readRDS(file.path(Sys.getenv("ROOT"), "fixtures/formats/types.rds"))
    frame$rank <- ordered(c("b", "a", "b"), c("b", "a"))
    frame$clock <- as.POSIXct("2020-06-01 12:00:00", "Europe/Berlin") + 0:2
    frame$coded <- haven::labelled(c(1, 2, NA), c(yes = 1, no = 2), label = "An answer")
    saveRDS(frame, "in.rds")
    convert("in.rds", "-o", "out.rds")
    stopifnot(identical(readRDS("out.rds"), frame))
    cat("R's classes and attributes come back as they were\n")
    stata <- file.path(Sys.getenv("ROOT"), "fixtures/formats/times.dta")
    convert(stata, "-o", "out.dta")
    stopifnot(identical(haven::read_dta("out.dta"), haven::read_dta(stata)))
    cat("Stata's times and formats come back as they were\n")
  },
  excel = function() {
    for (book in c("datasets.xls", "datasets.xlsx")) {
      file <- readxl::readxl_example(book)
      for (sheet in readxl::excel_sheets(file)) {
        convert("--table", sheet, file, "-o", "out.rds")
        expect_same(readRDS("out.rds"), readxl::read_excel(file, sheet), paste(book, sheet))
      }
    }
    # Dates and the results of formulas, as Excel itself saves them.
    file <- readxl::readxl_example("deaths.xls")
    convert("--cells", "--table", "arts", file, "-o", "cells.tsv")
    theirs <- readxl::read_excel(file, range = "A5:F15")
    expect_same(read.delim("cells.tsv", skip = 4, nrows = 10), theirs, "deaths.xls")
  },
  labels = function() {
    original <- haven::read_dta(shared("samples/panels/auto.dta"))
    convert(shared("samples/panels/auto.dta"), "-o", "auto.dta")
    copy <- haven::read_dta("auto.dta")
    expect_same(copy, original, "auto.dta")
    stopifnot(identical(lapply(copy, attr, "label"), lapply(original, attr, "label")))
    stopifnot(identical(haven::as_factor(copy$foreign), haven::as_factor(original$foreign)))
  },
  real = function() {
    workbook <- shared("samples/unhcr/rdf_poc_2025.xlsx")
    convert(workbook, "-o", "out.rds")
    expect_same(readRDS("out.rds"), readxl::read_xlsx(workbook), "UNHCR's xlsx")
    release <- file.path(Sys.getenv("MIRROR"), "unhcr-2025-population.rda")
    convert(release, "-o", "out.dta")
    expect_same(haven::read_dta("out.dta"), get(load(release)), "UNHCR's rda")
    panel <- shared("reference/marbach/panel.tsv.gz")
    for (format in c("csv", "dta", "rds")) convert(panel, "-o", paste0("out.", format))
    stopifnot(identical(readRDS("out.rds"), read_tsv(panel)), identical(read.csv("out.csv"), read_tsv(panel)))
    stata <- haven::read_dta("out.dta")
    expect_same(stata, read_tsv(panel), "the panel")
    stopifnot(attr(stata$host, "label") == "Country of asylum")
  },
  map = function() {
    zip <- file.path(Sys.getenv("MIRROR"), "india-districts-2001.zip")
    districts <- read_tsv(shared("reference/spatial/ahs284.tsv"))
    convert("--map", zip, "--id", "ST_CEN_CD,DT_CEN_CD", shared("reference/spatial/ahs284.tsv"), "-o", "out.gpkg")
    joined <- sf::read_sf("out.gpkg")
    shapes <- sf::read_sf(grep("shp$", unzip(zip), value = TRUE))
    stopifnot(nrow(joined) == nrow(shapes), sf::st_crs(joined) == sf::st_crs(shapes))
    corners <- function(map) unname(sf::st_coordinates(sf::st_cast(sf::st_geometry(map), "MULTIPOLYGON")))
    stopifnot(identical(corners(joined), corners(shapes)))
    at <- match(districts$id, 100 * as.numeric(shapes$ST_CEN_CD) + as.numeric(shapes$DT_CEN_CD))
    expect_same(sf::st_drop_geometry(joined)[at, names(districts)[-1]], districts[-1], "GeoPackage")
  },
  mice = function() {
    set.seed(1)
    x <- rnorm(200)
    y <- x + rnorm(200)
    gap <- seq_along(x) %% 4 == 0
    draws <- lapply(1:5, function(draw) {
      data.frame(draw, id = seq_along(x), y, value = x + gap * rnorm(200), status = ifelse(gap, "hier", "reported"))
    })
    write.table(do.call(rbind, draws), "draws.tsv", sep = "\t", quote = FALSE, row.names = FALSE)
    convert("--mi", "mice", "draws.tsv", "-o", "long.rds")
    imputed <- suppressWarnings(mice::as.mids(readRDS("long.rds")))
    stopifnot(imputed$m == 5, imputed$nmis[["value"]] == sum(gap))
    ours <- summary(mice::pool(with(imputed, lm(y ~ value))))
    direct <- summary(mice::pool(lapply(draws, function(draw) lm(y ~ value, draw))))
    stopifnot(isTRUE(all.equal(ours, direct, tolerance = 1e-12)))
    convert("--mi", "stata", "draws.tsv", "-o", "long.dta")
    expect_same(haven::read_dta("long.dta"), readRDS("long.rds"), "as.mids pools as the draws do; Stata's form")
  },
  joint = function() {
    set.seed(1)
    panel <- expand.grid(year = 2001:2010, id = 1:20)
    panel$a <- replace(rnorm(200) + panel$id, sample(200, 30), NA)
    panel$b <- replace(rbinom(200, 1, 0.5), sample(200, 20), NA)
    saveRDS(panel, "panel.rds")
    stopifnot(system2("impute-joint", "--quiet --unit id --value a,b --draws 5 panel.rds -o draws.rds") == 0)
    convert("--mi", "mice", "draws.rds", "-o", "long.rds")
    imputed <- suppressWarnings(mice::as.mids(readRDS("long.rds")))
    stopifnot(identical(imputed$nmis[c("a", "b")], c(a = 30L, b = 20L)), sum(imputed$nmis) == 50)
    third <- subset(readRDS("draws.rds"), draw == 3)
    expect_same(mice::complete(imputed, 3)[names(panel)], third[names(panel)], "as.mids gives the third draw")
  }
)
checks[[commandArgs(TRUE)]]()
