#include "methods/reconcile/result.h"

typedef enum { MARK_NONE, MARK_RECONCILED, MARK_UNBOUNDED, MARKS } Mark;
static const char *const SUFFIX[MARKS] = {"", "+reconciled", "+unbounded"};

static bool has_mark(Text status, Mark mark) {
    const size_t length = strlen(SUFFIX[mark]);
    return status.length >= length &&
           memcmp(status.start + status.length - length, SUFFIX[mark], length) == 0;
}

static const Column *status_column(const Cells *cells) {
    return &cells->table->column[cells->columns.status];
}

static bool is_open(const Cells *cells, size_t row) {
    return cells->kind[row] == CELL_FILLED && !layout_is_report(cells, row);
}

/* Takes the people who were placed in each host's year out of its residual rows. */
static void write_unplaced(const Keys *keys, double *placed, Table *out) {
    const Cells *const cells = &keys->panel->cells;
    Column *const column = table_change_column(out, UNPLACED_COLUMN);
    for (size_t row = 0; row < cells->table->rows; row++) {
        if (cells->kind[row] == CELL_RESIDUAL && !isnan(cells->value[row])) {
            double *const people = &placed[layout_host_year(keys, row)];
            const double taken = *people < cells->value[row] ? *people : cells->value[row];
            *people -= taken;
            column_set(column, row, column_enter_number(column, cells->value[row] - taken));
        }
    }
    column->type = COLUMN_NUMBER;
}

static double *host_year_array(const Keys *keys, Arena *arena) {
    return ARENA_ARRAY(arena, double, keys->side[SIDE_HOST].count * keys->panel->period_count);
}

/* Each status of the input with each mark, at code * MARKS + mark. */
static const char **marked_statuses(const Column *status, Arena *arena) {
    const char **const marked = ARENA_ARRAY(arena, const char *, status->entries *MARKS);
    for (size_t i = 0; marked != NULL && i < status->entries * MARKS; i++) {
        const Text text = column_entry(status, i / MARKS);
        marked[i] = arena_printf(arena, "%.*s%s", (int)text.length, text.start, SUFFIX[i % MARKS]);
    }
    return marked;
}

/* A pair without any sign of people is not known to have none. Its interval is rounded outward like
   any other, unless a total that is believed or its successor's report leaves no room. */
static double unseen_upper(const Findings *findings, size_t row) {
    const Layout *const layout = findings->layout;
    const HostYear *const year =
        findings->strict ? &layout->stocks.years[layout_host_year(findings->keys, row)] : NULL;
    const bool closed = year != NULL && year->reporting && year->residual < 1;
    return closed || layout->slot[row] != NO_SLOT ? 0 : 1;
}

static Mark set_open_cell(const Findings *findings, size_t row, FilledCell *cell, double *median) {
    const uint32_t slot = findings->layout->slot[row];
    const bool modelled = slot != NO_SLOT && findings->layout->stocks.kind[slot] == SLOT_GAP;
    cell->value = modelled ? findings->shown->value[slot] : 0;
    cell->lower = modelled ? findings->summary->lower[slot] : 0;
    cell->upper = modelled ? findings->summary->upper[slot] : unseen_upper(findings, row);
    *median = modelled ? findings->summary->value[slot] : 0;
    if (modelled && findings->shown->unbounded[slot]) {
        return MARK_UNBOUNDED;
    }
    return cell->value != findings->keys->panel->cells.value[row] ? MARK_RECONCILED : MARK_NONE;
}

/* Its people were counted. A user's own imputer may not know how many it can hold. */
static Mark set_withheld_cell(const Findings *findings, size_t row, FilledCell *cell,
                              double *median) {
    const Cells *const cells = &findings->keys->panel->cells;
    const Range range = cells_range(cells, row);
    cell->value = range_clamp(range, cells->value[row]);
    cell->lower = range.least;
    cell->upper = isinf(range.most) ? NAN : range.most;
    *median = range_clamp(range, findings->layout->imputed.median[row]);
    return cell->value != cells->value[row] ? MARK_RECONCILED : MARK_NONE;
}

bool result_write(const Findings *findings, Arena *arena, Table *out, Error *error) {
    const Cells *const cells = &findings->keys->panel->cells;
    const size_t rows = cells->table->rows;
    const bool has_median = findings->shown != findings->summary &&
                            header_find(cells->table->header, MEDIAN_COLUMN) != NO_COLUMN;
    const bool has_status = cells->columns.status != NO_COLUMN;
    const char **const marked = has_status ? marked_statuses(status_column(cells), arena) : NULL;
    double *const placed = host_year_array(findings->keys, arena);
    Filler filler;
    if (arena->failed) {
        return error_memory(error);
    }
    if (!filler_begin(cells, true, findings->level, out, &filler, error)) {
        return false;
    }
    Column *const medians = has_median ? table_change_column(out, MEDIAN_COLUMN) : NULL;
    for (size_t row = 0; has_status && row < rows; row++) {
        if (cells->kind[row] != CELL_FILLED) {
            continue;
        }
        FilledCell cell;
        double median = 0;
        const bool open = is_open(cells, row);
        const Mark mark = open ? set_open_cell(findings, row, &cell, &median)
                               : set_withheld_cell(findings, row, &cell, &median);
        cell.status = marked[column_code(status_column(cells), row) * MARKS + mark];
        filler_set(&filler, row, &cell);
        if (medians != NULL) {
            column_set(medians, row, column_enter_number(medians, median));
        }
        if (open && mark != MARK_UNBOUNDED && cell.value > 0) {
            placed[layout_host_year(findings->keys, row)] += cell.value;
        }
    }
    if (!filler_end(&filler, out, error)) {
        return false;
    }
    write_unplaced(findings->keys, placed, out);
    return table_check(out, error);
}

bool result_is_present(const Cells *cells) {
    const Column *const status = cells->columns.status != NO_COLUMN ? status_column(cells) : NULL;
    for (size_t code = 0; status != NULL && code < status->entries; code++) {
        const Text text = column_entry(status, code);
        if ((has_mark(text, MARK_RECONCILED) || has_mark(text, MARK_UNBOUNDED)) &&
            column_first_row(status, code) < status->rows) {
            return true;
        }
    }
    return false;
}

bool result_confirm(const Keys *keys, bool strict, Arena *arena, Table *out, Error *error) {
    const Cells *const cells = &keys->panel->cells;
    double *const placed = host_year_array(keys, arena);
    double *const residual = host_year_array(keys, arena);
    bool *const reporting =
        ARENA_ARRAY(arena, bool, keys->side[SIDE_HOST].count * keys->panel->period_count);
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t row = 0; row < cells->table->rows; row++) {
        const bool is_residual = cells->kind[row] == CELL_RESIDUAL;
        reporting[layout_host_year(keys, row)] |= is_residual || layout_is_report(cells, row);
        residual[layout_host_year(keys, row)] +=
            is_residual && cells->value[row] > 0 ? cells->value[row] : 0;
    }
    for (size_t row = 0; row < cells->table->rows; row++) {
        const size_t year = layout_host_year(keys, row);
        if (is_open(cells, row) && reporting[year] &&
            (strict ||
             !has_mark(table_field(cells->table, row, cells->columns.status), MARK_UNBOUNDED))) {
            placed[year] += cells->value[row];
        }
        if (placed[year] > residual[year] + 0.5) {
            return table_error(cells->table, row, cells->columns.value, error,
                               "the table has been reconciled already, but this host's estimates "
                               "exceed its residual; reconcile once, after the last imputer");
        }
    }
    write_unplaced(keys, placed, out);
    return table_check(out, error);
}
