#include "io/text/reader.h"

#include "io/text/lines.h"
#include "io/text/scan.h"

#include <math.h>
#include <stdlib.h>

enum { BLOCK_FIELDS = 2048, BLOCK_ROWS = 64 };
/* Even an unwanted column tells the file's decimal mark, for which these rows are enough. */
enum { TELLING_ROWS = 4096 };

struct Reader {
    Arena arena;
    Header *header;
    const bool *wanted;
    Lines lines;
    Table pending; /* a chunk of rows as text; those before `taken_rows` are handed out */
    Buffer starts; /* where each of its fields starts, in 32 bits */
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

const Header *reader_header(const Reader *reader) {
    return reader->header;
}

void reader_narrow(Reader *reader, const bool *wanted) {
    reader->wanted = wanted;
}

bool reader_done(const Reader *reader) {
    return lines_done(&reader->lines) && reader->taken_rows == reader->pending.rows;
}

static bool read_more(Reader *reader, Error *error) {
    Table *const pending = &reader->pending;
    pending->rows = pending->text.length = pending->marks.length = reader->taken_rows = 0;
    Lines *const lines = &reader->lines;
    const size_t bytes_before = lines->bytes;
    const size_t line_before = lines->line;
    if (!lines_read(lines, pending, error)) {
        return false;
    }
    reader->spent_bytes += lines->bytes - bytes_before;
    reader->spent_lines += lines->line - line_before;
    const size_t fields = pending->rows * reader->header->columns;
    if (!buffer_reserve(&reader->starts, (fields + 1 + SCAN_SPARE) * sizeof(uint32_t))) {
        return error_memory(error);
    }
    uint32_t *const starts = (void *)reader->starts.bytes;
    starts[0] = 0;
    scan_fields(buffer_text(&pending->text), starts + 1);
    return table_check_size(reader->header->source, reader->spent_bytes, reader->spent_lines,
                            reader->header->columns, error);
}

static const uint32_t *pending_starts(const Reader *reader, size_t row, size_t column) {
    return (const uint32_t *)(const void *)reader->starts.bytes + row * reader->header->columns +
           column;
}

static Text pending_field(const Reader *reader, size_t row, size_t column) {
    const uint32_t *const starts = pending_starts(reader, row, column);
    return (Text){reader->pending.text.bytes + starts[0], starts[1] - starts[0] - 1};
}

/* Where the pending rows stop having the key of the table, or of the first of them. */
static size_t run_end(const Reader *reader, ColumnList keys, const Table *table) {
    size_t end = reader->pending.rows;
    for (size_t k = 0; reader->taken_rows < end && k < keys.count; k++) {
        const size_t column = keys.index[k];
        size_t row = reader->taken_rows;
        const Text key =
            table->rows > 0 ? table_field(table, 0, column) : pending_field(reader, row, column);
        while (row < end && field_equal(pending_field(reader, row, column), key)) {
            row++;
        }
        end = row;
    }
    return end;
}

/* A block of rows at a time, so that each column finds their text in the cache. */
static void take_rows(Reader *reader, size_t end, Table *table) {
    const size_t block = BLOCK_FIELDS / table->columns + BLOCK_ROWS;
    table_copy_marks(&reader->pending, reader->taken_rows, end - reader->taken_rows, table);
    while (reader->taken_rows < end) {
        const size_t count = end - reader->taken_rows < block ? end - reader->taken_rows : block;
        for (size_t column = 0; column < table->columns; column++) {
            Column *const own = &table->column[column];
            if (reader->wanted == NULL || reader->wanted[column] || table->rows < TELLING_ROWS) {
                column_add_fields(own, reader->pending.text.bytes,
                                  pending_starts(reader, reader->taken_rows, column),
                                  table->columns, count);
            } else {
                column_add(own, column_enter_number(own, NAN), count);
            }
        }
        reader->taken_rows += count;
        table->rows += count;
    }
}

static bool read_run(Reader *reader, ColumnList keys, size_t enough, Table *table, Error *error) {
    reader->spent_bytes = reader->spent_lines = 0;
    bool ok = table_start(table, reader->header, error);
    while (ok) {
        take_rows(reader, run_end(reader, keys, table), table);
        ok = table_check(table, error);
        if (reader->taken_rows < reader->pending.rows || lines_done(&reader->lines) ||
            (reader->spent_bytes >= enough && table->rows > 0)) {
            break;
        }
        ok = ok && read_more(reader, error);
    }
    return ok;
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
        buffer_free(&reader->starts);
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
    return ok;
}

bool table_read_source(Source *source, Table *table, Error *error) {
    return read_whole(reader_open_source(source, error), table, error);
}

bool table_parse(Text text, const char *name, Table *table, Error *error) {
    return table_read_source(source_open_memory(text, name, error), table, error);
}
