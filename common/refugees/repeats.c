#include "refugees/repeats.h"

#include "frame/factor.h"

static bool share_host(const Records *records, size_t a, size_t b) {
    return records->listing[SIDE_HOST][a] == records->listing[SIDE_HOST][b] &&
           (records->part == NULL || records->part[a] == records->part[b]);
}

static bool overlap(const Records *records, size_t a, size_t b) {
    return share_host(records, a, b) &&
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

/* Gives the first record that overlaps an earlier one, or the count. In `order`, those that share a
   host are together. */
static size_t find_repeat(const Records *records, const uint32_t *order,
                          uint16_t (*held)[YEAR_COUNT]) {
    const PlaceId *const origin = records->listing[SIDE_ORIGIN];
    const uint32_t *const end = order + records->count;
    size_t repeat = records->count;
    for (const uint32_t *at = order; at < end;) {
        const uint32_t *first = at;
        for (; at < end && share_host(records, *first, *at); at++) {
            uint16_t *const types = &held[origin[*at]][records->year[*at]];
            if ((*types & records->tally[*at].held) != 0 && *at < repeat) {
                repeat = *at;
            }
            *types |= records->tally[*at].held;
        }
        for (; first < at; first++) {
            held[origin[*first]][records->year[*first]] = 0;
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
    for (size_t i = 0; host != NULL && i < records->count; i++) {
        host[i] = records->listing[SIDE_HOST][i];
    }
    Grouping by_host = {0};
    if (!arena.failed && records->part != NULL) {
        by_host.member =
            order_by_two(host, listings, records->part, records->parts, records->count, &arena);
    } else if (!arena.failed) {
        (void)grouping_build(host, records->count, listings, &arena, &by_host, error);
    }
    const bool ordered = by_host.member != NULL;
    const size_t repeat = ordered ? find_repeat(records, by_host.member, held) : 0;
    arena_free(&arena);
    if (!ordered) {
        return error_memory(error);
    }
    return repeat == records->count || refuse_record(table, records, gazetteer, repeat, error);
}
