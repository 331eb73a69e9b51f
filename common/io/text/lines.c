#include "io/text/lines.h"

#include "frame/limits.h"
#include "io/text/scan.h"

/* A chunk is read at once. One odd line sends only its piece down the slow path. */
enum { CHUNK_BYTES = 1 << 18, PIECE_BYTES = 1 << 13 };

static bool check_encoding(const Lines *lines, Text text, Error *error) {
    const size_t valid = text_valid_length(text);
    return valid == text.length ||
           error_set(error,
                     "%s, line %zu: this is not UTF-8 text; save it as \"CSV UTF-8\", or pass a "
                     "workbook, zip, map, or Stata or R file through convert-table",
                     source_name(lines->source),
                     lines->line + text_count((Text){text.start, valid}, '\n'));
}

static bool read_chunk(Lines *lines, Error *error) {
    Buffer *const raw = &lines->raw;
    const size_t before = raw->length;
    if (!source_read(lines->source, CHUNK_BYTES, raw, error)) {
        return false;
    }
    lines->drained = raw->length - before < CHUNK_BYTES;
    const Text chunk = {buffer_text(raw).start + before, raw->length - before};
    if (lines->line == 1 && memchr(chunk.start, '\n', chunk.length) == NULL) {
        const char *const end = memchr(chunk.start, '\r', chunk.length);
        lines->carriage |= end != NULL && end + 1 < chunk.start + chunk.length;
    }
    if (lines->carriage && chunk.length > 0) {
        scan_replace(raw->bytes + before, chunk.length, '\r', '\n');
    }
    if (lines->drained && raw->length > 0 && raw->bytes[raw->length - 1] != '\n') {
        buffer_add_byte(raw, '\n');
    }
    return !raw->failed || error_memory(error);
}

/* Reads on until `raw` has a whole line or the file ends, and gives all its whole lines. */
static bool whole_lines(Lines *lines, Text *text, Error *error) {
    for (;;) {
        if (!lines->drained && !read_chunk(lines, error)) {
            return false;
        }
        *text = buffer_text(&lines->raw);
        const char *const first = memchr(text->start, '\n', text->length);
        if ((first != NULL ? (size_t)(first - text->start) : text->length) > LIMIT_LINE_BYTES) {
            return error_set(
                error, "%s, line %zu: is past the limit of %d MB for a line; is this a table?",
                source_name(lines->source), lines->line, LIMIT_LINE_BYTES >> 20);
        }
        if (first != NULL) {
            while (text->start[text->length - 1] != '\n') {
                text->length--;
            }
        }
        if (first != NULL || lines->drained) {
            return check_encoding(lines, *text, error);
        }
    }
}

bool lines_open(Lines *lines, Source *source, Arena *arena, Error *error) {
    *lines = (Lines){.source = source, .line = 1};
    Text sample;
    if (!whole_lines(lines, &sample, error)) {
        return false;
    }
    const size_t mark = sample.length - text_without_bom(sample).length;

    if (!dialect_detect(text_after(sample, mark), source_name(source), arena, &lines->dialect,
                        error)) {
        return false;
    }
    buffer_drop(&lines->raw, mark + lines->dialect.body);
    lines->line = lines->dialect.body_line;
    record_start(&lines->record, lines->dialect.header.separator,
                 lines->dialect.verbatim ? &lines->dialect.header : NULL);
    return true;
}

/* Drops R's row numbers and a spreadsheet's margins from clean lines. Gives their new length, or 0
   if a margin holds something. */
static size_t cut_margins(const Dialect *dialect, char *lines, size_t length) {
    char *out = lines;
    for (const char *line = lines; line < lines + length;) {
        const char *const end = memchr(line, '\n', (size_t)(lines + length - line));
        const char *const first =
            dialect->row_numbers ? line + strcspn(line, "\t") + 1 : line + dialect->margin;
        const char *const last = end - dialect->padding;
        if (strspn(line, "\t") < dialect->margin || strspn(last, "\t") != dialect->padding) {
            return 0;
        }
        memmove(out, first, (size_t)(last - first));
        out += last - first;
        *out++ = '\n';
        line = end + 1;
    }
    return (size_t)(out - lines);
}

