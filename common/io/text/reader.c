#include "io/text/reader.h"

#include "io/text/lines.h"

#include <stdlib.h>

struct Reader {
    Arena arena;
    Header *header;           /* of the first file */
    const char *const *paths; /* the files still to open */
    size_t path_count;
    Lines lines;
    Table pending; /* rows that are read; those before `taken` are handed out */
    size_t taken_bytes;
    size_t taken_rows;
    size_t spent_bytes; /* of the files, on the table in hand: blank rows and padding too */
    size_t spent_lines;
};

Reader *reader_open_source(Source *source, Error *error) {
    Reader *const reader = source != NULL ? calloc(1, sizeof *reader) : NULL;
    if (reader == NULL) {
        if (source != NULL) {
            source_close(source);
            (void)error_memory(error);
        }
        return NULL;
    }
    reader->header = ARENA_ARRAY(&reader->arena, Header, 1);
    if (!lines_open(&reader->lines, source, &reader->arena, error)) {
        reader_close(reader);
        return NULL;
    }
    *reader->header = reader->lines.dialect.header;
    return reader;
}

Reader *reader_open(const char *const *paths, size_t count, Error *error) {
    Reader *const reader =
        reader_open_source(source_open(count > 0 ? paths[0] : "-", error), error);
    if (reader != NULL && count > 1) {
        reader->paths = paths + 1;
        reader->path_count = count - 1;
    }
    return reader;
}

const Header *reader_header(const Reader *reader) {
    return reader->header;
}

static bool open_next_file(Reader *reader, Error *error) {
    lines_close(&reader->lines);
    reader->path_count--;
    Source *const source = source_open(*reader->paths++, error);
    if (source == NULL || !lines_open(&reader->lines, source, &reader->arena, error)) {
        return false;
    }
    const Header *const header = &reader->lines.dialect.header;
    bool same = header->columns == reader->header->columns;
    for (size_t i = 0; same && i < header->columns; i++) {
        same = text_equal_folded(text_of(header->names[i]), text_of(reader->header->names[i]));
    }
    return same || error_set(error, "%s: its columns are not those of %s, in that order",
                             header->source, reader->header->source);
}

static bool drained(const Reader *reader) {
    return lines_done(&reader->lines) && reader->path_count == 0;
}

bool reader_done(const Reader *reader) {
    return drained(reader) && reader->taken_rows == reader->pending.rows;
}

/* Copies `rows` pending rows, from the first that is not taken. */
static void copy_pending(const Reader *reader, size_t rows, size_t bytes, Table *table) {
    const Table *const pending = &reader->pending;
    buffer_add(&table->text,
               (Text){buffer_text(&pending->text).start + reader->taken_bytes, bytes});
    table_copy_marks(pending, reader->taken_rows, rows, table);
    table->rows = rows;
}

static bool read_more(Reader *reader, Error *error) {
    Table *const pending = &reader->pending;
    if (reader->taken_rows > 0) {
        Table rest = {0};
        copy_pending(reader, pending->rows - reader->taken_rows,
                     pending->text.length - reader->taken_bytes, &rest);
        table_free(pending);
        *pending = rest;
        reader->taken_rows = reader->taken_bytes = 0;
    }
    Lines *const lines = &reader->lines;
    if (lines_done(lines) && !open_next_file(reader, error)) {
        return false;
    }
    const size_t bytes_before = lines->bytes;
    const size_t line_before = lines->line;
    const bool ok = lines_read(lines, pending, error);
    reader->spent_bytes += lines->bytes - bytes_before;
    reader->spent_lines += lines->line - line_before;
    return ok && table_check_size(reader->header->source, reader->spent_bytes, reader->spent_lines,
                                  reader->header->columns, error);
}

/* A field of a row that is not indexed yet, found from the nearer end. */
static inline const char *find_field(Text row, size_t column, size_t columns) {
    const char *at = row.start;
    if (2 * column < columns) {
        for (size_t tabs = column; tabs > 0; at++) {
            tabs -= *at == '\t';
        }
        return at;
    }
    at += row.length;
    for (size_t tabs = columns - column; tabs > 0;) {
        tabs -= *--at == '\t';
    }
    return at + 1;
}

