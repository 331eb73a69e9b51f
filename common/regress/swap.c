#include "regress/swap.h"

#include "frame/number.h"

/* The swap's column that takes this column's place, or the count if none does. */
static size_t replacement(const Swap *swap, const char *name) {
    size_t column = 0;
    while (column < swap->count &&
           !text_equal_folded(text_of(swap->columns[column].name), text_of(name))) {
        column++;
    }
    return column;
}

void swap_write_header(const Swap *swap, const Header *header, Buffer *out) {
    header_write(header, out);
    for (size_t column = 0; column < swap->count; column++) {
        if (header_find(header, swap->columns[column].name) == NO_COLUMN) {
            buffer_printf(out, "\t%s", swap->columns[column].name);
        }
    }
    buffer_add_byte(out, '\n');
}

void swap_write_row(const Swap *swap, const Table *data, size_t row, Buffer *out) {
    bool placed[SWAP_MOST_COLUMNS] = {false};
    for (size_t own = 0; own < data->columns; own++) {
        const size_t column = replacement(swap, data->header->names[own]);
        buffer_add_string(out, own > 0 ? "\t" : "");
        if (column < swap->count) {
            buffer_add_number(out, swap->columns[column].values[row]);
            placed[column] = true;
        } else {
            buffer_add(out, table_field(data, row, own));
        }
    }
    for (size_t column = 0; column < swap->count; column++) {
        if (!placed[column]) {
            buffer_add_byte(out, '\t');
            buffer_add_number(out, swap->columns[column].values[row]);
        }
    }
    buffer_add_byte(out, '\n');
}
