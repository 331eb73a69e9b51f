#include "io/convert/reshape.h"

#include "frame/factor.h"
#include "frame/time.h"
#include "io/export/typed.h"

#include <math.h>

/* Past this span, the periods must fill a tenth of it, so that a slip such as 20015 builds
   no grid. */
enum { FREE_SPAN = 1000, LEAST_SHARE = 10 };

typedef struct {
    const Table *table;
    size_t time;
    Factor units; /* within a replicate and draw */
    Grouping rows;
    TimeForm form;
    double *times; /* of each entry */
    double first;
    size_t span;
    uint32_t *like;   /* for each row of the result: itself, or another of its unit */
    uint32_t *absent; /* and if it is added, its period plus 1 */
    size_t count;
    Arena arena;
} Grid;

/* A table with no host and no origin is one series, unless a unit is named. */
static bool find_units(Grid *grid, ColumnNames names, Error *error) {
    const Header *const header = grid->table->header;
    const bool pairs =
        header_find(header, "host") != NO_COLUMN || header_find(header, "origin") != NO_COLUMN;
    const char *const usual = pairs ? "host,origin" : NULL;
    const bool none = names.unit != NULL && strcmp(names.unit, "none") == 0;
    ColumnList unit;
    if (!header_require_list(header, names.unit != NULL && !none ? names.unit : usual, &grid->arena,
                             &unit, error) ||
        !header_require(header, names.time != NULL ? names.time : "year", &grid->time, error)) {
        error_append(error, "; name the key with --unit and --time");
        return false;
    }
    size_t *const room = ARENA_ARRAY(&grid->arena, size_t, unit.count + 2);
    if (room == NULL) {
        return error_memory(error);
    }
    ColumnList key = part_columns(header, room);
    for (size_t i = 0; i < unit.count; i++) {
        if (unit.index[i] != grid->time) {
            key.index[key.count++] = unit.index[i];
        }
    }
    return factor_build(grid->table, key, &grid->arena, &grid->units, error) &&
           grouping_build(grid->units.level, grid->table->rows, grid->units.levels, &grid->arena,
                          &grid->rows, error);
}

static double time_of(const Grid *grid, size_t row) {
    return grid->times[column_code(&grid->table->column[grid->time], row)];
}

static bool find_span(Grid *grid, Error *error) {
    const Table *const table = grid->table;
    grid->times = ARENA_ARRAY(&grid->arena, double, table->column[grid->time].entries);
    if (grid->times == NULL) {
        return error_memory(error);
    }
    if (!table_times(table, grid->time, &grid->form, grid->times, error)) {
        return false;
    }
    size_t first = 0;
    size_t last = 0;
    for (size_t row = 0; row < table->rows; row++) {
        const double time = time_of(grid, row);
        if (time != floor(time) || fabs(time) > INT32_MAX) {
            return table_error(table, row, grid->time, error,
                               "'%.*s' is not a whole year, nor a time such as 2020-Q1 or 2020-03",
                               TEXT_ARGS(table_field(table, row, grid->time)));
        }
        first = time < time_of(grid, first) ? row : first;
        last = time > time_of(grid, last) ? row : last;
    }
    grid->first = time_of(grid, first);
    grid->span = (size_t)(time_of(grid, last) - grid->first) + 1;
    Factor periods = {.levels = grid->span};
    if (grid->span > FREE_SPAN &&
        !factor_build_column(table, grid->time, &grid->arena, &periods, error)) {
        return false;
    }
    return periods.levels * LEAST_SHARE >= grid->span ||
           table_error(table, last, grid->time, error,
                       "%.*s is too far from %.*s in line %zu; correct the one that is a slip",
                       TEXT_ARGS(table_field(table, last, grid->time)),
                       TEXT_ARGS(table_field(table, first, grid->time)),
                       table_locate(table, first).line);
}

