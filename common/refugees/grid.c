#include "refugees/grid.h"

#include "frame/factor.h"
#include "frame/number.h"

#include <stdio.h>

/* A star stands for this many people where it must be a number. */
enum { STAR_PEOPLE = 2, PIECE_BYTES = 32 };

/* A short text that is copied whole, padding and all: faster than a copy of its own length. */
typedef struct {
    char bytes[PIECE_BYTES];
    size_t length;
} Piece;

typedef struct {
    const Grid *grid;
    Ledger *ledger;
    GridSums *sums;
    Grouping by_host[PLACED_COUNT];
    Piece years[YEAR_COUNT];
    uint8_t grid_years[YEAR_COUNT];
    size_t year_count;
    Tally (*cells)[YEAR_COUNT]; /* of the host at hand, by origin and year */
    Tally (*arrivals)[YEAR_COUNT];
    bool *listed;               /* of each origin: some cell is not empty */
    int64_t excess[YEAR_COUNT]; /* the host's residual less its attributed people */
    Buffer ending;              /* of each row of the pair at hand */
    Buffer out;
} GridWriter;

static void add_piece(Buffer *out, const Piece *piece) {
    memcpy(out->bytes + out->length, piece->bytes, PIECE_BYTES);
    out->length += piece->length;
}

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

typedef enum { ROW_NONE, ROW_MISSING, ROW_REDACTED, ROW_REPORTED, ROW_RESIDUAL } RowKind;

static const Piece STATUSES[] = {[ROW_MISSING] = {"\tmissing", 8},
                                 [ROW_REDACTED] = {"\tredacted", 9},
                                 [ROW_REPORTED] = {"\treported", 9},
                                 [ROW_RESIDUAL] = {"\tresidual", 9}};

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

static void add_people(GridWriter *writer, Tally cell, const State *host, const State *origin,
                       size_t year) {
    const int64_t for_stars = STAR_PEOPLE * (int64_t)cell.redacted;
    if (for_stars > 0) {
        ledger_add(writer->ledger, REASON_REDACTED, host->name, origin->name, year,
                   (Tally){.people = -for_stars, .redacted = cell.redacted});
    }
    writer->sums->people += cell.people + for_stars;
    buffer_add_integer(&writer->out, cell.people + for_stars);
}

static Piece pair_piece(const State *host, const State *origin) {
    Piece piece = {{0}};
    char *end = stpcpy(piece.bytes, host->code);
    *end++ = '\t';
    piece.length = (size_t)(stpcpy(end, origin->code) - piece.bytes);
    return piece;
}

static Text pair_ending(GridWriter *writer, const State *host, const State *origin) {
    Buffer *const ending = &writer->ending;
    ending->length = 0;
    if (writer->grid->names) {
        buffer_printf(ending, "\t%s\t%s", host->name, origin->name);
    }
    return buffer_text(ending);
}

static bool write_pair(GridWriter *writer, StateId host_id, StateId origin_id) {
    const Grid *const grid = writer->grid;
    const State *const host = &grid->system->states[host_id];
    const State *const origin = &grid->system->states[origin_id];
    const bool *const has_host = grid->coverage->has[SIDE_HOST][host_id];
    const bool *const has_origin = grid->coverage->has[SIDE_ORIGIN][origin_id];
    const bool residual = host_id == grid->system->unknown || origin_id == grid->system->unknown;
    const bool listed = writer->listed[origin_id];
    const Piece pair = pair_piece(host, origin);
    const Text ending = pair_ending(writer, host, origin);
    Buffer *const out = &writer->out;
    if (writer->ending.failed ||
        !buffer_reserve(out, writer->year_count * (5 * sizeof(Piece) + ending.length))) {
        return false;
    }
    for (size_t i = 0; i < writer->year_count; i++) {
        const size_t year = writer->grid_years[i];
        const Tally cell = listed ? writer->cells[origin_id][year] : (Tally){0};
        const RowKind kind =
            classify(writer, cell, year, has_host[year] && has_origin[year], residual);
        if (kind != ROW_NONE) {
            add_piece(out, &pair);
            add_piece(out, &writer->years[year]);
            if (kind == ROW_REPORTED || kind == ROW_RESIDUAL) {
                add_people(writer, cell, host, origin, year);
            }
            add_piece(out, &STATUSES[kind]);
            buffer_add(out, ending);
            if (grid->arrivals) {
                const Tally came = writer->arrivals[origin_id][year];
                buffer_add_byte(out, '\t');
                if (came.kind == TALLY_COUNTED) {
                    buffer_add_integer(out, came.people + STAR_PEOPLE * (int64_t)came.redacted);
                }
            }
            out->bytes[out->length++] = '\n';
        }
    }
    return true;
}

static bool write_host(GridWriter *writer, StateId host, Error *error) {
    const Coverage *const coverage = writer->grid->coverage;
    const bool host_in_grid = memchr(coverage->has[SIDE_HOST][host], true, YEAR_COUNT) != NULL;
    gather_host(writer, host);
    for (StateId origin = 0; origin < writer->grid->system->count; origin++) {
        const bool in_grid = host_in_grid && origin != host &&
                             memchr(coverage->has[SIDE_ORIGIN][origin], true, YEAR_COUNT) != NULL;
        if ((in_grid || writer->listed[origin]) && !write_pair(writer, host, origin)) {
            return error_memory(error);
        }
        if (writer->listed[origin]) {
            memset(writer->cells[origin], 0, sizeof *writer->cells);
            memset(writer->arrivals[origin], 0, sizeof *writer->arrivals);
            writer->listed[origin] = false;
        }
    }
    return true;
}

static bool prepare(GridWriter *writer, Arena *arena, Error *error) {
    const Grid *const grid = writer->grid;
    const size_t states = grid->system->count;
    for (size_t year = 0; year < YEAR_COUNT; year++) {
        if (grid->coverage->year[year]) {
            Piece *const piece = &writer->years[year];
            piece->length =
                (size_t)snprintf(piece->bytes, PIECE_BYTES, "\t%zu\t", FIRST_YEAR + year);
            writer->grid_years[writer->year_count++] = (uint8_t)year;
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

bool grid_write(const Grid *grid, Writer *writer, Ledger *ledger, GridSums *sums, Error *error) {
    Arena arena = {0};
    GridWriter grid_writer = {.grid = grid, .ledger = ledger, .sums = sums};
    Buffer *const out = &grid_writer.out;
    buffer_printf(out, "host\torigin\tyear\tvalue\tstatus%s%s\n",
                  grid->names ? "\thost_name\torigin_name" : "",
                  grid->arrivals ? "\tarrivals" : "");
    bool ok = prepare(&grid_writer, &arena, error);
    for (StateId host = 0; ok && host < grid->system->count; host++) {
        ok = write_host(&grid_writer, host, error) && writer_spill(writer, out, error);
    }
    ok = ok && writer_drain(writer, out, error);
    buffer_free(out);
    buffer_free(&grid_writer.ending);
    arena_free(&arena);
    return ok;
}
