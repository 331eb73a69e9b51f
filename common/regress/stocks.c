#include "regress/stocks.h"

#include "frame/number.h"
#include "regress/match.h"

#include <inttypes.h>
#include <stdio.h>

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
    for (Text name; text_split(&rest, ',', &name);) {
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

static bool take_draw(Stocks *stocks, Loader *loader, const TextPart *part, Error *error) {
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
    return panel_columns_find(header, &names, arena, columns, error) &&
           ((columns->unit.count == 2 && columns->time != NO_COLUMN) ||
            error_usage(error, "%s: stocks need two --unit columns, host and origin, and a --time",
                        header->source));
}

static void close_file(Stocks *stocks) {
    table_free(&stocks->ahead.table);
    stocks->ahead = (TextPart){0};
    if (stocks->open) {
        parts_close(&stocks->parts);
    }
    stocks->open = false;
}

static bool follows_replicates(const Stocks *stocks) {
    return stocks->paired && stocks->open && stocks->parts.splitter.replicate_column != NO_COLUMN;
}

static bool open_file(Stocks *stocks, Error *error) {
    if (stocks->open && strcmp(stocks->options->path, "-") == 0) {
        return error_usage(error, "the data's replicates or draws have different rows, so --stocks "
                                  "must be a file that can be read again");
    }
    close_file(stocks);
    stocks->open = true;
    return parts_open(stocks->options->path, &stocks->parts, error);
}

/* Takes the draws of one replicate, and stops at the first part after them. */
static bool read_draws(Stocks *stocks, Loader *loader, const Observer *observer, Error *error) {
    Parts *const parts = &stocks->parts;
    TextPart *const part = &stocks->ahead;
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
        *part = (TextPart){0};
        observer_progress(observer, "draws", stocks->swap.draws, 0);
    }
    return stocks->swap.draws > 0 ||
           error_set(error,
                     "%s: has no stocks for replicate %" PRIu64 ", or not in the data's order",
                     parts->header->source, wanted);
}

static double logarithm(const Stocks *stocks, double people) {
    return people > 0 ? log1p(people / stocks->options->scale) : 0;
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
    Loader loader = {.first = ARENA_ARRAY(&arena, double, slots),
                     .people = ARENA_ARRAY(&arena, double, slots),
                     .gap = ARENA_ARRAY(&arena, uint8_t, slots)};
    const bool ok =
        (!arena.failed || error_memory(error)) &&
        match_prepare(stocks->options, data, stocks->key, stocks->swap.count, &arena, &loader.match,
                      error) &&
        find_panel_columns(stocks->options, stocks->parts.header, &arena, &loader.columns, error) &&
        read_draws(stocks, &loader, observer, error) && spread_draws(stocks, &loader, error);
    buffer_free(&loader.differences);
    arena_free(&arena);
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

bool stocks_join(Stocks *stocks, const TextPart *part, const Observer *observer, Error *error) {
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
        error_append(error, "; name the pair's and the year's columns with --stock-key");
        return false;
    }
    if (stocks->key.count != 3) {
        return error_usage(error, "--stock-key takes three columns: two states and a year");
    }
    stocks->signature = sign_keys(data, stocks->key);
    return name_columns(stocks, data->rows, error) && load(stocks, data, observer, error);
}

static bool report_gap(const Stocks *stocks, const Table *data, size_t column, size_t row,
                       size_t count, Error *error) {
    const size_t *const key = stocks->key.index;
    Text year = table_field(data, row, key[2]);
    char lagged[32];
    double number = 0;
    if (number_parse(year, &number)) {
        snprintf(lagged, sizeof lagged, "%.10g", number - (double)stocks->options->lag);
        year = text_of(lagged);
    }
    return table_error(
        data, row, NO_COLUMN, error,
        "%s has no stock for host %.*s, origin %.*s in %.*s (%zu of the model's rows lack one); %s",
        stocks->options->path, TEXT_ARGS(table_field(data, row, key[column])),
        TEXT_ARGS(table_field(data, row, key[1 - column])), TEXT_ARGS(year), count,
        stocks->gap[column * data->rows + row] == GAP_UNFILLED
            ? "the cell is a gap, so run an imputer on the panel first"
            : "leave such rows out with --absent drop, or map the panel's codes with --alias");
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
        const size_t *const key = stocks->key.index;
        observer_note(observer,
                      "%zu %s dropped for a stock that %s does not have, first the pair "
                      "%.*s, %.*s of %.*s",
                      dropped, dropped == 1 ? "row" : "rows", stocks->parts.header->source,
                      TEXT_ARGS(table_field(data, first, key[0])),
                      TEXT_ARGS(table_field(data, first, key[1])),
                      TEXT_ARGS(table_field(data, first, key[2])));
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
