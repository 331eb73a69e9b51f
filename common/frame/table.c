#include "frame/table.h"

#include "frame/limits.h"

#include <stdlib.h>

enum { INDEXED_FIELDS = 1 << 15 }; /* at a time, so that their text stays in the cache */

/* One spare column takes the additions that have no place when memory has run out. */
static bool make_columns(Table *table, Error *error) {
    if (table->column == NULL) {
        table->columns = table->header->columns;
        table->column = calloc(table->columns + 1, sizeof *table->column);
    }
    return table->column != NULL || error_memory(error);
}

bool table_start(Table *table, const Header *header, Error *error) {
    *table = (Table){.header = header};
    return make_columns(table, error);
}

bool table_start_named(Table *table, const char *names, Error *error) {
    static const Header ours = {
        .source = "the result", .preamble = "", .separator = '\t', .stream = true};
    if (!table_start(table, &ours, error)) {
        return false;
    }
    Text rest = text_of(names);
    for (Text name; rest.length > 0 && text_split(&rest, ',', &name);) {
        table_insert_column(table, table->columns,
                            arena_string(&table->arena, name.start, name.length));
    }
    return table_check(table, error);
}

bool table_view(const Table *from, Table *view, Error *error) {
    if (!table_start(view, from->header, error)) {
        return false;
    }
    for (size_t column = 0; column < from->columns; column++) {
        view->column[column] = from->column[column];
        view->column[column].borrowed = true;
    }
    table_copy_marks(from, 0, from->rows, view);
    view->rows = from->rows;
    return true;
}

/* Gives the table a header of its own, with room for one more name. NULL if memory ran out. */
static Header *own_header(Table *table) {
    Header *const header = ARENA_ARRAY(&table->arena, Header, 1);
    const char **const names = ARENA_ARRAY(&table->arena, const char *, table->columns + 1);
    if (table->arena.failed) {
        return NULL;
    }
    for (size_t column = 0; column < table->columns; column++) {
        names[column] = table->header->names[column];
    }
    *header = *table->header;
    header->names = names;
    table->header = header;
    return header;
}

Column *table_insert_column(Table *table, size_t at, const char *name) {
    const char *const copy = name != NULL ? arena_printf(&table->arena, "%s", name) : NULL;
    Header *const header = copy != NULL ? own_header(table) : NULL;
    Column *const column =
        header != NULL ? realloc(table->column, (table->columns + 2) * sizeof *column) : NULL;
    if (column == NULL) {
        table->arena.failed = true;
        return &table->column[table->columns];
    }
    table->column = column;
    memmove(column + at + 1, column + at, (table->columns + 1 - at) * sizeof *column);
    memmove(header->names + at + 1, header->names + at, (table->columns - at) * sizeof name);
    column[at] = (Column){0};
    header->names[at] = copy;
    header->columns = ++table->columns;
    return &column[at];
}

Column *table_change_column(Table *table, const char *name) {
    const size_t at = name != NULL ? header_find(table->header, name) : NO_COLUMN;
    if (at != NO_COLUMN) {
        column_own(&table->column[at]);
        return &table->column[at];
    }
    Column *const column = table_insert_column(table, table->columns, name);
    column_add(column, column_enter(column, text_of("")), table->rows);
    return column;
}

void table_remove_column(Table *table, size_t column) {
    Header *const header = own_header(table);
    if (header != NULL) {
        const size_t after = table->columns - column;
        if (strcmp(header->names[column], STATUS_OF_COLUMN) == 0) {
            header->status_of = NULL;
        }
        column_free(&table->column[column]);
        memmove(table->column + column, table->column + column + 1, after * sizeof(Column));
        memmove(header->names + column, header->names + column + 1, after * sizeof(char *));
        header->columns = --table->columns;
    }
}

void table_rename_column(Table *table, size_t column, const char *name) {
    Header *const header = own_header(table);
    if (header != NULL) {
        header->names[column] = name;
    }
}

static void put_code(Table *table, uint32_t code, ColumnType type) {
    Column *const column = &table->column[table->cursor];
    column_push(column, code);
    column->type = column->rows == 1 || column->type == type ? type : COLUMN_UNTYPED;
    if (++table->cursor >= table->columns) {
        table->cursor = 0;
        table->rows++;
    }
}

void table_put(Table *table, Text text) {
    put_code(table, column_enter(&table->column[table->cursor], text), COLUMN_TEXT);
}

void table_put_number(Table *table, double value) {
    put_code(table, column_enter_number(&table->column[table->cursor], value), COLUMN_NUMBER);
}

