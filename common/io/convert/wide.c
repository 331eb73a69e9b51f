#include "io/convert/reshape.h"

#include "io/convert/heading.h"

#include <stdlib.h>

enum { MOST_STEMS = 200 };

typedef struct {
    const Table *table;
    Heading *headings; /* of each column */
    size_t *kept;      /* the columns that describe a row */
    size_t kept_count;
    Text stems[MOST_STEMS];
    size_t stem_count;
    Heading *periods; /* rising */
    size_t period_count;
    size_t *source; /* the column of each stem and period; NO_COLUMN where there is none */
    Arena arena;
} Wide;

/* A name with just one time, such as census2001, describes the row, unless it is the only one. */
static bool drop_lone_stems(Wide *wide, Error *error) {
    const size_t columns = wide->table->columns;
    Column stems = {.distinct = true};
    uint32_t *const count = ARENA_ARRAY(&wide->arena, uint32_t, columns);
    for (size_t pass = 0; count != NULL && pass < 2; pass++) {
        for (Heading *heading = wide->headings; heading < wide->headings + columns; heading++) {
            if (heading->unit == TIME_NUMBER) {
                continue;
            }
            uint32_t *const own = &count[column_enter(&stems, heading->stem)];
            if (pass == 0) {
                ++*own;
            } else if (*own == 1 && heading->stem.length > 0 && stems.entries > 1) {
                heading->unit = TIME_NUMBER;
            }
        }
    }
    const bool ok = count != NULL && !column_failed(&stems);
    column_free(&stems);
    return ok || error_memory(error);
}

/* Where years stand beside months, say, the new column's name says which are wanted. */
static bool choose_unit(const Wide *wide, const char *time, TimeUnit *chosen, Error *error) {
    const char *const source = wide->table->header->source;
    TimeUnit other = TIME_NUMBER;
    *chosen = TIME_NUMBER;
    for (size_t column = 0; column < wide->table->columns; column++) {
        const TimeUnit unit = wide->headings[column].unit;
        if (unit == TIME_NUMBER) {
            continue;
        }
        const Text plural = text_of(time_unit_name(unit));
        if (time != NULL &&
            text_equal_folded(text_of(time), (Text){plural.start, plural.length - 1})) {
            *chosen = unit;
            return true;
        }
        other = *chosen != TIME_NUMBER && unit != *chosen ? unit : other;
        *chosen = *chosen != TIME_NUMBER ? *chosen : unit;
    }
    if (*chosen == TIME_NUMBER) {
        return error_set(error,
                         "%s: no column is named after a year or another time, as --from-wide "
                         "needs (1990, X1990, pop_1990, 2020M01, 2020Q1)",
                         source);
    }
    return other == TIME_NUMBER ||
           error_set(error,
                     "%s: has columns for %s and for %s; choose with --time year, quarter, month "
                     "or the like",
                     source, time_unit_name(*chosen), time_unit_name(other));
}

static int compare_times(const void *a, const void *b) {
    const double first = ((const Heading *)a)->time;
    const double second = ((const Heading *)b)->time;
    return (first > second) - (first < second);
}

/* The spelling breaks ties, since qsort need not be stable. */
static int compare_headings(const void *a, const void *b) {
    const int order = compare_times(a, b);
    return order != 0 ? order
                      : text_compare(((const Heading *)a)->written, ((const Heading *)b)->written);
}

static size_t find_stem(const Wide *wide, Text name) {
    size_t stem = 0;
    while (stem < wide->stem_count && !text_equal(wide->stems[stem], name)) {
        stem++;
    }
    return stem;
}

static bool list_periods(Wide *wide, TimeUnit unit, Error *error) {
    size_t count = 0;
    for (size_t column = 0; column < wide->table->columns; column++) {
        const Heading heading = wide->headings[column];
        if (heading.unit == TIME_NUMBER) {
            wide->kept[wide->kept_count++] = column;
        } else if (heading.unit == unit) {
            const size_t stem = find_stem(wide, heading.stem);
            if (stem == MOST_STEMS) {
                return error_set(error,
                                 "%s: more than %d variables have a column for each year; split it",
                                 wide->table->header->source, MOST_STEMS);
            }
            wide->stems[stem] = heading.stem;
            wide->stem_count += stem == wide->stem_count;
            wide->periods[count++] = heading;
        }
    }
    qsort(wide->periods, count, sizeof *wide->periods, compare_headings);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || wide->periods[i].time != wide->periods[wide->period_count - 1].time) {
            wide->periods[wide->period_count++] = wide->periods[i];
        }
    }
    return true;
}

static bool place_columns(Wide *wide, TimeUnit unit, Error *error) {
    const Header *const header = wide->table->header;
    const size_t count = wide->stem_count * wide->period_count;
    wide->source = ARENA_ARRAY(&wide->arena, size_t, count);
    if (wide->source == NULL) {
        return error_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        wide->source[i] = NO_COLUMN;
    }
    for (size_t column = 0; column < header->columns; column++) {
        const Heading *const heading = &wide->headings[column];
        if (heading->unit != unit) {
            continue;
        }
        const Heading *const period =
            bsearch(heading, wide->periods, wide->period_count, sizeof *heading, compare_times);
        size_t *const source = &wide->source[find_stem(wide, heading->stem) * wide->period_count +
                                             (size_t)(period - wide->periods)];
        if (*source != NO_COLUMN) {
            return error_set(error, "%s: column '%s' is the second for %.*s; remove or rename one",
                             header->source, header->names[column], TEXT_ARGS(heading->written));
        }
        *source = column;
    }
    return true;
}

