#include "api/handles.h"

#include "frame/calendar.h"
#include "frame/limits.h"
#include "frame/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { REMEMBERED_BITS = 12, FIRST_DAY = -719162, LAST_DAY = 2932896 }; /* the years 1 to 9999 */

static const char OUT_OF_MEMORY[] = "out of memory";

lacuna_table *lacuna_table_new(const char *name, size_t rows) {
    lacuna_table *const table = calloc(1, sizeof *table);
    if (table == NULL) {
        return NULL;
    }
    Table *const own = &table->held.table;
    Header *header = NULL;
    Error error;
    if (!table_start_named(own, "", &error) ||
        (header = ARENA_ARRAY(&own->arena, Header, 1)) == NULL) {
        lacuna_table_free(table);
        return NULL;
    }
    *header = *own->header;
    header->source = arena_printf(&own->arena, "%s", name);
    header->preamble = "";
    own->header = header;
    own->rows = rows;
    table_mark(own, 0, header->source, 1);
    if (!table_check(own, &error)) {
        lacuna_table_free(table);
        return NULL;
    }
    return table;
}

void lacuna_table_free(lacuna_table *table) {
    if (table != NULL) {
        table_free(&table->held.table);
        free(table);
    }
}

static bool refuse(lacuna_table *table, const char *name, const char *why) {
    if (table->fault == NULL) {
        const char *const fault =
            arena_printf(&table->held.table.arena, "column %s: %s", name, why);
        table->fault = fault != NULL ? fault : OUT_OF_MEMORY;
    }
    return false;
}

static bool is_utf8(const char *text) {
    return text == NULL || text_valid_length(text_of(text)) == strlen(text);
}

/* NULL if the table can take no more. */
static Column *begin_column(lacuna_table *table, const char *name, ColumnType type) {
    Table *const own = &table->held.table;
    if (!is_utf8(name)) {
        refuse(table, "names", "the text is not UTF-8");
    } else if (own->rows > LIMIT_TABLE_ROWS || own->columns >= LIMIT_COLUMNS) {
        refuse(table, name, "the table is past the limit of its rows or columns; split it");
    }
    if (table->fault != NULL) {
        return NULL;
    }
    Column *const column = table_insert_column(own, own->columns, name);
    column->type = type;
    return column;
}

static bool end_column(lacuna_table *table, const char *name, const Column *column) {
    return !(column_failed(column) || table->held.table.arena.failed) ||
           refuse(table, name, OUT_OF_MEMORY);
}

static uint32_t enter_date(Column *column, double days) {
    char text[NUMBER_BYTES] = "";
    if (days >= FIRST_DAY && days <= LAST_DAY) {
        const Date date = calendar_date((int64_t)floor(days));
        snprintf(text, sizeof text, "%04d-%02d-%02d", date.year, date.month, date.day);
    }
    return column_enter(column, text_of(text));
}

/* Keys and times repeat, so the codes of recent values are kept by their bits. */
static bool add_doubles(lacuna_table *table, const char *name, ColumnType type,
                        const double *values, uint32_t (*enter)(Column *, double)) {
    Column *const column = begin_column(table, name, type);
    if (column == NULL) {
        return false;
    }
    struct {
        uint64_t bits;
        uint32_t code_after;
    } *const recent = calloc((size_t)1 << REMEMBERED_BITS, sizeof *recent);
    column->codes.failed = recent == NULL;
    for (size_t row = 0; recent != NULL && row < table->held.table.rows; row++) {
        uint64_t bits = 0;
        memcpy(&bits, &values[row], sizeof bits);
        const size_t slot =
            (bits ^ bits >> 32U) * UINT64_C(0x9E3779B97F4A7C15) >> (64U - REMEMBERED_BITS);
        if (recent[slot].code_after == 0 || recent[slot].bits != bits) {
            recent[slot].bits = bits;
            recent[slot].code_after = enter(column, values[row]) + 1;
        }
        column_push(column, recent[slot].code_after - 1);
    }
    free(recent);
    return end_column(table, name, column);
}

bool lacuna_table_add_numbers(lacuna_table *table, const char *name, const double *values) {
    return add_doubles(table, name, COLUMN_NUMBER, values, column_enter_exact);
}

bool lacuna_table_add_dates(lacuna_table *table, const char *name, const double *days) {
    return add_doubles(table, name, COLUMN_TEXT, days, enter_date);
}

static uint32_t enter_flat(Column *column, const char *text, Buffer *flat) {
    flat->length = 0;
    buffer_add_flat(flat, text_of(text != NULL ? text : ""));
    column->text.failed |= flat->failed;
    return column_enter(column, buffer_text(flat));
}

