#include "regress/stocks/match.h"

#include "stats/radix.h"

static bool read_aliases(const char *aliases, Match *match, Error *error) {
    Text rest = text_of(aliases != NULL ? aliases : "");
    for (Text item; rest.length > 0 && text_split(&rest, ',', &item);) {
        Text from = {0};
        Text to = {0};
        text_split(&item, '=', &from);
        text_split(&item, '=', &to);
        from = text_trim(from);
        to = text_trim(to);
        if (from.length == 0 || to.length == 0 || item.length > 0 ||
            match->alias_count == MOST_ALIASES) {
            return error_usage(error, "--alias takes up to %d pairs such as 667=666,260=255",
                               MOST_ALIASES);
        }
        match->alias[match->alias_count].from = from;
        match->alias[match->alias_count++].to = to;
    }
    return true;
}

/* A counting sort by the states, of rows that are already in the order of their times. */
static bool group_rows(const Match *match, const uint32_t *by_time, Arena *arena, Side *side,
                       Error *error) {
    const size_t rows = match->data->rows;
    uint32_t *const level = ARENA_ARRAY(arena, uint32_t, rows);
    for (size_t i = 0; level != NULL && i < rows; i++) {
        level[i] = isnan(match->time[by_time[i]]) ? NO_LEVEL : side->states.level[by_time[i]];
    }
    if (!grouping_build(level, level != NULL ? rows : 0, side->states.levels, arena, &side->rows,
                        error)) {
        return false;
    }
    for (size_t i = 0; i < side->rows.first[side->states.levels]; i++) {
        side->rows.member[i] = by_time[side->rows.member[i]];
    }
    return true;
}

bool match_prepare(const StockOptions *options, const Table *data, ColumnList key, size_t states,
                   size_t directions, Arena *arena, Match *match, Error *error) {
    if (states >= key.count) {
        return error_usage(error, "--stocks has pairs, so --stock-key needs two states and a time; "
                                  "for one state, sum the panel with aggregate");
    }
    match->data = data;
    match->directions = directions;
    uint64_t *const keys = ARENA_ARRAY(arena, uint64_t, data->rows);
    uint32_t *const by_time = ARENA_ARRAY(arena, uint32_t, data->rows);
    if (arena->failed) {
        return error_memory(error);
    }
    for (uint32_t row = 0; row < data->rows; row++) {
        keys[row] = radix_key(match->time[row]);
        by_time[row] = row;
    }
    bool ok = read_aliases(options->aliases, match, error) &&
              radix_sort(keys, by_time, data->rows, error);
    for (size_t direction = 0; ok && direction < directions; direction++) {
        Side *const side = &match->side[direction];
        side->columns[0] = key.index[direction];
        side->columns[1] = key.index[1 - direction];
        ok = factor_build(data, (ColumnList){side->columns, states}, arena, &side->states, error) &&
             group_rows(match, by_time, arena, side, error);
        for (size_t part = 0; ok && part < states; part++) {
            side->spelling[part] = spelling_of(&side->states, part);
        }
    }
    return ok;
}

static Text resolve(const Match *match, Text code) {
    Spelling plain = {0};
    code = spelling_apply(&plain, code);
    for (size_t i = 0; i < match->alias_count; i++) {
        if (text_equal(match->alias[i].from, code)) {
            return match->alias[i].to;
        }
    }
    return code;
}

/* The level of the data's states for which this row of the panel is a stock, or NO_LEVEL. */
static uint32_t find_states(const Match *match, const Side *side, const Table *panel,
                            ColumnList unit, size_t row) {
    Text key[2];
    Spelling spelling[] = {side->spelling[0], side->spelling[1]};
    for (size_t part = 0; part < unit.count; part++) {
        key[part] = spelling_apply(&spelling[part],
                                   resolve(match, table_field(panel, row, unit.index[part])));
    }
    return factor_find(&side->states, key);
}

/* Most of a panel is of no use to the data, and is left unparsed. */
static bool select_wanted(const Match *match, const Table *draw, ColumnList unit, Table *wanted,
                          Arena *arena, Error *error) {
    uint32_t *const rows = ARENA_ARRAY(arena, uint32_t, draw->rows);
    if (arena->failed) {
        return error_memory(error);
    }
    const Column *const first = &draw->column[unit.index[0]];
    const Column *const last = &draw->column[unit.index[unit.count - 1]];
    size_t count = 0;
    bool is_wanted = false;
    for (uint32_t row = 0; row < draw->rows; row++) {
        if (row == 0 || column_code(first, row) != column_code(first, row - 1) ||
            column_code(last, row) != column_code(last, row - 1)) {
            is_wanted = false;
            for (size_t direction = 0; !is_wanted && direction < match->directions; direction++) {
                is_wanted =
                    find_states(match, &match->side[direction], draw, unit, row) != NO_LEVEL;
            }
        }
        rows[count] = row;
        count += is_wanted;
    }
    return table_select(draw, rows, count, wanted, error);
}

/* Merges a series with the rows of a level, both by rising time. */
static void add_series(const Match *match, const Side *side, const Panel *panel, size_t series,
                       uint32_t level, double *people, uint8_t *gap) {
    const size_t end = panel->first[series + 1];
    size_t cell = panel->first[series];
    for (size_t i = side->rows.first[level]; i < side->rows.first[level + 1]; i++) {
        const size_t row = side->rows.member[i];
        while (cell < end && panel_time(panel, cell) < match->time[row]) {
            cell++;
        }
        if (cell < end && panel_time(panel, cell) == match->time[row]) {
            people[row] += panel->cells.value[panel->row[cell]];
            gap[row] = isnan(people[row]) ? GAP_UNFILLED : GAP_NONE;
        }
    }
}

static bool add_panel(const Match *match, const Panel *panel, double *people, uint8_t *gap,
                      Error *error) {
    const Cells *const cells = &panel->cells;
    for (size_t row = 0; row < cells->table->rows; row++) {
        if (cells->value[row] < 0) {
            return table_error(cells->table, row, cells->columns.value, error,
                               "a stock of people cannot be negative");
        }
    }
    if (!time_units_agree(panel->time.unit, match->form.unit)) {
        return error_set(error, "%s: its times are %s, but the data's are %s",
                         cells->table->header->source, time_unit_name(panel->time.unit),
                         time_unit_name(match->form.unit));
    }
    for (size_t direction = 0; direction < match->directions; direction++) {
        const Side *const side = &match->side[direction];
        const size_t first = direction * match->data->rows;
        for (size_t series = 0; series < panel->series_count; series++) {
            const uint32_t level = find_states(match, side, cells->table, panel->unit.columns,
                                               panel->unit.first_row[series]);
            if (level != NO_LEVEL) {
                add_series(match, side, panel, series, level, people + first, gap + first);
            }
        }
    }
    return true;
}

bool match_draw(const Match *match, const Table *draw, const PanelColumns *columns, double *people,
                uint8_t *gap, Error *error) {
    const size_t slots = match->directions * match->data->rows;
    memset(people, 0, slots * sizeof *people);
    memset(gap, GAP_ABSENT, slots);
    Arena arena = {0};
    Table wanted = {0};
    Panel panel;
    const bool ok = select_wanted(match, draw, columns->unit, &wanted, &arena, error) &&
                    (wanted.rows == 0 || (panel_build(&wanted, columns, &arena, &panel, error) &&
                                          add_panel(match, &panel, people, gap, error)));
    table_free(&wanted);
    arena_free(&arena);
    return ok;
}
