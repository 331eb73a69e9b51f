#include "panel/fill.h"

bool fill_create(size_t rows, bool intervals, Arena *arena, Fill *fill, Error *error) {
    *fill = (Fill){.status = ARENA_ARRAY(arena, const char *, rows),
                   .value = ARENA_ARRAY(arena, double, rows),
                   .lower = intervals ? ARENA_ARRAY(arena, double, rows) : NULL,
                   .upper = intervals ? ARENA_ARRAY(arena, double, rows) : NULL};
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t row = 0; intervals && row < rows; row++) {
        fill->lower[row] = fill->upper[row] = NAN;
    }
    return true;
}

static Column *change_own(const Cells *cells, const char *role, Table *out) {
    const char *const value = cells->table->header->names[cells->columns.value];
    return table_change_column(
        out, cells->columns.prefixed ? arena_printf(&out->arena, "%s_%s", value, role) : role);
}

/* `cells` is NULL for numbers that need not lie within a cell's range. */
static void set_numbers(const Cells *cells, const Fill *fill, const double *values, size_t rows,
                        Column *column) {
    for (size_t row = 0; row < rows; row++) {
        if (fill->status[row] != NULL) {
            const double value =
                cells != NULL ? range_clamp(cells_range(cells, row), values[row]) : values[row];
            column_set(column, row, column_enter_number(column, value));
        }
    }
    column->type = COLUMN_NUMBER;
}

void fill_column(const Fill *fill, const double *values, const char *name, Table *out) {
    set_numbers(NULL, fill, values, out->rows, table_change_column(out, name));
}

void fill_values(const Cells *cells, const Fill *fill, Table *out) {
    Column *const column =
        table_change_column(out, cells->table->header->names[cells->columns.value]);
    for (size_t row = 0; cells->restyled && row < out->rows; row++) {
        if (fill->status[row] == NULL && !cells_is_censored(cells, row)) {
            column_set(column, row, column_enter_exact(column, cells->value[row]));
        }
    }
    column->doubtful = false;
    set_numbers(cells, fill, fill->value, out->rows, column);
    column->type = cells->least != NULL ? COLUMN_UNTYPED : COLUMN_NUMBER;
}

static void label_kinds(const Cells *cells, Column *status) {
    static const char *const names[] = {[CELL_REPORTED] = "reported",
                                        [CELL_MISSING] = "missing",
                                        [CELL_FILLED] = "reported",
                                        [CELL_RESIDUAL] = "residual"};
    uint32_t codes[COUNT_OF(names)];
    for (size_t kind = 0; kind < COUNT_OF(names); kind++) {
        codes[kind] = column_enter(status, text_of(names[kind]));
    }
    for (size_t row = 0; row < cells->table->rows; row++) {
        column_set(status, row, codes[cells->kind[row]]);
    }
}

static void set_statuses(const Cells *cells, const Fill *fill, Table *out) {
    Column *const column = change_own(cells, "status", out);
    if (cells->columns.status == NO_COLUMN) {
        label_kinds(cells, column);
    }
    Buffer text = {0};
    const char *last_status = NULL;
    const char *last_mark = NULL;
    uint32_t code = 0;
    for (size_t row = 0; row < out->rows; row++) {
        const char *const status = fill->status[row];
        if (status == NULL) {
            continue;
        }
        const char *mark = cells_is_censored(cells, row) ? "+censored" : NULL;
        mark = cells->redacted[row] ? "+redacted" : mark;
        if (status != last_status || mark != last_mark) {
            text.length = 0;
            buffer_add_string(&text, status);
            buffer_add_string(&text, mark != NULL && strstr(status, mark + 1) == NULL ? mark : "");
            code = column_enter(column, buffer_text(&text));
            last_status = status;
            last_mark = mark;
        }
        column_set(column, row, code);
    }
    column->type = COLUMN_TEXT;
    column->text.failed |= text.failed;
    buffer_free(&text);
}

/* Later tools take the status to be about `value`, so they are told when it is about another. */
static void tell_value_column(const Cells *cells, Table *out) {
    const Header *const header = cells->table->header;
    const size_t usual = header_find(header, "value");
    if (!cells->columns.prefixed && usual != NO_COLUMN && usual != cells->columns.value &&
        header_find(out->header, STATUS_OF_COLUMN) == NO_COLUMN) {
        Column *const column = table_insert_column(out, out->columns, STATUS_OF_COLUMN);
        column_add(column, column_enter(column, text_of(header->names[cells->columns.value])),
                   out->rows);
    }
}

/* A stream has one level, which goes without saying if it is the default. */
static bool tell_level(const Cells *cells, double level, Table *out, Error *error) {
    const Header *const header = cells->table->header;
    const bool has_intervals =
        cells->columns.lower != NO_COLUMN && memchr(cells->kind, CELL_FILLED, out->rows) != NULL;
    const double earlier = header->level > 0 ? header->level : DEFAULT_LEVEL;
    if ((header->level > 0 || has_intervals) && fabs(level - earlier) > 1e-9) {
        return error_usage(error, "%s: has intervals of the level %.10g already; give that --level",
                           header->source, earlier);
    }
    if (level != DEFAULT_LEVEL && header_find(out->header, LEVEL_COLUMN) == NO_COLUMN) {
        Column *const column = table_insert_column(out, out->columns, LEVEL_COLUMN);
        column_add(column, column_enter_number(column, level), out->rows);
        column->type = COLUMN_NUMBER;
    }
    return true;
}

bool fill_apply(const Cells *cells, const Fill *fill, Table *out, Error *error) {
    const Header *const header = cells->table->header;
    if (cells->columns.foreign) {
        return error_usage(error, "%s: its status is about the column %s; name that with --after",
                           header->source, header->status_of);
    }
    fill_values(cells, fill, out);
    set_statuses(cells, fill, out);
    if (fill->lower != NULL) {
        set_numbers(cells, fill, fill->lower, out->rows, change_own(cells, "lower", out));
        set_numbers(cells, fill, fill->upper, out->rows, change_own(cells, "upper", out));
    }
    tell_value_column(cells, out);
    return (fill->lower == NULL || fill->level == 0 ||
            tell_level(cells, fill->level, out, error)) &&
           table_check(out, error);
}

void fill_label(Table *out, size_t at, const char *name, uint64_t number) {
    Column *const column = table_insert_column(out, at, name);
    column_add(column, column_enter_number(column, (double)number), out->rows);
    column->type = COLUMN_NUMBER;
}
