#include "io/convert/reshape.h"

#include "frame/column.h"
#include "frame/factor.h"
#include "frame/number.h"
#include "io/export/typed.h"

#include <math.h>

/* Past this span, the years must fill a tenth of it, so that a slip such as 20015 builds
   no grid. */
enum { FREE_SPAN = 1000, LEAST_SHARE = 10 };

typedef struct {
    const Table *table;
    size_t time;
    size_t status;
    Factor units; /* within a replicate and draw */
    Grouping rows;
    double *years;
    double first_year;
    size_t span;
    bool *copied; /* of each column: an added row takes it from its unit */
} Grid;

static bool find_units(Grid *grid, ColumnNames names, Arena *arena, Error *error) {
    const Header *const header = grid->table->header;
    Buffer key = {0};
    buffer_printf(&key, "%s%s%s", header_find(header, "replicate") != NO_COLUMN ? "replicate," : "",
                  header_find(header, "draw") != NO_COLUMN ? "draw," : "",
                  names.unit != NULL ? names.unit : "host,origin");
    ColumnList columns;
    bool ok = (!key.failed || error_memory(error)) &&
              header_require_list(header, key.bytes, arena, &columns, error) &&
              header_require(header, names.time != NULL ? names.time : "year", &grid->time, error);
    if (!ok && !key.failed) {
        error_append(error, "; name the key with --unit and --time");
    }
    buffer_free(&key);
    return ok && factor_build(grid->table, columns, arena, &grid->units, error) &&
           grouping_build(grid->units.level, grid->table->rows, grid->units.levels, arena,
                          &grid->rows, error);
}

static bool find_years(Grid *grid, Arena *arena, Error *error) {
    const Table *const table = grid->table;
    grid->years =
        table_number_array(table, grid->time, &(NumberStyle){.counts = true}, arena, error);
    if (grid->years == NULL) {
        return false;
    }
    size_t first = 0;
    size_t last = 0;
    for (size_t row = 0; row < table->rows; row++) {
        const double year = grid->years[row];
        if (year != floor(year) || fabs(year) > INT32_MAX) {
            return table_error(table, row, grid->time, error, "'%.*s' is not a whole year",
                               TEXT_ARGS(table_field(table, row, grid->time)));
        }
        first = year < grid->years[first] ? row : first;
        last = year > grid->years[last] ? row : last;
    }
    grid->first_year = grid->years[first];
    grid->span = (size_t)(grid->years[last] - grid->years[first]) + 1;
    Factor years = {.levels = grid->span};
    if (grid->span > FREE_SPAN && !factor_build_column(table, grid->time, arena, &years, error)) {
        return false;
    }
    return years.levels * LEAST_SHARE >= grid->span ||
           table_error(table, last, grid->time, error,
                       "%.0f is too far from %.0f in line %zu; correct the one that is a slip",
                       grid->years[last], grid->first_year, table_locate(table, first).line);
}

static bool is_constant_in_units(const Grid *grid, size_t column) {
    const Table *const table = grid->table;
    for (size_t row = 0; row < table->rows; row++) {
        const size_t first = grid->units.first_row[grid->units.level[row]];
        if (!field_equal(table_field(table, row, column), table_field(table, first, column))) {
            return false;
        }
    }
    return true;
}

static bool find_copied(Grid *grid, ColumnNames names, Arena *arena, Error *error) {
    const Table *const table = grid->table;
    const size_t value = header_find(table->header, names.value != NULL ? names.value : "value");
    grid->status = header_find(table->header, "status");
    grid->copied = ARENA_ARRAY(arena, bool, table->columns);
    bool ok = grid->copied != NULL || error_memory(error);
    for (size_t column = 0; ok && column < table->columns; column++) {
        if (column != value && column != grid->status && is_constant_in_units(grid, column)) {
            Arena scratch = {0};
            TypedColumn typed;
            ok = column_type(table, column, NULL, &scratch, &typed, error);
            grid->copied[column] = ok && typed.values == NULL;
            arena_free(&scratch);
        }
    }
    for (size_t i = 0; ok && i < grid->units.columns.count; i++) {
        grid->copied[grid->units.columns.index[i]] = true;
    }
    return ok;
}

/* Fills row_of[year - first], plus 1; 0 is a year with no row. */
static bool place_rows(const Grid *grid, size_t unit, uint32_t *row_of, Error *error) {
    memset(row_of, 0, grid->span * sizeof *row_of);
    for (size_t i = grid->rows.first[unit]; i < grid->rows.first[unit + 1]; i++) {
        const uint32_t row = grid->rows.member[i];
        uint32_t *const slot = &row_of[(size_t)(grid->years[row] - grid->first_year)];
        if (*slot != 0) {
            return table_error(grid->table, row, NO_COLUMN, error,
                               "the same unit and year as line %zu; add to --unit the column that "
                               "tells them apart, or keep one with --where",
                               table_locate(grid->table, *slot - 1).line);
        }
        *slot = row + 1;
    }
    return true;
}

static void add_absent(const Grid *grid, size_t like, size_t year, Dataset *panel) {
    for (size_t column = 0; column < grid->table->columns; column++) {
        if (column == grid->time) {
            buffer_add_integer(&panel->table.text, (int64_t)grid->first_year + (int64_t)year);
        } else if (grid->copied[column]) {
            buffer_add_field(&panel->table.text, table_field(grid->table, like, column));
        } else if (column == grid->status) {
            buffer_add_string(&panel->table.text, "missing");
        }
        dataset_end_field(panel, column);
    }
}

/* People of unknown origin are no series, so a year without them is no gap. */
static bool is_residual(const Grid *grid, size_t row) {
    return grid->status != NO_COLUMN &&
           text_is(table_field(grid->table, row, grid->status), "residual");
}

static bool add_units(const Grid *grid, Dataset *panel, Error *error) {
    const Table *const table = grid->table;
    uint32_t *const row_of = ARENA_ARRAY(&panel->table.arena, uint32_t, grid->span);
    bool ok = row_of != NULL || error_memory(error);
    for (size_t unit = 0; ok && unit < grid->units.levels && dataset_fits(panel); unit++) {
        const size_t like = grid->units.first_row[unit];
        ok = place_rows(grid, unit, row_of, error);
        for (size_t year = 0; ok && year < grid->span && dataset_fits(panel); year++) {
            if (row_of[year] > 0) {
                table_write_rows(table, row_of[year] - 1, row_of[year], &panel->table.text);
                panel->table.text.length--;
                dataset_end_field(panel, table->columns - 1);
            } else if (!is_residual(grid, like)) {
                add_absent(grid, like, year, panel);
            }
        }
    }
    return ok;
}

bool reshape_complete(const Table *table, ColumnNames names, Dataset *panel, Error *error) {
    *panel = (Dataset){0};
    Arena arena = {0};
    Grid grid = {.table = table};
    const bool ok =
        find_units(&grid, names, &arena, error) &&
        (table->rows == 0 || find_years(&grid, &arena, error)) &&
        find_copied(&grid, names, &arena, error) &&
        dataset_copy_header(panel, table->header, grid.units.levels * grid.span, error) &&
        add_units(&grid, panel, error) && dataset_finish(panel, error);
    arena_free(&arena);
    return ok;
}