/* Fills row_of[period], plus 1; 0 is a period with no row. */
static bool place_rows(const Grid *grid, size_t unit, uint32_t *row_of, Error *error) {
    memset(row_of, 0, grid->span * sizeof *row_of);
    for (size_t i = grid->rows.first[unit]; i < grid->rows.first[unit + 1]; i++) {
        const uint32_t row = grid->rows.member[i];
        uint32_t *const slot = &row_of[(size_t)(time_of(grid, row) - grid->first)];
        if (*slot != 0) {
            return table_error(grid->table, row, NO_COLUMN, error,
                               "the same unit and %s as line %zu; add to --unit the column that "
                               "tells them apart, or keep one with --where",
                               grid->table->header->names[grid->time],
                               table_locate(grid->table, *slot - 1).line);
        }
        *slot = row + 1;
    }
    return true;
}

/* People of unknown origin are no series, so a year without them is no gap. */
static bool list_rows(Grid *grid, Error *error) {
    const Table *const table = grid->table;
    const size_t most = grid->units.levels * grid->span;
    const size_t status = header_find(table->header, "status");
    if (!table_check_size(table->header->source, 0, most, table->columns, error)) {
        return false;
    }
    uint32_t *const row_of = ARENA_ARRAY(&grid->arena, uint32_t, grid->span);
    grid->like = ARENA_ARRAY(&grid->arena, uint32_t, most);
    grid->absent = ARENA_ARRAY(&grid->arena, uint32_t, most);
    bool ok = !grid->arena.failed || error_memory(error);
    for (size_t unit = 0; ok && unit < grid->units.levels; unit++) {
        const uint32_t like = grid->units.first_row[unit];
        const bool residual =
            status != NO_COLUMN && text_is(table_field(table, like, status), "residual");
        ok = place_rows(grid, unit, row_of, error);
        for (uint32_t period = 0; ok && period < grid->span; period++) {
            if (row_of[period] > 0 || !residual) {
                grid->like[grid->count] = row_of[period] > 0 ? row_of[period] - 1 : like;
                grid->absent[grid->count++] = row_of[period] > 0 ? 0 : period + 1;
            }
        }
    }
    return ok;
}

/* Whether an added row takes the column from its unit. */
static bool is_copied(const Grid *grid, size_t column, const char *value) {
    const Header *const header = grid->table->header;
    if (column_list_has(grid->units.columns, column) ||
        column == header_find(header, LEVEL_COLUMN)) {
        return true;
    }
    if (column == grid->time || column == header_find(header, value != NULL ? value : "value") ||
        column == header_find(header, "status") || !factor_fixes(&grid->units, column)) {
        return false;
    }
    Arena arena = {0};
    TypedColumn typed;
    Error unclear;
    const bool text = column_type(grid->table, column, NULL, &arena, &typed, &unclear) &&
                      typed.variable.type != VARIABLE_NUMBER;
    arena_free(&arena);
    return text && status_subject(header, column) == NO_COLUMN;
}

static void build_column(const Grid *grid, size_t index, const char *value, Column *column) {
    const Header *const header = grid->table->header;
    const Column *const before = &grid->table->column[index];
    /* All rows stay, so all entries do. */
    *column = *before;
    column->borrowed = true;
    column_own(column);
    column_add(column, 0, grid->count - before->rows);
    for (size_t row = 0; row < grid->count; row++) {
        column_set(column, row, column_code(before, grid->like[row]));
    }
    if (is_copied(grid, index, value)) {
        return;
    }
    const bool status =
        index == header_find(header, "status") || status_subject(header, index) != NO_COLUMN;
    for (size_t row = 0; row < grid->count; row++) {
        char room[TIME_BYTES];
        if (grid->absent[row] > 0) {
            const Text text =
                index == grid->time
                    ? time_write(&grid->form, grid->first + grid->absent[row] - 1, room)
                    : text_of(status ? "missing" : "");
            column_set(column, row, column_enter(column, text));
        }
    }
}

bool reshape_complete(const Table *table, ColumnNames names, Table *panel, Error *error) {
    Grid grid = {.table = table};
    const bool ok = table_start(panel, table->header, error) && find_units(&grid, names, error) &&
                    (table->rows == 0 || find_span(&grid, error)) && list_rows(&grid, error);
    for (size_t column = 0; ok && column < table->columns; column++) {
        build_column(&grid, column, names.value, &panel->column[column]);
    }
    panel->rows = ok ? grid.count : 0;
    arena_free(&grid.arena);
    return ok && table_check(panel, error);
}
