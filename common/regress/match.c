#include "regress/match.h"

#include "frame/column.h"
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

/* A counting sort by pair, of rows that are already in the order of their years. */
static bool group_rows(Match *match, Arena *arena, Error *error) {
    const size_t rows = match->data->rows;
    uint64_t *const keys = ARENA_ARRAY(arena, uint64_t, rows);
    uint32_t *const by_year = ARENA_ARRAY(arena, uint32_t, rows);
    uint32_t *const pair = ARENA_ARRAY(arena, uint32_t, rows);
    if (arena->failed) {
        return error_memory(error);
    }
    for (uint32_t row = 0; row < rows; row++) {
        keys[row] = radix_key(match->year[row]);
        by_year[row] = row;
    }
    if (!radix_sort(keys, by_year, rows, error)) {
        return false;
    }
    for (size_t i = 0; i < rows; i++) {
        pair[i] = isnan(match->year[by_year[i]]) ? NO_LEVEL : match->pairs.level[by_year[i]];
    }
    if (!grouping_build(pair, rows, match->pairs.levels, arena, &match->by_pair, error)) {
        return false;
    }
    for (size_t i = 0; i < match->by_pair.first[match->pairs.levels]; i++) {
        match->by_pair.member[i] = by_year[match->by_pair.member[i]];
    }
    return true;
}

bool match_prepare(const StockOptions *options, const Table *data, ColumnList key,
                   size_t directions, Arena *arena, Match *match, Error *error) {
    *match = (Match){
        .data = data, .directions = directions, .year = ARENA_ARRAY(arena, double, data->rows)};
    if (!factor_build(data, (ColumnList){key.index, 2}, arena, &match->pairs, error) ||
        !table_numbers(data, key.index[2], NULL, match->year, error)) {
        return false;
    }
    for (size_t row = 0; row < data->rows; row++) {
        match->year[row] -= (double)options->lag;
    }
    match->spelling[0] = spelling_of(&match->pairs, 0);
    match->spelling[1] = spelling_of(&match->pairs, 1);
    return read_aliases(options->aliases, match, error) && group_rows(match, arena, error);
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

/* The data's pair for which this host and origin give the stock in a direction, or NO_LEVEL. */
static uint32_t find_pair(const Match *match, Text host, Text origin, size_t direction) {
    Text key[2];
    Spelling spelling[] = {match->spelling[0], match->spelling[1]};
    key[direction] = spelling_apply(&spelling[direction], resolve(match, host));
    key[1 - direction] = spelling_apply(&spelling[1 - direction], resolve(match, origin));
    return factor_find(&match->pairs, key);
}

/* Most of a panel is of no use to the data, and is left unparsed. */
static bool select_wanted(const Match *match, const Table *draw, ColumnList unit, Table *wanted,
                          Arena *arena, Error *error) {
    uint32_t *const rows = ARENA_ARRAY(arena, uint32_t, draw->rows);
    if (arena->failed) {
        return error_memory(error);
    }
    size_t count = 0;
    Text host = {0};
    Text origin = {0};
    bool is_wanted = false;
    for (uint32_t row = 0; row < draw->rows; row++) {
        const Text next_host = table_field(draw, row, unit.index[0]);
        const Text next_origin = table_field(draw, row, unit.index[1]);
        if (row == 0 || !field_equal(next_origin, origin) || !field_equal(next_host, host)) {
            host = next_host;
            origin = next_origin;
            is_wanted = find_pair(match, host, origin, 0) != NO_LEVEL ||
                        (match->directions > 1 && find_pair(match, host, origin, 1) != NO_LEVEL);
        }
        rows[count] = row;
        count += is_wanted;
    }
    return table_select(draw, rows, count, wanted, error);
}

/* Merges a series with a pair's rows, both by rising year. */
static void add_series(const Match *match, const Panel *panel, size_t series, uint32_t pair,
                       double *people, uint8_t *gap) {
    const size_t end = panel->first[series + 1];
    size_t cell = panel->first[series];
    for (size_t i = match->by_pair.first[pair]; i < match->by_pair.first[pair + 1]; i++) {
        const size_t row = match->by_pair.member[i];
        while (cell < end && panel_time(panel, cell) < match->year[row]) {
            cell++;
        }
        if (cell < end && panel_time(panel, cell) == match->year[row]) {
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
    for (size_t series = 0; series < panel->series_count; series++) {
        const Text host = factor_key(&panel->unit, series, 0);
        const Text origin = factor_key(&panel->unit, series, 1);
        for (size_t direction = 0; direction < match->directions; direction++) {
            const uint32_t pair = find_pair(match, host, origin, direction);
            const size_t first = direction * match->data->rows;
            if (pair != NO_LEVEL) {
                add_series(match, panel, series, pair, people + first, gap + first);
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
