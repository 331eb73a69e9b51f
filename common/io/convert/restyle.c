#include "io/convert/reshape.h"

#include "frame/column.h"
#include "frame/number.h"
#include "io/export/typed.h"

/* Leaves *values NULL where the column can stay as it is, which a first reading mostly shows. */
static bool read_restyled(const Table *table, size_t column, double *scratch, Arena *arena,
                          double **values, Error *error) {
    NumberStyle style = {0};
    const bool numbers = table_numbers(table, column, &style, scratch, error);
    if (!numbers || !style.restyled) {
        return !style.ambiguous;
    }
    TypedColumn typed;
    const bool ok = column_type(table, column, NULL, arena, &typed, error);
    *values = typed.values;
    return ok;
}

static void add_rows(const Table *table, double *const *values, Dataset *plain) {
    for (size_t row = 0; row < table->rows && dataset_fits(plain); row++) {
        for (size_t column = 0; column < table->columns; column++) {
            const Text field = table_field(table, row, column);
            double written = 0;
            if (values[column] == NULL ||
                (table->header->decimal == 0 && field_number(field, &written) &&
                 written == values[column][row])) {
                buffer_add_field(&plain->table.text, field);
            } else {
                buffer_add_exact(&plain->table.text, values[column][row]);
            }
            dataset_end_field(plain, column);
        }
    }
}

bool reshape_restyle(const Table *table, Dataset *plain, Error *error) {
    *plain = (Dataset){0};
    Arena arena = {0};
    double **const values = ARENA_ARRAY(&arena, double *, table->columns);
    double *const scratch = ARENA_ARRAY(&arena, double, table->rows);
    bool ok = !arena.failed || error_memory(error);
    bool any = false;
    for (size_t column = 0; ok && column < table->columns; column++) {
        ok = read_restyled(table, column, scratch, &arena, &values[column], error);
        any = any || values[column] != NULL;
    }
    Header header = *table->header;
    header.decimal = '.';
    if (ok && any && (ok = dataset_copy_header(plain, &header, table->rows, error))) {
        table_copy_marks(table, 0, table->rows, &plain->table);
        add_rows(table, values, plain);
        ok = dataset_finish(plain, error);
    }
    arena_free(&arena);
    return ok;
}
