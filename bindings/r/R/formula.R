# The core knows columns, factor(), log(), log1p() and offset(). R works out any other term, as a further column.

is_call_of <- function(term, names) {
    is.call(term) && is.name(term[[1]]) && as.character(term[[1]]) %in% names
}

is_categories <- function(column) {
    is.factor(column) || is.character(column) && all(is.na(suppressWarnings(as.double(unique(column)))))
}

# The core sorts levels by their bytes, so each gets its number in front. R's first level then stays the base.
numbered_levels <- function(column) {
    column <- as.factor(column)
    numbers <- formatC(seq_along(levels(column)), width = nchar(nlevels(column)), flag = "0")
    structure(as.integer(column), levels = paste(numbers, levels(column)), class = "factor")
}

# `model` is an environment, which gathers the columns.
add_term <- function(model, label, values) {
    if (is_categories(values)) {
        name <- paste0(label, ".")
        model$columns[[name]] <- numbered_levels(values)
        model$factors[[label]] <- name
        return(call("factor", as.name(name)))
    }
    values <- as.matrix(unclass(values))
    names <- paste0(label, if (ncol(values) > 1) seq_len(ncol(values)))
    model$columns[names] <- lapply(seq_along(names), function(index) as.double(values[, index]))
    terms <- Reduce(function(left, right) call("+", left, right), lapply(names, as.name))
    if (length(names) > 1) call("(", terms) else terms
}

core_variable <- function(term, model) {
    used <- intersect(all.vars(term), names(model$data))
    if (length(used) == 0) return(term)
    if (is_call_of(term, c("log", "log1p", "offset")) && length(term) == 2) {
        if (!is.name(term[[2]])) term[[2]] <- core_variable(term[[2]], model)
        return(term)
    }
    if (is.name(term) && !is_categories(model$data[[used]])) return(term)
    plain_factor <- is_call_of(term, "factor") && length(term) == 2 && is.name(term[[2]])
    if (plain_factor && !is.factor(model$data[[used]])) return(term)
    label <- gsub("`", "", deparse1(term), fixed = TRUE)
    values <- tryCatch(eval(term, model$data, model$scope),
                       error = function(error) fail(sprintf("the term %s: %s", label, conditionMessage(error))))
    if (NROW(values) != nrow(model$data)) fail(sprintf("the term %s needs one value for each row", label))
    if (!is.name(term) && !plain_factor) model$hidden <- union(model$hidden, used)
    add_term(model, label, values)
}

core_terms <- function(term, model) {
    if (!is_call_of(term, c("+", "-", "*", ":", "(", "^", "/", "|", "%in%"))) return(core_variable(term, model))
    as.call(c(term[[1]], lapply(as.list(term)[-1], core_terms, model)))
}

# As in glm(), a factor's first level is a failure.
core_outcome <- function(term, model) {
    values <- if (is.name(term)) model$data[[as.character(term)]]
    if (!is.factor(values) || nlevels(values) != 2) return(if (is.name(term)) term else core_variable(term, model))
    add_term(model, paste0(term, " == ", levels(values)[2]), as.integer(values) - 1)
}

# Gives the formula for the core, its further `columns`, their names for the `factors`, and the data's columns
# that are `hidden` inside a term.
core_model <- function(formula, data, with_outcome) {
    if (!inherits(formula, "formula") || length(formula) != 3 || !is.data.frame(data)) return(list(formula = formula))
    data <- new_frame(Filter(is.atomic, unclass(data)))
    if ("." %in% all.vars(formula)) formula <- stats::formula(stats::terms(formula, data = data))
    model <- list2env(list(data = data, scope = environment(formula), columns = list(), factors = list(),
                           hidden = NULL))
    if (with_outcome) formula[[2]] <- core_outcome(formula[[2]], model)
    model$hidden <- NULL
    formula[[3]] <- core_terms(formula[[3]], model)
    c(list(formula = formula), mget(c("columns", "factors", "hidden"), model))
}

# factor(regime.)2 free becomes regimefree, as in lm().
with_r_levels <- function(terms, model) {
    for (label in names(model$factors)) {
        terms <- gsub(sprintf("\\Qfactor(%s)\\E[0-9]+ ", model$factors[[label]]), label, terms, perl = TRUE)
    }
    terms
}

# The core cannot see that x is part of I(x^2), so it would give a wrong effect of x.
core_margins <- function(margins, model) {
    wanted <- split_names(margins)
    hidden <- if (isTRUE(margins) || "all" %in% wanted) model$hidden else intersect(wanted, model$hidden)
    if (length(hidden) > 0) {
        fail(sprintf("`margins` cannot follow '%s' into a computed term; write a square as x:x", hidden[1]))
    }
    factors <- wanted %in% names(model$factors)
    spelled <- sprintf("factor(%s)", wanted)
    explicit <- !factors & spelled %in% names(model$factors)
    if (!any(factors | explicit)) return(margins)
    replace(wanted, factors | explicit, unlist(model$factors[ifelse(factors, wanted, spelled)[factors | explicit]]))
}
