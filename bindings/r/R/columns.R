# Columns on their way to the core, which has numbers and text, and back to what they were.

is_coded <- function(column) {
    !is.null(attr(column, "levels"))
}

plain_column <- function(column) {
    if (is_coded(column)) attr(column, "levels")[column] else column
}

# Codes of states are whole numbers, unless they are letters.
whole_codes <- function(column) {
    if (!is_coded(column)) return(as.integer(column))
    levels <- attr(column, "levels")
    (if (all(grepl("^[1-9][0-9]{0,8}$", levels))) as.integer(levels) else levels)[column]
}

clock_times <- function(times) {
    unique(format(times[!is.na(times)], "%H:%M:%S"))
}

# Times that are all at one hour of the day are days.
time_text <- function(times) {
    if (length(clock_times(times)) == 1) format(times, "%Y-%m-%d") else format(times)
}

as_text <- function(values) {
    text <- enc2utf8(if (inherits(values, "POSIXt")) time_text(values) else as.character(values))
    text[!nzchar(text)] <- NA
    gsub("[\t\r\n]", " ", text, useBytes = !all(validUTF8(text)))
}

is_number <- function(column) {
    timed <- inherits(column, c("Date", "POSIXt", "yearmon", "yearqtr", "vctrs_vctr", "integer64", "factor"))
    (is.numeric(unclass(column)) || is.logical(column)) && (!timed || inherits(column, "haven_labelled"))
}

# NULL for a list, a matrix or a geometry, which the core does not see.
core_column <- function(column) {
    if (inherits(column, "POSIXlt")) column <- as.POSIXct(column)
    if (!is.atomic(column) || !is.null(dim(column))) return(NULL)
    if (is_number(column)) return(if (is.logical(column)) as.integer(column) else as.vector(unclass(column)))
    if (is.character(column)) {
        codes <- .Call(C_code_strings, column)
        attr(codes, "levels") <- as_text(attr(codes, "levels"))
        return(codes)
    }
    if (is.factor(column)) return(structure(as.integer(column), levels = as_text(levels(column))))
    values <- unclass(column)
    if (inherits(column, "integer64")) values <- column <- as.character(column)
    first <- which(!duplicated(values))
    structure(match(values, values[first]), levels = as_text(column[first]))
}

core_columns <- function(data, name, extra = list()) {
    if (!is.data.frame(data)) fail(sprintf("`%s` must be a data frame", name))
    columns <- lapply(c(unclass(data), extra), core_column)
    names(columns) <- enc2utf8(as.character(names(columns)))
    structure(columns, count = nrow(data))
}

take_rows <- function(column, rows) {
    if (!is.null(dim(column))) return(column[rows, , drop = FALSE])
    taken <- column[rows]
    lost <- setdiff(names(attributes(column)), c(names(attributes(taken)), "names", "tsp"))
    attributes(taken)[lost] <- attributes(column)[lost]
    taken
}

# The places at which the core's column differs from the one that it was sent.
changed_places <- function(new, sent) {
    if (is_coded(new) != is_coded(sent)) return(seq_along(new))
    if (is_coded(new)) {
        levels <- c(attr(sent, "levels"), NA)
        first <- match(levels, levels)
        sent <- first[sent]
        if (anyNA(sent)) sent[is.na(sent)] <- first[length(first)]
        return(which(match(attr(new, "levels"), levels, 0L)[new] != sent))
    }
    which(new != sent | is.na(new) != is.na(sent))
}

as_type_of <- function(text, old) {
    if (inherits(old, "Date")) return(as.Date(text))
    if (inherits(old, "POSIXct")) {
        clock <- clock_times(unique(old))
        if (length(clock) == 1) text[!is.na(text)] <- paste(text[!is.na(text)], clock)
        return(as.POSIXct(text, tz = c(attr(old, "tzone"), "")[1]))
    }
    if (inherits(old, c("yearmon", "yearqtr"))) {
        return(getExportedValue("zoo", paste0("as.", class(old)[1]))(text))
    }
    text
}

put_numbers <- function(old, places, numbers) {
    kept <- attributes(old)
    if (is.factor(old)) numbers <- pmin(pmax(round(numbers), 1), nlevels(old))
    whole <- all(numbers == round(numbers) & abs(numbers) < .Machine$integer.max, na.rm = TRUE)
    values <- as.vector(unclass(old))
    if (is.logical(values) && !all(is.na(values)) && all(numbers %in% c(0, 1, NA))) {
        values[places] <- as.logical(numbers)
    } else {
        values[places] <- if (whole && is.integer(values)) as.integer(numbers) else numbers
    }
    if (!is.null(kept$labels)) {
        storage.mode(kept$labels) <- typeof(values)
        kept$class[kept$class == "integer"] <- typeof(values)
    }
    attributes(values) <- kept
    values
}

