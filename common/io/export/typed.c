#include "io/export/typed.h"

#include "frame/column.h"
#include "frame/number.h"
#include "io/import/moment.h"

#include <math.h>
#include <stdlib.h>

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
    {"unplaced", "People of the residual whom no pair received", true},
    {"median", "Imputed value without a draw's noise", true},
    {"arrivals", "Arrivals in the year", true},
    {"benchmark", "Reported plus residual", true},
    {"mi_m", "Imputation; 0 is the data with its gaps"},
    {"mi_id", "Row within the imputation"},
};

ColumnTraits column_traits(const Table *table, size_t column, const Dataset *origin) {
    ColumnTraits traits = {0};
    if (origin != NULL && origin->variables != NULL) {
        const char *const name = table->header->names[column];
        const Header *const before = origin->table.header;
        const bool in_place = column < before->columns && strcmp(before->names[column], name) == 0;
        const size_t was = in_place ? column : header_find(before, name);
        traits = was != NO_COLUMN ? origin->variables[was] : traits;
    }
    /* An imputer may have put numbers where text such as <10 stood. */
    const ColumnType type = table->column[column].type;
    if (traits.type == VARIABLE_TEXT && type != COLUMN_TEXT) {
        traits = (ColumnTraits){.label = traits.label, .for_r = traits.for_r};
    }
    return traits;
}

static void label_own_columns(const TypedTable *typed) {
    const Header *const header = typed->table->header;
    const bool ours =
        header_find(header, "status") != NO_COLUMN || header_find(header, "benchmark") != NO_COLUMN;
    for (size_t i = 0; ours && i < COUNT_OF(own_columns); i++) {
        const size_t column = header_find(header, own_columns[i].name);
        if (column != NO_COLUMN) {
            typed->columns[column].usual_label = own_columns[i].label;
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
static bool survey(const Column *column, TypedColumn *typed) {
    const bool trusted = !typed->variable.integer64 &&
                         (typed->variable.type == VARIABLE_NUMBER || column->type == COLUMN_NUMBER);
    double least = INFINITY;
    double most = -INFINITY;
    bool whole = true;
    bool code = false;
    bool namibia = false;
    for (size_t entry = 0; entry < column->entries; entry++) {
        const double value = typed->values[entry];
        if (isnan(value)) {
            namibia |= text_is(column_entry(column, entry), "NA");
            continue;
        }
        code |= !trusted && is_code(column_entry(column, entry), value);
        least = value < least ? value : least;
        most = value > most ? value : most;
        whole = whole && fabs(value) < 0x1p62 && value == (double)(int64_t)value;
    }
    typed->least = least;
    typed->most = most;
    typed->whole = whole;
    return trusted || (!code && (!namibia || least <= most || is_own_number(typed->name)));
}

/* A column of numbers from R may hold Inf, and is still one of numbers. */
static bool read_value(VariableType type, Text field, double *value) {
    if (field_is_missing(field)) {
        *value = NAN;
        return true;
    }
    if (type != VARIABLE_NUMBER) {
        return moment_read(type, field, value);
    }
    *value = field.start[0] == '-' ? -INFINITY : INFINITY;
    return text_is(field, "Inf") || text_is(field, "-Inf") || number_parse(field, value);
}

static bool read_as(VariableType type, const Column *column, double *values) {
    bool read = true;
    for (size_t entry = 0; read && entry < column->entries; entry++) {
        read = read_value(type, column_entry(column, entry), &values[entry]);
    }
    return read;
}

/* An entry that no row has is left missing. */
static bool read_numbers(const Table *table, size_t index, NumberStyle *style, double *values,
                         Error *error) {
    const Column *const column = &table->column[index];
    double *const by_row = malloc((table->rows + 1) * sizeof *by_row);
    const bool read = by_row != NULL && table_numbers(table, index, style, by_row, error);
    for (size_t entry = 0; read && entry < column->entries; entry++) {
        values[entry] = NAN;
    }
    for (size_t row = 0; read && row < table->rows; row++) {
        values[column_code(column, row)] = by_row[row];
    }
    style->ambiguous |= by_row == NULL && !error_memory(error);
    free(by_row);
    return read;
}

/* Text is a time if all of it is spelled as one, as when it has passed through a stream. */
static VariableType read_times(VariableType type, const Column *column, double *values) {
    for (VariableType time = VARIABLE_DATE; time <= VARIABLE_HALF; time++) {
        if ((type == VARIABLE_UNTYPED || type == time) && read_as(time, column, values)) {
            return time;
        }
    }
    return VARIABLE_TEXT;
}

bool column_type(const Table *table, size_t column, const Dataset *origin, Arena *arena,
                 TypedColumn *typed, Error *error) {
    *typed = (TypedColumn){table->header->names[column], column_traits(table, column, origin)};
    VariableType *const type = &typed->variable.type;
    if (*type == VARIABLE_TEXT) {
        return true;
    }
    typed->values = ARENA_ARRAY(arena, double, table->column[column].entries);
    if (typed->values == NULL) {
        return error_memory(error);
    }
    NumberStyle style = {0};
    Error not_numbers;
    const bool numbers =
        *type <= VARIABLE_NUMBER &&
        (read_numbers(table, column, &style, typed->values, &not_numbers) ||
         (*type == VARIABLE_NUMBER && read_as(*type, &table->column[column], typed->values)));
    if (style.ambiguous) {
        *error = not_numbers;
        return false;
    }
    if (numbers) {
        *type = survey(&table->column[column], typed) ? VARIABLE_NUMBER : VARIABLE_TEXT;
        typed->digits = *type == VARIABLE_TEXT && typed->least <= typed->most;
    } else {
        *type = read_times(*type, &table->column[column], typed->values);
    }
    typed->values = *type != VARIABLE_TEXT ? typed->values : NULL;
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
