#include "io/import/dataset.h"

#include "io/import/moment.h"

bool dataset_derive(Dataset *dataset, const Header *from, size_t rows, size_t columns,
                    Error *error) {
    const char *const source = from->source;
    if (columns == 0) {
        return error_set(error, "%s: the table has no columns", source);
    }
    if (!table_check_size(source, 0, rows, columns, error)) {
        return false;
    }
    Arena arena = {0};
    Header *const header = ARENA_ARRAY(&arena, Header, 1);
    const char **const names = ARENA_ARRAY(&arena, const char *, columns);
    const char *const name = arena_string(&arena, source, strlen(source));
    dataset->variables = ARENA_ARRAY(&arena, ColumnTraits, columns);
    if (arena.failed) {
        arena_free(&arena);
        return error_memory(error);
    }
    for (size_t column = 0; column < columns; column++) {
        names[column] = "";
    }
    *header = (Header){name, "", names, columns, from->separator, from->stream, from->decimal};
    const bool ok = table_start(&dataset->table, header, error);
    dataset->table.arena = arena;
    return ok;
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

void dataset_name(Dataset *dataset, size_t column, Text name) {
    name = text_trim(name);
    char *const copy = arena_string(&dataset->table.arena, name.start, name.length);
    if (copy != NULL) {
        text_flatten(copy, name.length);
        dataset->table.header->names[column] = copy;
    }
}

static bool check_size(const Table *table, Error *error) {
    size_t bytes = 0;
    for (size_t column = 0; column < table->columns; column++) {
        bytes += table->column[column].text.length;
    }
    return table_check_size(table->header->source, bytes, table->column[0].rows, table->columns,
                            error);
}

bool dataset_fits(const Dataset *dataset) {
    Error ignored;
    return check_size(&dataset->table, &ignored);
}

static bool check_encoding(const Table *table, size_t index, Error *error) {
    const char *const cure = "the text is not UTF-8; convert it with enc2utf8() in R, or with "
                             "'unicode translate' in Stata";
    const Text name = text_of(table->header->names[index]);
    if (text_valid_length(name) < name.length) {
        return error_set(error, "%s, name of column %zu: %s", table->header->source, index + 1,
                         cure);
    }
    const Text entries = buffer_text(&table->column[index].text);
    const size_t valid = text_valid_length(entries);
    if (valid == entries.length) {
        return true;
    }
    const size_t code = text_count((Text){entries.start, valid}, '\t');
    return table_error(table, column_first_row(&table->column[index], code), index, error, "%s",
                       cure);
}

bool dataset_finish(Dataset *dataset, Error *error) {
    Table *const table = &dataset->table;
    table->rows = table->column[0].rows;
    bool ok = check_size(table, error) && table_check(table, error);
    for (size_t column = 0; ok && column < table->columns; column++) {
        const bool number = dataset->variables[column].type == VARIABLE_NUMBER;
        table->column[column].type = number ? COLUMN_NUMBER : COLUMN_TEXT;
        ok = check_encoding(table, column, error);
    }
    return ok;
}

uint32_t column_enter_cell(Column *column, Text text) {
    text = text_trim(text);
    bool plain = true;
    for (size_t i = 0; i < text.length; i++) {
        plain &= (unsigned char)text.start[i] >= ' ';
    }
    if (plain) {
        return column_enter(column, text);
    }
    Buffer flat = {0};
    buffer_add_flat(&flat, text);
    column->text.failed |= flat.failed;
    const uint32_t code = column_enter(column, buffer_text(&flat));
    buffer_free(&flat);
    return code;
}

uint32_t column_enter_value(Column *column, VariableType type, double value) {
    char room[MOMENT_BYTES];
    return type == VARIABLE_NUMBER ? column_enter_exact(column, value)
                                   : column_enter(column, moment_write(type, value, room));
}
