#include "refugees/intake.h"

#include "frame/column.h"
#include "refugees/resolve.h"

#include <math.h>

/* More people than there are. */
static const double LIMIT_COUNT = 1e10;

static bool drop_tag_row(Intake *intake, size_t year_column, Error *error) {
    const Table *const table = intake->table;
    const Text year = table->rows > 0 ? table_field(table, 0, year_column) : text_of("");
    if (!text_starts_with(year, "#date")) {
        return true;
    }
    uint32_t *const rows = ARENA_ARRAY(intake->source.arena, uint32_t, table->rows);
    if (rows == NULL) {
        return error_memory(error);
    }
    for (uint32_t row = 1; row < table->rows; row++) {
        rows[row - 1] = row;
    }
    intake->table = &intake->untagged;
    return table_select(table, rows, table->rows - 1, &intake->untagged, error);
}

static bool read_years(Intake *intake, size_t column, Error *error) {
    const Table *const table = intake->table;
    NumberStyle style = {.counts = true};
    if (!table_numbers(table, column, &style, intake->numbers, error)) {
        return false;
    }
    for (size_t row = 0; row < table->rows; row++) {
        const double year = intake->numbers[row];
        if (isnan(year)) {
            return table_error(table, row, column, error,
                               "there is no year; add it, or remove the row");
        }
        if (!(year >= FIRST_YEAR && year <= LAST_YEAR) || year != (double)(int)year) {
            return table_error(table, row, column, error,
                               "the year '%.*s' is out of range; it must be a whole number from "
                               "%d to %d",
                               TEXT_ARGS(table_field(table, row, column)), FIRST_YEAR, LAST_YEAR);
        }
        intake->records->year[row] = (uint32_t)(year - FIRST_YEAR);
    }
    return true;
}

bool intake_start(Intake *intake, size_t year_column, size_t per_row, Error *error) {
    if (!drop_tag_row(intake, year_column, error)) {
        return false;
    }
    const size_t rows = intake->table->rows;
    if (rows == 0) {
        return error_set(error, "%s: there are no rows below the header",
                         intake->table->header->source);
    }
    Arena *const arena = intake->source.arena;
    *intake->records = (Records){.count = rows * per_row,
                                 .year = ARENA_ARRAY(arena, uint32_t, rows * per_row),
                                 .tally = ARENA_ARRAY(arena, Tally, rows * per_row)};
    intake->numbers = ARENA_ARRAY(arena, double, rows);
    return (!arena->failed || error_memory(error)) && read_years(intake, year_column, error);
}

bool intake_numbers(Intake *intake, size_t column, Error *error) {
    NumberStyle style = {.counts = true, .marks = "*-"};
    return table_numbers(intake->table, column, &style, intake->numbers, error);
}

bool intake_add_count(const Intake *intake, size_t row, size_t column, bool supplement,
                      Tally *tally, Error *error) {
    const double number = intake->numbers[row];
    if (number >= 0 && number <= LIMIT_COUNT && number == (double)(int64_t)number) {
        const uint8_t kind = supplement && number == 0 ? TALLY_OTHER_TYPES : TALLY_COUNTED;
        tally_add(tally, (Tally){.people = (int64_t)number, .kind = kind});
        return true;
    }
    const Text field = text_trim(table_field(intake->table, row, column));
    if (!isnan(number)) {
        return table_error(intake->table, row, column, error,
                           "the count '%.*s' is %s; correct it, or write - for not collected",
                           TEXT_ARGS(field),
                           number < 0             ? "negative"
                           : number > LIMIT_COUNT ? "more people than there are"
                                                  : "not a whole number");
    }
    if (text_is(field, "*")) {
        tally_add(tally, (Tally){.redacted = 1, .kind = TALLY_COUNTED});
    } else if (!supplement) {
        /* A row of one type says nothing of the others. */
        const uint8_t nobody = intake->type != NULL ? TALLY_UNLISTED : TALLY_OTHER_TYPES;
        const bool collected = intake->layout.blank_is_nobody && !text_is(field, "-");
        tally_add(tally, (Tally){.kind = collected ? nobody : TALLY_NOT_COLLECTED});
    }
    return true;
}

bool intake_add_column(Intake *intake, size_t column, bool supplement, Tally *tallies,
                       Error *error) {
    bool ok = intake_numbers(intake, column, error);
    for (size_t row = 0; ok && row < intake->table->rows; row++) {
        ok = intake_add_count(intake, row, column, supplement, &tallies[row], error);
    }
    return ok;
}

bool intake_pairs(Intake *intake, Error *error) {
    const RecordSource source = intake->source;
    return layout_detect(intake->table->header, &intake->layout, error) &&
           intake_start(intake, intake->layout.year, 1, error) &&
           resolve_places(intake->table, &intake->layout, source.gazetteer, source.observer,
                          source.arena, intake->records->place, error);
}
