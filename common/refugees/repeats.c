#include "refugees/repeats.h"

#include "frame/factor.h"

static bool overlap(const Records *records, size_t a, size_t b) {
    return records->listing[SIDE_HOST][a] == records->listing[SIDE_HOST][b] &&
           records->listing[SIDE_ORIGIN][a] == records->listing[SIDE_ORIGIN][b] &&
           records->year[a] == records->year[b] &&
           (records->tally[a].held & records->tally[b].held) != 0;
}

static bool refuse_record(const Table *table, const Records *records, const Gazetteer *gazetteer,
                          size_t record, Error *error) {
    size_t first = 0;
    while (!overlap(records, first, record)) {
        first++;
    }
    return table_error(table, record % table->rows, NO_COLUMN, error,
                       "this row repeats line %zu: people from %s in %s are listed twice for %d, "
                       "and would count twice; keep one of the rows (were two downloads joined?)",
                       table_locate(table, first % table->rows).line,
                       gazetteer->places[records->place[SIDE_ORIGIN][record]].territory.name,
                       gazetteer->places[records->place[SIDE_HOST][record]].territory.name,
                       FIRST_YEAR + (int)records->year[record]);
}

/* Gives the first record that overlaps an earlier one, or the count. */
static size_t find_repeat(const Records *records, const Grouping *by_host, size_t listings,
                          uint16_t (*held)[YEAR_COUNT]) {
    const PlaceId *const origin = records->listing[SIDE_ORIGIN];
    size_t repeat = records->count;
    for (size_t host = 0; host < listings; host++) {
        const uint32_t *const first = by_host->member + by_host->first[host];
        const uint32_t *const end = by_host->member + by_host->first[host + 1];
        for (const uint32_t *at = first; at < end; at++) {
            uint16_t *const types = &held[origin[*at]][records->year[*at]];
            if ((*types & records->tally[*at].held) != 0 && *at < repeat) {
                repeat = *at;
            }
            *types |= records->tally[*at].held;
        }
        for (const uint32_t *at = first; at < end; at++) {
            held[origin[*at]][records->year[*at]] = 0;
        }
    }
    return repeat;
}

bool repeats_refuse(const Table *table, const Records *records, const Gazetteer *gazetteer,
                    Error *error) {
    const size_t listings = gazetteer->place_count + LIMIT_COUNTRIES;
    Arena arena = {0};
    uint32_t *const host = ARENA_ARRAY(&arena, uint32_t, records->count);
    uint16_t(*const held)[YEAR_COUNT] = arena_allocate(&arena, listings, sizeof *held);
    bool ok = !arena.failed || error_memory(error);
    for (size_t i = 0; ok && i < records->count; i++) {
        host[i] = records->tally[i].held != 0 ? records->listing[SIDE_HOST][i] : NO_LEVEL;
    }
    Grouping by_host;
    ok = ok && grouping_build(host, records->count, listings, &arena, &by_host, error);
    const size_t repeat = ok ? find_repeat(records, &by_host, listings, held) : records->count;
    arena_free(&arena);
    return ok &&
           (repeat == records->count || refuse_record(table, records, gazetteer, repeat, error));
}