static inline Text row_at(const char *start) {
    return (Text){start, (size_t)((const char *)rawmemchr(start, '\n') - start)};
}

/* Extends a run of `rows` rows and `bytes` bytes over the pending rows that have its key. */
static void extend_run(const Reader *reader, ColumnList keys, size_t *rows, size_t *bytes) {
    const Text rest = text_after(buffer_text(&reader->pending.text), reader->taken_bytes);
    const size_t columns = reader->header->columns;
    if (keys.count == 0 || rest.length == 0) {
        *rows = reader->pending.rows - reader->taken_rows;
        *bytes = rest.length;
        return;
    }
    Text wanted[READER_MOST_KEYS]; /* with the tab or line end after it */
    for (size_t k = 0; k < keys.count; k++) {
        const char *const field = find_field(row_at(rest.start), keys.index[k], columns);
        wanted[k] = (Text){field, strcspn(field, "\t\n") + 1};
    }
    size_t length = *bytes;
    size_t count = *rows;
    for (bool same = true; same && length < rest.length;) {
        const Text row = row_at(rest.start + length);
        for (size_t k = 0; same && k < keys.count; k++) {
            const char *const field = find_field(row, keys.index[k], columns);
            same = field + wanted[k].length <= row.start + row.length + 1 &&
                   field_equal((Text){field, wanted[k].length}, wanted[k]);
        }
        if (same) {
            length += row.length + 1;
            count++;
        }
    }
    *bytes = length;
    *rows = count;
}

static bool read_run(Reader *reader, ColumnList keys, size_t enough, Table *table, Error *error) {
    Table *const pending = &reader->pending;
    size_t rows = 0;
    size_t bytes = 0;
    *table = (Table){0};
    reader->spent_bytes = reader->spent_lines = 0;
    for (;;) {
        extend_run(reader, keys, &rows, &bytes);
        if (reader->taken_rows + rows < pending->rows || bytes >= enough || drained(reader)) {
            break;
        }
        if (!read_more(reader, error)) {
            return false;
        }
    }
    if (rows == pending->rows) {
        *table = *pending;
        *pending = (Table){0};
    } else {
        copy_pending(reader, rows, bytes, table);
        reader->taken_rows += rows;
        reader->taken_bytes += bytes;
    }
    table->header = reader->header;
    table->columns = reader->header->columns;
    return !(table->text.failed || table->marks.failed) || error_memory(error);
}

bool reader_next(Reader *reader, ColumnList keys, Table *table, Error *error) {
    return read_run(reader, keys, SIZE_MAX, table, error);
}

bool reader_next_piece(Reader *reader, size_t bytes, Table *table, Error *error) {
    return read_run(reader, (ColumnList){0}, bytes, table, error);
}

void reader_close(Reader *reader) {
    if (reader != NULL) {
        lines_close(&reader->lines);
        table_free(&reader->pending);
        arena_free(&reader->arena);
        free(reader);
    }
}

static bool read_whole(Reader *reader, Table *table, Error *error) {
    *table = (Table){0};
    if (reader == NULL) {
        return false;
    }
    const bool ok = reader_next(reader, (ColumnList){0}, table, error);
    table->arena = reader->arena;
    reader->arena = (Arena){0};
    reader_close(reader);
    return ok && table_index(table, error);
}

bool table_read_files(const char *const *paths, size_t count, Table *table, Error *error) {
    return read_whole(reader_open(paths, count, error), table, error);
}

bool table_read(const char *path, Table *table, Error *error) {
    return table_read_files(&path, 1, table, error);
}

bool table_read_source(Source *source, Table *table, Error *error) {
    return read_whole(reader_open_source(source, error), table, error);
}

bool table_parse(Text text, const char *name, Table *table, Error *error) {
    return table_read_source(source_open_memory(text, name, error), table, error);
}
