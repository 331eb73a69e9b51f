#include "panel/totals/pairs.h"

#include "base/sort.h"
#include "frame/styled.h"

/* 2, 02 and 2.0 are one code. */
static Text plain_code(Text field) {
    Text code = text_without_point(text_trim(field));
    while (code.length > 1 && code.start[0] == '0' && text_is_digits(code)) {
        code = text_after(code, 1);
    }
    return code;
}

/* The file's columns. A pair holds in one year, in a spell of years, or always. */
typedef struct {
    size_t side[2];
    size_t year;
    size_t spell[2];
} PairColumns;

/* Finds the first two names that the header has both of; NO_COLUMN if there are none. */
static bool find_two(const Header *header, const char *const (*names)[2], size_t count,
                     size_t columns[2]) {
    for (size_t i = 0; i < count; i++) {
        columns[0] = header_find(header, names[i][0]);
        columns[1] = header_find(header, names[i][1]);
        if (columns[0] != NO_COLUMN && columns[1] != NO_COLUMN) {
            return true;
        }
    }
    columns[0] = columns[1] = NO_COLUMN;
    return false;
}

static bool find_columns(const Header *header, const char *time, PairColumns *columns,
                         Error *error) {
    /* Ours, and those of the Correlates of War's and Gleditsch and Ward's dyads. */
    static const char *const SIDES[][2] = {
        {"host", "origin"}, {"ccode1", "ccode2"}, {"gwcode1", "gwcode2"}, {"state1no", "state2no"}};
    static const char *const SPELLS[][2] = {
        {"start", "end"}, {"begin", "end"}, {"stdate", "enddate"}, {"styear", "endyear"}};
    columns->year = header_find(header, time);
    if (columns->year == NO_COLUMN) {
        columns->year = header_find(header, "year");
    }
    find_two(header, SPELLS, COUNT_OF(SPELLS), columns->spell);
    return find_two(header, SIDES, COUNT_OF(SIDES), columns->side) ||
           error_set(
               error,
               "%s: --pairs needs the columns host and origin, or ccode1 and ccode2; rename them",
               header->source);
}

static bool put_code(const Table *file, size_t row, size_t column, Table *listed, Error *error) {
    const Text code = plain_code(table_field(file, row, column));
    table_put(listed, code);
    return !field_is_missing(code) ||
           table_error(file, row, column, error, "is missing; fill it in, or remove the row");
}

static bool put_sides(const Table *file, size_t row, const PairColumns *columns, Table *listed,
                      Error *error) {
    return put_code(file, row, columns->side[PAIR_HOST], listed, error) &&
           put_code(file, row, columns->side[PAIR_ORIGIN], listed, error);
}

/* A spell counts in every year that it touches. One without an end goes on. */
static bool put_spell(const Table *file, size_t row, const PairColumns *columns, Table *listed,
                      Error *error) {
    enum { DIGITS = 4, EARLIEST = 1800, LATEST = 2100 };
    uint32_t years[2];
    for (size_t end = 0; end < COUNT_OF(years); end++) {
        const Text date = text_trim(table_field(file, row, columns->spell[end]));
        years[end] = date.length >= DIGITS ? text_plain_number((Text){date.start, DIGITS}) : 0;
        if (end == 1 && field_is_missing(date)) {
            years[end] = LATEST;
        }
        if (years[end] < EARLIEST || years[end] > LATEST) {
            return table_error(
                file, row, columns->spell[end], error,
                "'%.*s' does not start with a year from %d to %d; write 1990 or 1990-10-03",
                TEXT_ARGS(date), EARLIEST, LATEST);
        }
    }
    bool ok = true;
    for (uint32_t year = years[0]; ok && year <= years[1]; year++) {
        ok = put_sides(file, row, columns, listed, error);
        table_put_number(listed, year);
    }
    return ok && table_check_size(file->header->source, 0, listed->rows, PAIR_PARTS, error);
}

static bool list_pairs(const Table *file, const PairColumns *columns, Pairs *pairs, Error *error) {
    const bool spells = columns->year == NO_COLUMN && columns->spell[0] != NO_COLUMN;
    Table *const listed = &pairs->listed;
    pairs->parts = spells || columns->year != NO_COLUMN ? PAIR_PARTS : 2;
    bool ok =
        table_start_named(listed, pairs->parts == 2 ? "host,origin" : "host,origin,year", error);
    for (size_t row = 0; ok && row < file->rows; row++) {
        if (spells) {
            ok = put_spell(file, row, columns, listed, error);
        } else {
            ok = put_sides(file, row, columns, listed, error) &&
                 (columns->year == NO_COLUMN || put_code(file, row, columns->year, listed, error));
        }
    }
    return ok && table_check(listed, error);
}

static bool any_pair_goes_both_ways(const Pairs *pairs) {
    for (size_t row = 0; row < pairs->listed.rows; row++) {
        const Text reverse[] = {table_field(&pairs->listed, row, PAIR_ORIGIN),
                                table_field(&pairs->listed, row, PAIR_HOST),
                                table_field(&pairs->listed, row, pairs->parts - 1)};
        if (factor_find(&pairs->whole, reverse) != NO_LEVEL) {
            return true;
        }
    }
    return false;
}

