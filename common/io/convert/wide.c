#include "io/convert/reshape.h"

#include "frame/number.h"

#include <ctype.h>

enum { YEAR_DIGITS = 4, FIRST_YEAR = 1000, LAST_YEAR = 2999, LONGEST_MARK = 4, MOST_STEMS = 200 };
enum { YEARS = LAST_YEAR - FIRST_YEAR + 1 };

typedef struct {
    Text name;
    size_t years;
    uint16_t *column; /* of each year, plus 1; 0 where there is none */
} Stem;

typedef struct {
    const Table *table;
    Stem stems[MOST_STEMS];
    size_t stem_count;
    size_t *kept; /* the columns that describe a row */
    size_t kept_count;
    int years[YEARS];
    size_t year_count;
} Wide;

/* Where a name's year would end: before a mark as in "1990 [YR1990]", "2019 (p)", "2020*" or
   "2018.0", but not in 1990-1995, 1990Q1 or "2001 census". */
static size_t year_end(const char *name) {
    const size_t first = name[0] == 'X';
    if (strspn(name + first, "0123456789") != YEAR_DIGITS) {
        return strlen(name);
    }
    const char *const mark = name + first + YEAR_DIGITS;
    const bool marked = strstr(mark, "YR") != NULL ||
                        (strlen(mark) <= LONGEST_MARK && strpbrk(mark, "123456789") == NULL);
    return marked ? first + YEAR_DIGITS : strlen(name);
}

/* The "pop" of "1990_pop", or NULL. */
static const char *stem_after_year(const char *name) {
    const char *const year = name + (name[0] == 'X');
    const bool follows = strspn(year, "0123456789") == YEAR_DIGITS && year[YEAR_DIGITS] == '_' &&
                         isalpha((unsigned char)year[YEAR_DIGITS + 1]) &&
                         strstr(year, "YR") == NULL;
    return follows ? year + YEAR_DIGITS + 1 : NULL;
}

/* Splits "pop_1990" or "1990_pop" into "pop" and 1990. The year is 0 if the name has none. */
static int split_name(const char *name, Text *stem) {
    const char *const after = stem_after_year(name);
    const size_t end = after != NULL ? (size_t)(after - 1 - name) : year_end(name);
    size_t start = end;
    while (start > 0 && isdigit((unsigned char)name[start - 1])) {
        start--;
    }
    double year = 0;
    if (end - start != YEAR_DIGITS || !number_parse((Text){name + start, YEAR_DIGITS}, &year) ||
        year < FIRST_YEAR || year > LAST_YEAR) {
        return 0;
    }
    while (start > 0 && strchr("_.- ", name[start - 1]) != NULL) {
        start--;
    }
    *stem = after != NULL ? text_of(after) : (Text){name, start};
    return (int)year;
}

static Stem *find_stem(Wide *wide, Text name) {
    for (size_t i = 0; i < wide->stem_count; i++) {
        if (text_equal(wide->stems[i].name, name)) {
            return &wide->stems[i];
        }
    }
    return NULL;
}

static bool add_year_column(Wide *wide, size_t column, Text name, int year, Arena *arena,
                            Error *error) {
    const Header *const header = wide->table->header;
    Stem *stem = find_stem(wide, name);
    if (stem == NULL && wide->stem_count == MOST_STEMS) {
        return error_set(error, "%s: more than %d variables have a column for each year; split it",
                         header->source, MOST_STEMS);
    }
    if (stem == NULL) {
        stem = &wide->stems[wide->stem_count++];
        *stem = (Stem){name, 0, ARENA_ARRAY(arena, uint16_t, YEARS)};
    }
    if (stem->column == NULL) {
        return error_memory(error);
    }
    if (stem->column[year - FIRST_YEAR] != 0) {
        return error_set(error, "%s: column '%s' is the second for %d; remove or rename one",
                         header->source, header->names[column], year);
    }
    stem->column[year - FIRST_YEAR] = (uint16_t)(column + 1);
    stem->years++;
    return true;
}

