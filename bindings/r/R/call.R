# One call of the core, from the arguments of the function that the user called.

describe_all <- function(describe) {
    items <- list()
    while (!is.null(item <- describe(length(items)))) items[[length(items) + 1]] <- item
    stats::setNames(items, vapply(items, function(item) gsub("-", "_", item$name), ""))
}

describe_operations <- function() {
    describe_all(function(index) .Call(C_describe_operation, index))
}

describe_options <- function(operation) {
    call <- .Call(C_new_call, operation)
    on.exit(.Call(C_release_call, call))
    describe_all(function(index) .Call(C_describe_option, call, index))
}

# R's own packages have an aggregate and a simulate.
function_name <- function(operation) {
    switch(operation, aggregate = "totals", simulate = "simulate_map", gsub("-", "_", operation))
}

# --zeros keep becomes `zeros = "keep"`. Another word after an option is its value only if it is a list.
with_r_values <- function(text, options) {
    for (name in names(options)) {
        option <- options[[name]]
        values <- paste(c("\\w+(?:,\\w+)+", if (option$kind == "choice") option$argument), collapse = "|")
        text <- gsub(sprintf("--%s (%s)(?![\\w|-])", option$name, values), sprintf("`%s = \"\\1\"`", name), text,
                     perl = TRUE)
    }
    text
}

# The core speaks of lines, --options and tools, and of the columns that R made for it.
in_r_words <- function(text, options = list()) {
    text <- gsub("factor\\((\\S+)\\.\\)[0-9]+ ", "\\1", with_r_values(text, options))
    text <- gsub("\\bline ([0-9]+)", "row \\1", gsub("; see --help", "", text, fixed = TRUE))
    text <- gsub(paste0(", column ", ROW_ID, ": '([0-9]+)'"), ": place \\1", text)
    text <- gsub(paste0(", column ", ROW_ID), "", text, fixed = TRUE)
    options <- gregexpr("(?<![\\w-])--[a-z][a-z-]*", text, perl = TRUE)
    regmatches(text, options) <- lapply(regmatches(text, options), function(option) {
        sprintf("`%s`", gsub("-", "_", substring(option, 3)))
    })
    gsub("\\bimpute-([a-z]+)", "impute_\\1()", text)
}

fail <- function(message, class = "lacuna_usage_error", row = NA_integer_, column = NA_character_, call = NULL) {
    stop(errorCondition(message, row = row, column = column, class = c(class, "lacuna_error"), call = call))
}

family_name <- function(family) {
    usual <- c(gaussian = "identity", poisson = "log", binomial = "logit")
    if (!family$link %in% usual[family$family]) fail("`family` is gaussian, poisson or binomial, with its usual link")
    family$family
}

option_text <- function(value, option) {
    if (inherits(value, "formula")) {
        return(if (option$name == "formula") deparse1(value, width.cutoff = 500L) else all.vars(value))
    }
    if (option$name == "family" && is.function(value)) value <- value()
    if (inherits(value, "family")) return(family_name(value))
    if (is.list(value)) return(vapply(value, option_text, "", option))
    if (!is.atomic(value) || anyNA(value)) fail(sprintf("`%s` cannot take this value", option$name))
    if (is.logical(value)) {
        return(if (is.na(option$implied)) ifelse(value, "yes", "no") else option$implied[all(value)])
    }
    if (!is.numeric(value)) return(stats::setNames(enc2utf8(as.character(value)), names(value)))
    text <- stats::setNames(sprintf("%.15g", value), names(value))
    if (option$name == "bounds") paste(ifelse(is.finite(value), text, ""), collapse = ":") else text
}

# An option that may be repeated is set once for each item, whose name goes before an equals sign.
set_text <- function(call, option, value) {
    texts <- option_text(value, option)
    if (option$kind != "texts") {
        texts <- if (length(texts) > 0) paste(texts, collapse = ",")
    } else if (!is.null(names(texts))) {
        texts <- paste0(names(texts), ifelse(nzchar(names(texts)), "=", ""), texts)
    }
    for (text in texts) .Call(C_set_option, call, option$name, text)
}

given_arguments <- function(frame, options) {
    given <- Filter(function(name) !eval(call("missing", as.name(name)), frame), intersect(names(options), ls(frame)))
    arguments <- Filter(Negate(is.null), mget(given, frame))
    if (!is.null(options$seed) && is.null(arguments$seed)) arguments$seed <- sample.int(.Machine$integer.max, 1)
    if (!is.null(options$threads) && is.null(arguments$threads)) arguments$threads <- default_threads()
    arguments
}

# CRAN allows two threads unless the user asks for more.
default_threads <- function() {
    getOption("lacuna.threads", 2)
}

report <- function(outcome, operation, options) {
    caller <- call(function_name(operation))
    if (outcome$cancelled) {
        signalCondition(structure(list(call = caller), class = c("interrupt", "condition")))
        fail("interrupted", "lacuna_interrupt", call = caller)
    }
    for (note in strsplit(outcome$notes, "\n", fixed = TRUE)[[1]]) message(in_r_words(note, options))
    error <- outcome$error
    if (!is.null(error)) {
        class <- if (error$kind == 2) "lacuna_usage_error" else "lacuna_data_error"
        fail(in_r_words(error$message, options), class, error$row, error$column, caller)
    }
}