static bool find_columns(Wide *wide, const char *time, Error *error) {
    const Header *const header = wide->table->header;
    wide->headings = ARENA_ARRAY(&wide->arena, Heading, header->columns);
    wide->periods = ARENA_ARRAY(&wide->arena, Heading, header->columns);
    wide->kept = ARENA_ARRAY(&wide->arena, size_t, header->columns);
    if (wide->arena.failed) {
        return error_memory(error);
    }
    headings_read(header, wide->headings);
    TimeUnit unit = TIME_NUMBER;
    return drop_lone_stems(wide, error) && choose_unit(wide, time, &unit, error) &&
           list_periods(wide, unit, error) && place_columns(wide, unit, error);
}

static bool name_columns(const Wide *wide, ColumnNames names, Dataset *panel, Error *error) {
    const Header *const header = wide->table->header;
    const Text value = text_of(names.value != NULL ? names.value : "value");
    size_t column = 0;
    for (size_t i = 0; i < wide->kept_count; i++) {
        dataset_name(panel, column++, text_of(header->names[wide->kept[i]]));
    }
    dataset_name(panel, column++, text_of(names.time != NULL ? names.time : "year"));
    for (size_t i = 0; i < wide->stem_count; i++) {
        const bool named = wide->stem_count > 1 && wide->stems[i].length > 0;
        dataset_name(panel, column++, named ? wide->stems[i] : value);
    }
    for (column = wide->kept_count; column < panel->table.columns; column++) {
        const char *const name = panel->table.header->names[column];
        if (header_find(panel->table.header, name) != column) {
            return error_set(error,
                             "%s: has a column '%s' already; name the new one otherwise, "
                             "with --time or --value",
                             header->source, name);
        }
    }
    return true;
}

/* The World Bank's DataBank ends a file with lines such as "Last Updated: 04/15/2025". */
static bool is_note(const Table *table, size_t row) {
    const Text first = table_field(table, row, 0);
    size_t length = 0;
    for (size_t column = 1; column < table->columns; column++) {
        length += table_field(table, row, column).length;
    }
    return memchr(first.start, ':', first.length) != NULL && length == 0;
}

static size_t rows_above_notes(const Wide *wide) {
    size_t rows = wide->table->rows;
    while (wide->kept_count > 0 && rows > 0 && is_note(wide->table, rows - 1)) {
        rows--;
    }
    return rows;
}

static void add_rows(const Wide *wide, size_t row, Table *panel) {
    const LineMark mark = table_locate(wide->table, row);
    Column *column = panel->column;
    for (size_t i = 0; i < wide->kept_count; i++, column++) {
        const Text field = table_field(wide->table, row, wide->kept[i]);
        column_add(column, column_enter(column, field), wide->period_count);
    }
    for (size_t period = 0; period < wide->period_count; period++) {
        table_mark(panel, panel->rows++, mark.source, mark.line);
        column_add(column, column_enter(column, wide->periods[period].written), 1);
        for (size_t stem = 0; stem < wide->stem_count; stem++) {
            const size_t source = wide->source[stem * wide->period_count + period];
            const Text field =
                source != NO_COLUMN ? table_field(wide->table, row, source) : text_of("");
            column_add(&column[1 + stem], column_enter(&column[1 + stem], field), 1);
        }
    }
}

static void keep_types(const Wide *wide, Table *panel) {
    const Column *const before = wide->table->column;
    for (size_t i = 0; i < wide->kept_count; i++) {
        panel->column[i].type = before[wide->kept[i]].type;
        panel->column[i].settled = before[wide->kept[i]].settled;
    }
    for (size_t stem = 0; stem < wide->stem_count; stem++) {
        const size_t *const source = wide->source + stem * wide->period_count;
        bool settled = true;
        for (size_t period = 0; period < wide->period_count; period++) {
            settled &= source[period] == NO_COLUMN || before[source[period]].settled;
        }
        panel->column[wide->kept_count + 1 + stem].settled = settled;
    }
}

bool reshape_long(const Table *table, ColumnNames names, Dataset *panel, Error *error) {
    *panel = (Dataset){0};
    Wide wide = {.table = table};
    bool ok = find_columns(&wide, names.time, error);
    const size_t rows = rows_above_notes(&wide);
    ok = ok &&
         dataset_derive(panel, table->header, rows * wide.period_count,
                        wide.kept_count + 1 + wide.stem_count, error) &&
         name_columns(&wide, names, panel, error);
    if (ok) {
        for (size_t row = 0; row < rows; row++) {
            add_rows(&wide, row, &panel->table);
        }
        keep_types(&wide, &panel->table);
    }
    arena_free(&wide.arena);
    return ok && table_check(&panel->table, error);
}
