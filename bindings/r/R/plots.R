# Pictures of a table's gaps, and of what was put in them.

colours <- c(observed = "#333333", filled = "#D55E00", interval = "#D55E0066", present = "#BBCCDD")

state_names <- function(x, column) {
    codes <- as.character(x[[column]])
    states <- attr(x, "lacuna_states")
    if (!is.null(x[[paste0(column, "_name")]])) return(as.character(x[[paste0(column, "_name")]]))
    if (is.null(states) || !column %in% c("host", "origin")) codes else unname(states[codes])
}

# A state may be given by its name or its code.
pick_rows <- function(x, conditions) {
    keep <- rep(TRUE, nrow(x))
    for (column in names(conditions)) {
        if (!column %in% names(x)) {
            fail(sprintf("`x` has no column '%s'; further arguments pick rows, as host = \"Germany\"", column))
        }
        wanted <- tolower(as.character(conditions[[column]]))
        distinct <- which(!duplicated(x[[column]]))
        sample <- frame_like(lapply(unclass(x), take_rows, distinct), x, FALSE)
        found <- tolower(as.character(sample[[column]])) %in% wanted | tolower(state_names(sample, column)) %in% wanted
        keep <- keep & x[[column]] %in% sample[[column]][found]
    }
    if (!any(keep)) fail("no row has these values")
    which(keep)
}

series_labels <- function(x, unit) {
    if (length(unit) == 0) return(rep("", nrow(x)))
    parts <- lapply(unit, state_names, x = x)
    if (identical(unit, c("host", "origin"))) return(paste0(parts[[2]], " in\n", parts[[1]]))
    do.call(paste, c(parts, sep = ", "))
}

# One row for each cell of one column. Draws become their median.
cells_of <- function(x, value, rows) {
    layout <- layout_of(x)
    if (!is.null(x[["replicate"]])) rows <- rows[x$replicate[rows] == x$replicate[rows[1]]]
    x <- frame_like(lapply(Filter(is.atomic, unclass(x)), take_rows, rows), x, FALSE)
    number <- function(column) if (is.null(column)) rep(NA_real_, nrow(x)) else as.double(unclass(column))
    cells <- data.frame(series = series_labels(x, layout$unit), value = suppressWarnings(number(x[[value]])),
                        status = as.character(own_column(x, value, "status")),
                        lower = number(own_column(x, value, "lower")), upper = number(own_column(x, value, "upper")))
    cells$time <- if (length(layout$time) > 0) x[[layout$time]] else seq_len(nrow(x))
    if (is.character(cells$time)) cells$time <- factor(cells$time, unique(cells$time))
    if (is.null(x[["draw"]])) return(cells)
    first <- x$draw == x$draw[1]
    medians <- apply(matrix(cells$value[order(x$draw)], sum(first)), 1, stats::median)
    replace(cells[first, ], "value", list(medians))
}

draw_series <- function(cells, title) {
    cells <- cells[order(cells$time), ]
    at <- if (is.factor(cells$time)) as.integer(cells$time) else cells$time
    filled <- is_filled(cells$status)
    limits <- range(c(cells$value, cells$lower[filled], cells$upper[filled], if (all(is.na(cells$value))) 0),
                    na.rm = TRUE)
    graphics::plot(at, cells$value, type = "l", col = "grey70", ylim = limits, main = title, xlab = "", ylab = "",
                   xaxt = if (is.factor(cells$time)) "n" else "s", yaxt = "n", cex.main = 0.9, bty = "l")
    if (is.factor(cells$time)) graphics::axis(1, at, cells$time)
    ticks <- graphics::axTicks(2)
    graphics::axis(2, ticks, format(ticks, big.mark = ",", scientific = FALSE, trim = TRUE), las = 1)
    graphics::segments(at[filled], cells$lower[filled], at[filled], cells$upper[filled], col = colours["interval"],
                       lwd = 2)
    graphics::points(at, cells$value, pch = 20, col = colours[ifelse(filled, "filled", "observed")])
}

