#include "io/import/dataset.h"

#include <math.h>
#include <time.h>

bool dataset_derive(Dataset *dataset, const Header *from, size_t rows, size_t columns,
                    Error *error) {
    const char *const source = from->source;
    if (columns == 0) {
        return error_set(error, "%s: the table has no columns", source);
    }
    if (!table_check_size(source, 0, rows, columns, error)) {
        return false;
    }
    Arena *const arena = &dataset->table.arena;
    Header *const header = ARENA_ARRAY(arena, Header, 1);
    const char **const names = ARENA_ARRAY(arena, const char *, columns);
    const char *const name = arena_string(arena, source, strlen(source));
    dataset->variables = ARENA_ARRAY(arena, ColumnTraits, columns);
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t column = 0; column < columns; column++) {
        names[column] = "";
    }
    *header = *from;
    header->source = name;
    header->preamble = "";
    header->names = names;
    header->columns = columns;
    dataset->table.header = header;
    dataset->table.columns = columns;
    return true;
}

bool dataset_begin(Dataset *dataset, const char *source, size_t rows, size_t columns,
                   Error *error) {
    /* As in a stream, the numbers are ours: 1.234 is never a thousand. */
    const Header ours = {.source = source, .separator = '\t', .stream = true};
    if (!dataset_derive(dataset, &ours, rows, columns, error)) {
        return false;
    }
    /* Messages give a row's number as its line. */
    table_mark(&dataset->table, 0, dataset->table.header->source, 1);
    return true;
}

void dataset_name(Dataset *dataset, size_t column, const char *name) {
    const Text trimmed = text_trim(text_of(name));
    char *const copy = arena_string(&dataset->table.arena, trimmed.start, trimmed.length);
    if (copy != NULL) {
        text_flatten(copy, trimmed.length);
        dataset->table.header->names[column] = copy;
    }
}

bool dataset_copy_header(Dataset *dataset, const Header *from, size_t rows, Error *error) {
    const bool ok = dataset_derive(dataset, from, rows, from->columns, error);
    for (size_t column = 0; ok && column < from->columns; column++) {
        dataset_name(dataset, column, from->names[column]);
    }
    return ok;
}

static bool check_encoding(const Table *table, Error *error) {
    const char *const cure = "the text is not UTF-8; convert it with enc2utf8() in R, or with "
                             "'unicode translate' in Stata";
    for (size_t column = 0; column < table->columns; column++) {
        const Text name = text_of(table->header->names[column]);
        if (text_valid_length(name) < name.length) {
            return error_set(error, "%s, name of column %zu: %s", table->header->source, column + 1,
                             cure);
        }
    }
    for (size_t column = 0; column < table->columns; column++) {
        const Column *const own = &table->column[column];
        const bool valid = text_valid_length(buffer_text(&own->text)) == own->text.length;
        for (size_t row = 0; !valid && row < table->rows; row++) {
            const Text field = table_field(table, row, column);
            if (text_valid_length(field) < field.length) {
                return table_error(table, row, column, error, "%s", cure);
            }
        }
    }
    return true;
}

bool dataset_finish(Dataset *dataset, Error *error) {
    Table *const table = &dataset->table;
    if (!table_check_size(table->header->source, table->text.length, table->rows, table->columns,
                          error)) {
        return false;
    }
    if (table->text.failed || table->marks.failed || table->arena.failed) {
        return error_memory(error);
    }
    return table_index(table, error) && check_encoding(table, error);
}

void buffer_add_cell(Buffer *buffer, const char *text) {
    buffer_add_flat(buffer, text_trim(text_of(text != NULL ? text : "")));
}

static void add_moment(Buffer *buffer, double seconds, bool clock) {
    const double farthest = 1e15;
    if (!(fabs(seconds) < farthest)) {
        return;
    }
    const double milliseconds = round(seconds * 1000);
    const time_t whole = (time_t)floor(milliseconds / 1000);
    const int fraction = (int)(milliseconds - (double)whole * 1000);
    struct tm at;
    gmtime_r(&whole, &at);
    buffer_printf(buffer, "%04d-%02d-%02d", at.tm_year + 1900, at.tm_mon + 1, at.tm_mday);
    if (clock) {
        buffer_printf(buffer, " %02d:%02d:%02d", at.tm_hour, at.tm_min, at.tm_sec);
    }
    if (clock && fraction != 0) {
        buffer_printf(buffer, ".%03d", fraction);
    }
}

void buffer_add_date(Buffer *buffer, double days) {
    add_moment(buffer, days * SECONDS_A_DAY, false);
}

void buffer_add_time(Buffer *buffer, double seconds) {
    add_moment(buffer, seconds, true);
}
