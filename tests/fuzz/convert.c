/* Any table can be reshaped or is refused, and Stata's and R's files read back as they were. */
#include "check.h"
#include "io/convert/reshape.h"
#include "io/export/binary.h"
#include "io/import/import.h"
#include "io/text/reader.h"

#include <math.h>
#include <unistd.h>

typedef bool Format(const TypedTable *typed, Writer *writer, Error *error);

static void check_equal(const TypedTable *typed, const Dataset *back) {
    Error error;
    TypedTable again;
    CHECK(back->table.rows == typed->table->rows && back->table.columns == typed->table->columns);
    CHECK(table_type(&back->table, back, &again, &error));
    for (size_t column = 0; column < back->table.columns; column++) {
        const double *const before = typed->columns[column].values;
        const double *const after = again.columns[column].values;
        CHECK((before == NULL) == (after == NULL));
        for (size_t row = 0; row < back->table.rows; row++) {
            const Text field = text_trim(typed_text(typed, row, column));
            const double was = before != NULL ? typed_value(typed, row, column) : NAN;
            const double is = after != NULL ? typed_value(&again, row, column) : NAN;
            CHECK(before == NULL ? text_equal(field, table_field(&back->table, row, column))
                                 : was == is || (isnan(was) && isnan(is)));
        }
    }
    arena_free(&again.arena);
}

static void check_round_trip(const TypedTable *typed, Format *write) {
    Error error;
    int ends[2];
    char path[32];
    CHECK(pipe(ends) == 0);
    snprintf(path, sizeof path, "/dev/fd/%d", ends[1]);
    Writer *const writer = writer_open((Destination){path}, &error);
    const bool written = writer_close(writer, write(typed, writer, &error), &error);
    close(ends[1]);
    /* Stata has no numbers above 2^1023. */
    CHECK(written || (write == write_dta && strstr(error.message, "cannot hold") != NULL));
#ifdef HAVE_READSTAT
    const bool readable = true;
#else
    const bool readable = write != write_dta;
#endif
    if (written && readable) {
        Dataset back;
        snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
        CHECK(import_open(path, (Importer){0}, NULL, &back, &error));
        check_equal(typed, &back);
        table_free(&back.table);
    }
    close(ends[0]);
}

static void check_reshaping(Table *table) {
    Error error;
    Dataset out;
    const ColumnNames names = {.unit = "id"};
    if (reshape_long(table, names, &out, &error)) {
        CHECK(header_find(out.table.header, "year") != NO_COLUMN);
    }
    table_free(&out.table);
    if (reshape_complete(table, names, &out.table, &error)) {
        CHECK(out.table.rows >= table->rows);
    }
    table_free(&out.table);
    if (reshape_stack(table, names, STACK_MICE, &out, &error)) {
        CHECK(out.table.rows > table->rows && table->rows % (out.table.rows - table->rows) == 0);
    }
    table_free(&out.table);
    reshape_restyle(table, names, &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* The written files must fit in a pipe. */
    enum { MOST_BYTES = 1024, MOST_COLUMNS = 50 };
    Error error;
    Table table = {0};
    TypedTable typed = {0};
    if (size <= MOST_BYTES &&
        table_parse((Text){(const char *)data, size}, "fuzz", &table, &error) &&
        table.columns <= MOST_COLUMNS) {
        check_reshaping(&table);
        if (table_type(&table, NULL, &typed, &error)) {
            check_round_trip(&typed, write_dta);
            check_round_trip(&typed, write_rds);
        }
    }
    arena_free(&typed.arena);
    table_free(&table);
    return 0;
}
