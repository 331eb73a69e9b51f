#include "refugees/intake.h"

#include "frame/column.h"
#include "frame/factor.h"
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

static bool refuse_count(const Intake *intake, size_t row, size_t column, Error *error) {
    const char *fault = "not a whole number";
    if (intake->numbers[row] < 0) {
        fault = "negative";
    } else if (intake->numbers[row] > LIMIT_COUNT) {
        fault = "more people than there are";
    }
    return table_error(intake->table, row, column, error,
                       "the count '%.*s' is %s; correct it, or write - for not collected",
                       TEXT_ARGS(text_trim(table_field(intake->table, row, column))), fault);
}

/* A column of counts, and what it is of. A supplement is a type that is summed with refugees: its
   0 does not fill their gap, and its gap does not hide their 0. */
typedef struct {
    size_t column;
    size_t population;
    bool supplement;
} Counted;

static Counted counted_in(size_t column, size_t population, PopulationSet wanted) {
    const bool with_refugees = (wanted & population_bit(POPULATION_REFUGEES)) != 0;
    return (Counted){column, population, with_refugees && population != POPULATION_REFUGEES};
}

/* The column must be the one last read. */
static bool add_count(const Intake *intake, size_t row, Counted of, Tally *tally, Error *error) {
    const double number = intake->numbers[row];
    const uint16_t type = (uint16_t)population_bit(of.population);
    if (number == 0) {
        tally_add(tally, (Tally){.kind = of.supplement ? TALLY_OTHER_TYPES : TALLY_COUNTED});
        return true;
    }
    if (number > 0 && number <= LIMIT_COUNT && number == (double)(int64_t)number) {
        tally_add(tally, (Tally){.people = (int64_t)number, .held = type, .kind = TALLY_COUNTED});
        return true;
    }
    if (!isnan(number)) {
        return refuse_count(intake, row, of.column, error);
    }
    const Text field = text_trim(table_field(intake->table, row, of.column));
    if (text_is(field, "*")) {
        tally_add(tally, (Tally){.redacted = 1, .held = type, .kind = TALLY_COUNTED});
    } else if (!of.supplement) {
        /* A row of one type says nothing of the others. */
        const uint8_t nobody = intake->type != NULL ? TALLY_UNLISTED : TALLY_OTHER_TYPES;
        const bool collected = intake->layout.blank_is_nobody && !text_is(field, "-");
        tally_add(tally, (Tally){.kind = collected ? nobody : TALLY_NOT_COLLECTED});
    }
    return true;
}

static bool add_column(Intake *intake, Counted of, Tally *tallies, Error *error) {
    bool ok = intake_numbers(intake, of.column, error);
    for (size_t row = 0; ok && row < intake->table->rows; row++) {
        ok = add_count(intake, row, of, &tallies[row], error);
    }
    return ok;
}

bool intake_refugees(Intake *intake, size_t column, Tally *tallies, Error *error) {
    return add_column(intake, (Counted){column, POPULATION_REFUGEES, false}, tallies, error);
}

static bool add_typed_rows(Intake *intake, PopulationSet wanted, Error *error) {
    const size_t column = intake->layout.value;
    bool ok = intake_numbers(intake, column, error);
    for (size_t row = 0; ok && row < intake->table->rows; row++) {
        Tally *const tally = &intake->records->tally[row];
        if ((wanted & population_bit(intake->type[row])) != 0) {
            ok =
                add_count(intake, row, counted_in(column, intake->type[row], wanted), tally, error);
        } else if (!isnan(intake->numbers[row]) ||
                   text_is(table_field(intake->table, row, column), "*")) {
            tally->kind = TALLY_OTHER_TYPES;
        }
    }
    return ok;
}

static bool refuse_no_counts(const Intake *intake, PopulationSet wanted, Error *error) {
    for (size_t i = 0; i < intake->records->count; i++) {
        if (intake->records->tally[i].kind == TALLY_COUNTED) {
            return true;
        }
    }
    return error_set(error, "%s: no row has a count of %s; download the file again with them",
                     intake->table->header->source, population_set_list(wanted).text);
}

