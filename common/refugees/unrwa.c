#include "refugees/intake.h"
#include "refugees/repeats.h"
#include "refugees/sources.h"

static PlaceId palestine(const Intake *intake) {
    return gazetteer_find_name(intake->source.gazetteer, text_of("Palestine"));
}

static bool read_unrwa_pairs(Intake *intake, Error *error) {
    const Header *const header = intake->table->header;
    size_t total = NO_COLUMN;
    if (!intake_pairs(intake, error) ||
        !layout_find_column(header, "Total|UNRWA|Palestine refugees under UNRWA's mandate", &total,
                            error)) {
        return false;
    }
    const Place *const places = intake->source.gazetteer->places;
    const char *const origin = places[palestine(intake)].territory.iso3;
    for (size_t row = 0; row < intake->table->rows; row++) {
        if (total == NO_COLUMN ||
            strcmp(places[intake->records->place[SIDE_ORIGIN][row]].territory.iso3, origin) != 0) {
            return table_error(intake->table, row, NO_COLUMN, error,
                               "--unrwa wants UNRWA's counts: a column 'Total' of people from "
                               "Palestine, or a column per host");
        }
    }
    return intake_refugees(intake, total, intake->records->tally, error);
}

/* Each column that is named for a place gives a record per row. */
static bool read_unrwa_hosts(Intake *intake, size_t year, size_t hosts, Error *error) {
    Records *const records = intake->records;
    if (!intake_start(intake, year, hosts, error)) {
        return false;
    }
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        records->place[side] = ARENA_ARRAY(intake->source.arena, PlaceId, records->count);
        records->listing[side] = records->place[side];
    }
    const Table *const table = intake->table;
    const PlaceId origin = palestine(intake);
    bool ok = !intake->source.arena->failed || error_memory(error);
    for (size_t column = 0, first = 0; ok && column < table->columns; column++) {
        const PlaceId host =
            gazetteer_find_name(intake->source.gazetteer, text_of(table->header->names[column]));
        if (host != NO_PLACE) {
            for (size_t row = 0; row < table->rows; row++) {
                records->place[SIDE_HOST][first + row] = host;
                records->place[SIDE_ORIGIN][first + row] = origin;
                records->year[first + row] = records->year[row];
            }
            ok = intake_refugees(intake, column, records->tally + first, error);
            first += table->rows;
        }
    }
    return ok;
}

/* Counts the columns that are named for places, and refuses a host that is misspelt or doubled. */
static bool count_host_columns(const Intake *intake, size_t year, size_t *hosts, Error *error) {
    const Header *const header = intake->table->header;
    const Gazetteer *const gazetteer = intake->source.gazetteer;
    const char *stray = NULL;
    for (size_t column = 0; column < header->columns; column++) {
        const Text name = text_of(header->names[column]);
        if (gazetteer_find_name(gazetteer, name) != NO_PLACE) {
            size_t only = NO_COLUMN;
            if (!header_require(header, name.start, &only, error)) {
                return false;
            }
            ++*hosts;
        } else if (column != year && !name_is_row_number(name.start) &&
                   !text_equal_folded(name, text_of("Total"))) {
            stray = name.start;
        }
    }
    if (*hosts == 0 || stray == NULL) {
        return true;
    }
    return error_set(error, "%s: column '%s' is no known host%s; rename or remove it",
                     header->source, stray, gazetteer_hint(gazetteer, text_of(stray)).text);
}

bool unrwa_read(const Table *table, RecordSource source, Records *records, Error *error) {
    Intake intake = {.table = table, .source = source, .records = records};
    size_t year = NO_COLUMN;
    size_t hosts = 0;
    const bool ok = layout_find_column(table->header, "Year", &year, error) &&
                    (year == NO_COLUMN || count_host_columns(&intake, year, &hosts, error)) &&
                    (hosts > 0 ? read_unrwa_hosts(&intake, year, hosts, error)
                               : read_unrwa_pairs(&intake, error)) &&
                    repeats_refuse(intake.table, records, source.gazetteer, error);
    table_free(&intake.untagged);
    return ok;
}
