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
}

void fill_column(const Fill *fill, const double *values, const char *name, Table *out) {
    Column *const column = table_change_column(out, name);
    set_numbers(NULL, fill, values, out->rows, column);
    column->type = COLUMN_NUMBER;
}

/* The value column, with the cells that were read in another style written plainly. */
static Column *change_values(const Cells *cells, Table *out) {
    Column *const column =
        table_change_column(out, cells->table->header->names[cells->columns.value]);
    for (size_t row = 0; cells->restyled && row < out->rows; row++) {
        if (!cells_is_censored(cells, row)) {
            column_set(column, row, column_enter_exact(column, cells->value[row]));
        }
    }
    column->doubtful = false;
    column->type = cells->least != NULL ? COLUMN_UNTYPED : COLUMN_NUMBER;
    return column;
}

void fill_values(const Cells *cells, const Fill *fill, Table *out) {
    set_numbers(cells, fill, fill->value, out->rows, change_values(cells, out));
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

bool filler_begin(const Cells *cells, bool intervals, double level, Table *out, Filler *filler,
                  Error *error) {
    static const char *const roles[FILLED_COLUMNS] = {"status", NULL, "lower", "upper"};
    const Header *const header = cells->table->header;
    *filler = (Filler){.cells = cells, .columns = intervals ? FILLED_COLUMNS : 2};
    if (cells->columns.foreign) {
        return error_usage(error, "%s: its status is about the column %s; name that with --after",
                           header->source, header->status_of);
    }
    /* Adding a column may move the others, so all are added first. */
    for (size_t i = 0; i < filler->columns; i++) {
        if (roles[i] != NULL) {
            change_own(cells, roles[i], out)->type = i == 0 ? COLUMN_TEXT : COLUMN_NUMBER;
        }
    }
    tell_value_column(cells, out);
    if (intervals && level > 0 && !tell_level(cells, level, out, error)) {
        return false;
    }
    for (size_t i = 0; i < filler->columns; i++) {
        filler->column[i] =
            roles[i] != NULL ? change_own(cells, roles[i], out) : change_values(cells, out);
    }
    if (cells->columns.status == NO_COLUMN) {
        label_kinds(cells, filler->column[0]);
    }
    return true;
}

static void set_run(const Filler *filler) {
    for (size_t i = 0; i < filler->columns; i++) {
        column_set_run(filler->column[i], filler->first, filler->end, filler->code[i]);
    }
}

void filler_enter(Filler *filler, size_t row, const FilledCell *cell) {
    set_run(filler);
    filler->first = row;
    const Cells *const cells = filler->cells;
    const char *mark = cells_is_censored(cells, row) ? "+censored" : NULL;
    mark = cells->redacted[row] ? "+redacted" : mark;
    if (cell->status != filler->last.status || mark != NULL) {
        filler->text.length = 0;
        buffer_add_string(&filler->text, cell->status);
        if (mark != NULL && strstr(cell->status, mark + 1) == NULL) {
            buffer_add_string(&filler->text, mark);
        }
        filler->code[0] = column_enter(filler->column[0], buffer_text(&filler->text));
    }
    const Range range = cells_range(cells, row);
    const double numbers[FILLED_COLUMNS] = {0, cell->value, cell->lower, cell->upper};
    for (size_t i = 1; i < filler->columns && i < FILLED_COLUMNS; i++) {
        filler->code[i] = column_enter_number(filler->column[i], range_clamp(range, numbers[i]));
    }
    filler->last = mark == NULL ? *cell : (FilledCell){0};
}

bool filler_end(Filler *filler, const Table *out, Error *error) {
    const bool failed = filler->text.failed;
    set_run(filler);
    buffer_free(&filler->text);
    return (!failed || error_memory(error)) && table_check(out, error);
}

bool fill_apply(const Cells *cells, const Fill *fill, Table *out, Error *error) {
    const bool intervals = fill->lower != NULL;
    Filler filler;
    if (!filler_begin(cells, intervals, fill->level, out, &filler, error)) {
        return false;
    }
    for (size_t row = 0; row < out->rows; row++) {
        if (fill->status[row] != NULL) {
            filler_set(&filler, row,
                       &(FilledCell){fill->status[row], fill->value[row],
                                     intervals ? fill->lower[row] : 0,
                                     intervals ? fill->upper[row] : 0});
        }
    }
    return filler_end(&filler, out, error);
}

void fill_label(Table *out, size_t at, const char *name, uint64_t number) {
    Column *const column = table_insert_column(out, at, name);
    column_add(column, column_enter_number(column, (double)number), out->rows);
    column->type = COLUMN_NUMBER;
}
