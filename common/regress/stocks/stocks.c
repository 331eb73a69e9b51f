#include "regress/stocks/stocks.h"

#include "frame/styled.h"
#include "regress/stocks/match.h"
#include "stats/elementary.h"

#include <inttypes.h>

/* Later draws are kept as their differences from the first. */
typedef struct {
    uint32_t slot;
    uint32_t draw;
    double people;
} Difference;

typedef struct {
    Match match;
    PanelColumns columns;
    double *first;  /* people, by slot */
    double *people; /* likewise, of the draw in hand */
    uint8_t *gap;
    Buffer differences;
} Loader;

static bool name_columns(Stocks *stocks, size_t rows, Error *error) {
    Swap *const swap = &stocks->swap;
    Text rest = text_of(stocks->options->columns);
    const bool one_state = stocks->key.count == 2;
    for (Text name; !(one_state && swap->count == 1) && text_split(&rest, ',', &name);) {
        name = text_trim(name);
        if (swap->count == SWAP_MOST_COLUMNS || name.length == 0) {
            return error_usage(error, "--stock-columns takes one name or two");
        }
        swap->columns[swap->count++] =
            (Supplied){arena_string(&stocks->arena, name.start, name.length),
                       ARENA_ARRAY(&stocks->arena, double, rows)};
    }
    stocks->gap = ARENA_ARRAY(&stocks->arena, uint8_t, (swap->count * rows));
    swap->place = ARENA_ARRAY(&stocks->arena, uint32_t, rows);
    return !stocks->arena.failed || error_memory(error);
}

static bool take_draw(Stocks *stocks, Loader *loader, const Part *part, Error *error) {
    const uint32_t draw = (uint32_t)stocks->swap.draws++;
    if (draw == 0) {
        return match_draw(&loader->match, &part->table, &loader->columns, loader->first,
                          stocks->gap, error);
    }
    if (!match_draw(&loader->match, &part->table, &loader->columns, loader->people, loader->gap,
                    error)) {
        return false;
    }
    const size_t slots = stocks->swap.count * loader->match.data->rows;
    for (uint32_t slot = 0; slot < slots; slot++) {
        if (loader->gap[slot] != GAP_NONE) {
            stocks->gap[slot] = loader->gap[slot];
        } else if (loader->people[slot] != loader->first[slot]) {
            const Difference difference = {slot, draw, loader->people[slot]};
            buffer_add(&loader->differences, (Text){(const char *)&difference, sizeof difference});
        }
    }
    return !loader->differences.failed || error_memory(error);
}

static bool find_panel_columns(const StockOptions *options, const Header *header, Arena *arena,
                               PanelColumns *columns, Error *error) {
    ColumnNames names = options->panel;
    names.counts = COUNTS_YES;
    const bool by_host = header_find(header, "host") != NO_COLUMN;
    if (names.unit == NULL && by_host != (header_find(header, "origin") != NO_COLUMN)) {
        names.unit = by_host ? "host" : "origin";
    }
    if (!panel_columns_find(header, &names, arena, columns, error)) {
        return false;
    }
    const size_t states = columns->unit.count;
    return ((states == 1 || states == 2) && columns->time != NO_COLUMN) ||
           error_usage(error,
                       "%s: stocks need a --time, and as their --unit a host and an origin or one "
                       "country",
                       header->source);
}

static void close_file(Stocks *stocks) {
    table_free(&stocks->ahead.table);
    stocks->ahead = (Part){0};
    if (stocks->open) {
        parts_close(&stocks->parts);
    }
    stocks->open = false;
}

static bool follows_replicates(const Stocks *stocks) {
    return stocks->paired && stocks->open && stocks->parts.replicate_column != NO_COLUMN;
}

static bool open_file(Stocks *stocks, Error *error) {
    Input *const input = stocks->options->input;
    const bool again = stocks->open;
    close_file(stocks);
    if (again && !input->rewind(input, error)) {
        error_prefix(error, "the data's replicates or draws have different rows, so --stocks is "
                            "read for each");
        return false;
    }
    stocks->open = true;
    parts_open(input, &stocks->parts);
    return true;
}

/* Takes the draws of one replicate, and stops at the first part after them. */
static bool read_draws(Stocks *stocks, Loader *loader, const Observer *observer, Error *error) {
    Parts *const parts = &stocks->parts;
    Part *const part = &stocks->ahead;
    const bool follows = follows_replicates(stocks);
    uint64_t wanted = stocks->replicate;
    while (part->table.rows > 0 || !parts_done(parts)) {
        if (part->table.rows == 0 && !parts_next(parts, part, error)) {
            return false;
        }
        wanted = follows || stocks->swap.draws > 0 ? wanted : part->replicate;
        if (part->replicate != wanted && stocks->swap.draws > 0) {
            return follows || error_set(error, "%s: has several replicates, but the data have none",
                                        parts->header->source);
        }
        if (part->replicate == wanted && !parts_is_original(parts, part) &&
            !take_draw(stocks, loader, part, error)) {
            return false;
        }
        table_free(&part->table);
        *part = (Part){0};
        if (!observer_progress(observer, "draws", stocks->swap.draws, 0)) {
            return error_cancelled(error);
        }
    }
    return stocks->swap.draws > 0 ||
           error_set(error,
                     "%s: has no stocks for replicate %" PRIu64 ", or not in the data's order",
                     parts->header->source, wanted);
}

