#include "panel/status.h"

#include "frame/column.h"

bool status_set_aside(const Header *input, const char *after, Arena *arena, Header *header,
                      Error *error) {
    static const char *const OWN[] = {"status", "lower", "upper"};
    *header = *input;
    size_t earlier = 0;
    if (after == NULL || !header_require(input, after, &earlier, error)) {
        return after == NULL;
    }
    const char *const column = input->names[earlier];
    const char **const names = ARENA_ARRAY(arena, const char *, input->columns);
    if (names == NULL) {
        return error_memory(error);
    }
    header->names = memcpy(names, input->names, input->columns * sizeof *names);
    for (size_t i = 0; i < COUNT_OF(OWN); i++) {
        const size_t at = header_find(input, OWN[i]);
        if (at == NO_COLUMN) {
            continue;
        }
        char *const name = ARENA_ARRAY(arena, char, strlen(column) + strlen(OWN[i]) + 2);
        if (name == NULL) {
            return error_memory(error);
        }
        stpcpy(stpcpy(stpcpy(name, column), "_"), OWN[i]);
        if (header_find(input, name) != NO_COLUMN) {
            return error_usage(
                error,
                "%s has a column '%s' already; --after wants the column that was filled last",
                input->source, name);
        }
        names[at] = name;
    }
    return true;
}

static Text status_of(const Cells *cells, size_t row) {
    return text_trim(table_field(cells->table, row, cells->columns.status));
}

/* The stream's own `value` is what its status is about, whatever a user has emptied since. */
static bool check_gaps(const Cells *cells, Error *error) {
    const char *const name = cells->table->header->names[cells->columns.value];
    if (text_equal_folded(text_of(name), text_of("value"))) {
        return true;
    }
    for (size_t row = 0; row < cells->table->rows; row++) {
        const Text status = status_of(cells, row);
        if (cells->kind[row] == CELL_MISSING && !cells->redacted[row] &&
            !field_is_missing(status) && !text_equal_folded(status, text_of("missing"))) {
            return table_error(cells->table, row, cells->columns.status, error,
                               "'%s' is empty, but its status is '%.*s'; if the status is about "
                               "another column, such as one that was filled before, name that "
                               "with --after; if not, make it 'missing'",
                               name, TEXT_ARGS(status));
        }
    }
    return true;
}

static bool is_our_method(Text status) {
    static const char *const METHODS[] = {"zero", "interp", "lasso", "spatial", "hier"};
    Text method;
    text_split(&status, '+', &method);
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        if (text_is(method, METHODS[i])) {
            return true;
        }
    }
    return false;
}

/* Someone else's column has flags, such as "provisional", and never says "reported". */
static bool check_flags(const Cells *cells, Error *error) {
    const size_t rows = cells->table->rows;
    size_t foreign = rows;
    for (size_t row = 0; row < rows; row++) {
        const Text status = status_of(cells, row);
        if (text_equal_folded(status, text_of("reported"))) {
            return true;
        }
        if (row < foreign && cells->kind[row] == CELL_FILLED && !is_our_method(status)) {
            foreign = row;
        }
    }
    return foreign == rows ||
           table_error(cells->table, foreign, cells->columns.status, error,
                       "'%.*s' marks an imputed value, and no row is 'reported'; if this column "
                       "means something else, rename it",
                       TEXT_ARGS(status_of(cells, foreign)));
}

bool status_check(const Cells *cells, Error *error) {
    const size_t rows = cells->table->rows;
    return memchr(cells->kind, CELL_FILLED, rows) == NULL ||
           memchr(cells->kind, CELL_MISSING, rows) == NULL ||
           (check_gaps(cells, error) && check_flags(cells, error));
}
