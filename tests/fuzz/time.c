/* Any lines give times or a message, and what is written for a time reads back as that time. */
#include "frame/time.h"
#include "check.h"

#include <math.h>

static void check_written(Table *table, const TimeForm *form, const double *times) {
    const size_t rows = table->rows;
    for (size_t row = 0; row < rows; row++) {
        char room[TIME_BYTES];
        table_put(table, time_write(form, times[column_code(&table->column[0], row)], room));
    }
    Error error;
    TimeForm again;
    const Column *const column = &table->column[0];
    double *const both = ARENA_ARRAY(&table->arena, double, column->entries);
    /* A second spelling of one time may bring the column's form into doubt, but not change it. */
    if (table_times(table, 0, &again, both, &error) && again.unit == form->unit) {
        for (size_t row = 0; row < rows; row++) {
            CHECK(both[column_code(column, row)] == both[column_code(column, rows + row)]);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Text rest = {(const char *)data, size};
    Error error;
    Table table;
    CHECK(table_start_named(&table, "t", &error));
    for (Text line; text_valid_length(rest) == rest.length && rest.length > 0 &&
                    text_split(&rest, '\n', &line);) {
        TimeUnit unit = TIME_NUMBER;
        double time = 0;
        CHECK(!time_parse(line, &unit, &time) || (unit != TIME_NUMBER && time == floor(time)));
        table_put(&table, line);
    }
    TimeForm form;
    double *const times = ARENA_ARRAY(&table.arena, double, table.column[0].entries);
    if (table_times(&table, 0, &form, times, &error)) {
        check_written(&table, &form, times);
    } else {
        CHECK(error.line >= 2 && strcmp(error.column, "t") == 0);
    }
    table_free(&table);
    return 0;
}
