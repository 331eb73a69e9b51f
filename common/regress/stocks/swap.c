#include "regress/stocks/swap.h"

bool swap_write(const Swap *swap, const Table *data, const Selection *rows, Output *output,
                Error *error) {
    Table kept;
    bool ok = table_select(data, rows->rows, rows->count, &kept, error);
    for (size_t i = 0; ok && i < swap->count; i++) {
        Column *const column = table_change_column(&kept, swap->columns[i].name);
        for (size_t row = 0; row < kept.rows; row++) {
            column_set(column, row,
                       column_enter_number(column, swap->columns[i].values[rows->rows[row]]));
        }
        column->type = COLUMN_NUMBER;
        column->doubtful = false;
    }
    ok = ok && output_write(output, &kept, error);
    table_free(&kept);
    return ok;
}
