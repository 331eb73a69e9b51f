# What an imputer gives: the user's table, with a status for each filled column.

split_names <- function(names) {
    if (inherits(names, "formula")) return(all.vars(names))
    trimws(unlist(strsplit(as.character(names), ",", fixed = TRUE)))
}

find_layout <- function(data, arguments = list()) {
    present <- function(names) {
        if (!all(as.character(names) %in% names(data))) names <- split_names(names)
        names(data)[stats::na.omit(match(tolower(names), tolower(names(data))))]
    }
    formula <- if (!is.null(arguments$formula)) stats::as.formula(arguments$formula)
    stated <- c(arguments$value, if (!is.null(formula)) all.vars(formula[[2]]), data[["status_of"]][1])
    value <- present(if (length(stated) > 0) stated else "value")
    time <- present(c(arguments$time, "year")[1])
    unit <- present(if (is.null(arguments$unit)) c("host", "origin") else arguments$unit)
    list(unit = setdiff(unit, time), time = time, value = unique(value))
}

# Taking columns out of a table loses its attributes.
layout_of <- function(x) {
    layout <- attr(x, "lacuna_layout")
    if (is.null(layout)) find_layout(x) else lapply(layout, intersect, names(x))
}

# The column's own status, lower, upper or truth; NULL if there is none.
own_column <- function(x, value, role) {
    own <- paste0(value, "_", role)
    if (paste0(value, "_status") %in% names(x)) x[[own]] else x[[role]]
}

is_filled <- function(status) {
    !is.na(status) & !status %in% c("reported", "residual", "missing", "redacted")
}

filled_values <- function(x) {
    own <- sub("_status$", "", grep("_status$", names(x), value = TRUE))
    union(intersect(own, names(x)), if ("status" %in% names(x)) layout_of(x)$value)
}

without_class <- function(x) {
    structure(x, class = setdiff(class(x), "lacuna_filled"))
}

summary.lacuna_filled <- function(object, ...) {
    draws <- max(1, length(unique(object[["draw"]]))) * max(1, length(unique(object[["replicate"]])))
    parts <- lapply(filled_values(object), function(value) {
        status <- as.character(own_column(object, value, "status"))
        numbers <- suppressWarnings(as.double(unclass(object[[value]])))
        width <- own_column(object, value, "upper") - own_column(object, value, "lower")
        if (length(width) == 0) width <- rep(NA_real_, length(status))
        by_status <- function(values, f) as.vector(tapply(values, status, f))
        data.frame(column = rep(value, length(unique(stats::na.omit(status)))), status = levels(factor(status)),
                   cells = by_status(numbers, length) / draws, mean = by_status(numbers, mean),
                   least = by_status(numbers, min), most = by_status(numbers, max),
                   interval_width = by_status(width, mean))
    })
    if (length(parts) == 0) NextMethod() else do.call(rbind, parts)
}

print.lacuna_filled <- function(x, ...) {
    # At the prompt, a data.table is silent after :=.
    if (inherits(x, "data.table") && !data.table::shouldPrint(x) && sys.nframe() <= 2) return(invisible(x))
    for (value in filled_values(x)) {
        status <- own_column(x, value, "status")
        cat(sprintf("# %s: %s of %s cells filled, %s missing\n", value, format(sum(is_filled(status)), big.mark = ","),
                    format(nrow(x), big.mark = ","), format(sum(status %in% "missing"), big.mark = ",")))
    }
    # A plain data frame would print all of a panel's rows.
    shortened <- identical(class(x), c("lacuna_filled", "data.frame")) && nrow(x) > 50
    print(if (shortened) utils::head(without_class(x), 10) else without_class(x), ...)
    if (shortened) cat(sprintf("# and %s more rows\n", format(nrow(x) - 10, big.mark = ",")))
    invisible(x)
}

as_mids <- function(x) {
    if (!is.data.frame(x) || is.null(x[["draw"]])) fail("`x` has no draws; ask the imputer for them, as `draws = 20`")
    if (length(unique(x[["replicate"]])) > 1) fail("`x` has several replicates; take one of them")
    values <- filled_values(x)
    roles <- c("status", "lower", "upper", "truth")
    ours <- c(roles, outer(values, roles, paste, sep = "_"), "draw", "replicate", "status_of", "interval_level",
              if (identical(layout_of(x)$unit, c("host", "origin"))) c("median", "unplaced"))
    long <- new_frame(Filter(is.atomic, unclass(x)[setdiff(names(x), ours)]))
    long[] <- lapply(long, function(column) if (is_number(column)) as.vector(unclass(column)) else column)
    draw <- match(x$draw, sort(unique(x$draw)))
    if (length(unique(tabulate(draw))) > 1) fail("the draws have different numbers of rows")
    original <- long[draw == 1, , drop = FALSE]
    for (value in values) original[[value]][is_filled(own_column(x, value, "status")[draw == 1])] <- NA
    stacked <- rbind(original, long[order(draw), , drop = FALSE])
    stacked$.imp <- rep(0:max(draw), each = nrow(original))
    stacked$.id <- seq_len(nrow(original))
    # mice warns of text columns, which it has no need to impute here.
    suppressWarnings(mice::as.mids(stacked))
}