bool intake_populations(Intake *intake, PopulationSet wanted, Error *error) {
    bool ok = intake->type == NULL || add_typed_rows(intake, wanted, error);
    for (size_t population = 0; ok && population < POPULATION_COUNT; population++) {
        const size_t column = intake->layout.counts[population];
        if (column != NO_COLUMN && (wanted & population_bit(population)) != 0) {
            ok = add_column(intake, counted_in(column, population, wanted), intake->records->tally,
                            error);
        }
    }
    return ok && refuse_no_counts(intake, wanted, error);
}

static bool read_types(Intake *intake, Error *error) {
    const Table *const table = intake->table;
    Arena *const arena = intake->source.arena;
    Factor types;
    if (!factor_build_column(table, intake->layout.type, arena, &types, error)) {
        return false;
    }
    uint8_t *const population = ARENA_ARRAY(arena, uint8_t, types.levels);
    intake->type = ARENA_ARRAY(arena, uint8_t, table->rows);
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t level = 0; level < types.levels; level++) {
        const Text name = factor_key(&types, level, 0);
        population[level] = (uint8_t)population_find(name);
        if (population[level] == POPULATION_COUNT) {
            return table_error(table, types.first_row[level], intake->layout.type, error,
                               "'%.*s' is no population type; write one of %s", TEXT_ARGS(name),
                               population_set_list(~0U).text);
        }
        intake->present |= population_bit(population[level]);
    }
    for (size_t row = 0; row < table->rows; row++) {
        intake->type[row] = population[types.level[row]];
    }
    return true;
}

static bool read_parts(Intake *intake, Error *error) {
    const Table *const table = intake->table;
    ColumnList columns = {ARENA_ARRAY(intake->source.arena, size_t, table->columns), 0};
    for (size_t column = 0; columns.index != NULL && column < table->columns; column++) {
        if (layout_is_breakdown(table->header->names[column])) {
            columns.index[columns.count++] = column;
        }
    }
    Factor parts = {0};
    if (columns.count > 0 && !factor_build(table, columns, intake->source.arena, &parts, error)) {
        return false;
    }
    intake->records->part = parts.level;
    intake->records->parts = parts.levels;
    return true;
}

bool intake_pairs(Intake *intake, Error *error) {
    const Layout *const layout = &intake->layout;
    const RecordSource source = intake->source;
    if (!layout_detect(intake->table, source.gazetteer, &intake->layout, error) ||
        !intake_start(intake, layout->year, 1, error)) {
        return false;
    }
    for (size_t population = 0; population < POPULATION_COUNT; population++) {
        if (layout->counts[population] != NO_COLUMN) {
            intake->present |= population_bit(population);
        }
    }
    return resolve_places(intake->table, layout, source, intake->records, error) &&
           read_parts(intake, error) && (layout->type == NO_COLUMN || read_types(intake, error));
}

/* The R package gives stocks and flows the same column names. But its stocks have 0 for nobody,
   and its flows have no 0 and many blanks. */
bool intake_holds_flows(const Intake *intake) {
    enum { ROWS_THAT_TELL = 100 };
    const Layout *const layout = &intake->layout;
    const size_t columns[] = {layout->counts[POPULATION_REFUGEES],
                              layout->counts[POPULATION_ASYLUM_SEEKERS]};
    if (layout->flows != FLOWS_PERHAPS || columns[0] == NO_COLUMN || columns[1] == NO_COLUMN ||
        (intake->present & population_set_without_flows()) != 0) {
        return layout->flows == FLOWS_ALWAYS;
    }
    const size_t rows = intake->table->rows;
    size_t blanks = 0;
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < COUNT_OF(columns); i++) {
            const Text field = table_field(intake->table, row, columns[i]);
            if (text_is(text_without_point(field), "0")) {
                return false;
            }
            blanks += field_is_missing(field);
        }
    }
    return 2 * blanks >= rows &&
           (rows >= ROWS_THAT_TELL || layout->counts[POPULATION_OIP] != NO_COLUMN);
}
