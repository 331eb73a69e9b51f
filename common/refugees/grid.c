#include "refugees/grid.h"

#include "frame/factor.h"

/* A star stands for this many people where it must be a number. */
enum { STAR_PEOPLE = 2, PIECE_ROWS = 1 << 16 };

enum { HOST, ORIGIN, YEAR, VALUE, STATUS, HOST_NAME, ORIGIN_NAME };

typedef enum { ROW_MISSING, ROW_REDACTED, ROW_REPORTED, ROW_RESIDUAL, ROW_NONE } RowKind;

static const char *const STATUSES[ROW_NONE] = {"missing", "redacted", "reported", "residual"};

typedef struct {
    const Grid *grid;
    Ledger *ledger;
    GridSums *sums;
    Grouping by_host[PLACED_COUNT];
    uint8_t years[YEAR_COUNT]; /* those of the grid */
    size_t year_count;
    Tally (*cells)[YEAR_COUNT]; /* of the host at hand, by origin and year */
    Tally (*arrivals)[YEAR_COUNT];
    bool *listed;                   /* of each origin: some cell is not empty */
    int64_t excess[YEAR_COUNT];     /* the host's residual less its attributed people */
    Table piece;                    /* the rows that wait to be written */
    uint32_t year_code[YEAR_COUNT]; /* in the piece's column; NO_LEVEL until it has a row */
} GridWriter;

static void gather_host(GridWriter *writer, StateId host) {
    const StateSystem *const system = writer->grid->system;
    memset(writer->excess, 0, sizeof writer->excess);
    for (size_t i = 0; i < PLACED_COUNT; i++) {
        const Records *const records = writer->grid->placed[i].records;
        const Grouping *const by_host = &writer->by_host[i];
        for (uint32_t at = by_host->first[host]; at < by_host->first[host + 1]; at++) {
            const uint32_t record = by_host->member[at];
            const uint32_t year = records->year[record];
            const StateId origin = system->counted[records->place[SIDE_ORIGIN][record]][year];
            const Tally tally = records->tally[record];
            writer->listed[origin] = true;
            if (i == PLACED_FLOWS) {
                tally_add(&writer->arrivals[origin][year], tally);
                continue;
            }
            tally_add(&writer->cells[origin][year], tally);
            writer->excess[year] += origin == system->unknown ? tally.people : -tally.people;
        }
    }
}

static RowKind classify(GridWriter *writer, Tally cell, size_t year, bool in_grid, bool residual) {
    if (cell.kind == TALLY_UNLISTED || cell.kind == TALLY_NOT_COLLECTED) {
        return in_grid ? ROW_MISSING : ROW_NONE;
    }
    if (residual) {
        return ROW_RESIDUAL;
    }
    if (cell.people == 0 && cell.redacted > 0) {
        return ROW_REDACTED;
    }
    if (cell.people == 0 && writer->grid->doubt_zeros && writer->excess[year] > 0) {
        writer->sums->doubted_zeros++;
        return ROW_MISSING;
    }
    return ROW_REPORTED;
}

static void set_people(Column *column, size_t row, Tally cell) {
    const int64_t people = cell.people + STAR_PEOPLE * (int64_t)cell.redacted;
    column_set(column, row, column_enter_number(column, (double)people));
}

static void count_people(GridWriter *writer, Tally cell, const State *host, const State *origin,
                         size_t year) {
    const int64_t for_stars = STAR_PEOPLE * (int64_t)cell.redacted;
    if (for_stars > 0) {
        ledger_add(writer->ledger, REASON_REDACTED, host->name, origin->name, year,
                   (Tally){.people = -for_stars, .redacted = cell.redacted});
    }
    writer->sums->people += cell.people + for_stars;
}

static void add_run(Column *column, const char *text, size_t count) {
    column_add(column, column_enter(column, text_of(text)), count);
}

/* Adds the rows of a pair as gaps, which most of them stay. */
static void add_gaps(GridWriter *writer, const State *host, const State *origin,
                     const uint8_t *years, size_t count) {
    Table *const piece = &writer->piece;
    Column *const column = piece->column;
    add_run(&column[HOST], host->code, count);
    add_run(&column[ORIGIN], origin->code, count);
    add_run(&column[VALUE], "", count);
    add_run(&column[STATUS], STATUSES[ROW_MISSING], count);
    if (writer->grid->names) {
        add_run(&column[HOST_NAME], host->name, count);
        add_run(&column[ORIGIN_NAME], origin->name, count);
    }
    if (writer->grid->arrivals) {
        add_run(&column[piece->columns - 1], "", count);
    }
    column_add(&column[YEAR], 0, count);
    for (size_t i = 0; i < count; i++) {
        if (writer->year_code[years[i]] == NO_LEVEL) {
            writer->year_code[years[i]] = column_enter_number(&column[YEAR], FIRST_YEAR + years[i]);
        }
    }
    Column year = column[YEAR]; /* a copy, which the compiler can keep in registers */
    for (size_t i = 0, row = piece->rows; i < count; i++) {
        column_set(&year, row + i, writer->year_code[years[i]]);
    }
    piece->rows += count;
}