/* A name with just one year, such as census2001, describes the row. */
static void drop_lone_stems(Wide *wide) {
    size_t count = 0;
    for (size_t i = 0; i < wide->stem_count; i++) {
        if (wide->stems[i].years > 1 || wide->stems[i].name.length == 0 || wide->stem_count == 1) {
            wide->stems[count++] = wide->stems[i];
        }
    }
    wide->stem_count = count;
}

static bool find_columns(Wide *wide, Arena *arena, Error *error) {
    const Header *const header = wide->table->header;
    Text stem = {0};
    for (size_t column = 0; column < header->columns; column++) {
        const int year = split_name(header->names[column], &stem);
        if (year != 0 && !add_year_column(wide, column, stem, year, arena, error)) {
            return false;
        }
    }
    drop_lone_stems(wide);
    wide->kept = ARENA_ARRAY(arena, size_t, header->columns);
    for (size_t column = 0; wide->kept != NULL && column < header->columns; column++) {
        if (split_name(header->names[column], &stem) == 0 || find_stem(wide, stem) == NULL) {
            wide->kept[wide->kept_count++] = column;
        }
    }
    for (int year = 0; year < YEARS; year++) {
        bool present = false;
        for (size_t i = 0; i < wide->stem_count; i++) {
            present = present || wide->stems[i].column[year] != 0;
        }
        wide->years[wide->year_count] = year;
        wide->year_count += present;
    }
    if (wide->year_count == 0) {
        return error_set(error,
                         "%s: no column is named after a year, as --from-wide needs (1990, "
                         "X1990, pop_1990)",
                         header->source);
    }
    return !arena->failed || error_memory(error);
}

static bool name_columns(const Wide *wide, ColumnNames names, Dataset *panel, Error *error) {
    const Header *const header = wide->table->header;
    size_t column = 0;
    for (size_t i = 0; i < wide->kept_count; i++) {
        dataset_name(panel, column++, header->names[wide->kept[i]]);
    }
    dataset_name(panel, column++, names.time != NULL ? names.time : "year");
    for (size_t i = 0; i < wide->stem_count; i++) {
        const Text stem = wide->stems[i].name;
        const char *const own = arena_string(&panel->table.arena, stem.start, stem.length);
        const bool named = wide->stem_count > 1 && stem.length > 0 && own != NULL;
        dataset_name(panel, column++, named ? own : names.value != NULL ? names.value : "value");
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

static bool add_row(const Wide *wide, size_t row, int year, Dataset *panel) {
    Buffer *const text = &panel->table.text;
    size_t column = 0;
    for (size_t i = 0; i < wide->kept_count; i++) {
        buffer_add_field(text, table_field(wide->table, row, wide->kept[i]));
        dataset_end_field(panel, column++);
    }
    buffer_add_integer(text, FIRST_YEAR + year);
    bool fits = dataset_end_field(panel, column++);
    for (size_t i = 0; i < wide->stem_count; i++) {
        const size_t after = wide->stems[i].column[year];
        if (after > 0) {
            buffer_add_field(text, table_field(wide->table, row, after - 1));
        }
        fits = dataset_end_field(panel, column++);
    }
    return fits;
}

bool reshape_long(const Table *table, ColumnNames names, Dataset *panel, Error *error) {
    *panel = (Dataset){0};
    Wide wide = {.table = table};
    if (!find_columns(&wide, &panel->table.arena, error)) {
        return false;
    }
    const size_t rows = rows_above_notes(&wide);
    if (!dataset_derive(panel, table->header, rows * wide.year_count,
                        wide.kept_count + 1 + wide.stem_count, error) ||
        !name_columns(&wide, names, panel, error)) {
        return false;
    }
    bool fits = true;
    for (size_t row = 0; fits && row < rows; row++) {
        const LineMark mark = table_locate(table, row);
        for (size_t i = 0; fits && i < wide.year_count; i++) {
            table_mark(&panel->table, panel->table.rows, mark.source, mark.line);
            fits = add_row(&wide, row, wide.years[i], panel);
        }
    }
    return dataset_finish(panel, error);
}
