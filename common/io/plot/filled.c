#include "io/plot/filled.h"

#include "frame/column.h"
#include "stats/order.h"

#include <math.h>

size_t filled_column_beside(Filled *filled, size_t column, const char *ending) {
    const Header *const header = filled->table.header;
    const char *const name =
        arena_printf(&filled->table.arena, "%s%s", header->names[column], ending);
    return name != NULL ? header_find(header, name) : NO_COLUMN;
}

/* Those that the user names; else each that has a status of its own, and the usual one. */
static bool find_values(Filled *filled, const char *names, ColumnList *values, Error *error) {
    const Header *const header = filled->table.header;
    if (names != NULL) {
        return header_require_list(header, names, &filled->table.arena, values, error);
    }
    const char *const usual = header->status_of != NULL ? header->status_of : "value";
    *values = (ColumnList){ARENA_ARRAY(&filled->table.arena, size_t, header->columns)};
    for (size_t column = 0; values->index != NULL && column < header->columns; column++) {
        if (filled_column_beside(filled, column, "_status") != NO_COLUMN ||
            column == header_find(header, usual)) {
            values->index[values->count++] = column;
        }
    }
    const bool unclaimed =
        header_find(header, "status") != NO_COLUMN && header_find(header, usual) == NO_COLUMN;
    return (values->count > 0 && !unclaimed) ||
           error_usage(error, "%s has no column 'value'; name what to draw with --value",
                       header->source);
}

/* The span of an axis must be a finite number. */
static bool check_sizes(const Table *table, size_t column, const double *numbers, Error *error) {
    static const double LARGEST = 1e300;
    for (size_t row = 0; row < table->rows; row++) {
        if (fabs(numbers[row]) > LARGEST) {
            return table_error(table, row, column, error, "this is too large to draw");
        }
    }
    return true;
}

double *filled_numbers(Table *table, size_t column, Error *error) {
    if (column != NO_COLUMN) {
        double *const read = table_number_array(table, column, NULL, &table->arena, error);
        return read != NULL && check_sizes(table, column, read, error) ? read : NULL;
    }
    double *const numbers = ARENA_ARRAY(&table->arena, double, table->rows);
    for (size_t row = 0; numbers != NULL && row < table->rows; row++) {
        numbers[row] = NAN;
    }
    return numbers != NULL || error_memory(error) ? numbers : NULL;
}

/* VALUE_NAME where there is one, as beside several value columns; else plain NAME. */
static size_t companion(Filled *filled, const CellColumns *columns, const char *ending) {
    const size_t own = filled_column_beside(filled, columns->value, ending);
    const bool shares = own == NO_COLUMN && !columns->prefixed && !columns->foreign;
    return shares ? header_find(filled->table.header, ending + 1) : own;
}

static bool read_variable(Filled *filled, const char *name, Variable *variable, Error *error) {
    Table *const table = &filled->table;
    CellColumns *const columns = &variable->columns;
    Cells cells;
    if (!cell_columns_find(table->header, name, filled->columns.cells.counts, columns, error) ||
        !cells_read(table, *columns, &table->arena, &cells, error) ||
        !check_sizes(table, columns->value, cells.value, error)) {
        return false;
    }
    /* Totals have no status, but say how much of each is imputed. */
    const bool totals = columns->status == NO_COLUMN;
    const size_t sources[] = {
        totals ? companion(filled, columns, "_lower") : columns->lower,
        totals ? companion(filled, columns, "_upper") : columns->upper,
        companion(filled, columns, "_truth"),
        totals ? companion(filled, columns, "_imputed") : NO_COLUMN,
    };
    double **const targets[] = {&variable->lower, &variable->upper, &variable->truth,
                                &variable->imputed};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        *targets[i] = filled_numbers(table, sources[i], error);
        if (*targets[i] == NULL) {
            return false;
        }
    }
    for (const Variable *other = filled->variables; !totals && other < variable; other++) {
        if (other->columns.status == columns->status) {
            return error_usage(error,
                               "one column 'status' cannot be about both %s and %s; "
                               "name only the one that was filled",
                               other->name, name);
        }
    }
    variable->name = name;
    variable->value = cells.value;
    variable->slot = ARENA_ARRAY(&table->arena, uint32_t, table->rows);
    for (size_t row = 0; variable->slot != NULL && row < table->rows; row++) {
        const bool partly =
            fabs(variable->imputed[row]) > 0 || variable->lower[row] < variable->upper[row];
        const bool estimate =
            cells.kind[row] == CELL_FILLED || (totals && partly && !isnan(cells.value[row]));
        variable->slot[row] = estimate ? (uint32_t)variable->estimates++ : NO_LEVEL;
    }
    return variable->slot != NULL || error_memory(error);
}

static bool read_first(const Run *run, Filled *filled, Error *error) {
    Table *const table = &filled->table;
    const Header *const header = table->header;
    ColumnList values;
    if (!find_values(filled, run->columns.value, &values, error)) {
        return false;
    }
    ColumnNames names = run->columns;
    names.value = header->names[values.index[0]];
    filled->variables = ARENA_ARRAY(&table->arena, Variable, values.count);
    bool ok = (filled->variables != NULL || error_memory(error)) &&
              header_level(header, 0, &filled->level, error) &&
              panel_columns_find(header, &names, &table->arena, &filled->columns, error) &&
              panel_build(table, &filled->columns, &table->arena, &filled->panel, error);
    for (; ok && filled->count < values.count; filled->count++) {
        ok = read_variable(filled, header->names[values.index[filled->count]],
                           &filled->variables[filled->count], error);
    }
    return ok;
}

