# shellcheck shell=bash
# shellcheck disable=SC2016 # The dollars are R's.
# The R package, as R_LIBS has it, against the tools. `make r-check` runs this.

test_every_function_equals_its_tool() {
    Rscript "$ROOT/tests/r/tools.R"
}

test_functions_and_help_are_those_of_the_core() {
    cp -R "$ROOT/bindings/r" package
    Rscript package/tools/generate.R "$R_LIBS" package
    diff -r package "$ROOT/bindings/r" || fail 'an option has changed: run make r-sync'
}

test_the_collector_may_run_at_any_moment() {
    Rscript -e 'library(lacuna)
        columns <- lacuna:::core_columns(data.frame(id = c("a", "a"), year = 1:2, value = c(1, NA)), "data")
        core <- asNamespace("lacuna")
        gctorture(TRUE)
        columns$id <- .Call(core$C_code_strings, c("a", "a"))
        call <- .Call(core$C_new_call, "impute-interp")
        described <- c(.Call(core$C_describe_operation, 0), .Call(core$C_describe_option, call, 0))
        .Call(core$C_set_option, call, "unit", "id")
        table <- .Call(core$C_table, "data", 2L, columns)
        outcome <- .Call(core$C_run_call, call, table, FALSE, FALSE)
        again <- .Call(core$C_run_call, call, table, FALSE, FALSE)
        gctorture(FALSE)
        stopifnot(identical(outcome$columns$value, c(1, 1)), described$kind == "choice", again$error$kind == 2)'
}

test_an_interrupt_stops_the_work() {
    Rscript -e 'library(lacuna)
        table <- data.frame(id = rep(1:20000, each = 40), year = 1:40, value = c(NA, sin(1:40000))[1:800000 %% 39989 + 1])
        table$value[table$year == 7] <- NA
        system(paste("sleep 2; kill -INT", Sys.getpid()) |> sprintf(fmt = "(%s)"), wait = FALSE)
        stopped <- tryCatch(impute_lasso(table, unit = "id", threads = 1), interrupt = function(signal) signal)
        stopifnot(identical(stopped$call, quote(impute_lasso())), nrow(impute_zero(table[1:40, ], unit = "id")) == 40)'
}
