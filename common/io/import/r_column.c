#include "io/import/r_column.h"

#include "io/import/bytes.h"
#include "io/import/moment.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_open(iconv_t converter) {
    return converter != NULL && (intptr_t)converter != -1;
}

/* Text that cannot be converted stays, and is refused later if it is not UTF-8. */
static Text convert(RReading *reading, Text text, bool latin1) {
    enum { MOST_GROWTH = 4 };
    iconv_t *const converter = &reading->converters[latin1];
    if (*converter == NULL) {
        char own[64];
        snprintf(own, sizeof own, "%.*s", TEXT_ARGS(reading->file->encoding));
        /* R itself takes Latin-1 for Windows' superset of it. */
        *converter = iconv_open("UTF-8", latin1 ? "CP1252" : own);
    }
    size_t room = MOST_GROWTH * text.length;
    if (!is_open(*converter) || !buffer_reserve(&reading->converted, room)) {
        return text;
    }
    char *in = (char *)text.start;
    char *out = reading->converted.bytes;
    size_t left = text.length;
    iconv(*converter, &in, &left, &out, &room);
    return left > 0 ? text : (Text){reading->converted.bytes, MOST_GROWTH * text.length - room};
}

Text r_take_text(RReading *reading, size_t *at) {
    uint32_t flags = 0;
    const Text text = r_take_string(reading->file, at, &flags);
    const bool latin1 = (flags & R_IS_LATIN1) != 0;
    const bool native = (flags & (R_IS_ASCII | R_IS_UTF8)) == 0 &&
                        reading->file->encoding.length > 0 &&
                        !text_is(reading->file->encoding, "UTF-8");
    return latin1 || native ? convert(reading, text, latin1) : text;
}

void r_reading_free(RReading *reading) {
    for (size_t i = 0; i < COUNT_OF(reading->converters); i++) {
        if (is_open(reading->converters[i])) {
            iconv_close(reading->converters[i]);
        }
    }
    buffer_free(&reading->converted);
}

/* Several columns are read at once, and share the dataset's arena. */
static void *allocate(const RReading *reading, size_t bytes) {
    void *block = NULL;
#pragma omp critical(r_column_arena)
    block = arena_allocate(&reading->dataset->table.arena, bytes, 1);
    return block;
}

/* NULL if it is empty or not UTF-8. */
static const char *keep(const RReading *reading, Text text) {
    const bool usable = text.length > 0 && text_valid_length(text) == text.length;
    char *const copy = usable ? allocate(reading, text.length + 1) : NULL;
    return copy != NULL ? memcpy(copy, text.start, text.length) : NULL;
}

static const char *text_attribute(RReading *reading, const RObject *vector, const char *name) {
    RObject value = r_attribute(reading->file, vector, name);
    const bool single = value.type == R_STRINGS && value.length == 1;
    return single ? keep(reading, r_take_text(reading, &value.elements)) : NULL;
}

/* Gives the end of the list. */
static ValueLabel **add_label(RReading *reading, ValueLabel **end, double value, Text text) {
    ValueLabel *const entry = allocate(reading, sizeof *entry);
    const char *const label = keep(reading, text);
    if (entry == NULL || label == NULL || value != floor(value) || fabs(value) > INT32_MAX) {
        return end;
    }
    *entry = (ValueLabel){(int32_t)value, label};
    *end = entry;
    return &entry->next;
}

/* haven keeps Stata's value labels as a named vector. */
static void read_value_labels(RReading *reading, const RObject *vector, ColumnTraits *traits) {
    const RObject values = r_attribute(reading->file, vector, "labels");
    RObject names = r_attribute(reading->file, &values, "names");
    if (!r_holds_numbers(&values) || names.type != R_STRINGS || names.length != values.length) {
        return;
    }
    traits->r_class = R_LABELLED;
    ValueLabel **end = &traits->value_labels;
    for (size_t i = 0; i < values.length; i++) {
        end = add_label(reading, end, r_number(reading->file, &values, i),
                        r_take_text(reading, &names.elements));
    }
}

/* Text mostly repeats one of the last two texts, whose bytes in the file are then the same. */
static void read_strings(RReading *reading, const RObject *vector, Column *column) {
    struct {
        Text bytes;
        uint32_t code;
    } recent[2] = {0};
    size_t oldest = 0;
    size_t at = vector->elements;
    const Text file = reading->file->bytes;
    column_add(column, 0, vector->length);
    for (size_t row = 0; row < vector->length; row++) {
        const Text bytes = {file.start + at, r_string_bytes(reading->file, at)};
        size_t same = 0;
        while (same < COUNT_OF(recent) && !text_equal(bytes, recent[same].bytes)) {
            same++;
        }
        if (same < COUNT_OF(recent)) {
            at += bytes.length;
        } else {
            same = oldest;
            recent[same].bytes = bytes;
            recent[same].code = column_enter_cell(column, r_take_text(reading, &at));
        }
        oldest = 1 - same;
        column_set(column, row, recent[same].code);
    }
}