static void add_pair(GridWriter *writer, StateId host_id, StateId origin_id) {
    const Grid *const grid = writer->grid;
    const State *const host = &grid->system->states[host_id];
    const State *const origin = &grid->system->states[origin_id];
    const bool *const has_host = grid->coverage->has[SIDE_HOST][host_id];
    const bool *const has_origin = grid->coverage->has[SIDE_ORIGIN][origin_id];
    const bool residual = host_id == grid->system->unknown || origin_id == grid->system->unknown;
    const Tally *const cells = writer->cells[origin_id];
    uint8_t years[YEAR_COUNT];
    uint8_t kinds[YEAR_COUNT];
    size_t count = 0;
    const bool listed = writer->listed[origin_id];
    for (size_t i = 0; !listed && i < writer->year_count; i++) {
        const uint8_t year = years[count] = writer->years[i];
        count += (size_t)(has_host[year] & has_origin[year]);
    }
    for (size_t i = 0; listed && i < writer->year_count; i++) {
        const uint8_t year = years[count] = writer->years[i];
        kinds[count] = (uint8_t)classify(writer, cells[year], year,
                                         has_host[year] && has_origin[year], residual);
        count += kinds[count] != ROW_NONE;
    }
    if (count == 0) {
        return;
    }
    Column *const column = writer->piece.column;
    const size_t first = writer->piece.rows;
    add_gaps(writer, host, origin, years, count);
    for (size_t i = 0; listed && i < count; i++) {
        if (kinds[i] != ROW_MISSING) {
            column_set(&column[STATUS], first + i,
                       column_enter(&column[STATUS], text_of(STATUSES[kinds[i]])));
        }
        if (kinds[i] == ROW_REPORTED || kinds[i] == ROW_RESIDUAL) {
            set_people(&column[VALUE], first + i, cells[years[i]]);
            count_people(writer, cells[years[i]], host, origin, years[i]);
        }
        if (writer->arrivals[origin_id][years[i]].kind == TALLY_COUNTED) {
            set_people(&column[writer->piece.columns - 1], first + i,
                       writer->arrivals[origin_id][years[i]]);
        }
    }
}

static void add_host(GridWriter *writer, StateId host) {
    const Coverage *const coverage = writer->grid->coverage;
    const bool host_in_grid = memchr(coverage->has[SIDE_HOST][host], true, YEAR_COUNT) != NULL;
    gather_host(writer, host);
    for (StateId origin = 0; origin < writer->grid->system->count; origin++) {
        const bool in_grid = host_in_grid && origin != host &&
                             memchr(coverage->has[SIDE_ORIGIN][origin], true, YEAR_COUNT) != NULL;
        if (in_grid || writer->listed[origin]) {
            add_pair(writer, host, origin);
        }
        if (writer->listed[origin]) {
            memset(writer->cells[origin], 0, sizeof *writer->cells);
            memset(writer->arrivals[origin], 0, sizeof *writer->arrivals);
            writer->listed[origin] = false;
        }
    }
}

static bool start_piece(GridWriter *writer, Error *error) {
    const Grid *const grid = writer->grid;
    Table *const piece = &writer->piece;
    memset(writer->year_code, UINT8_MAX, sizeof writer->year_code);
    table_free(piece);
    if (!table_start_named(piece, "host,origin,year,value,status", error)) {
        return false;
    }
    piece->column[HOST].type = piece->column[ORIGIN].type = grid->code_type;
    piece->column[YEAR].type = piece->column[VALUE].type = COLUMN_NUMBER;
    piece->column[STATUS].type = COLUMN_TEXT;
    if (grid->names) {
        table_insert_column(piece, HOST_NAME, "host_name")->type = COLUMN_TEXT;
        table_insert_column(piece, ORIGIN_NAME, "origin_name")->type = COLUMN_TEXT;
    }
    if (grid->arrivals) {
        table_insert_column(piece, piece->columns, "arrivals")->type = COLUMN_NUMBER;
    }
    return table_check(piece, error);
}

static bool prepare(GridWriter *writer, Arena *arena, Error *error) {
    const Grid *const grid = writer->grid;
    const size_t states = grid->system->count;
    for (size_t year = 0; year < YEAR_COUNT; year++) {
        if (grid->coverage->year[year]) {
            writer->years[writer->year_count++] = (uint8_t)year;
        }
    }
    writer->cells = arena_allocate(arena, states, sizeof *writer->cells);
    writer->arrivals = arena_allocate(arena, states, sizeof *writer->arrivals);
    writer->listed = ARENA_ARRAY(arena, bool, states);
    bool ok = !arena->failed || error_memory(error);
    for (size_t i = 0; ok && i < PLACED_COUNT; i++) {
        ok = grouping_build(grid->placed[i].host, grid->placed[i].records->count, states, arena,
                            &writer->by_host[i], error);
    }
    return ok;
}

bool grid_write(const Grid *grid, Output *output, Ledger *ledger, GridSums *sums, Error *error) {
    Arena arena = {0};
    GridWriter writer = {.grid = grid, .ledger = ledger, .sums = sums};
    bool ok = prepare(&writer, &arena, error) && start_piece(&writer, error);
    for (StateId host = 0; ok && host < grid->system->count; host++) {
        add_host(&writer, host);
        if (writer.piece.rows >= PIECE_ROWS) {
            ok = output_write(output, &writer.piece, error) && start_piece(&writer, error);
        }
    }
    ok = ok && output_write(output, &writer.piece, error);
    table_free(&writer.piece);
    arena_free(&arena);
    return ok;
}
