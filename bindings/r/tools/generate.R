# generate.R LIBRARY PACKAGE writes the package's functions and their help pages from the descriptions
# in the core, as the copy of the package in LIBRARY has them. Names, defaults and help are thus the tools'.
paths <- commandArgs(trailingOnly = TRUE)
core <- loadNamespace("lacuna", lib.loc = paths[1])
source(file.path(paths[2], "tools", "pages.R"))
notice <- "Written by tools/generate.R from the core's option tables. `make r-sync` renews it."

default_of <- function(option) {
    if (option$required == "yes") return(NA_character_)
    if (option$kind == "output") return("FALSE")
    if (is.na(option$initial) || option$name == "seed") return("NULL")
    switch(option$kind, flag = deparse(option$initial == "yes"), number = option$initial, deparse(option$initial))
}

options_of <- function(operation) {
    options <- core$describe_options(operation$name)
    options <- options[setdiff(names(options), c("shard", "covariances", "exact"))]
    options[order(names(options) != "formula")]
}

signature_of <- function(operation, options, opening) {
    defaults <- vapply(options, default_of, "")
    arguments <- c(if (operation$takes_input == "yes") "data",
                   paste0(names(options), ifelse(is.na(defaults), "", paste0(" = ", defaults))))
    lines <- strwrap(paste0(paste(gsub(" ", "~", arguments), collapse = ", "), ")"), 88 - nchar(opening))
    gsub("~", " ", paste0(c(opening, rep(strrep(" ", nchar(opening)), length(lines) - 1)), lines))
}

as_rd <- function(text) {
    text <- gsub("([%{}\\\\])", "\\\\\\1", core$in_r_words(text))
    gsub("`([^`]*)`", "\\\\code{\\1}", text)
}

help_of <- function(name, option) {
    if (!is.null(r_help[[name]])) return(r_help[[name]])
    kind <- switch(option$kind,
        table = "A data frame",
        output = "If \\code{TRUE}, the result gets this table as an attribute",
        choice = paste0("One of ", paste0("\\code{\"", strsplit(option$argument, "|", fixed = TRUE)[[1]], "\"}",
                                          collapse = ", ")),
        flag = "If \\code{TRUE}"
    )
    text <- as_rd(sub("rows that --where keeps", "rows", option$help, fixed = TRUE))
    paste0(if (is.null(kind)) sub("^(.)", "\\U\\1", text, perl = TRUE) else paste0(kind, ": ", text), ".")
}

write_page <- function(operation, options, name) {
    page <- pages[[name]]
    items <- c(if (operation$takes_input == "yes") c(data = page$data), mapply(help_of, names(options), options))
    section <- function(title, lines) c(paste0("\\", title, "{"), lines, "}")
    writeLines(c(
        paste("%", notice), sprintf("\\name{%s}", name), sprintf("\\alias{%s}", name),
        sprintf("\\title{%s}", page$title), section("description", as_rd(operation$summary)),
        section("usage", signature_of(operation, options, paste0(name, "("))),
        section("arguments", sprintf("\\item{%s}{%s}", names(items), items)),
        if (!is.na(operation$description)) section("details", as_rd(operation$description)),
        section("value", page$value), section("examples", trimws(page$example))
    ), file.path(paths[2], "man", paste0(name, ".Rd")))
}

code <- paste("#", notice)
for (operation in core$describe_operations()) {
    name <- core$function_name(operation$name)
    options <- options_of(operation)
    opening <- signature_of(operation, options, paste(name, "<- function("))
    opening[length(opening)] <- paste(opening[length(opening)], "{")
    code <- c(code, "", opening, sprintf("    run_operation(\"%s\", environment())", operation$name), "}")
    write_page(operation, options, name)
}
writeLines(code, file.path(paths[2], "R", "operations.R"))
