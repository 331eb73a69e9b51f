#include "refugees/wide.h"

/* The year in 1990, or in X1990, y1990 and _1990 as R and Stata rename it; else an empty text. */
static Text year_of(const char *column) {
    enum { DIGITS = 4 };
    Text name = text_trim(text_of(column));
    if (name.length == DIGITS + 1 && strchr("XxYy_", name.start[0]) != NULL) {
        name = text_after(name, 1);
    }
    return name.length == DIGITS && text_is_digits(name) ? name : text_of("");
}

static void add_year(const Table *wide, size_t year_column, Table *rows) {
    const Header *const header = wide->header;
    size_t at = 0;
    for (size_t column = 0; column < wide->columns; column++) {
        if (year_of(header->names[column]).length == 0) {
            column_add_rows(&rows->column[at++], &wide->column[column], NULL, wide->rows);
        }
    }
    Column *const years = &rows->column[at];
    column_add(years, column_enter(years, year_of(header->names[year_column])), wide->rows);
    column_add_rows(&rows->column[at + 1], &wide->column[year_column], NULL, wide->rows);
    table_copy_marks(wide, 0, wide->rows, rows);
    rows->rows += wide->rows;
}

bool wide_lengthen(const Table *wide, Table *rows, Error *error) {
    const Header *const header = wide->header;
    size_t years = 0;
    for (size_t column = 0; column < wide->columns; column++) {
        years += year_of(header->names[column]).length > 0;
    }
    if (years == 0) {
        return true;
    }
    if (!table_check_size(header->source, 0, wide->rows * years, wide->columns - years + 2,
                          error) ||
        !table_start(rows, header, error)) {
        return false;
    }
    for (size_t column = wide->columns; column-- > 0;) {
        if (year_of(header->names[column]).length > 0) {
            table_remove_column(rows, column);
        }
    }
    table_insert_column(rows, rows->columns, "Year");
    table_insert_column(rows, rows->columns, "Value");
    for (size_t column = 0; !rows->arena.failed && column < wide->columns; column++) {
        if (year_of(header->names[column]).length > 0) {
            add_year(wide, column, rows);
        }
    }
    return table_check(rows, error);
}