# `old` and `sent` have the new column's rows. Only what changed is written into it.
restore_column <- function(new, old, sent) {
    if (is.null(attributes(old)) && !is.logical(old) && !is_coded(sent) && !is_coded(new)) {
        whole <- if (is.integer(old)) suppressWarnings(as.integer(new))
        return(if (identical(as.double(whole), new)) whole else new)
    }
    places <- changed_places(new, sent)
    if (length(places) == 0) return(old)
    if (is_coded(new) != is_coded(sent)) return(structure(plain_column(new), label = attr(old, "label", TRUE)))
    if (!is_coded(new)) return(put_numbers(old, places, new[places]))
    text <- attr(new, "levels")[new[places]]
    if (is.factor(old)) levels(old) <- union(levels(old), stats::na.omit(attr(new, "levels")[unique(new[places])]))
    if (inherits(old, "POSIXlt")) old <- as.POSIXct(old)
    old[places] <- as_type_of(text, old)
    old
}

new_frame <- function(columns) {
    rows <- if (length(columns) > 0) NROW(columns[[1]]) else 0L
    structure(columns, class = "data.frame", row.names = .set_row_names(rows), rows = NULL, outputs = NULL)
}

# A table of the data's class. Groups, keys and row names describe rows, so they need the same ones.
frame_like <- function(columns, data, same_rows) {
    result <- new_frame(columns)
    kept <- attributes(data)
    stale <- c("names", ".internal.selfref", "index", "lacuna_layout", "fit", "ledger",
               if (!same_rows) c("row.names", "groups", "sorted"))
    if (same_rows) kept$row.names <- .row_names_info(data, 0L)
    kept$class <- setdiff(kept$class, c("lacuna_filled", if (!same_rows) c("grouped_df", "rowwise_df")))
    if (!isTRUE(kept$sf_column %in% names(columns))) {
        kept$class <- setdiff(kept$class, "sf")
        stale <- c(stale, "sf_column", "agr")
    } else {
        others <- setdiff(names(columns), kept$sf_column)
        kept$agr <- stats::setNames(kept$agr[match(others, names(kept$agr))], others)
    }
    for (name in setdiff(names(kept), stale)) attr(result, name) <- kept[[name]]
    result
}

group_names <- function(data) {
    if (inherits(data, "grouped_df")) setdiff(names(attr(data, "groups")), ".rows")
}

# Rows may have been added, and a key's own gaps filled.
grouped_like <- function(result, data) {
    if (any(attr(result, "sorted") %in% layout_of(result)$value)) attr(result, "sorted") <- NULL
    groups <- intersect(group_names(data), names(result))
    if (length(groups) == 0) return(result)
    grouped <- dplyr::grouped_df(new_frame(unclass(result)[groups]), groups)
    structure(result, groups = attr(grouped, "groups"), class = union("lacuna_filled", class(data)))
}

# A data.table is changed in place, so it needs columns of its own, and room for more. That must come last,
# since setting an attribute takes the room away.
handed_over <- function(result) {
    if (inherits(result, "data.table")) data.table::copy(result) else result
}

restore_rows <- function(columns, data, sent, hidden) {
    rows <- attr(columns, "rows")
    same_rows <- is.null(rows)
    rows[rows < 1 | rows > nrow(data)] <- NA
    take <- function(column) if (same_rows) column else take_rows(column, rows)
    old <- unclass(data)
    places <- match(make.unique(names(columns)), make.unique(names(sent)))
    shown <- which(!names(columns) %in% hidden)
    result <- lapply(stats::setNames(shown, names(columns)[shown]), function(index) {
        place <- places[index]
        if (is.null(columns[[index]])) return(old[[place]])
        if (is.na(place) || is.null(sent[[place]])) return(plain_column(columns[[index]]))
        restore_column(columns[[index]], take(old[[place]]), take(sent[[place]]))
    })
    # What the core did not see goes back after the column that it followed.
    for (place in which(vapply(sent, is.null, TRUE))) {
        before <- match(place - 1L, places[shown], if (place == 1) 0L else length(result))
        result <- append(result, stats::setNames(list(take(old[[place]])), names(old)[place]), before)
        places <- append(places[shown], place, before)
        shown <- seq_along(places)
    }
    frame_like(result, data, same_rows)
}

# In totals and scores, the keys keep their types.
restore_summary <- function(columns, data, sent, keys) {
    keys <- intersect(unlist(strsplit(keys, ",", fixed = TRUE)), intersect(names(columns), names(data)))
    result <- lapply(columns, plain_column)
    for (key in keys) {
        rows <- match(result[[key]], plain_column(sent[[key]]))
        if (!anyNA(rows)) result[[key]] <- take_rows(data[[key]], rows)
    }
    frame_like(result, data, FALSE)
}
