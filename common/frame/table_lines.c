/* Where each row of a table came from, for messages. */
#include "frame/table.h"

#include <stdarg.h>
#include <stdio.h>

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

void table_format_error(const Table *table, size_t row, size_t column, Error *error,
                        const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->usage = error->cancelled = false;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    const LineMark mark = table_locate(table, row);
    error->line = mark.line;
    snprintf(error->column, sizeof error->column, "%s",
             column != NO_COLUMN ? table->header->names[column] : "");
    if (column == NO_COLUMN) {
        error_prefix(error, "%s, line %zu", mark.source, mark.line);
    } else {
        error_prefix(error, "%s, line %zu, column %s", mark.source, mark.line,
                     table->header->names[column]);
    }
}