/* `scale` makes periods of the fractional years that zoo keeps. */
static void read_numbers(const RFile *file, const RObject *vector, VariableType type, double scale,
                         Column *column) {
    ValueCache cache = {0};
    column_add(column, 0, vector->length);
    for (size_t row = 0; row < vector->length; row++) {
        const double stored = r_number(file, vector, row);
        const double value = scale == 1 ? stored : round(stored * scale);
        column_set(column, row, column_enter_cached(column, &cache, type, value));
    }
}

/* bit64 hides its integers in the bits of doubles. */
static void read_integer64(const RFile *file, const RObject *vector, Column *column) {
    for (size_t row = 0; row < vector->length; row++) {
        const int64_t value = (int64_t)big_64(file->bytes.start + vector->elements + 8 * row);
        char digits[24] = "";
        if (value != INT64_MIN) {
            snprintf(digits, sizeof digits, "%" PRId64, value);
        }
        column_add_cell(column, text_of(digits));
    }
}

/* Only the levels that occur become entries. */
static void read_factor(RReading *reading, const RObject *vector, const RObject *levels,
                        ColumnTraits *traits, Column *column) {
    Column all = {0};
    ValueLabel **end = &traits->value_labels;
    if (levels->type == R_STRINGS) {
        read_strings(reading, levels, &all);
    } else {
        read_numbers(reading->file, levels, VARIABLE_NUMBER, 1, &all);
    }
    column_add_cell(&all, text_of(""));
    uint32_t *const rows = calloc(vector->length + 1, sizeof *rows);
    column->codes.failed |= rows == NULL || column_failed(&all);
    for (size_t i = 0; !column->codes.failed && i < levels->length; i++) {
        end = add_label(reading, end, (double)i + 1, column_entry(&all, column_code(&all, i)));
    }
    for (size_t row = 0; rows != NULL && row < vector->length; row++) {
        const double level = r_number(reading->file, vector, row);
        const bool known = level >= 1 && level <= (double)levels->length;
        rows[row] = (uint32_t)(known ? (size_t)level - 1 : levels->length);
    }
    column_add_rows(column, &all, rows, vector->length);
    column_free(&all);
    free(rows);
}

static VariableType type_of_numbers(RFile *file, const RObject *vector) {
    static const struct {
        const char *class_name;
        VariableType type;
    } times[] = {{"Date", VARIABLE_DATE},      {"yearweek", VARIABLE_DATE},
                 {"yearmonth", VARIABLE_DATE}, {"yearquarter", VARIABLE_DATE},
                 {"POSIXct", VARIABLE_CLOCK},  {"yearmon", VARIABLE_MONTH},
                 {"yearqtr", VARIABLE_QUARTER}};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        if (r_inherits(file, vector, times[i].class_name)) {
            return times[i].type;
        }
    }
    return VARIABLE_NUMBER;
}

static void read_classed_numbers(RReading *reading, const RObject *vector, ColumnTraits *traits,
                                 Column *column) {
    RFile *const file = reading->file;
    traits->type = type_of_numbers(file, vector);
    traits->format = text_attribute(reading, vector, "format.stata");
    const char *const zone = text_attribute(reading, vector, "tzone");
    traits->zone = zone != NULL ? zone : "";
    if (vector->type != R_INTEGERS) {
        traits->r_class = vector->type == R_LOGICALS ? R_LOGICAL : R_DOUBLE;
    }
    traits->integer64 =
        vector->type == R_REALS && !vector->sequence && r_inherits(file, vector, "integer64");
    read_value_labels(reading, vector, traits);
    if (traits->integer64) {
        read_integer64(file, vector, column);
    } else if (traits->type >= VARIABLE_WEEK) {
        traits->r_class = R_ZOO;
        read_numbers(file, vector, traits->type, moment_periods(traits->type), column);
    } else {
        read_numbers(file, vector, traits->type, 1, column);
    }
}

void r_read_column(RReading *reading, const RObject *vector, size_t column) {
    Column *const own = &reading->dataset->table.column[column];
    ColumnTraits *const traits = &reading->dataset->variables[column];
    *traits =
        (ColumnTraits){VARIABLE_TEXT, text_attribute(reading, vector, "label"), .for_r = true};
    const RObject levels = r_attribute(reading->file, vector, "levels");
    const bool factor = (levels.type == R_STRINGS || r_holds_numbers(&levels)) &&
                        levels.length <= LIMIT_TABLE_ROWS &&
                        r_inherits(reading->file, vector, "factor");
    if (vector->type == R_STRINGS) {
        read_strings(reading, vector, own);
    } else if (vector->spelled) {
        read_numbers(reading->file, vector, VARIABLE_NUMBER, 1, own);
    } else if (factor) {
        traits->r_class = r_inherits(reading->file, vector, "ordered") ? R_ORDERED : R_FACTOR;
        read_factor(reading, vector, &levels, traits, own);
    } else {
        read_classed_numbers(reading, vector, traits, own);
    }
}
