/* Fills the gaps of an array through the library.
     cc examples/impute-array.c $(pkg-config --cflags --libs lacuna) -o impute-array */
#include <lacuna.h>
#include <math.h>
#include <stdio.h>

int main(void) {
    enum { ROWS = 5 };
    const double year[ROWS] = {2001, 2002, 2003, 2004, 2005};
    double value[ROWS] = {10, NAN, NAN, 40, NAN};
    lacuna_table *const table = lacuna_table_new("my data", ROWS);
    lacuna_call *const call = lacuna_call_new("impute-interp");
    if (table == NULL || call == NULL) {
        return 1;
    }
    lacuna_table_add_numbers(table, "year", year);
    lacuna_table_add_numbers(table, "value", value);
    lacuna_call_set(call, "ends", "carry");
    const lacuna_table *const filled = lacuna_call_run(call, table);
    if (filled == NULL) {
        fprintf(stderr, "%s\n", lacuna_call_error(call).message);
    } else if (lacuna_table_numbers(filled, lacuna_table_find(filled, "value"), value)) {
        for (size_t row = 0; row < ROWS; row++) {
            printf("%g\t%g\n", year[row], value[row]);
        }
    }
    lacuna_call_free(call);
    lacuna_table_free(table);
    return filled == NULL;
}