plot_series <- function(x, value, rows, top) {
    cells <- cells_of(x, value, rows)
    cells <- cells[!cells$status %in% "residual", ]
    imputed <- tapply(abs(cells$value) * is_filled(cells$status), cells$series, sum, na.rm = TRUE)
    if (any(imputed > 0)) imputed <- imputed[imputed > 0]
    shown <- names(utils::head(sort(imputed, decreasing = TRUE), top))
    saved <- graphics::par(mfrow = grDevices::n2mfrow(length(shown)), mar = c(2.2, 5, 2.8, 0.8), oma = c(1.5, 0, 0, 0))
    on.exit(graphics::par(saved))
    for (series in shown) draw_series(cells[cells$series == series, ], series)
    graphics::mtext(paste0(value, ": observed in black; filled in orange, with intervals"), 1, 0.3, TRUE, cex = 0.8)
}

plot_truth <- function(x, value, rows) {
    truth <- own_column(x, value, "truth")[rows]
    if (all(is.na(truth))) fail("`x` has no hidden values; pass the table through mask() before the imputer")
    rows <- rows[!is.na(truth)]
    truth <- truth[!is.na(truth)]
    lower <- own_column(x, value, "lower")[rows]
    upper <- own_column(x, value, "upper")[rows]
    filled <- as.double(unclass(x[[value]]))[rows]
    graphics::plot(truth, filled, ylim = range(filled, lower, upper, na.rm = TRUE), type = "n", bty = "l",
                   xlab = paste("Hidden value of", value), ylab = "Imputation")
    if (!is.null(lower)) {
        covered <- lower <= truth & truth <= upper
        graphics::segments(truth, lower, truth, upper, col = colours[ifelse(covered, "present", "filled")])
        graphics::title(sprintf("%.0f%% of the intervals cover the hidden value", 100 * mean(covered, na.rm = TRUE)))
    }
    graphics::abline(0, 1, lty = 2)
    graphics::points(truth, filled, pch = 20, col = colours["observed"])
}

plot_map <- function(x, value, rows) {
    for (column in c("replicate", "draw", layout_of(x)$time)) {
        if (!is.null(x[[column]])) rows <- rows[x[[column]][rows] == x[[column]][rows[1]]]
    }
    shapes <- sf::st_sf(stats::setNames(data.frame(as.double(unclass(x[[value]]))[rows]), value),
                        geometry = sf::st_geometry(x)[rows])
    filled <- is_filled(own_column(x, value, "status")[rows])
    plot(shapes[order(filled), ], pal = function(count) grDevices::hcl.colors(count, "Blues", rev = TRUE),
         border = ifelse(sort(filled), colours["filled"], "grey70"), lwd = ifelse(sort(filled), 2, 0.5),
         main = paste0(value, ": filled units have an orange border"))
}

plot.lacuna_filled <- function(x, ..., type = c("values", "truth"), value = NULL, top = 9) {
    value <- c(value, filled_values(x))[1]
    if (!isTRUE(value %in% filled_values(x))) fail("name a filled column with `value`")
    rows <- pick_rows(x, list(...))
    if (match.arg(type) == "truth") {
        plot_truth(x, value, rows)
    } else if (inherits(x, "sf")) {
        plot_map(x, value, rows)
    } else {
        plot_series(x, value, rows, top)
    }
    invisible(x)
}

plot_gaps <- function(data, unit = NULL, time = NULL, value = NULL) {
    layout <- find_layout(data, list(unit = unit, time = time, value = value))
    if (length(layout$value) == 0 || length(layout$time) == 0) fail("name the columns with `time` and `value`")
    series <- factor(sub("\n", " ", series_labels(data, layout$unit)))
    periods <- factor(data[[layout$time]])
    gaps <- matrix(NA_real_, nlevels(periods), nlevels(series))
    gaps[cbind(periods, series)] <- rowMeans(do.call(cbind, lapply(unclass(data)[layout$value], is.na)))
    saved <- graphics::par(mar = c(3, 1 + 0.45 * min(30, max(nchar(levels(series)))), 3, 1))
    on.exit(graphics::par(saved))
    graphics::image(seq_len(nrow(gaps) + 1) - 0.5, seq_len(ncol(gaps) + 1) - 0.5, gaps, zlim = 0:1, axes = FALSE,
                    ylim = c(ncol(gaps) + 0.5, 0.5), xlab = "", ylab = "",
                    col = grDevices::colorRampPalette(colours[c("present", "filled")])(12),
                    main = "Observed in blue, missing in orange, no row in white", cex.main = 0.9)
    graphics::axis(1, seq_len(nrow(gaps)), levels(periods), tick = FALSE)
    graphics::axis(2, seq_len(ncol(gaps)), levels(series), tick = FALSE, las = 1, cex.axis = 0.7)
    invisible(data)
}
