#include "io/text/record.h"

void record_start(Record *record, char separator, const Header *stream) {
    *record = (Record){.separator = separator, .stream = stream};
}

static void end_field(Record *record, bool filled) {
    buffer_add_byte(&record->text, '\t');
    record->fields++;
    record->filled += filled;
    record->width = filled ? record->fields : record->width;
}

static void add_field(Record *record, Text field) {
    buffer_add_flat(&record->text, field);

    end_field(record, field.length > 0 && (record->stream == NULL || text_trim(field).length > 0));
}

static bool is_quoted(Text field) {
    return field.length >= 2 && field.start[0] == '"' && field.start[field.length - 1] == '"';
}

/* Whether a field is as we write one that holds a quote: within quotes, with its own doubled. */
static bool has_doubled_quotes(Text field) {
    size_t doubled = 0;
    for (size_t i = 1; is_quoted(field) && i + 1 < field.length; i++) {
        if (field.start[i] == '"') {
            if (i + 2 == field.length || field.start[++i] != '"') {
                return false;
            }
            doubled++;
        }
    }
    return doubled > 0;
}

/* Within quotes, spreadsheets write a quote as "" and R's write.table as \". */
static void add_quoted_field(Record *record, Text field) {
    const bool doubled = has_doubled_quotes(field);
    Text inner = {field.start + 1, field.length - 2};
    inner = doubled && record->stream != NULL ? inner : text_trim(inner);
    for (size_t i = 0; i < inner.length; i++) {
        const bool escape = inner.start[i] == (doubled ? '"' : '\\') || inner.start[i] == '"';
        i += escape && i + 1 < inner.length && inner.start[i + 1] == '"';
        buffer_add_byte(&record->text, (char)(inner.start[i] == '\r' ? ' ' : inner.start[i]));
    }
    end_field(record, inner.length > 0);
}

static bool is_verbatim(const Record *record) {
    static const char *const ours[] = {"host",  "origin", "id",    "year",      "value", "status",
                                       "lower", "upper",  "truth", "replicate", "draw"};
    bool verbatim = record->stream != NULL && record->fields < record->stream->columns;
    for (size_t i = 0; verbatim && i < COUNT_OF(ours); i++) {
        verbatim =
            !text_equal_folded(text_of(record->stream->names[record->fields]), text_of(ours[i]));
    }
    return verbatim;
}

static void split_line(Record *record, Text line) {
    for (Text field; text_split(&line, record->separator, &field);) {
        const Text trimmed = text_trim(field);
        if ((trimmed.length < field.length || is_quoted(field)) && is_verbatim(record) &&
            !has_doubled_quotes(field)) {
            add_field(record, field);
        } else if (is_quoted(trimmed)) {
            add_quoted_field(record, trimmed);
        } else {
            add_field(record, trimmed);
        }
    }
}

/* A quote that does not begin a field, as in 5" or 12'30", is text. Between tabs, so is one that is
   closed within its field: such files are seldom quoted by the rules of CSV. */
static bool needs_parser(const Record *record, Text line) {
    if (record->stream != NULL || memchr(line.start, '"', line.length) == NULL) {
        return false;
    }
    for (Text field; text_split(&line, record->separator, &field);) {
        field = text_trim(field);
        if (field.length > 0 && field.start[0] == '"' &&
            (record->separator != '\t' || (text_count(field, '"') % 2 == 1 && !is_quoted(field)))) {
            return true;
        }
    }
    return false;
}

static Text csv_field(const Record *record) {
    return text_trim((Text){record->field.bytes, record->field.length});
}

static void end_csv_field(Record *record) {
    add_field(record, csv_field(record));
    record->text.failed |= record->field.failed;
    record->field.length = 0;
}

/* RFC 4180, but blanks may stand around a field's quotes. */
static RecordState parse_csv(Record *record, Text line) {
    bool closed = false;
    for (size_t i = 0; i < line.length; i++) {
        const char byte = line.start[i];
        const bool quote = byte == '"';
        if (record->open) {
            closed = quote && (i + 1 == line.length || line.start[i + 1] != '"');
            record->open = !closed;
            if (!closed) {
                buffer_add_byte(&record->field, byte);
                i += quote;
            }
        } else if (byte == record->separator) {
            end_csv_field(record);
            closed = false;
        } else if (quote && !closed && csv_field(record).length == 0) {
            record->open = true;
        } else if (quote || (closed && byte != ' ' && byte != '\t')) {
            return RECORD_BAD_QUOTE;
        } else {
            buffer_add_byte(&record->field, byte);
        }
    }
    if (record->open) {
        buffer_add_byte(&record->field, '\n');
        return RECORD_OPEN;
    }
    end_csv_field(record);
    return RECORD_DONE;
}

RecordState record_feed(Record *record, Text line) {
    while (line.length > 0 && line.start[line.length - 1] == '\r') {
        line.length--;
    }
    if (!record->open) {
        record->text.length = record->fields = record->filled = record->width = 0;
        record->field.length = 0;
        if (!needs_parser(record, line)) {
            split_line(record, line);
            return RECORD_DONE;
        }
    }
    return parse_csv(record, line);
}

void record_free(Record *record) {
    buffer_free(&record->field);
    buffer_free(&record->text);
}
