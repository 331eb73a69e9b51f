#include "frame/table.h"

#include "frame/limits.h"
#include "io/text/scan.h"

#include <stdarg.h>
#include <stdio.h>

bool table_index(Table *table, Error *error) {
    table->columns = table->header->columns;
    table->starts =
        ARENA_ARRAY(&table->arena, uint32_t, table->rows * table->columns + 1 + SCAN_SPARE);
    if (table->starts == NULL || table->text.failed || table->marks.failed) {
        return error_memory(error);
    }
    scan_fields(buffer_text(&table->text), table->starts + 1);
    return true;
}

bool table_from_rows(Buffer *rows, const Header *header, Table *table, Error *error) {
    *table = (Table){.header = header, .text = *rows, .rows = text_count(buffer_text(rows), '\n')};
    *rows = (Buffer){0};
    return table->text.length > LIMIT_TABLE_BYTES
               ? error_set(error,
                           "the draws of one replicate are past the limit of %d MB; use fewer "
                           "draws or groups",
                           LIMIT_TABLE_BYTES >> 20)
               : table_index(table, error);
}

bool table_select(const Table *table, const uint32_t *rows, size_t count, Table *selection,
                  Error *error) {
    *selection = (Table){.header = table->header, .rows = count};
    for (size_t i = 0; i < count; i++) {
        const LineMark mark = table_locate(table, rows[i]);
        table_mark(selection, i, mark.source, mark.line);
        buffer_add(&selection->text, table_row(table, rows[i]));
        buffer_add_byte(&selection->text, '\n');
    }
    return table_index(selection, error);
}

bool table_check_size(const char *source, size_t bytes, size_t rows, size_t columns, Error *error) {
    const struct {
        size_t size;
        size_t most;
        const char *unit;
    } limits[] = {{columns, LIMIT_COLUMNS, "columns"},
                  {rows, LIMIT_TABLE_ROWS, "rows"},
                  {rows * columns, LIMIT_TABLE_FIELDS, "fields"},
                  {(bytes + (1U << 20U) - 1) >> 20U, LIMIT_TABLE_BYTES >> 20U, "MB unpacked"}};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        if (limits[i].size > limits[i].most) {
            return error_set(error,
                             "%s: is past the limit of %zu %s for one table or replicate; split it",
                             source, limits[i].most, limits[i].unit);
        }
    }
    return true;
}

bool table_append(Table *table, const Table *more, Error *error) {
    table_copy_marks(more, 0, more->rows, table);
    buffer_add(&table->text, buffer_text(&more->text));
    table->rows += more->rows;
    return table_check_size(table->header->source, table->text.length, table->rows,
                            table->header->columns, error);
}

static const LineMark *marks_of(const Table *table, size_t *count) {
    *count = table->marks.length / sizeof(LineMark);
    return (const void *)table->marks.bytes;
}

/* How many marks are at or before a row. */
static size_t marks_up_to(const Table *table, size_t row) {
    size_t high = 0;
    const LineMark *const marks = marks_of(table, &high);
    size_t low = 0;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (marks[middle].row <= row) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void table_mark(Table *table, size_t row, const char *source, size_t line) {
    size_t count = 0;
    const LineMark *const marks = marks_of(table, &count);
    if (count == 0 || marks[count - 1].source != source ||
        marks[count - 1].line + (row - marks[count - 1].row) != line) {
        const LineMark mark = {row, line, source};
        buffer_add(&table->marks, (Text){(const char *)&mark, sizeof mark});
    }
}

void table_copy_marks(const Table *from, size_t first, size_t count, Table *to) {
    size_t total = 0;
    const LineMark *const marks = marks_of(from, &total);
    if (count > 0) {
        const LineMark start = table_locate(from, first);
        table_mark(to, to->rows, start.source, start.line);
    }
    for (size_t i = marks_up_to(from, first); i < total && marks[i].row < first + count; i++) {
        table_mark(to, to->rows + marks[i].row - first, marks[i].source, marks[i].line);
    }
}

LineMark table_locate(const Table *table, size_t row) {
    size_t total = 0;
    const LineMark *const marks = marks_of(table, &total);
    const size_t before = marks_up_to(table, row);
    const LineMark mark = before > 0 ? marks[before - 1] : (LineMark){0, 2, table->header->source};
    return (LineMark){row, mark.line + (row - mark.row), mark.source};
}

void table_free(Table *table) {
    buffer_free(&table->text);
    buffer_free(&table->marks);
    arena_free(&table->arena);
    *table = (Table){0};
}

void table_format_error(const Table *table, size_t row, size_t column, Error *error,
                        const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->usage = false;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    const LineMark mark = table_locate(table, row);
    if (column == NO_COLUMN) {
        error_prefix(error, "%s, line %zu", mark.source, mark.line);
    } else {
        error_prefix(error, "%s, line %zu, column %s", mark.source, mark.line,
                     table->header->names[column]);
    }
}
