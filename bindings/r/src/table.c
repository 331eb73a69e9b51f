#include "binding.h"

#include <math.h>

void *binding_address(SEXP handle) {
    void *const address = TYPEOF(handle) == EXTPTRSXP ? R_ExternalPtrAddr(handle) : NULL;
    if (address == NULL) {
        Rf_error("out of memory");
    }
    return address;
}

const char *binding_string(SEXP strings, R_xlen_t index) {
    return CHAR(STRING_ELT(strings, index));
}

SEXP binding_scalar(const char *text) {
    return Rf_ScalarString(text != NULL ? Rf_mkCharCE(text, CE_UTF8) : NA_STRING);
}

static void free_table(SEXP handle) {
    lacuna_table_free(R_ExternalPtrAddr(handle));
    R_ClearExternalPtr(handle);
}

SEXP binding_release_table(SEXP table) {
    free_table(table);
    return R_NilValue;
}

static void add_factor(lacuna_table *table, const char *name, SEXP column) {
    SEXP levels = Rf_getAttrib(column, R_LevelsSymbol);
    const R_xlen_t count = Rf_xlength(levels);
    const char **const texts = (const char **)R_alloc((size_t)count + 1, sizeof *texts);
    for (R_xlen_t i = 0; i < count; i++) {
        texts[i] = STRING_ELT(levels, i) == NA_STRING ? NULL : binding_string(levels, i);
    }
    lacuna_table_add_factor(table, name, INTEGER(column), texts, (size_t)count);
}

/* R keeps one copy of each string, so equal ones are found by their address. */
SEXP binding_code_strings(SEXP strings) {
    enum { SLOTS = 1 << 12 };
    const R_xlen_t count = XLENGTH(strings);
    const SEXP *const string = STRING_PTR_RO(strings);
    SEXP codes = PROTECT(Rf_allocVector(INTSXP, count));
    int *const code = INTEGER(codes);
    int *const first = (int *)R_alloc((size_t)count + 1, sizeof *first);
    int recent[SLOTS] = {0};
    int levels = 0;
    for (R_xlen_t row = 0; row < count; row++) {
        int *const slot = &recent[(uintptr_t)string[row] / sizeof(double) % SLOTS];
        if (*slot == 0 || string[first[*slot - 1]] != string[row]) {
            first[levels] = (int)row;
            *slot = ++levels;
        }
        code[row] = *slot;
    }
    SEXP texts = PROTECT(Rf_allocVector(STRSXP, levels));
    for (int level = 0; level < levels; level++) {
        SET_STRING_ELT(texts, level, string[first[level]]);
    }
    Rf_setAttrib(codes, R_LevelsSymbol, texts);
    UNPROTECT(2);
    return codes;
}

static void add_integers(lacuna_table *table, const char *name, SEXP column) {
    const void *const mark = vmaxget();
    const R_xlen_t count = XLENGTH(column);
    const int *const integers = INTEGER(column);
    double *const values = (double *)R_alloc((size_t)count + 1, sizeof *values);
    const int missing = NA_INTEGER;
    for (R_xlen_t row = 0; row < count; row++) {
        values[row] = integers[row] == missing ? NAN : (double)integers[row];
    }
    lacuna_table_add_numbers(table, name, values);
    vmaxset(mark);
}

/* Each column is numbers, or codes with levels in UTF-8. A call reports a column that failed. */
SEXP binding_table(SEXP name, SEXP rows, SEXP columns) {
    SEXP handle = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
    R_RegisterCFinalizerEx(handle, free_table, TRUE);
    const R_xlen_t count = Rf_asInteger(rows);
    R_SetExternalPtrAddr(handle, lacuna_table_new(binding_string(name, 0), (size_t)count));
    lacuna_table *const table = binding_address(handle);
    SEXP names = PROTECT(Rf_getAttrib(columns, R_NamesSymbol));
    for (R_xlen_t i = 0; i < XLENGTH(columns); i++) {
        SEXP column = VECTOR_ELT(columns, i);
        if (XLENGTH(column) != count) {
            Rf_error("the column %s has another length than its table", binding_string(names, i));
        }
        if (TYPEOF(column) == REALSXP) {
            lacuna_table_add_numbers(table, binding_string(names, i), REAL(column));
        } else if (Rf_isNull(Rf_getAttrib(column, R_LevelsSymbol))) {
            add_integers(table, binding_string(names, i), column);
        } else {
            add_factor(table, binding_string(names, i), column);
        }
    }
    UNPROTECT(2);
    return handle;
}

static SEXP read_text(const lacuna_table *table, size_t column) {
    const int count = (int)lacuna_table_level_count(table, column);
    SEXP codes = PROTECT(Rf_allocVector(INTSXP, (R_xlen_t)lacuna_table_rows(table)));
    SEXP levels = PROTECT(Rf_allocVector(STRSXP, count));
    lacuna_table_codes(table, column, INTEGER(codes));
    for (int code = 1; code <= count; code++) {
        const lacuna_text text = lacuna_table_level(table, column, code);
        SET_STRING_ELT(levels, code - 1,
                       text.length > 0 ? Rf_mkCharLenCE(text.start, (int)text.length, CE_UTF8)
                                       : NA_STRING);
    }
    Rf_setAttrib(codes, R_LevelsSymbol, levels);
    UNPROTECT(2);
    return codes;
}

static SEXP read_column(const lacuna_table *table, size_t column) {
    const size_t rows = lacuna_table_rows(table);
    if (!lacuna_table_has_numbers(table, column)) {
        return read_text(table, column);
    }
    SEXP numbers = Rf_allocVector(REALSXP, (R_xlen_t)rows);
    double *const values = REAL(numbers);
    if (!lacuna_table_numbers(table, column, values)) {
        Rf_error("out of memory");
    }
    const double missing = NA_REAL;
    for (size_t row = 0; row < rows; row++) {
        values[row] = values[row] != values[row] ? missing : values[row];
    }
    return numbers;
}

static bool counts_up(const int *rows, R_xlen_t count) {
    R_xlen_t row = 0;
    while (row < count && rows[row] == row + 1) {
        row++;
    }
    return row == count;
}

SEXP binding_columns(const lacuna_table *table, const lacuna_table *input) {
    const R_xlen_t count = (R_xlen_t)lacuna_table_columns(table);
    SEXP columns = PROTECT(Rf_allocVector(VECSXP, count));
    SEXP names = PROTECT(Rf_allocVector(STRSXP, count));
    SEXP rows = PROTECT(Rf_allocVector(INTSXP, (R_xlen_t)lacuna_table_rows(table)));
    lacuna_table_input_rows(table, INTEGER(rows));
    const bool same_rows = input != NULL && lacuna_table_rows(input) == lacuna_table_rows(table) &&
                           counts_up(INTEGER(rows), XLENGTH(rows));
    for (R_xlen_t i = 0; i < count; i++) {
        SET_STRING_ELT(names, i, Rf_mkCharCE(lacuna_table_name(table, (size_t)i), CE_UTF8));
        if (!same_rows || !lacuna_table_repeats(table, (size_t)i, input)) {
            SET_VECTOR_ELT(columns, i, read_column(table, (size_t)i));
        }
    }
    Rf_setAttrib(columns, R_NamesSymbol, names);
    Rf_setAttrib(columns, Rf_install("rows"), same_rows ? R_NilValue : rows);
    UNPROTECT(3);
    return columns;
}
