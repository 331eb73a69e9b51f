#include "panel/status.h"

#include "frame/column.h"

bool status_set_aside(Table *table, const char *after, Error *error) {
    static const char *const OWN[] = {"status", "lower", "upper"};
    const Header *const input = table->header;
    size_t earlier = 0;
    if (after == NULL || !header_require(input, after, &earlier, error)) {
        return after == NULL;
    }
    if (input->status_of != NULL && header_find(input, input->status_of) != earlier) {
        return error_usage(error, "%s: its status is about %s, so give --after %s", input->source,
                           input->status_of, input->status_of);
    }
    for (size_t i = 0; i < COUNT_OF(OWN); i++) {
        const size_t at = header_find(input, OWN[i]);
        const char *const name =
            arena_printf(&table->arena, "%s_%s", input->names[earlier], OWN[i]);
        if (at == NO_COLUMN || name == NULL) {
            continue;
        }
        if (header_find(input, name) != NO_COLUMN) {
            return error_usage(
                error,
                "%s has a column '%s' already; --after wants the column that was filled last",
                input->source, name);
        }
        table_rename_column(table, at, name);
    }
    if (input->status_of != NULL) {
        table_remove_column(table, header_find(input, STATUS_OF_COLUMN));
    }
    return table_check(table, error);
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
    static const char *const METHODS[] = {"zero", "interp", "lasso", "spatial", "hier", "joint"};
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

bool status_check_unfilled(const Table *table, Error *error) {
    for (size_t index = 0; index < table->columns; index++) {
        const Text name = text_of(table->header->names[index]);
        const Column *const column = &table->column[index];
        if (!text_equal_folded(name, text_of("status")) && !text_ends_with(name, "_status")) {
            continue;
        }
        bool ours = false;
        for (size_t code = 0; code < column->entries; code++) {
            ours |= text_is(column_entry(column, code), "reported");
        }
        for (size_t code = 0; code < column->entries; code++) {
            const Text status = column_entry(column, code);
            const bool guess = is_our_method(status) || (ours && !field_is_missing(status) &&
                                                         cells_status_is_filled(status));
            if (guess) {
                return table_error(table, column_first_row(column, code), index, error,
                                   "'%.*s' filled this cell without draws, so every draw would "
                                   "repeat it as if it were known; make the draws from the table "
                                   "with its gaps, and fill several columns with impute-joint",
                                   TEXT_ARGS(status));
            }
        }
    }
    return true;
}