static bool same_key(const Filled *filled, size_t kept, const Table *part, size_t row) {
    const PanelColumns *const columns = &filled->columns;
    bool same = row < part->rows;
    for (size_t i = 0; same && i <= columns->unit.count; i++) {
        const size_t column = i < columns->unit.count ? columns->unit.index[i] : columns->time;
        same = column == NO_COLUMN || text_equal(table_field(&filled->table, kept, column),
                                                 table_field(part, row, column));
    }
    return same;
}

/* `rows` are the part's rows that stand for those of the first draw. */
static bool add_draw(Filled *filled, Table *part, const uint32_t *rows, Error *error) {
    for (size_t row = 0; row < filled->table.rows; row++) {
        if (!same_key(filled, row, part, rows[row])) {
            return table_error(part, 0, filled->columns.cells.draw, error,
                               "this draw does not have the rows of the first, in their order");
        }
    }
    for (size_t i = 0; i < filled->count; i++) {
        Variable *const variable = &filled->variables[i];
        const double *const values = filled_numbers(part, variable->columns.value, error);
        if (values == NULL) {
            return false;
        }
        for (size_t row = 0; row < filled->table.rows; row++) {
            if (!variable_is_estimate(variable, row)) {
                continue;
            }
            if (isnan(values[rows[row]])) {
                return table_error(part, rows[row], variable->columns.value, error,
                                   "this is filled in the first draw, but not here");
            }
            buffer_add(&variable->draws, (Text){(const char *)&values[rows[row]], sizeof(double)});
        }
        if (variable->draws.failed) {
            return error_memory(error);
        }
    }
    filled->draws++;
    return true;
}

/* The draws give an interval only where the table states none. */
static bool summarise_draws(Filled *filled, Variable *variable, Error *error) {
    double *const values = ARENA_ARRAY(&filled->table.arena, double, filled->draws);
    for (size_t row = 0; values != NULL && row < filled->table.rows; row++) {
        if (!variable_is_estimate(variable, row)) {
            continue;
        }
        for (size_t draw = 0; draw < filled->draws; draw++) {
            values[draw] = variable_draw(variable, draw, row);
        }
        variable->value[row] = order_quantile(values, filled->draws, 0.5);
        /* A further draw falls within the range of M with a chance of (M - 1) / (M + 1). */
        const double widest = ((double)filled->draws - 1) / ((double)filled->draws + 1);
        if (isnan(variable->lower[row]) && widest >= filled->level) {
            variable->lower[row] = order_quantile(values, filled->draws, (1 - filled->level) / 2);
            variable->upper[row] = order_quantile(values, filled->draws, (1 + filled->level) / 2);
        }
    }
    return values != NULL || error_memory(error);
}

typedef struct {
    const Run *run;
    Where where;
    uint32_t *rows; /* those of the first part that are kept; NULL until there is one */
    bool passed_over;
} Reading;

static bool take_part(Reading *reading, Table *part, Filled *filled, Error *error) {
    const size_t replicate = header_find(part->header, "replicate");
    Selection selection;
    if (!reading->where.select(reading->where.expression, part, &part->arena, &selection, error)) {
        return false;
    }
    if (selection.count == 0) {
        return true;
    }
    if (reading->rows == NULL) {
        if (!table_select(part, selection.rows, selection.count, &filled->table, error) ||
            !read_first(reading->run, filled, error)) {
            return false;
        }
        reading->rows = ARENA_ARRAY(&filled->table.arena, uint32_t, selection.count);
        if (reading->rows == NULL) {
            return error_memory(error);
        }
        memcpy(reading->rows, selection.rows, selection.count * sizeof *reading->rows);
    } else if (replicate != NO_COLUMN && !text_equal(table_field(part, 0, replicate),
                                                     table_field(&filled->table, 0, replicate))) {
        reading->passed_over = true;
        return true;
    }
    return filled->columns.cells.draw == NO_COLUMN || add_draw(filled, part, reading->rows, error);
}

bool filled_read(const Run *run, Where where, Filled *filled, Error *error) {
    Reading reading = {run, where};
    bool ok = true;
    while (ok && !run->in->done(run->in)) {
        Table part = {0};
        ok = run->in->next(run->in, &part, error) && take_part(&reading, &part, filled, error);
        table_free(&part);
    }
    if (ok && (reading.rows == NULL || filled->panel.cell_count == 0)) {
        return error_set(error, "%s has no rows to draw%s", run->in->header->source,
                         where.expression != NULL ? " that meet --where" : "");
    }
    if (ok && reading.passed_over) {
        observer_note(run->observer, "drew only the first replicate; choose another with --where");
    }
    for (size_t i = 0; ok && filled->draws > 0 && i < filled->count; i++) {
        ok = summarise_draws(filled, &filled->variables[i], error);
    }
    return ok;
}

void filled_free(Filled *filled) {
    for (size_t i = 0; i < filled->count; i++) {
        buffer_free(&filled->variables[i].draws);
    }
    table_free(&filled->table);
}