void table_put_exact(Table *table, double value) {
    put_code(table, column_enter_exact(&table->column[table->cursor], value), COLUMN_NUMBER);
}

void table_put_field(Table *table, const Table *from, size_t row, size_t column) {
    put_code(table, column_enter(&table->column[table->cursor], table_field(from, row, column)),
             from->column[column].type);
}

bool table_check(const Table *table, Error *error) {
    bool failed = table->arena.failed || table->text.failed || table->marks.failed;
    for (size_t column = 0; column < table->columns; column++) {
        failed |= column_failed(&table->column[column]);
    }
    return !failed || error_memory(error);
}

bool table_index(Table *table, Error *error) {
    if (!make_columns(table, error)) {
        return false;
    }
    const size_t columns = table->columns;
    const size_t fields = columns > 0 ? (INDEXED_FIELDS / columns + 1) * columns : 0;
    uint32_t *const starts = table->text.length > 0 ? calloc(fields + 2, sizeof *starts) : NULL;
    table->text.failed |= table->text.length > 0 && starts == NULL;
    for (Text rest = buffer_text(&table->text); starts != NULL && fields > 0 && rest.length > 0;) {
        size_t count = 0;
        uint32_t at = 0;
        while (count < fields && at < rest.length) {
            const char byte = rest.start[at++];
            starts[count + 1] = at;
            count += (size_t)((byte == '\t') | (byte == '\n'));
        }
        for (size_t column = 0; column < columns; column++) {
            column_own(&table->column[column]);
            column_add_fields(&table->column[column], rest.start, starts + column, columns,
                              count / columns);
        }
        rest = text_after(rest, at);
    }
    free(starts);
    const bool ok = table_check(table, error);
    buffer_free(&table->text);
    return ok;
}

bool table_from_rows(Buffer *rows, const Header *header, Table *table, Error *error) {
    *table = (Table){.header = header, .text = *rows, .rows = text_count(buffer_text(rows), '\n')};
    *rows = (Buffer){0};
    return table_check_size(header->source, table->text.length, table->rows, header->columns,
                            error) &&
           table_index(table, error);
}

/* The tab after an entry is copied with it, and a row's last tab becomes its line end. */
void table_write_rows(const Table *table, size_t first, size_t end, Buffer *out) {
    const Column *const columns = table->column;
    const Column *const past = columns + table->columns;
    const size_t short_row = table->columns * SHORT_FIELD;
    for (size_t row = first; row < end && short_row > 0 && buffer_reserve(out, short_row); row++) {
        char *at = buffer_end(out);
        for (const Column *column = columns; column < past; column++) {
            const Text entry = column_entry(column, column_code(column, row));
            if (__builtin_expect(entry.length < SHORT_FIELD, 1)) {
                at = (char *)memcpy(at, entry.start, SHORT_FIELD) + entry.length + 1;
                continue;
            }
            buffer_end_at(out, at);
            if (!buffer_reserve(out, entry.length + short_row)) {
                return;
            }
            at = (char *)memcpy(buffer_end(out), entry.start, entry.length + 1) + entry.length + 1;
        }
        at[-1] = '\n';
        buffer_end_at(out, at);
    }
}

bool table_select(const Table *table, const uint32_t *rows, size_t count, Table *selection,
                  Error *error) {
    if (!table_start(selection, table->header, error)) {
        return false;
    }
    for (size_t i = 0, run = 0; i < count; i += run) {
        for (run = 1; i + run < count && rows[i + run] == rows[i] + run;) {
            run++;
        }
        table_copy_marks(table, rows[i], run, selection);
        selection->rows += run;
    }
    for (size_t column = 0; column < table->columns; column++) {
        column_add_rows(&selection->column[column], &table->column[column], rows, count);
    }
    return table_check(selection, error);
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
    if (!make_columns(table, error)) {
        return false;
    }
    size_t bytes = 0;
    for (size_t column = 0; column < table->columns; column++) {
        column_own(&table->column[column]);
        column_add_rows(&table->column[column], &more->column[column], NULL, more->rows);
        bytes += table->column[column].text.length;
    }
    table_copy_marks(more, 0, more->rows, table);
    table->rows += more->rows;
    return table_check_size(table->header->source, bytes, table->rows, table->columns, error) &&
           table_check(table, error);
}

void table_free(Table *table) {
    for (size_t column = 0; table->column != NULL && column <= table->columns; column++) {
        column_free(&table->column[column]);
    }
    free(table->column);
    buffer_free(&table->text);
    buffer_free(&table->marks);
    arena_free(&table->arena);
    *table = (Table){0};
}
