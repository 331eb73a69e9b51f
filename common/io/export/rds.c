/* R's serialization, version 2 ("R Internals", section 1.8). */
#include "io/export/binary.h"

#include "io/import/bytes.h"
#include "io/import/moment.h"
#include "io/import/r_object.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

enum { R_VERSION_2_3_0 = 0x020300 };
#define R_NA_REAL UINT64_C(0x7FF00000000007A2) /* one of the NaNs */

static void add_integer(Buffer *out, int32_t value) {
    buffer_add_big(out, (uint32_t)value, sizeof value);
}

static void add_real(Buffer *out, double value) {
    buffer_add_big(out, isnan(value) ? R_NA_REAL : bits_of_double(value), sizeof value);
}

static void add_string(Buffer *out, Text text) {
    add_integer(out, R_STRING | R_IS_UTF8);
    add_integer(out, (int32_t)text.length);
    buffer_add(out, text);
}

static void begin_vector(Buffer *out, unsigned flags, size_t length) {
    add_integer(out, (int32_t)flags);
    add_integer(out, (int32_t)length);
}

static void begin_attribute(Buffer *out, const char *name) {
    add_integer(out, R_PAIR | R_HAS_TAG);
    add_integer(out, R_SYMBOL);
    add_string(out, text_of(name));
}

/* Nothing if the text is NULL. */
static void add_text_attribute(Buffer *out, const char *name, const char *text) {
    if (text != NULL) {
        begin_attribute(out, name);
        begin_vector(out, R_STRINGS, 1);
        add_string(out, text_of(text));
    }
}

/* `classes` is comma-separated. */
static void add_class(Buffer *out, const char *classes) {
    Text rest = text_of(classes);
    begin_attribute(out, "class");
    begin_vector(out, R_STRINGS, text_count(rest, ',') + 1);
    for (Text name; text_split(&rest, ',', &name);) {
        add_string(out, name);
    }
}

/* A column as R is to hold it. */
typedef struct {
    const TypedTable *typed;
    size_t index;
    const TypedColumn *column;
    RType type;
    const char *classes; /* comma-separated, or NULL */
    bool integer64;
    double divisor; /* zoo keeps months and quarters as fractional years */
    Column levels;  /* of a factor, which has a row here for each of its own */
    Buffer attributes;
} Vector;

static bool read_integer64(Text field, int64_t *value) {
    char *end = NULL;
    errno = 0;
    *value = field.length > 0 ? strtoll(field.start, &end, 10) : INT64_MIN;
    return field.length == 0 || (errno == 0 && end == field.start + field.length);
}

static bool holds_integer64(const Vector *vector) {
    const TypedColumn *const column = vector->column;
    /* A map's field of 64 bits needs that class only if its numbers do. */
    bool holds = column->variable.integer64 && (column->variable.for_r || column->values == NULL);
    int64_t value = 0;
    for (size_t row = 0; holds && row < vector->typed->table->rows; row++) {
        holds = read_integer64(typed_text(vector->typed, row, vector->index), &value);
    }
    return holds;
}

/* The levels keep their order, and any new ones follow. Missing is the entry 0. */
static void plan_factor(Vector *vector) {
    const ColumnTraits *const traits = &vector->column->variable;
    Column *const levels = &vector->levels;
    levels->distinct = true;
    column_enter(levels, text_of(""));
    for (const ValueLabel *level = traits->value_labels; level != NULL; level = level->next) {
        column_enter(levels, text_of(level->label));
    }
    const Table *const table = vector->typed->table;
    column_add_rows(levels, &table->column[vector->index], NULL, table->rows);
    vector->type = R_INTEGERS;
    vector->classes = traits->r_class == R_ORDERED ? "ordered,factor" : "factor";
    begin_attribute(&vector->attributes, "levels");
    begin_vector(&vector->attributes, R_STRINGS, levels->entries - 1);
    for (size_t code = 1; code < levels->entries; code++) {
        add_string(&vector->attributes, column_entry(levels, code));
    }
}

static void plan_labelled(Vector *vector) {
    const ValueLabel *const labels = vector->column->variable.value_labels;
    Buffer *const out = &vector->attributes;
    size_t count = 0;
    for (const ValueLabel *label = labels; label != NULL; label = label->next) {
        count++;
    }
    vector->type = R_REALS;
    vector->classes = "haven_labelled,vctrs_vctr,double";
    begin_attribute(out, "labels");
    begin_vector(out, R_REALS | R_HAS_ATTRIBUTES, count);
    for (const ValueLabel *label = labels; label != NULL; label = label->next) {
        add_real(out, label->value);
    }
    begin_attribute(out, "names");
    begin_vector(out, R_STRINGS, count);
    for (const ValueLabel *label = labels; label != NULL; label = label->next) {
        add_string(out, text_of(label->label));
    }
    add_integer(out, R_NIL);
}