# Gives the result's columns, with any further results as the attribute `outputs`.
call_core <- function(operation, columns, arguments, filters = FALSE) {
    options <- describe_options(operation)
    call <- .Call(C_new_call, operation)
    tables <- list()
    on.exit({
        .Call(C_release_call, call)
        for (table in tables) .Call(C_release_table, table)
    })
    send <- function(columns, name) {
        tables[[name]] <<- .Call(C_table, name, attr(columns, "count"), Filter(Negate(is.null), columns))
    }
    wanted <- character()
    for (name in names(arguments)) {
        option <- options[[name]]
        if (option$kind == "table") {
            .Call(C_set_option, call, option$name, send(core_columns(arguments[[name]], name), name))
        } else if (option$kind != "output") {
            set_text(call, option, arguments[[name]])
        } else if (isTRUE(arguments[[name]])) {
            .Call(C_set_option, call, option$name, NULL)
            wanted <- c(wanted, name)
        } else if (!isFALSE(arguments[[name]])) {
            fail(sprintf("`%s` is TRUE or FALSE; the table becomes an attribute of the result", name))
        }
    }
    outcome <- .Call(C_run_call, call, if (!is.null(columns)) send(columns, "data"), filters, interactive())
    report(outcome, operation, options)
    outputs <- lapply(stats::setNames(nm = wanted), function(name) .Call(C_read_output, call, options[[name]]$name))
    structure(outcome$columns, outputs = Filter(Negate(is.null), outputs))
}

# `frame` is that of the user's function.
run_operation <- function(operation, frame) {
    arguments <- given_arguments(frame, describe_options(operation))
    if (inherits(frame$data, "formula")) fail("the data come first, and then the formula")
    if (length(arguments$value) > 1 && startsWith(operation, "impute") && operation != "impute-joint") {
        fail("`value` names one column; fill them one after another, or together with impute_joint()")
    }
    run <- switch(operation,
        harmonize = run_harmonize,
        "probit-replicate" = run_regression,
        "impute-spatial" = , simulate = , mask = run_on_map,
        score = , aggregate = run_summary,
        run_filter
    )
    result <- run(operation, frame$data, arguments)
    handed_over(if (inherits(result, "lacuna_filled")) grouped_like(result, frame$data) else result)
}

# What the tools learn from a stream's header, R learns from the table: a tibble's groups are its series, and
# the status of an earlier imputer is about the column that it filled.
with_known_layout <- function(operation, data, arguments) {
    if (is.null(arguments$unit) && !all(c("host", "origin") %in% names(data))) {
        groups <- setdiff(group_names(data), c(arguments$time, "year", "draw", "replicate"))
        if (length(groups) > 0) arguments$unit <- groups
    }
    earlier <- intersect(attr(data, "lacuna_layout")$value, names(data))
    wanted <- find_layout(data, arguments)$value
    another <- length(earlier) == 1 && length(wanted) > 0 && !earlier %in% wanted
    if (startsWith(operation, "impute") && another && is.null(arguments$after) && "status" %in% names(data)) {
        arguments$after <- earlier
    }
    arguments
}

# impute_joint() keeps to a scale of whole numbers, so it can fill a factor whose levels have an order.
with_scales <- function(sent, data, values) {
    for (value in intersect(split_names(values), names(data))) {
        column <- data[[value]]
        if (is.ordered(column) || nlevels(column) == 2) {
            sent[[value]] <- as.integer(column)
        } else if (is.factor(column) && is_categories(levels(column))) {
            fail(sprintf("'%s' is a factor with no order; use ordered(), or a column for each level", value),
                 "lacuna_data_error", column = value)
        }
    }
    sent
}

with_outputs <- function(result, columns) {
    outputs <- attr(columns, "outputs")
    for (name in names(outputs)) attr(result, name) <- new_frame(lapply(outputs[[name]], plain_column))
    result
}

# What each row was made from comes back with it: the table's class, and its columns' types and labels.
run_filter <- function(operation, data, arguments, extra = list()) {
    sent <- core_columns(data, "data", extra)
    arguments <- with_known_layout(operation, data, arguments)
    if (operation == "impute-joint") sent <- with_scales(sent, data, arguments$value)
    columns <- call_core(operation, sent, arguments, filters = TRUE)
    result <- restore_rows(columns, data, sent, names(extra))
    layout <- find_layout(result, arguments[setdiff(names(arguments), if (ROW_ID %in% names(extra)) "unit")])
    attr(result, "lacuna_layout") <- layout
    class(result) <- unique(c("lacuna_filled", class(result)))
    with_outputs(result, columns)
}

un_regions <- function() {
    utils::read.delim(system.file("regions.tsv", package = "lacuna"), na.strings = "", colClasses = "character",
                      encoding = "UTF-8")
}

run_summary <- function(operation, data, arguments) {
    if (identical(arguments$groups, "un-regions")) arguments$groups <- un_regions()
    sent <- core_columns(data, "data")
    restore_summary(call_core(operation, sent, arguments), data, sent, as.character(arguments$by))
}

# The states' names go along, so that a plot can take them for codes.
run_harmonize <- function(operation, data, arguments) {
    columns <- call_core(operation, core_columns(data, "data"), replace(arguments, "names", TRUE))
    panel <- lapply(columns, plain_column)
    states <- unlist(lapply(c("host", "origin"), function(side) {
        first <- !duplicated(columns[[side]])
        stats::setNames(panel[[paste0(side, "_name")]][first], panel[[side]][first])
    }))
    if (!isTRUE(arguments$names)) panel[c("host_name", "origin_name")] <- NULL
    for (side in c("host", "origin")) panel[[side]] <- whole_codes(columns[[side]])
    result <- frame_like(panel, data, FALSE)
    attr(result, "lacuna_states") <- states[!duplicated(names(states))]
    with_outputs(result, columns)
}