/* The fast path: lines that need at most another separator, and their quotes and CRs dropped. */
static bool add_clean_lines(Lines *lines, Text text, Table *table) {
    const Dialect *const dialect = &lines->dialect;
    const Header *const header = &dialect->header;
    if (lines->record.open || !buffer_reserve(&table->text, text.length)) {
        return false;
    }
    const size_t fields = dialect_lead(dialect) + header->columns + dialect->padding;
    char *const copy = table->text.bytes + table->text.length;
    size_t length = text.length;
    size_t rows = 0;
    if (header->separator == '\t' && scan_is_clean(text, fields, dialect->verbatim, &rows) &&
        !(dialect->verbatim && memchr(text.start, '"', length) != NULL)) {
        memcpy(copy, text.start, length);
    } else if ((dialect->verbatim && memchr(text.start, '"', length) != NULL) ||
               (length = scan_unquote(text, header->separator, copy)) == 0 ||
               !scan_is_clean((Text){copy, length}, fields, dialect->verbatim, &rows)) {
        return false;
    }
    if (fields > header->columns && (length = cut_margins(dialect, copy, length)) == 0) {
        return false;
    }
    table_mark(table, table->rows, header->source, lines->line);
    table->text.length += length;
    table->rows += rows;
    lines->line += rows;
    return true;
}

static bool add_record(const Lines *lines, Table *table, Error *error) {
    const Record *const record = &lines->record;
    const Header *const header = &lines->dialect.header;
    const size_t wanted = dialect_lead(&lines->dialect) + header->columns;
    if (record->text.failed) {
        return error_memory(error);
    }
    if (record->fields < wanted || record->width > wanted) {
        return error_set(error, "%s, line %zu: has %zu field%s, but the header has %zu; %s",
                         header->source, lines->record_line, record->fields,
                         plural_ending(record->fields), wanted,
                         record->fields < wanted ? "the file is cut off, or this line is not a row"
                                                 : "quote any text that holds the separator");
    }
    Text fields = {record->text.bytes, record->text.length - (record->fields - wanted) - 1};
    for (size_t i = 0; i < dialect_lead(&lines->dialect); i++) {
        Text dropped;
        text_split(&fields, '\t', &dropped);
        if (i < lines->dialect.margin && dropped.length > 0) {
            return error_set(error, "%s, line %zu: '%.*s' is in a column with no name; name it",
                             header->source, lines->record_line, TEXT_ARGS(dropped));
        }
    }
    table_mark(table, table->rows++, header->source, lines->record_line);
    buffer_add(&table->text, fields);
    buffer_add_byte(&table->text, '\n');
    return true;
}

static bool bad_quote(const Lines *lines, Error *error) {
    return error_set(error,
                     "%s, line %zu: a quote is not closed where its field ends; write a quote "
                     "within a quoted field twice",
                     source_name(lines->source), lines->record_line);
}

static bool add_records(Lines *lines, Text text, Table *table, Error *error) {
    for (Text line; text.length > 0 && text_split(&text, '\n', &line); lines->line++) {
        if (!lines->record.open) {
            lines->record_line = lines->line;
            lines->open_bytes = 0;
        }
        lines->open_bytes += line.length + 1;
        const RecordState state = record_feed(&lines->record, line);
        if (state == RECORD_BAD_QUOTE ||
            (state == RECORD_OPEN && lines->open_bytes > LIMIT_LINE_BYTES)) {
            return bad_quote(lines, error);
        }
        if (state == RECORD_DONE && lines->record.filled > 0 && !add_record(lines, table, error)) {
            return false;
        }
    }
    return true;
}

bool lines_read(Lines *lines, Table *table, Error *error) {
    Text text;
    if (!whole_lines(lines, &text, error)) {
        return false;
    }
    for (Text rest = text; rest.length > 0;) {
        const Text piece = scan_cut_lines(&rest, PIECE_BYTES);
        if (!add_clean_lines(lines, piece, table) && !add_records(lines, piece, table, error)) {
            return false;
        }
    }
    lines->bytes += text.length;
    buffer_drop(&lines->raw, text.length);
    if (lines->drained && lines->record.open) {
        return bad_quote(lines, error);
    }
    return !(table->text.failed || table->marks.failed) || error_memory(error);
}

bool lines_done(const Lines *lines) {
    return lines->drained && lines->raw.length == 0;
}

void lines_close(Lines *lines) {
    source_close(lines->source);
    record_free(&lines->record);
    buffer_free(&lines->raw);
    *lines = (Lines){0};
}
