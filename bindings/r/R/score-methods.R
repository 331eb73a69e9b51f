# Scores any functions on the same masks, which they see without the truth.

row_keys <- function(data, key) {
    do.call(paste, c(lapply(unclass(data)[key], as.character), sep = "\t"))
}

# Puts what a method gave for the hidden cells into one replicate. The rows may come back in any order.
take_answer <- function(masked, answer, name) {
    layout <- layout_of(masked)
    if (!is.data.frame(answer)) answer <- new_frame(stats::setNames(list(answer), layout$value[1]))
    key <- c(layout$unit, layout$time)
    rows <- if (length(key) > 0 && all(key %in% names(answer))) {
        match(row_keys(masked, key), row_keys(answer, key))
    } else if (nrow(answer) == nrow(masked)) {
        seq_len(nrow(masked))
    }
    if (is.null(rows) || anyNA(rows) || !all(layout$value %in% names(answer))) {
        fail(sprintf("the method '%s' must return every row, with its values", name), "lacuna_data_error")
    }
    for (value in layout$value) {
        prefix <- if (paste0(value, "_status") %in% names(masked)) paste0(value, "_") else ""
        hidden <- !is.na(own_column(masked, value, "truth"))
        given <- as.double(unclass(answer[[value]]))[rows]
        masked[[value]] <- ifelse(hidden, given, as.double(unclass(masked[[value]])))
        masked[[paste0(prefix, "status")]] <- ifelse(hidden & !is.na(given), "filled",
                                                     as.character(own_column(masked, value, "status")))
        for (role in intersect(paste0(prefix, c("lower", "upper")), names(answer))) {
            masked[[role]] <- answer[[role]][rows]
        }
    }
    masked
}

score_methods <- function(data, methods, ..., unit = NULL, time = NULL, value = NULL, replicates = 20) {
    if (is.function(methods)) methods <- list(method = methods)
    if (is.null(names(methods)) || !all(nzchar(names(methods)))) fail("`methods` must be a named list of functions")
    masked <- mask(data, ..., unit = unit, time = time, value = value, replicates = replicates)
    layout <- layout_of(masked)
    if (is.null(unit) && inherits(data, "grouped_df")) unit <- layout$unit
    seen <- !grepl("(^|_)truth$|^replicate$", names(masked))
    columns <- Filter(Negate(is.null), list(unit = unit, time = time, value = value))
    scores <- lapply(names(methods), function(name) {
        method <- methods[[name]]
        parts <- lapply(split(seq_len(nrow(masked)), masked$replicate), function(rows) {
            part <- lapply(unclass(masked), take_rows, rows)
            answer <- do.call(method, c(list(handed_over(frame_like(part[seen], masked, FALSE))),
                                        columns[names(columns) %in% names(formals(method))]))
            take_answer(structure(new_frame(Filter(is.atomic, part)), lacuna_layout = layout), answer, name)
        })
        score(new_frame(do.call(Map, c(list(c), unname(parts)))), label = name, value = layout$value)
    })
    do.call(rbind, scores)
}
