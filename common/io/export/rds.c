/* R's serialization, version 2 ("R Internals", section 1.8). librdata's writer is not used: it
   spells out a name for every row, and doesn't mark text as UTF-8. */
#include "io/export/formats.h"

#include <endian.h>
#include <math.h>

enum {
    R_SYMBOL = 1,
    R_PAIR = 2,
    R_STRING = 9,
    R_INTEGERS = 13,
    R_REALS = 14,
    R_STRINGS = 16,
    R_LIST = 19,
    R_NIL = 254,
    R_IS_OBJECT = 1 << 8,
    R_HAS_ATTRIBUTES = 1 << 9,
    R_HAS_TAG = 1 << 10,
    R_IS_UTF8 = 1 << 15,
    R_NA = INT32_MIN,
    R_VERSION_2_3_0 = 0x020300
};

static void add_integer(Buffer *out, int32_t value) {
    const uint32_t bits = htobe32((uint32_t)value);
    buffer_add(out, (Text){(const char *)&bits, sizeof bits});
}

static void add_real(Buffer *out, double value) {
    uint64_t bits = UINT64_C(0x7FF00000000007A2); /* R's NA, one of the NaNs */
    if (!isnan(value)) {
        memcpy(&bits, &value, sizeof bits);
    }
    bits = htobe64(bits);
    buffer_add(out, (Text){(const char *)&bits, sizeof bits});
}

static void add_string(Buffer *out, Text text) {
    add_integer(out, R_STRING | R_IS_UTF8);
    add_integer(out, (int32_t)text.length);
    buffer_add(out, text);
}

static void begin_vector(Buffer *out, int32_t flags, size_t length) {
    add_integer(out, flags);
    add_integer(out, (int32_t)length);
}

static void begin_attribute(Buffer *out, const char *name) {
    add_integer(out, R_PAIR | R_HAS_TAG);
    add_integer(out, R_SYMBOL);
    add_string(out, text_of(name));
}

static void add_class(Buffer *out, const char *name) {
    begin_attribute(out, "class");
    begin_vector(out, R_STRINGS, 1);
    add_string(out, text_of(name));
}

static void add_element(const TypedTable *typed, size_t row, size_t column, int32_t type,
                        Buffer *out) {
    const double *const values = typed->columns[column].values;
    if (type == R_REALS) {
        add_real(out, values[row]);
    } else if (type == R_INTEGERS) {
        add_integer(out, isnan(values[row]) ? R_NA : (int32_t)values[row]);
    } else if (typed_text(typed, row, column).length > 0) {
        add_string(out, table_field(typed->table, row, column));
    } else {
        add_integer(out, R_STRING);
        add_integer(out, -1);
    }
}

static bool write_column(const TypedTable *typed, size_t index, Buffer *out, Writer *writer,
                         Error *error) {
    const TypedColumn *const column = &typed->columns[index];
    const bool date = column->variable.type == VARIABLE_DATE;
    const int32_t type = column->values == NULL                                ? R_STRINGS
                         : !date && column_fits(column, -INT32_MAX, INT32_MAX) ? R_INTEGERS
                                                                               : R_REALS;
    begin_vector(out, type | (date ? R_IS_OBJECT | R_HAS_ATTRIBUTES : 0), typed->table->rows);
    bool ok = true;
    enum { ROWS_A_SPILL = 64 };
    for (size_t row = 0; ok && row < typed->table->rows; row++) {
        add_element(typed, row, index, type, out);
        ok = row % ROWS_A_SPILL != 0 || writer_spill(writer, out, error);
    }
    if (date) {
        add_class(out, "Date");
        add_integer(out, R_NIL);
    }
    return ok;
}

static void add_frame_attributes(const TypedTable *typed, Buffer *out) {
    const Table *const table = typed->table;
    begin_attribute(out, "names");
    begin_vector(out, R_STRINGS, table->columns);
    for (size_t column = 0; column < table->columns; column++) {
        add_string(out, text_of(typed->columns[column].name));
    }
    add_class(out, "data.frame");
    /* c(NA, -n) stands for 1:n. */
    begin_attribute(out, "row.names");
    begin_vector(out, R_INTEGERS, 2);
    add_integer(out, R_NA);
    add_integer(out, -(int32_t)table->rows);
    add_integer(out, R_NIL);
}

bool write_rds(const TypedTable *typed, Writer *writer, Error *error) {
    Buffer out = {0};
    buffer_add_string(&out, "X\n");
    add_integer(&out, 2);
    add_integer(&out, R_VERSION_2_3_0); /* that wrote it */
    add_integer(&out, R_VERSION_2_3_0); /* that can read it */
    begin_vector(&out, R_LIST | R_IS_OBJECT | R_HAS_ATTRIBUTES, typed->table->columns);
    bool ok = true;
    for (size_t column = 0; ok && column < typed->table->columns; column++) {
        ok = write_column(typed, column, &out, writer, error);
    }
    add_frame_attributes(typed, &out);
    ok = ok && writer_drain(writer, &out, error);
    buffer_free(&out);
    return ok;
}
