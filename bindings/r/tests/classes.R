# A table comes back as what it was, and no input brings R down.
library(lacuna)
has <- function(package) requireNamespace(package, quietly = TRUE)
fault <- function(code) tryCatch(suppressMessages(code), lacuna_error = identity)

table <- data.frame(id = factor(c("b", "a", "b", "a", "b"), levels = c("b", "unused", "a")),
                    day = as.Date(c("2021-01-01", "2020-11-01", "2020-11-01", "2020-12-01", "2021-02-01")),
                    value = c(NA, 1L, 10L, NA, 40L), note = c("x\ty", "", NA, "\u00e9", "z"),
                    row.names = letters[1:5])
attr(table$value, "label") <- "People"
table$things <- list(1, "a", NULL, 1:3, sum)
table$flag <- c(TRUE, NA, FALSE, TRUE, TRUE)
fill <- function(data, ...) suppressMessages(impute_interp(data, unit = "id", time = "day", ...))

filled <- fill(table)
stopifnot(
    identical(names(filled), c(names(table), "status")),
    identical(as.vector(filled$value), c(30L, 20L, 1L, 10L, 1L, 40L)),
    identical(filled$day[2], as.Date("2020-12-01")), identical(levels(filled$id), levels(table$id)),
    identical(filled$note[-2], table$note), is.na(filled$note[2]), identical(filled$things[-2], table$things),
    identical(filled$flag[-2], table$flag), identical(attr(filled$value, "label"), "People")
)
stopifnot(identical(rownames(fill(table[c(2, 4), ])), c("b", "d")))

if (has("tibble")) stopifnot(tibble::is_tibble(fill(tibble::as_tibble(table))))
if (has("data.table")) {
    given <- data.table::as.data.table(table)
    result <- fill(given)
    data.table::set(result, 1L, "flag", FALSE)
    data.table::set(result, j = "added", value = 1)
    stopifnot(data.table::is.data.table(result), given$flag[1], "added" %in% names(result))
}
if (has("haven")) {
    labelled <- data.frame(year = 1:4)
    labelled$value <- haven::labelled(c(1L, NA, 2L, 2L), c(low = 1L, high = 2L), label = "Level")
    labelled$other <- haven::labelled(c(1, haven::tagged_na("a"), 1, 2), c(yes = 1))
    result <- impute_interp(labelled)
    stopifnot(identical(result$other, labelled$other), haven::is.labelled(result$value),
              as.double(result$value[2]) == 1.5, identical(attr(result$value, "labels"), c(low = 1, high = 2)))
}
if (has("sf") && has("spdep")) {
    districts <- sf::st_sf(example_data("districts")[c("people", "deaths")],
                           geometry = sf::st_make_grid(offset = c(0, 0), cellsize = 1, n = c(10, 10)))
    model <- deaths ~ offset(log(people))
    result <- impute_spatial(districts, model, family = "poisson")
    stopifnot(inherits(result, "sf"), identical(result$geometry, districts$geometry), !anyNA(result$deaths),
              !anyNA(result[result$status == "spatial", "lower"]$lower), !".place" %in% names(result))
    neighbours <- spdep::poly2nb(districts)
    plain <- sf::st_drop_geometry(districts)
    stopifnot(identical(impute_spatial(plain, model, weights = neighbours)$deaths,
                        impute_spatial(plain, model, weights = spdep::nb2listw(neighbours))$deaths))
    plot(result)
}

censored <- impute_interp(data.frame(year = 1:3, value = c("20", "<10", "40")))
stopifnot(identical(censored$value, c(20, 9, 40)))

# Errors name the row and the column.
error <- fault(impute_zero(data.frame(year = 1:3, value = c("1", "many", NA))))
stopifnot(inherits(error, "lacuna_data_error"), error$row == 2, error$column == "value",
          grepl("row 2", conditionMessage(error)))
stopifnot(grepl("`max_gap` must be", conditionMessage(fault(impute_interp(table, max_gap = 0)))))

latin <- iconv(c("Z\u00fcrich", "Gen\u00e8ve"), "UTF-8", "latin1")
stopifnot(identical(impute_zero(data.frame(id = latin, value = c(1, NA)), unit = "id")$id, latin))
odd <- list(
    table[0, ], data.frame(), data.frame(id = "a", day = 1:3, value = NA), table[c(2, 2), ], table["things"],
    data.frame(id = "\xff", day = 1, value = 1), data.frame(id = "a", day = NA, value = Inf), 1:3, NULL,
    data.frame(id = "a", day = 1:2, value = I(matrix(1:4, 2))), data.frame(id = NA, day = 1, value = 1i)
)
imputers <- list(impute_zero, impute_interp, impute_lasso, impute_hier, impute_joint, reconcile, mask, totals)
for (data in odd) {
    for (imputer in imputers) {
        stopifnot(inherits(fault(imputer(data, unit = "id", time = "day")), c("lacuna_error", "data.frame")))
    }
    for (outcome in list(fault(harmonize(data)), fault(score(data)), fault(probit_replicate(data, value ~ day)),
                         fault(impute_spatial(data, value ~ 1, coords = c("day", "day"))))) {
        stopifnot(inherits(outcome, c("lacuna_error", "data.frame")))
    }
}
stopifnot(grepl("duplicate key", conditionMessage(fault(fill(table[c(2, 2), ])))))