static double logarithm(const Stocks *stocks, double people) {
    return people > 0 ? math_log1p(people / stocks->options->scale) : 0;
}

/* Gives each row that differs between draws a place, and all its draws. */
static bool spread_draws(Stocks *stocks, const Loader *loader, Error *error) {
    Swap *const swap = &stocks->swap;
    const size_t rows = loader->match.data->rows;
    const Difference *const differences = (const void *)loader->differences.bytes;
    const size_t count = loader->differences.length / sizeof(Difference);
    for (size_t i = 0; i < count; i++) {
        swap->place[differences[i].slot % rows] = 1;
    }
    for (size_t row = 0; row < rows; row++) {
        swap->place[row] = swap->place[row] != 0 ? (uint32_t)swap->doubtful++ : NO_LEVEL;
    }
    swap->drawn = ARENA_ARRAY(&stocks->arena, double, (swap->count * swap->draws * swap->doubtful));
    if (stocks->arena.failed) {
        return error_memory(error);
    }
    for (size_t slot = 0; slot < swap->count * rows; slot++) {
        const size_t row = slot % rows;
        const double value =
            stocks->gap[slot] == GAP_NONE ? logarithm(stocks, loader->first[slot]) : NAN;
        swap->columns[slot / rows].values[row] = value;
        for (size_t draw = 0; swap_doubts(swap, row) && draw < swap->draws; draw++) {
            swap_drawn(swap, slot / rows, draw)[swap->place[row]] = value;
        }
    }
    for (size_t i = 0; i < count; i++) {
        const size_t column = differences[i].slot / rows;
        const size_t row = differences[i].slot % rows;
        const double value = logarithm(stocks, differences[i].people);
        double *const drawn = &swap_drawn(swap, column, differences[i].draw)[swap->place[row]];
        swap->columns[column].values[row] += (value - *drawn) / (double)swap->draws;
        *drawn = value;
    }
    return true;
}

static bool load(Stocks *stocks, const Table *data, const Observer *observer, Error *error) {
    Arena arena = {0};
    const size_t slots = stocks->swap.count * data->rows;
    Loader loader = {.match = {.form = stocks->time, .time = stocks->times},
                     .first = ARENA_ARRAY(&arena, double, slots),
                     .people = ARENA_ARRAY(&arena, double, slots),
                     .gap = ARENA_ARRAY(&arena, uint8_t, slots)};
    const bool ok =
        (!arena.failed || error_memory(error)) &&
        find_panel_columns(stocks->options, stocks->parts.header, &arena, &loader.columns, error) &&
        match_prepare(stocks->options, data, stocks->key, loader.columns.unit.count,
                      stocks->swap.count, &arena, &loader.match, error) &&
        read_draws(stocks, &loader, observer, error) && spread_draws(stocks, &loader, error);
    stocks->totals = loader.columns.unit.count == 1;
    buffer_free(&loader.differences);
    arena_free(&arena);
    return ok;
}

/* A row may lack its time, and then has no stock. */
static bool read_times(Stocks *stocks, const Table *data, Error *error) {
    const size_t column = stocks->key.index[stocks->key.count - 1];
    const Column *const spellings = &data->column[column];
    uint32_t *const rows = ARENA_ARRAY(&stocks->arena, uint32_t, spellings->entries);
    uint32_t *const place_after = ARENA_ARRAY(&stocks->arena, uint32_t, spellings->entries);
    double *const times = ARENA_ARRAY(&stocks->arena, double, spellings->entries);
    stocks->times = ARENA_ARRAY(&stocks->arena, double, data->rows);
    if (stocks->arena.failed) {
        return error_memory(error);
    }
    uint32_t count = 0;
    for (uint32_t row = 0; row < data->rows; row++) {
        const uint32_t code = column_code(spellings, row);
        if (place_after[code] == 0 && !field_is_missing(column_entry(spellings, code))) {
            rows[count] = row;
            place_after[code] = ++count;
        }
    }
    Table dated;
    const bool ok = table_select(data, rows, count, &dated, error) &&
                    table_times(&dated, column, &stocks->time, times, error);
    for (size_t row = 0; ok && row < data->rows; row++) {
        const uint32_t after = place_after[column_code(spellings, row)];
        stocks->times[row] = after == 0 ? NAN
                                        : times[column_code(&dated.column[column], after - 1)] -
                                              (double)stocks->options->lag;
    }
    table_free(&dated);
    return ok;
}