/* Base R has no type for weeks, months or quarters, so Stata's stay text. */
static void plan_time(Vector *vector) {
    const ColumnTraits *const traits = &vector->column->variable;
    vector->type = R_REALS;
    if (traits->type == VARIABLE_DATE) {
        vector->classes = "Date";
    } else if (traits->type == VARIABLE_CLOCK) {
        vector->classes = "POSIXct,POSIXt";
        add_text_attribute(&vector->attributes, "tzone",
                           traits->zone != NULL ? traits->zone : "UTC");
    } else if (traits->r_class == R_ZOO) {
        vector->classes = traits->type == VARIABLE_MONTH ? "yearmon" : "yearqtr";
        vector->divisor = moment_periods(traits->type);
    } else {
        vector->type = R_STRINGS;
    }
}

static void plan_vector(Vector *vector) {
    const TypedColumn *const column = vector->column;
    const ColumnTraits *const traits = &column->variable;
    if (holds_integer64(vector)) {
        vector->type = R_REALS;
        vector->classes = "integer64";
        vector->integer64 = true;
    } else if (traits->r_class == R_FACTOR || traits->r_class == R_ORDERED) {
        plan_factor(vector);
    } else if (traits->type == VARIABLE_TEXT) {
        vector->type = R_STRINGS;
    } else if (traits->type != VARIABLE_NUMBER) {
        plan_time(vector);
    } else if (traits->r_class == R_LABELLED) {
        plan_labelled(vector);
    } else if (traits->r_class == R_LOGICAL && column_fits(column, 0, 1)) {
        vector->type = R_LOGICALS;
    } else {
        const bool whole =
            traits->r_class != R_DOUBLE && column_fits(column, -INT32_MAX, INT32_MAX);
        vector->type = whole ? R_INTEGERS : R_REALS;
    }
    if (vector->classes != NULL) {
        add_class(&vector->attributes, vector->classes);
    }
    if (traits->for_r) {
        add_text_attribute(&vector->attributes, "label", traits->label);
        add_text_attribute(&vector->attributes, "format.stata", traits->format);
    }
}

static void add_element(const Vector *vector, size_t row, Buffer *out) {
    const double value =
        vector->column->values != NULL ? typed_value(vector->typed, row, vector->index) : NAN;
    if (vector->integer64) {
        int64_t whole = 0;
        read_integer64(typed_text(vector->typed, row, vector->index), &whole);
        buffer_add_big(out, (uint64_t)whole, sizeof whole);
    } else if (vector->levels.rows > 0) {
        const uint32_t level = column_code(&vector->levels, row);
        add_integer(out, level > 0 ? (int32_t)level : R_NA);
    } else if (vector->type == R_REALS) {
        add_real(out, value / vector->divisor);
    } else if (vector->type != R_STRINGS) {
        add_integer(out, isnan(value) ? R_NA : (int32_t)value);
    } else if (typed_text(vector->typed, row, vector->index).length > 0) {
        add_string(out, table_field(vector->typed->table, row, vector->index));
    } else {
        add_integer(out, R_STRING);
        add_integer(out, -1);
    }
}

static bool write_column(const TypedTable *typed, size_t index, Buffer *out, Writer *writer,
                         Error *error) {
    enum { ROWS_A_SPILL = 64 };
    Vector vector = {typed, index, &typed->columns[index], .divisor = 1};
    plan_vector(&vector);
    const bool attributes = vector.attributes.length > 0;
    begin_vector(out,
                 vector.type | (vector.classes != NULL ? R_IS_OBJECT : 0U) |
                     (attributes ? R_HAS_ATTRIBUTES : 0U),
                 typed->table->rows);
    bool ok = !(vector.attributes.failed || column_failed(&vector.levels)) || error_memory(error);
    for (size_t row = 0; ok && row < typed->table->rows; row++) {
        add_element(&vector, row, out);
        ok = row % ROWS_A_SPILL != 0 || writer_spill(writer, out, error);
    }
    if (attributes) {
        buffer_add(out, buffer_text(&vector.attributes));
        add_integer(out, R_NIL);
    }
    column_free(&vector.levels);
    buffer_free(&vector.attributes);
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
