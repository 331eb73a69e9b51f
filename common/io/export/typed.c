#include "io/export/typed.h"

#include "frame/column.h"
#include "frame/number.h"

#include <math.h>
#include <time.h>

static const struct {
    const char *name;
    const char *label;
    bool number;
} own_columns[] = {
    {"host", "Country of asylum"},
    {"origin", "Country of origin"},
    {"host_name", "Name of the country of asylum"},
    {"origin_name", "Name of the country of origin"},
    {"year", "Year"},
    {"value", "Value, reported or imputed", true},
    {"status", "Reported, redacted, missing, residual, or the method that filled the value"},
    {"lower", "Lower end of the imputed value's interval", true},
    {"upper", "Upper end of the imputed value's interval", true},
    {"truth", "The value that was masked", true},
    {"replicate", "Replicate"},
    {"draw", "Draw of the multiple imputation"},
    {"reported", "Sum of the reported cells", true},
    {"imputed", "Sum of the imputed cells", true},
    {"missing", "Number of cells with no value", true},
    {"residual", "People of unknown origin or host", true},
    {"benchmark", "Reported plus residual", true},
    {"mi_m", "Imputation; 0 is the data with its gaps"},
    {"mi_id", "Row within the imputation"},
};

static ColumnTraits describe(const Header *header, size_t column, const Dataset *origin) {
    const char *const name = header->names[column];
    ColumnTraits variable = {0};
    if (origin != NULL && origin->variables != NULL) {
        const Header *const before = origin->table.header;
        const bool in_place = column < before->columns && strcmp(before->names[column], name) == 0;
        const size_t was = in_place ? column : header_find(before, name);
        variable = was != NO_COLUMN ? origin->variables[was] : variable;
    }
    return variable;
}

static void label_own_columns(const TypedTable *typed) {
    const Header *const header = typed->table->header;
    const bool ours =
        header_find(header, "status") != NO_COLUMN || header_find(header, "benchmark") != NO_COLUMN;
    for (size_t i = 0; ours && i < COUNT_OF(own_columns); i++) {
        const size_t column = header_find(header, own_columns[i].name);
        if (column != NO_COLUMN && typed->columns[column].variable.label == NULL) {
            typed->columns[column].variable.label = own_columns[i].label;
        }
    }
}

static bool is_own_number(const char *name) {
    for (size_t i = 0; i < COUNT_OF(own_columns); i++) {
        if (strcmp(name, own_columns[i].name) == 0) {
            return own_columns[i].number;
        }
    }
    return false;
}

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

/* Leading zeros, more digits than a double holds, or the likes of 12E3: no program writes an
   exponent so. */
static bool is_code(Text field, double value) {
    if ((field.start[0] == '0') & is_digit(field.start[1])) {
        return true;
    }
    if (field.length < strlen("12E3")) {
        return false;
    }
    const size_t sign = field.start[0] == '-';
    size_t end = sign;
    while (is_digit(field.start[end])) {
        end++;
    }
    return end == field.length ? fabs(value) >= 0x1p53
                               : end - sign > 1 && (field.start[end] | 0x20) == 'e' &&
                                     is_digit(field.start[end + 1]);
}

/* Notes the range of the numbers. False if they had better stay text. */
static bool survey(const Table *table, size_t column, TypedColumn *typed) {
    double least = INFINITY;
    double most = -INFINITY;
    bool whole = true;
    bool code = false;
    bool namibia = false;
    for (size_t row = 0; row < table->rows; row++) {
        const double value = typed->values[row];
        const Text field = table_field(table, row, column);
        if (isnan(value)) {
            namibia |= text_is(field, "NA");
            continue;
        }
        code |= is_code(field, value);
        least = value < least ? value : least;
        most = value > most ? value : most;
        whole = whole && fabs(value) < 0x1p62 && value == (double)(int64_t)value;
    }
    typed->least = least;
    typed->most = most;
    typed->whole = whole;
    return typed->variable.type != VARIABLE_UNTYPED ||
           (!code && (!namibia || least <= most || is_own_number(typed->name)));
}

static bool read_dates(const Table *table, size_t column, double *days) {
    for (size_t row = 0; row < table->rows; row++) {
        const Text field = table_field(table, row, column);
        struct tm date = {0};
        /* The tab or line end after a field stops strptime. */
        if (field.length > 0 &&
            strptime(field.start, "%Y-%m-%d", &date) != field.start + field.length) {
            return false;
        }
        days[row] = field.length > 0 ? (double)timegm(&date) / SECONDS_A_DAY : NAN;
    }
    return true;
}

/* A column of numbers from R may hold Inf, and is still one of numbers. */
static bool read_with_infinities(const Table *table, size_t column, double *values) {
    for (size_t row = 0; row < table->rows; row++) {
        const Text field = table_field(table, row, column);
        values[row] = text_is(field, "Inf") ? INFINITY : text_is(field, "-Inf") ? -INFINITY : NAN;
        if (isnan(values[row]) && field.length > 0 && !number_parse(field, &values[row])) {
            return false;
        }
    }
    return true;
}

bool column_type(const Table *table, size_t column, const Dataset *origin, Arena *arena,
                 TypedColumn *typed, Error *error) {
    *typed = (TypedColumn){table->header->names[column], describe(table->header, column, origin)};
    VariableType *const type = &typed->variable.type;
    if (*type == VARIABLE_TEXT) {
        return true;
    }
    typed->values = ARENA_ARRAY(arena, double, table->rows);
    if (typed->values == NULL) {
        return error_memory(error);
    }
    NumberStyle style = {0};
    Error not_numbers;
    const bool read =
        *type == VARIABLE_DATE
            ? read_dates(table, column, typed->values)
            : table_numbers(table, column, &style, typed->values, &not_numbers) ||
                  (*type == VARIABLE_NUMBER && read_with_infinities(table, column, typed->values));
    if (style.ambiguous) {
        *error = not_numbers;
        return false;
    }
    if (!read || !survey(table, column, typed)) {
        *typed = (TypedColumn){typed->name,
                               {VARIABLE_TEXT, typed->variable.label},
                               .digits = read && typed->least <= typed->most};
    } else if (*type != VARIABLE_DATE) {
        *type = VARIABLE_NUMBER;
    }
    return true;
}

Text typed_text(const TypedTable *typed, size_t row, size_t column) {
    const Text field = table_field(typed->table, row, column);
    return typed->columns[column].digits && field_is_missing(field) ? (Text){field.start, 0}
                                                                    : field;
}

bool table_type(const Table *table, const Dataset *origin, TypedTable *typed, Error *error) {
    *typed = (TypedTable){.table = table};
    typed->columns = ARENA_ARRAY(&typed->arena, TypedColumn, table->columns);
    bool ok = typed->columns != NULL || error_memory(error);
    for (size_t column = 0; ok && column < table->columns; column++) {
        ok = column_type(table, column, origin, &typed->arena, &typed->columns[column], error);
    }
    if (ok) {
        label_own_columns(typed);
    }
    return ok;
}