static uint64_t sign_keys(const Table *data, ColumnList key) {
    uint64_t signature = 0;
    for (size_t row = 0; row < data->rows; row++) {
        for (size_t part = 0; part < key.count; part++) {
            signature = text_hash(table_field(data, row, key.index[part]), signature);
        }
    }
    return signature;
}

bool stocks_join(Stocks *stocks, const Part *part, const Observer *observer, Error *error) {
    const Table *const data = &part->table;
    const bool advances = follows_replicates(stocks) && part->replicate != stocks->replicate;
    if (!advances && stocks->open && stocks->signature == sign_keys(data, stocks->key)) {
        return true;
    }
    if (!advances && !open_file(stocks, error)) {
        return false;
    }
    arena_free(&stocks->arena);
    stocks->swap = (Swap){0};
    stocks->replicate = part->replicate;
    if (!header_require_list(data->header, stocks->options->key, &stocks->arena, &stocks->key,
                             error)) {
        error_append(error, "; name the states' and the year's columns with --stock-key");
        return false;
    }
    if (stocks->key.count != 2 && stocks->key.count != 3) {
        return error_usage(error, "--stock-key takes one state or two, and a time");
    }
    stocks->signature = sign_keys(data, stocks->key);
    return name_columns(stocks, data->rows, error) && read_times(stocks, data, error) &&
           load(stocks, data, observer, error);
}

static bool report_gap(const Stocks *stocks, const Table *data, size_t column, size_t row,
                       size_t count, Error *error) {
    const ColumnList key = stocks->key;
    (void)table_error(data, row, NO_COLUMN, error, "%s has no stock for %s%.*s",
                      stocks->parts.header->source, stocks->totals ? "" : "host ",
                      TEXT_ARGS(table_field(data, row, key.index[column])));
    if (!stocks->totals) {
        error_append(error, ", origin %.*s",
                     TEXT_ARGS(table_field(data, row, key.index[1 - column])));
    }
    char room[TIME_BYTES];
    const Text time = isnan(stocks->times[row])
                          ? text_of("a missing year")
                          : time_write(&stocks->time, stocks->times[row], room);
    error_append(error, " in %.*s (%zu of the model's rows lack one); %s", TEXT_ARGS(time), count,
                 stocks->gap[column * data->rows + row] == GAP_UNFILLED
                     ? "the cell is a gap, so run an imputer on the panel first"
                     : "leave such rows out with --absent drop, or map the panel's codes with "
                       "--alias");
    return false;
}

static bool is_in_formula(const Frame *frame, const double *values) {
    bool found = false;
    for (size_t i = 0; i < frame->formula->variable_count; i++) {
        found |= frame->variables[i].values == values;
    }
    return found;
}

static void drop_absent(const Stocks *stocks, const Frame *frame, const Observer *observer,
                        bool *keep) {
    const Table *const data = frame->table;
    size_t dropped = 0;
    size_t first = data->rows;
    for (size_t column = 0; column < stocks->swap.count; column++) {
        const bool used = is_in_formula(frame, stocks->swap.columns[column].values);
        for (size_t row = 0; used && row < data->rows; row++) {
            if (keep[row] && stocks->gap[column * data->rows + row] == GAP_ABSENT) {
                keep[row] = false;
                dropped++;
                first = row < first ? row : first;
            }
        }
    }
    if (dropped > 0) {
        observer_note(observer,
                      "%zu row%s dropped for a stock that %s does not have, first line %zu",
                      dropped, plural_ending(dropped), stocks->parts.header->source,
                      table_locate(data, first).line);
    }
}

bool stocks_require(const Stocks *stocks, const Frame *frame, const Observer *observer, bool *keep,
                    Error *error) {
    const Swap *const swap = &stocks->swap;
    if (stocks->options->absent == STOCKS_DROP) {
        drop_absent(stocks, frame, observer, keep);
    }
    bool used = false;
    for (size_t column = 0; column < swap->count; column++) {
        const double *const values = swap->columns[column].values;
        const bool in_formula = is_in_formula(frame, values);
        size_t lacking = 0;
        size_t first = 0;
        for (size_t row = 0; in_formula && row < frame->table->rows; row++) {
            if (keep[row] && isnan(values[row]) && lacking++ == 0) {
                first = row;
            }
        }
        if (lacking > 0) {
            return report_gap(stocks, frame->table, column, first, lacking, error);
        }
        used |= in_formula;
    }
    return used || error_usage(error,
                               "--stocks gives %s, which the formula does not use; name its "
                               "columns with --stock-columns",
                               stocks->options->columns);
}

void stocks_free(Stocks *stocks) {
    close_file(stocks);
    arena_free(&stocks->arena);
}
