#include "io/text/comma.h"

#include "frame/number.h"
#include "frame/table.h"
#include "io/text/scan.h"

/* With each quote doubled, and the closing one. */
static void finish_quoted(Buffer *buffer, Text text) {
    for (Text part; text_split(&text, '"', &part);) {
        buffer_add(buffer, part);
        buffer_add_string(buffer, text.start != NULL ? "\"\"" : "\"");
    }
}

void buffer_add_quoted(Buffer *buffer, Text text) {
    buffer_add_byte(buffer, '"');
    finish_quoted(buffer, text);
}

void buffer_add_guarded(Buffer *buffer, Text rows) {
    for (const char *at = rows.start; at < rows.start + rows.length; at++) {
        const Text field = {at, strcspn(at, "\t\n")};
        const bool quoted = memchr(field.start, '"', field.length) != NULL;
        (quoted ? buffer_add_quoted : buffer_add_field)(buffer, field);
        at += field.length;
        buffer_add_byte(buffer, *at);
    }
}

/* A lone sign is no formula, and neither is a number. */
static bool is_formula(Text field) {
    const char first = field.start[0];
    double number = 0;
    return field.length > 1 && (first == '=' || first == '+' || first == '-' || first == '@') &&
           !field_number(field, &number);
}

/* Adds the field at `start`, and gives its end. A semicolon is quoted too: where it is the
   separator, it would start a cell of its own. */
static const char *add_field(Buffer *buffer, const char *start) {
    const char *end = start;
    bool quoted = false;
    for (; *end != '\t' && *end != '\n'; end++) {
        quoted |= *end == ',' || *end == '"' || *end == ';';
    }
    const Text field = {start, (size_t)(end - start)};
    if (quoted) {
        buffer_add_byte(buffer, '"');
    }
    if (is_formula(field)) {
        buffer_add_byte(buffer, '\'');
    }
    (quoted ? finish_quoted : buffer_add_field)(buffer, field);
    buffer_add_byte(buffer, *end == '\t' ? ',' : '\n');
    return end + 1;
}

void buffer_add_csv(Buffer *buffer, Text rows) {
    /* Most runs of rows need only another separator. */
    enum { RUN_BYTES = 2048 };
    while (rows.length > 0) {
        const Text run = scan_cut_lines(&rows, RUN_BYTES);
        if (!scan_is_plain_csv(run)) {
            for (const char *at = run.start; at < run.start + run.length;) {
                at = add_field(buffer, at);
            }
        } else if (buffer_reserve(buffer, run.length)) {
            buffer_add(buffer, run);
            scan_replace(buffer->bytes + buffer->length - run.length, run.length, '\t', ',');
        }
    }
}
