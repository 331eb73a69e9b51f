/* Any bytes give a clean table or a message, and the fast paths agree with the slow ones. */
#include "check.h"
#include "frame/column.h"
#include "frame/factor.h"
#include "frame/number.h"
#include "io/text/reader.h"
#include "io/text/record.h"
#include "io/text/scan.h"

#include <math.h>

enum { CHECKED_COLUMNS = 8 };

static void check_clean(const Table *table) {
    Buffer rows = {0};
    table_write_rows(table, 0, table->rows, &rows);
    const Text text = buffer_text(&rows);
    CHECK(table->columns > 0 && text_valid_length(text) == text.length);
    CHECK(text_count(text, '\r') == 0 && text_count(text, '\n') == table->rows);
    CHECK(text_count(text, '\t') == table->rows * (table->columns - 1));
    for (size_t row = 1; row < table->rows; row++) {
        CHECK(table_locate(table, row).line > table_locate(table, row - 1).line);
    }
    buffer_free(&rows);
}

static void check_number(Text field, Buffer *scratch) {
    double value = 0;
    double again = 0;
    const bool parsed = number_parse(field, &value);
    CHECK(parsed == field_number(field, &again));
    if (parsed) {
        CHECK(value == again && value == strtod(field.start, NULL));
        scratch->length = 0;
        buffer_add_exact(scratch, value);
        CHECK(number_parse(buffer_text(scratch), &again) && again == value);
    }
}

static void check_column(Table *table, size_t column) {
    Error error;
    Buffer scratch = {0};
    Factor factor;
    double *const values = ARENA_ARRAY(&table->arena, double, table->rows);
    NumberStyle style = {.counts = column % 2 == 0};
    const bool numbers = table_numbers(table, column, &style, values, &error);
    CHECK(factor_build_column(table, column, &table->arena, &factor, &error));
    for (size_t row = 0; row < table->rows; row++) {
        const Text field = table_field(table, row, column);
        CHECK(!numbers || isnan(values[row]) == field_is_missing(field));
        CHECK(factor_find(&factor, &field) == factor.level[row]);
        check_number(field, &scratch);
    }
    buffer_free(&scratch);
}

static void check_runs_make_up_the_whole(Text bytes, const Table *whole) {
    Error error;
    size_t key = whole->columns / 2;
    Buffer joined = {0};
    Reader *const reader = reader_open_source(source_open_memory(bytes, "fuzz", &error), &error);
    CHECK(reader != NULL);
    while (!reader_done(reader)) {
        Table run;
        CHECK(reader_next(reader, (ColumnList){&key, 1}, &run, &error));
        table_write_rows(&run, 0, run.rows, &joined);
        table_free(&run);
    }
    Buffer rows = {0};
    table_write_rows(whole, 0, whole->rows, &rows);
    CHECK(text_equal(buffer_text(&joined), buffer_text(&rows)));
    buffer_free(&rows);
    buffer_free(&joined);
    reader_close(reader);
}

/* Whatever line the vector loops accept, libcsv reads the same. */
static void check_fast_line(Text line, char separator) {
    Buffer input = {0};
    Buffer fast = {0};
    Record record;
    record_start(&record, separator, NULL);
    const RecordState state = record_feed(&record, line);
    buffer_add(&input, line);
    buffer_add_byte(&input, '\n');
    CHECK(buffer_reserve(&fast, input.length));
    fast.length = scan_unquote(buffer_text(&input), separator, fast.bytes);
    size_t rows = 0;
    CHECK(fast.length == 0 || state == RECORD_DONE);
    if (fast.length > 0 && scan_is_clean(buffer_text(&fast), record.fields, false, &rows)) {
        fast.bytes[fast.length - 1] = '\t';
        CHECK(rows == 1 && text_equal(buffer_text(&fast), buffer_text(&record.text)));
    }
    record_free(&record);
    buffer_free(&input);
    buffer_free(&fast);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Text bytes = {(const char *)data, size};
    Error error = {0};
    Table table;
    if (table_parse(bytes, "fuzz", &table, &error)) {
        check_clean(&table);
        for (size_t column = 0; column < table.columns && column < CHECKED_COLUMNS; column++) {
            check_column(&table, column);
        }
        check_runs_make_up_the_whole(bytes, &table);
    } else {
        CHECK(strncmp(error.message, "fuzz", 4) == 0);
    }
    table_free(&table);
    Text rest = bytes;
    for (Text line; text_split(&rest, '\n', &line);) {
        check_fast_line(line, ",;\t"[size % 3]);
    }
    return 0;
}