bool pairs_read(const Table *file, const Header *data, const char *time, const Observer *observer,
                Pairs *pairs, Error *error) {
    const char *const source = file->header->source;
    PairColumns columns;
    if (!find_columns(file->header, time, &columns, error)) {
        return false;
    }
    Table *const listed = &pairs->listed;
    bool ok = list_pairs(file, &columns, pairs, error) &&
              factor_build(listed, columns_from(0, pairs->parts, &listed->arena), &listed->arena,
                           &pairs->whole, error);
    for (size_t part = 0; ok && part < pairs->parts; part++) {
        const char *const name = part == PAIR_YEAR ? time : listed->header->names[part];
        ok = header_require(data, name, &pairs->data[part], error) &&
             factor_build_column(listed, part, &listed->arena, &pairs->part[part], error);
    }
    if (ok && pairs->parts == 2 && file->columns > 2) {
        observer_note(observer, "%s has no column year, so each of its pairs counts in all years",
                      source);
    }
    if (ok && !any_pair_goes_both_ways(pairs)) {
        observer_note(observer,
                      "%s lists no pair both ways, so only people from its %s in its %s are summed",
                      source, file->header->names[columns.side[PAIR_ORIGIN]],
                      file->header->names[columns.side[PAIR_HOST]]);
    }
    return ok;
}

static bool is_known(const Pairs *pairs, size_t part, Text field) {
    const Text code = plain_code(field);
    return factor_find(&pairs->part[part], &code) != NO_LEVEL;
}

/* For each entry of one of the data's columns, whether the list has it. NULL if memory ran out. */
static const bool *find_known(const Pairs *pairs, size_t part, Table *data) {
    const Column *const column = &data->column[pairs->data[part]];
    bool *const known = ARENA_ARRAY(&data->arena, bool, column->entries);
    for (size_t code = 0; known != NULL && code < column->entries; code++) {
        known[code] = is_known(pairs, part, column_entry(column, code));
    }
    return known;
}

bool pairs_judge(const Pairs *pairs, Table *data, uint8_t *verdict, Error *error) {
    const bool *const has_year =
        pairs->parts == PAIR_PARTS ? find_known(pairs, PAIR_YEAR, data) : NULL;
    if (data->arena.failed) {
        return error_memory(error);
    }
    for (size_t row = 0; row < data->rows; row++) {
        if (has_year != NULL &&
            !has_year[column_code(&data->column[pairs->data[PAIR_YEAR]], row)]) {
            verdict[row] = PAIR_OTHER_YEAR;
            continue;
        }
        Text key[PAIR_PARTS];
        for (size_t part = 0; part < pairs->parts; part++) {
            key[part] = plain_code(table_field(data, row, pairs->data[part]));
        }
        verdict[row] = factor_find(&pairs->whole, key) != NO_LEVEL ? PAIR_LISTED : PAIR_UNLISTED;
    }
    return true;
}

static bool note_part(const Pairs *pairs, size_t part, Table *data, const uint8_t *verdict,
                      const double *people, const Observer *observer, Error *error) {
    enum { MOST_NAMED = 8 };
    static const char *const NOUNS[] = {"host", "origin", "year"};
    Factor codes;
    if (!factor_build_column(data, pairs->data[part], &data->arena, &codes, error)) {
        return false;
    }
    /* Negative, so that the largest sort first. */
    double *const lost = ARENA_ARRAY(&data->arena, double, codes.levels);
    const bool *const known = find_known(pairs, part, data);
    double total = 0;
    for (size_t row = 0; !data->arena.failed && row < data->rows; row++) {
        if (!known[column_code(&data->column[pairs->data[part]], row)] && people[row] > 0 &&
            (verdict[row] == PAIR_OTHER_YEAR) == (part == PAIR_YEAR)) {
            lost[codes.level[row]] -= people[row];
            total += people[row];
        }
    }
    const uint32_t *const order =
        data->arena.failed ? NULL : sort_order(codes.levels, sort_by_value, lost, &data->arena);
    if (order == NULL) {
        return error_memory(error);
    }
    Buffer list = {0};
    size_t count = 0;
    for (; count < codes.levels && lost[order[count]] < 0; count++) {
        if (count < MOST_NAMED) {
            buffer_printf(&list, "%s%.*s (%.0f)", count > 0 ? ", " : "",
                          TEXT_ARGS(factor_key(&codes, order[count], 0)), -lost[order[count]]);
        }
    }
    if (count > MOST_NAMED) {
        buffer_printf(&list, " and %zu more", count - MOST_NAMED);
    }
    if (count > 0) {
        observer_note(observer, "left out %.0f people whose %s is in no pair: %.*s", total,
                      NOUNS[part], (int)list.length, buffer_text(&list).start);
    }
    buffer_free(&list);
    return true;
}

bool pairs_note_strangers(const Pairs *pairs, Table *data, const uint8_t *verdict,
                          const double *people, const Observer *observer, Error *error) {
    bool ok = true;
    for (size_t part = 0; ok && part < pairs->parts; part++) {
        ok = note_part(pairs, part, data, verdict, people, observer, error);
    }
    return ok;
}

void pairs_free(Pairs *pairs) {
    table_free(&pairs->listed);
}
