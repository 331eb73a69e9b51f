#include "panel/absent.h"

#include "frame/calendar.h"
#include "frame/styled.h"

/* Days and plain numbers need not be evenly spaced. They are taken to be if a quarter of such a
   grid is there. */
enum { SPARSEST_GRID = 4 };

/* The periods that a series could have: evenly spaced ones, or else those that some series has. */
typedef struct {
    const Panel *panel;
    double step;       /* 0 if they are not evenly spaced */
    uint64_t *place;   /* of each of the panel's periods */
    unsigned weekdays; /* a bit for each that has rows, so that working days get no weekends */
    /* In a grid of states, by the entry of the host or origin and by period: it has rows. */
    Factor side[2];
    bool *exists[2];
} Grid;

static double greatest_divisor(double a, double b) {
    return b == 0 ? a : greatest_divisor(b, fmod(a, b));
}

static double find_step(const Panel *panel) {
    const double *const times = panel->times;
    const size_t last = panel->period_count - 1;
    const bool calendar = panel->time.unit != TIME_NUMBER && panel->time.unit != TIME_DAY;
    double step = times[1] - times[0];
    for (size_t period = 1; period < last; period++) {
        const double next = times[period + 1] - times[period];
        step = calendar ? greatest_divisor(step, next) : fmin(step, next);
    }
    bool even = calendar || (times[last] - times[0]) / step <= (double)(SPARSEST_GRID * last);
    for (size_t period = 1; even && period <= last; period++) {
        even = times[0] + step * round((times[period] - times[0]) / step) == times[period];
    }
    return even ? step : 0;
}

static unsigned weekday_bit(double day) {
    return 1U << (unsigned)((int64_t)day - calendar_monday(calendar_week((int64_t)day)));
}

static bool grid_start(const Panel *panel, Arena *arena, Grid *grid, Error *error) {
    const double *const times = panel->times;
    *grid = (Grid){panel, find_step(panel), ARENA_ARRAY(arena, uint64_t, panel->period_count)};
    if (grid->place == NULL) {
        return error_memory(error);
    }
    const bool weeks = panel->time.unit == TIME_DAY &&
                       times[panel->period_count - 1] - times[0] >= 2 * DAYS_A_WEEK;
    for (size_t period = 0; period < panel->period_count; period++) {
        grid->place[period] =
            grid->step > 0 ? (uint64_t)round((times[period] - times[0]) / grid->step) : period;
        grid->weekdays |= weeks ? weekday_bit(times[period]) : 0;
    }
    return true;
}

/* `harmonize` leaves out the years in which a state did not exist, or that its export lacks. */
static bool find_states(Grid *grid, Arena *arena, Error *error) {
    const Panel *const panel = grid->panel;
    const Table *const table = panel->cells.table;
    if (panel->cells.columns.status == NO_COLUMN ||
        panel_host_part(table->header, panel->unit.columns) == NO_COLUMN) {
        return true;
    }
    for (size_t part = 0; part < COUNT_OF(grid->side); part++) {
        Factor *const side = &grid->side[part];
        if (!factor_build_column(table, panel->unit.columns.index[part], arena, side, error)) {
            return false;
        }
        bool *const exists = ARENA_ARRAY(arena, bool, (side->levels * panel->period_count));
        if (exists == NULL) {
            return error_memory(error);
        }
        for (size_t row = 0; row < table->rows; row++) {
            exists[side->level[row] * panel->period_count + panel->row_period[row]] |=
                panel->cells.kind[row] != CELL_RESIDUAL;
        }
        grid->exists[part] = exists;
    }
    return true;
}

/* Whether the series of two rows that follow each other has no row for some period between. */
static bool skips(const Grid *grid, size_t row, size_t next) {
    const Panel *const panel = grid->panel;
    return grid->place[panel->row_period[next]] > grid->place[panel->row_period[row]] + 1 &&
           panel->unit.level[row] == panel->unit.level[next] &&
           panel->cells.kind[row] != CELL_RESIDUAL;
}

static bool any_skips(const Grid *grid) {
    const Panel *const panel = grid->panel;
    for (size_t place = 1; place < panel->cells.table->rows; place++) {
        if (skips(grid, panel_ordered_row(panel, place - 1), panel_ordered_row(panel, place))) {
            return true;
        }
    }
    return false;
}

typedef struct {
    uint32_t like; /* a row of the same series, after which this one goes */
    double time;
} Absent;

static bool is_gap(const Grid *grid, size_t row, size_t period, double time) {
    const Panel *const panel = grid->panel;
    if (grid->exists[0] == NULL) {
        return grid->weekdays == 0 || (grid->weekdays & weekday_bit(time)) != 0;
    }
    return panel->times[period] == time &&
           grid->exists[0][grid->side[0].level[row] * panel->period_count + period] &&
           grid->exists[1][grid->side[1].level[row] * panel->period_count + period];
}