/* Without `codes`, each row has the level of its own place. */
static bool add_levels(lacuna_table *table, const char *name, const int32_t *codes,
                       const char *const *levels, size_t level_count) {
    for (size_t level = 0; level < level_count; level++) {
        if (!is_utf8(levels[level])) {
            return refuse(table, name, "the text is not UTF-8");
        }
    }
    Column *const column = begin_column(table, name, COLUMN_TEXT);
    if (column == NULL) {
        return false;
    }
    Buffer flat = {0};
    uint32_t *const code_after = calloc(level_count + 1, sizeof *code_after);
    column->codes.failed = code_after == NULL;
    for (size_t row = 0; code_after != NULL && row < table->held.table.rows; row++) {
        const size_t given = codes != NULL ? (size_t)(uint32_t)codes[row] - 1 : row;
        const size_t level = given < level_count ? given : level_count;
        if (code_after[level] == 0) {
            code_after[level] =
                enter_flat(column, level < level_count ? levels[level] : NULL, &flat) + 1;
        }
        column_push(column, code_after[level] - 1);
    }
    free(code_after);
    buffer_free(&flat);
    return end_column(table, name, column);
}

bool lacuna_table_add_text(lacuna_table *table, const char *name, const char *const *texts) {
    return add_levels(table, name, NULL, texts, table->held.table.rows);
}

bool lacuna_table_add_factor(lacuna_table *table, const char *name, const int32_t *codes,
                             const char *const *levels, size_t level_count) {
    return add_levels(table, name, codes, levels, level_count);
}

size_t lacuna_table_rows(const lacuna_table *table) {
    return table->held.table.rows;
}

size_t lacuna_table_columns(const lacuna_table *table) {
    return table->held.table.columns;
}

const char *lacuna_table_name(const lacuna_table *table, size_t column) {
    return table->held.table.header->names[column];
}

size_t lacuna_table_find(const lacuna_table *table, const char *name) {
    return header_find(table->held.table.header, name);
}

static bool read_entry(Text text, double *value) {
    if (text.length == 0) {
        *value = NAN;
    } else if (text_is(text, "Inf") || text_is(text, "-Inf")) {
        *value = text.start[0] == '-' ? -INFINITY : INFINITY;
    } else {
        return field_number(text, value);
    }
    return true;
}

bool lacuna_table_has_numbers(const lacuna_table *table, size_t column) {
    const Column *const own = &table->held.table.column[column];
    bool numbers = own->type != COLUMN_TEXT;
    double value = 0;
    for (size_t code = 0; own->type == COLUMN_UNTYPED && numbers && code < own->entries; code++) {
        numbers = read_entry(column_entry(own, code), &value);
    }
    return numbers;
}

bool lacuna_table_numbers(const lacuna_table *table, size_t column, double *values) {
    const Column own = table->held.table.column[column];
    double *const value = own.type != COLUMN_TEXT ? calloc(own.entries + 1, sizeof *value) : NULL;
    bool ok = value != NULL;
    for (size_t code = 0; ok && code < own.entries; code++) {
        ok = read_entry(column_entry(&own, code), &value[code]);
    }
    for (size_t row = 0; ok && row < own.rows; row++) {
        values[row] = value[column_code(&own, row)];
    }
    free(value);
    return ok;
}

lacuna_text lacuna_table_text(const lacuna_table *table, size_t row, size_t column) {
    const Text field = table_field(&table->held.table, row, column);
    return (lacuna_text){field.start, field.length};
}

size_t lacuna_table_level_count(const lacuna_table *table, size_t column) {
    return table->held.table.column[column].entries;
}

lacuna_text lacuna_table_level(const lacuna_table *table, size_t column, int32_t code) {
    const Text entry = column_entry(&table->held.table.column[column], (size_t)code - 1);
    return (lacuna_text){entry.start, entry.length};
}

void lacuna_table_codes(const lacuna_table *table, size_t column, int32_t *codes) {
    const Column own = table->held.table.column[column];
    for (size_t row = 0; row < own.rows; row++) {
        codes[row] = (int32_t)column_code(&own, row) + 1;
    }
}

static bool same_bytes(const Buffer *a, const Buffer *b) {
    return a->length == b->length && (a->length == 0 || memcmp(a->bytes, b->bytes, a->length) == 0);
}

bool lacuna_table_repeats(const lacuna_table *table, size_t column, const lacuna_table *other) {
    const Table *const own = &table->held.table;
    const Table *const theirs = &other->held.table;
    const size_t twin = header_find(theirs->header, own->header->names[column]);
    if (twin == NO_COLUMN || own->rows != theirs->rows) {
        return false;
    }
    if (same_bytes(&own->column[column].text, &theirs->column[twin].text) &&
        same_bytes(&own->column[column].codes, &theirs->column[twin].codes)) {
        return true;
    }
    size_t row = 0;
    while (row < own->rows &&
           text_equal(table_field(own, row, column), table_field(theirs, row, twin))) {
        row++;
    }
    return row == own->rows;
}

void lacuna_table_input_rows(const lacuna_table *table, int32_t *rows) {
    const Table *const own = &table->held.table;
    const LineMark *const marks = (const void *)own->marks.bytes;
    size_t row = own->rows;
    for (size_t i = own->marks.length / sizeof *marks; i-- > 0;) {
        for (; row > marks[i].row; row--) {
            const size_t line = marks[i].line + (row - 1 - marks[i].row);
            rows[row - 1] = marks[i].source == table->held.source ? (int32_t)line : 0;
        }
    }
    memset(rows, 0, row * sizeof *rows);
}
