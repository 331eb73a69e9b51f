#include "binding.h"

#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { NOTE_BYTES = 1 << 14, QUIET_SECONDS = 2 };

/* Only R's own thread may call R, so notes wait here until the run has ended. */
typedef struct {
    pthread_t main;
    pthread_mutex_t noting;
    char notes[NOTE_BYTES];
    atomic_bool cancelled;
    bool shows;
    bool shown;
    time_t due;
} Watch;

static void keep_note(void *context, const char *line) {
    Watch *const watch = context;
    pthread_mutex_lock(&watch->noting);
    const size_t used = strlen(watch->notes);
    if (used + strlen(line) + 1 < NOTE_BYTES) {
        snprintf(watch->notes + used, NOTE_BYTES - used, "%s\n", line);
    }
    pthread_mutex_unlock(&watch->noting);
}

static void check_interrupt(void *unused) {
    (void)unused;
    R_CheckUserInterrupt();
}

static bool go_on(void *context, const char *unit, size_t done, size_t total) {
    Watch *const watch = context;
    if (watch->cancelled || !pthread_equal(pthread_self(), watch->main)) {
        return !watch->cancelled;
    }
    /* An interrupt would otherwise jump out of the core, past all that it has to free. */
    watch->cancelled = !R_ToplevelExec(check_interrupt, NULL);
    if (watch->shows && time(NULL) >= watch->due) {
        watch->due = time(NULL) + 1;
        watch->shown = true;
        if (total > 0) {
            REprintf("\r%.0f of %.0f %s    ", (double)done, (double)total, unit);
        } else {
            REprintf("\r%.0f %s    ", (double)done, unit);
        }
    }
    return !watch->cancelled;
}

static void free_call(SEXP handle) {
    lacuna_call_free(R_ExternalPtrAddr(handle));
    R_ClearExternalPtr(handle);
}

static SEXP release_call(SEXP handle) {
    free_call(handle);
    return R_NilValue;
}

static SEXP new_call(SEXP operation) {
    SEXP handle = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
    R_RegisterCFinalizerEx(handle, free_call, TRUE);
    R_SetExternalPtrAddr(handle, lacuna_call_new(binding_string(operation, 0)));
    UNPROTECT(1);
    return handle;
}

/* The value is a string, a table, or NULL for an output that is wanted. */
static SEXP set_option(SEXP handle, SEXP option, SEXP value) {
    lacuna_call *const call = binding_address(handle);
    const char *const name = binding_string(option, 0);
    if (Rf_isNull(value)) {
        lacuna_call_want(call, name);
    } else if (Rf_isString(value)) {
        lacuna_call_set(call, name, binding_string(value, 0));
    } else {
        lacuna_call_set_table(call, name, binding_address(value));
    }
    return R_NilValue;
}

static SEXP describe_error(lacuna_error error) {
    SEXP fault =
        PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"kind", "message", "row", "column", ""}));
    SET_VECTOR_ELT(fault, 0, Rf_ScalarInteger((int)error.kind));
    SET_VECTOR_ELT(fault, 1, binding_scalar(error.message));
    SET_VECTOR_ELT(fault, 2, Rf_ScalarInteger(error.row > 0 ? (int)error.row : NA_INTEGER));
    SET_VECTOR_ELT(fault, 3, binding_scalar(error.column[0] != '\0' ? error.column : NULL));
    UNPROTECT(1);
    return fault;
}

static SEXP run_call(SEXP handle, SEXP input, SEXP filters, SEXP shows) {
    lacuna_call *const call = binding_address(handle);
    const lacuna_table *const table = Rf_isNull(input) ? NULL : binding_address(input);
    Watch watch = {.main = pthread_self(),
                   .shows = Rf_asLogical(shows) == TRUE,
                   .due = time(NULL) + QUIET_SECONDS};
    pthread_mutex_init(&watch.noting, NULL);
    lacuna_call_observe(call, (lacuna_observer){keep_note, go_on, &watch});
    const lacuna_table *const result = lacuna_call_run(call, table);
    pthread_mutex_destroy(&watch.noting);
    if (watch.shown) {
        REprintf("\r%40s\r", "");
    }
    SEXP outcome =
        PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"notes", "cancelled", "error", "columns", ""}));
    SET_VECTOR_ELT(outcome, 0, binding_scalar(watch.notes));
    SET_VECTOR_ELT(outcome, 1, Rf_ScalarLogical(watch.cancelled));
    if (result == NULL) {
        SET_VECTOR_ELT(outcome, 2, describe_error(lacuna_call_error(call)));
    } else {
        SET_VECTOR_ELT(outcome, 3,
                       binding_columns(result, Rf_asLogical(filters) == TRUE ? table : NULL));
    }
    UNPROTECT(1);
    return outcome;
}

static SEXP read_output(SEXP handle, SEXP option) {
    const lacuna_table *const table =
        lacuna_call_output(binding_address(handle), binding_string(option, 0));
    return table != NULL ? binding_columns(table, NULL) : R_NilValue;
}

static SEXP named_strings(const char **names, const char *const *texts) {
    SEXP list = PROTECT(Rf_mkNamed(VECSXP, names));
    for (R_xlen_t i = 0; i < XLENGTH(list); i++) {
        SET_VECTOR_ELT(list, i, binding_scalar(texts[i]));
    }
    UNPROTECT(1);
    return list;
}

/* These two count from 0, and give NULL past the last. */
static SEXP describe_operation(SEXP index) {
    lacuna_operation own;
    if (!lacuna_describe_operation((size_t)Rf_asInteger(index), &own)) {
        return R_NilValue;
    }
    return named_strings(
        (const char *[]){"name", "summary", "description", "takes_input", ""},
        (const char *[]){own.name, own.summary, own.description, own.takes_input ? "yes" : "no"});
}

static SEXP describe_option(SEXP handle, SEXP index) {
    static const char *const kinds[] = {
        [LACUNA_FLAG] = "flag",     [LACUNA_TEXT] = "text",     [LACUNA_TEXTS] = "texts",
        [LACUNA_CHOICE] = "choice", [LACUNA_NUMBER] = "number", [LACUNA_TABLE] = "table",
        [LACUNA_OUTPUT] = "output"};
    lacuna_option own;
    if (!lacuna_describe_option(binding_address(handle), (size_t)Rf_asInteger(index), &own)) {
        return R_NilValue;
    }
    return named_strings(
        (const char *[]){"name", "kind", "argument", "help", "implied", "initial", "required", ""},
        (const char *[]){own.name, kinds[own.kind], own.argument, own.help, own.implied,
                         own.initial, own.required ? "yes" : "no"});
}

/* A cast through a function with no parameters is the one that compilers take without a warning. */
#define ENTRY(name, function, count)                                                               \
    { name, (DL_FUNC)(void (*)(void))(function), count }

attribute_visible void R_init_lacuna(DllInfo *library);

void R_init_lacuna(DllInfo *library) {
    static const R_CallMethodDef entries[] = {ENTRY("table", binding_table, 3),
                                              ENTRY("release_table", binding_release_table, 1),
                                              ENTRY("new_call", new_call, 1),
                                              ENTRY("release_call", release_call, 1),
                                              ENTRY("set_option", set_option, 3),
                                              ENTRY("run_call", run_call, 4),
                                              ENTRY("code_strings", binding_code_strings, 1),
                                              ENTRY("read_output", read_output, 2),
                                              ENTRY("describe_operation", describe_operation, 1),
                                              ENTRY("describe_option", describe_option, 2),
                                              {NULL, NULL, 0}};
    R_registerRoutines(library, NULL, entries, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
    R_forceSymbols(library, TRUE);
}
