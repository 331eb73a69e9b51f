#include "io/text/record.h"

/* A stray CR within a line is text, where libcsv would end the record. */
static int is_line_end(unsigned char byte) {
    return byte == '\n';
}

void record_start(Record *record, char separator, const Header *stream) {
    *record = (Record){.separator = separator, .stream = stream};
    csv_init(&record->parser, CSV_STRICT);
    csv_set_term_func(&record->parser, is_line_end);
    csv_set_delim(&record->parser, (unsigned char)separator);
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

static void on_csv_field(void *bytes, size_t length, void *record) {
    add_field(record, text_trim((Text){bytes, length}));
}

static void on_csv_record(int terminator, void *record) {
    (void)terminator;
    ((Record *)record)->open = false;
}

static bool parse_csv(Record *record, Text text) {
    return csv_parse(&record->parser, text.start, text.length, on_csv_field, on_csv_record,
                     record) == text.length;
}

RecordState record_feed(Record *record, Text line) {
    while (line.length > 0 && line.start[line.length - 1] == '\r') {
        line.length--;
    }
    if (!record->open) {
        record->text.length = record->fields = record->filled = record->width = 0;
        if (!needs_parser(record, line)) {
            split_line(record, line);
            return RECORD_DONE;
        }
    }
    record->open = true;
    if (!parse_csv(record, line) || !parse_csv(record, text_of("\n"))) {
        const char separator = record->separator;
        record_free(record);
        record_start(record, separator, NULL);
        return RECORD_BAD_QUOTE;
    }
    return record->open ? RECORD_OPEN : RECORD_DONE;
}

void record_free(Record *record) {
    csv_free(&record->parser);
    buffer_free(&record->text);
}
