#include "io/stream/input.h"

#include "frame/column.h"
#include "panel/columns.h"

/* Text is read a part at a time, and any other format at once. */
struct InputFile {
    Reader *reader;
    Dataset dataset;
    MemoryInput memory;
    InputFile *earlier;
};

static const Header *header_of(const InputFile *file) {
    return file->reader != NULL ? reader_header(file->reader) : file->dataset.table.header;
}

static bool is_read(const InputFile *file) {
    return file->reader != NULL ? reader_done(file->reader)
                                : file->memory.input.done(&file->memory.input);
}

static bool settle(const FileInput *input, Table *table, Error *error) {
    const Header *const header = table->header;
    if (header->stream && header->separator == '\t') {
        return true;
    }
    /* Whether the operation can do without these columns is for it to say. */
    Error ignored;
    PanelColumns columns = {.time = NO_COLUMN};
    const bool panel = panel_columns_find(header, &input->names, &table->arena, &columns, &ignored);
    ColumnList kept = columns.unit;
    if (kept.index != NULL && columns.time != NO_COLUMN) {
        kept.index[kept.count++] = columns.time;
    }
    const bool counts = panel ? columns.cells.counts : input->names.counts == COUNTS_YES;
    const size_t value =
        header_find(header, input->names.value != NULL ? input->names.value : "value");
    return table_settle(table, kept, counts ? value : NO_COLUMN, error);
}

static bool open_next(FileInput *input, Error *error) {
    InputFile *const file = ARENA_ARRAY(&input->arena, InputFile, 1);
    if (file == NULL) {
        return error_memory(error);
    }
    file->earlier = input->file;
    input->file = file;
    if (!import_open(input->paths[input->opened++], (Importer){.maps = true}, &file->reader,
                     &file->dataset, error)) {
        return false;
    }
    if (file->reader == NULL) {
        if (!settle(input, &file->dataset.table, error)) {
            return false;
        }
        file->memory = memory_input(&file->dataset.table);
    }
    const Header *const header = header_of(file);
    const Header *const first = input->input.header != NULL ? input->input.header : header;
    bool same = header->columns == first->columns;
    for (size_t i = 0; same && i < header->columns; i++) {
        same = text_equal_folded(text_of(header->names[i]), text_of(first->names[i]));
    }
    return same || error_set(error, "%s: its columns are not those of %s, in that order",
                             header->source, first->source);
}

static bool read_run(FileInput *input, ColumnList keys, Table *rows, Error *error) {
    InputFile *const file = input->file;
    if (file->reader == NULL) {
        return file->memory.input.next(&file->memory.input, rows, error);
    }
    reader_narrow(file->reader, input->input.wanted);
    return reader_next(file->reader, keys, rows, error) && settle(input, rows, error);
}

static bool continues(const Table *rows, const Table *more, ColumnList keys) {
    bool same = true;
    for (size_t k = 0; rows->rows > 0 && more->rows > 0 && k < keys.count; k++) {
        same &=
            text_equal(table_field(rows, 0, keys.index[k]), table_field(more, 0, keys.index[k]));
    }
    return same;
}

static bool next(Input *base, Table *rows, Error *error) {
    FileInput *const input = (FileInput *)base;
    size_t room[2];
    const ColumnList keys = part_columns(base->header, room);
    *rows = input->ahead;
    input->ahead = (Table){0};
    bool ok = rows->header != NULL || read_run(input, keys, rows, error);
    while (ok && is_read(input->file) && input->opened < input->path_count) {
        ok = open_next(input, error) && read_run(input, keys, &input->ahead, error);
        if (!ok || !continues(rows, &input->ahead, keys)) {
            break;
        }
        ok = table_append(rows, &input->ahead, error);
        table_free(&input->ahead);
    }
    return ok;
}

static bool done(const Input *base) {
    const FileInput *const input = (const FileInput *)base;
    return input->ahead.header == NULL && input->opened == input->path_count &&
           is_read(input->file);
}

static bool reopen(Input *base, Error *error) {
    FileInput *const input = (FileInput *)base;
    const FileInput old = *input;
    if (strcmp(old.paths[0], "-") == 0) {
        return error_usage(error, "standard input cannot be read again; give a file");
    }
    file_input_close(input);
    return file_input_open(input, old.paths, old.path_count, old.names, error);
}

bool file_input_open(FileInput *input, const char *const *paths, size_t count, ColumnNames names,
                     Error *error) {
    *input = (FileInput){
        {NULL, next, done, reopen}, .paths = paths, .path_count = count, .names = names};
    if (!open_next(input, error)) {
        return false;
    }
    input->input.header = header_of(input->file);
    input->origin = input->file->dataset.variables != NULL ? &input->file->dataset : NULL;
    return true;
}

void file_input_close(FileInput *input) {
    table_free(&input->ahead);
    for (InputFile *file = input->file; file != NULL; file = file->earlier) {
        reader_close(file->reader);
        arena_free(&file->memory.arena);
        table_free(&file->dataset.table);
    }
    arena_free(&input->arena);
    *input = (FileInput){0};
}