/* Where the later row stands first, the new ones go after that, in falling order. */
static void list_between(const Grid *grid, size_t row, size_t next, Buffer *list) {
    const Panel *const panel = grid->panel;
    const size_t start = list->length / sizeof(Absent);
    size_t period = panel->row_period[row];
    for (uint64_t place = grid->place[period] + 1; place < grid->place[panel->row_period[next]];
         place++) {
        period += grid->place[period + 1] == place;
        const Absent absent = {(uint32_t)(row < next ? row : next),
                               grid->step > 0 ? panel->times[0] + grid->step * (double)place
                                              : panel->times[period]};
        if (is_gap(grid, row, period, absent.time)) {
            buffer_add(list, (Text){(const char *)&absent, sizeof absent});
        }
    }
    Absent *const all = (void *)list->bytes;
    for (size_t low = start, high = list->length / sizeof(Absent); next < row && low + 1 < high;) {
        const Absent swapped = all[low];
        all[low++] = all[--high];
        all[high] = swapped;
    }
}

static bool list_absent(const Grid *grid, Buffer *list, Error *error) {
    const Panel *const panel = grid->panel;
    const Table *const table = panel->cells.table;
    for (size_t place = 1; place < table->rows; place++) {
        const size_t row = panel_ordered_row(panel, place - 1);
        const size_t next = panel_ordered_row(panel, place);
        if (!skips(grid, row, next)) {
            continue;
        }
        list_between(grid, row, next, list);
        if (!table_check_size(table->header->source, 0, table->rows + list->length / sizeof(Absent),
                              table->columns, error)) {
            error_append(error, ". It is with the periods that its series skip; check its times");
            return false;
        }
    }
    return !list->failed || error_memory(error);
}

static bool is_status(const Header *header, size_t column, const CellColumns *cells) {
    return column == cells->status || text_ends_with(text_of(header->names[column]), "_status");
}

/* `from` has each new row's model, and `time` its time, or NAN if it is no new row. */
static void rebuild_column(const Panel *panel, const PanelColumns *columns, ColumnList values,
                           size_t index, const uint32_t *from, const double *time, Table *whole) {
    const Table *const table = panel->cells.table;
    const CellColumns *const cells = &columns->cells;
    const bool status = is_status(table->header, index, cells);
    const bool measured = status || index == cells->value || index == cells->lower ||
                          index == cells->upper || column_list_has(values, index);
    Column *const column = &whole->column[index];
    column_add_rows(column, &table->column[index], from, whole->rows);
    if (!measured && index != columns->time && factor_fixes(&panel->unit, index)) {
        return;
    }
    for (size_t row = 0; row < whole->rows; row++) {
        char room[TIME_BYTES];
        if (!isnan(time[row])) {
            const Text text = index == columns->time ? time_write(&panel->time, time[row], room)
                                                     : text_of(status ? "missing" : "");
            column_set(column, row, column_enter(column, text));
        }
    }
}

static bool add_rows(const Panel *panel, const PanelColumns *columns, ColumnList values,
                     const Absent *absent, size_t count, Table *table, Error *error) {
    Table whole;
    if (!table_start(&whole, table->header, error)) {
        return false;
    }
    uint32_t *const like = ARENA_ARRAY(&whole.arena, uint32_t, count);
    uint32_t *const from = ARENA_ARRAY(&whole.arena, uint32_t, table->rows + count);
    double *const time = ARENA_ARRAY(&whole.arena, double, table->rows + count);
    for (size_t i = 0; like != NULL && i < count; i++) {
        like[i] = absent[i].like;
    }
    Grouping after;
    bool ok = whole.arena.failed
                  ? error_memory(error)
                  : grouping_build(like, count, table->rows, &whole.arena, &after, error);
    for (uint32_t row = 0; ok && row < table->rows; row++) {
        const LineMark mark = table_locate(table, row);
        for (size_t i = after.first[row]; i <= after.first[row + 1]; i++) {
            table_mark(&whole, whole.rows, mark.source, mark.line);
            time[whole.rows] = i == after.first[row] ? NAN : absent[after.member[i - 1]].time;
            from[whole.rows++] = row;
        }
    }
    for (size_t index = 0; ok && index < table->columns; index++) {
        rebuild_column(panel, columns, values, index, from, time, &whole);
    }
    ok = ok && table_check(&whole, error);
    if (ok) {
        /* The table keeps its arena, which may hold its header. */
        const Table old = *table;
        *table = (Table){old.header,   old.columns,          whole.rows,
                         whole.column, .marks = whole.marks, .arena = old.arena};
        whole = (Table){old.header, old.columns, .column = old.column, .marks = old.marks,
                        .arena = whole.arena};
    }
    table_free(&whole);
    return ok;
}

bool panel_read_completed(Table *table, const PanelColumns *columns, ColumnList values,
                          Panel *panel, size_t *added, Error *error) {
    *added = 0;
    if (!panel_read(table, columns, &table->arena, panel, error)) {
        return false;
    }
    if (panel->period_count < 2) {
        return true;
    }
    Arena scratch = {0};
    Buffer list = {0};
    Grid grid;
    bool ok = grid_start(panel, &scratch, &grid, error);
    if (ok && any_skips(&grid)) {
        ok = find_states(&grid, &scratch, error) && list_absent(&grid, &list, error);
    }
    arena_free(&scratch);
    *added = list.length / sizeof(Absent);
    if (ok && *added > 0) {
        ok = add_rows(panel, columns, values, (const void *)list.bytes, *added, table, error) &&
             panel_read(table, columns, &table->arena, panel, error);
    }
    buffer_free(&list);
    return ok;
}
