#include "frame/column.h"

#include "frame/digits.h"
#include "frame/number.h"

#include <math.h>

enum { LONGEST_STYLED = 64, GROUP = 3 };

bool field_is_missing(Text field) {
    static const char *const marks[] = {"NA",   ".", "..",  "NaN",  "N/A",
                                        "n.a.", ":", "...", "#N/A", "NULL"};
    field = text_trim(field);
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (text_equal_folded(field, text_of(marks[i]))) {
            return true;
        }
    }
    /* Stata's .a to .z */
    return field.length == 0 || (field.length == 2 && field.start[0] == '.' &&
                                 field.start[1] >= 'a' && field.start[1] <= 'z');
}

static bool is_absent(Text field, const NumberStyle *style) {
    field = text_trim(field);
    return field_is_missing(field) ||
           (field.length == 1 && style->marks != NULL && strchr(style->marks, field.start[0]));
}

/* The length of the prefix if the text has it at `at`, or 0. */
static size_t starts_with(Text text, size_t at, const char *prefix) {
    return text_starts_with(text_after(text, at), prefix) ? strlen(prefix) : 0;
}

/* The length of the thousands separator at `at`, or 0. */
static size_t separator_at(Text text, size_t at, char decimal) {
    const char *const separators[] = {
        decimal == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F", "\u2019"};
    size_t length = 0;
    for (size_t i = 0; length == 0 && i < COUNT_OF(separators); i++) {
        length = starts_with(text, at, separators[i]);
    }
    return length;
}

/* Takes a percent sign off the end, with the space that some languages put before it. */
static bool strip_percent(Text *field) {
    static const char *const endings[] = {"\u00A0%", "\u202F%", " %", "%"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const size_t length = strlen(endings[i]);
        if (field->length > length && starts_with(*field, field->length - length, endings[i])) {
            field->length -= length;
            return true;
        }
    }
    return false;
}

/* Reads a number with the given decimal mark, whose thousands may be grouped: in threes, or in twos
   before the last three as in India. 94% is 0.94, the value that a spreadsheet holds for it. */
static bool parse_styled(Text field, char decimal, double *value) {
    field = text_trim(field);
    static const char hundredths[] = "e-2";
    const bool percent = strip_percent(&field);
    char plain[LONGEST_STYLED + sizeof hundredths];
    size_t length = 0;
    size_t at = starts_with(field, 0, "-") + starts_with(field, 0, "\u2212");
    if (field.length >= LONGEST_STYLED || field.length == at) {
        return false;
    }
    plain[length++] = at > 0 ? '-' : '+';
    at += at == 0 && field.start[0] == '+';
    size_t run = 0;
    bool grouped = false;
    while (at < field.length) {
        if (field.start[at] >= '0' && field.start[at] <= '9') {
            plain[length++] = field.start[at++];
            run++;
            continue;
        }
        const size_t separator = field.start[at] == decimal ? 0 : separator_at(field, at, decimal);
        if (separator == 0) {
            break;
        }
        if (run < (grouped ? 2U : 1U) || run > GROUP || plain[1] == '0') {
            return false;
        }
        at += separator;
        run = 0;
        grouped = true;
    }
    for (; at < field.length; at++) {
        if (field.start[at] == '.' && decimal != '.') {
            return false;
        }
        plain[length++] = (char)(field.start[at] == decimal ? '.' : field.start[at]);
    }
    if (percent) {
        memcpy(plain + length, hundredths, sizeof hundredths);
        length += strlen(hundredths);
    }
    return (!grouped || run == GROUP) && number_parse((Text){plain, length}, value);
}

/* The first rows that tell the two decimal marks apart; the row count where there is none. */
typedef struct {
    size_t needs_point;
    size_t needs_comma;
    size_t ambiguous;
    bool ungrouped; /* some number of four digits or more has no separator */
    bool bare;      /* some number other than 0 has no mark at all, as 812 */
    bool padded;    /* some ambiguous one ends in a zero, as 2.930 */
    bool precise;   /* and some does not */
} Evidence;

/* Leaves each field's value with a decimal point or, where that fails, with a decimal comma. */
static bool gather(const Table *table, size_t column, const NumberStyle *style, double *values,
                   Evidence *evidence, Error *error) {
    *evidence = (Evidence){table->rows, table->rows, table->rows};
    const bool point_is_decimal = table->header->stream && table->header->decimal != ',';
    for (size_t row = 0; row < table->rows; row++) {
        const Text field = table_field(table, row, column);
        double with_point = 0;
        double with_comma = 0;
        const bool point = parse_styled(field, '.', &with_point);
        const bool comma = parse_styled(field, ',', &with_comma) &&
                           !(point_is_decimal && memchr(field.start, '.', field.length));
        values[row] = point ? with_point : comma ? with_comma : NAN;
        if (!point && !comma && is_absent(field, style)) {
            continue;
        }
        if (!point && !comma) {
            return table_error(
                table, row, column, error,
                "'%.*s' is not a number; correct it, or leave it empty if it is missing",
                TEXT_ARGS(field));
        }
        size_t *const first = !comma                     ? &evidence->needs_point
                              : !point                   ? &evidence->needs_comma
                              : with_point != with_comma ? &evidence->ambiguous
                                                         : NULL;
        if (first != NULL) {
            *first = row < *first ? row : *first;
            const bool ends_in_zero = field.start[field.length - 1] == '0';
            evidence->padded |= ends_in_zero;
            evidence->precise |= !ends_in_zero;
        } else {
            evidence->ungrouped |= fabs(with_point) >= 1000;
            evidence->bare |= with_point != 0;
        }
    }
    return true;
}

/* The decimal mark that the table's first fields, of any column, agree on; or 0. */
static char mark_elsewhere(const Table *table) {
    /* Every column may ask, so a wide table gets a smaller sample. */
    const size_t sample = 1000000 / (table->columns + 50);
    bool point = false;
    bool comma = false;
    for (size_t i = 0; i < table->rows * table->columns && i < sample; i++) {
        const Text field = table_field(table, i / table->columns, i % table->columns);
        double value = 0;
        const bool with_point = parse_styled(field, '.', &value);
        const bool with_comma = parse_styled(field, ',', &value);
        point |= with_point && !with_comma;
        comma |= with_comma && !with_point;
    }
    return (char)(point == comma ? 0 : point ? '.' : ',');
}

/* With only 1,234 or 1.234 to go by. The separator suggests a decimal mark: a comma where fields
   are parted by semicolons, and between tabs whatever the other columns use. In a column of counts
   the other mark groups thousands; elsewhere, the rest of the table must bear that out. */
static bool settle(const Table *table, size_t column, NumberStyle *style, const Evidence *evidence,
                   char *decimal, Error *error) {
    const Text field = table_field(table, evidence->ambiguous, column);
    const char mark = memchr(field.start, ',', field.length) != NULL ? ',' : '.';
    *decimal = table->header->decimal;
    if (*decimal != 0) {
        style->restyled = true; /* so that the next reader meets 2.93, not 2.930 */
        return true;
    }
    const char separator = table->header->separator;
    const char elsewhere = mark_elsewhere(table);
    *decimal = separator == ';' || (separator == '\t' && elsewhere == ',') ? ',' : '.';
    const bool borne_out = elsewhere == *decimal;
    /* A list such as 1,2 in another column must not turn a plain TSV's 1.234 into a thousand. */
    const bool groups = style->counts || (borne_out && (mark == ',' || separator == ';'));
    /* Whoever pads decimals to 2.930 writes 812.000 too, and has some use for the third place. */
    const bool odd_zeros = evidence->padded && !evidence->ungrouped &&
                           (evidence->bare || (!evidence->precise && separator == '\t'));
    const bool doubted = mark == ',' || elsewhere == ',' || odd_zeros;
    style->ambiguous = mark == *decimal ? style->counts || (doubted && !borne_out)
                                        : evidence->ungrouped || !groups;
    return !style->ambiguous ||
           table_error(table, evidence->ambiguous, column, error,
                       "'%.*s' is ambiguous: its %s may mark decimals or thousands; save the "
                       "column without thousands separators, or pass the file through "
                       "convert-table --decimal point|comma",
                       TEXT_ARGS(field), mark == ',' ? "comma" : "point");
}

/* Beside 94%, a plain 87 may mean either 87% or 87. A 0 is safe. */
static bool check_percents(const Table *table, size_t column, bool counts, const double *values,
                           Error *error) {
    size_t first[2] = {table->rows, table->rows}; /* without the sign, and with it */
    for (size_t row = table->rows; row-- > 0;) {
        Text field = text_trim(table_field(table, row, column));
        if (!isnan(values[row]) && values[row] != 0) {
            first[strip_percent(&field)] = row;
        }
    }
    if (first[1] == table->rows) {
        return true;
    }
    const Text percent = table_field(table, first[1], column);
    if (counts) {
        return table_error(table, first[1], column, error, "'%.*s' is a share, not a count",
                           TEXT_ARGS(percent));
    }
    return first[0] == table->rows ||
           table_error(table, first[0], column, error,
                       "'%.*s' has no percent sign, but '%.*s' in line %zu has; write the column "
                       "in one style",
                       TEXT_ARGS(table_field(table, first[0], column)), TEXT_ARGS(percent),
                       table_locate(table, first[1]).line);
}

static bool read_styled(const Table *table, size_t column, NumberStyle *style, double *values,
                        Error *error) {
    Evidence evidence;
    if (!gather(table, column, style, values, &evidence, error) ||
        !check_percents(table, column, style->counts, values, error)) {
        return false;
    }
    const bool point = evidence.needs_point < table->rows;
    const bool comma = evidence.needs_comma < table->rows;
    if (point && comma) {
        return table_error(table, evidence.needs_comma, column, error,
                           "'%.*s' has a decimal comma, but '%.*s' in line %zu a decimal point; "
                           "write the column in one style",
                           TEXT_ARGS(table_field(table, evidence.needs_comma, column)),
                           TEXT_ARGS(table_field(table, evidence.needs_point, column)),
                           table_locate(table, evidence.needs_point).line);
    }
    char decimal = comma ? ',' : '.';
    if (!point && !comma && evidence.ambiguous < table->rows &&
        !settle(table, column, style, &evidence, &decimal, error)) {
        return false;
    }
    for (size_t row = evidence.ambiguous; decimal == ',' && row < table->rows; row++) {
        if (!isnan(values[row])) {
            parse_styled(table_field(table, row, column), decimal, &values[row]);
        }
    }
    for (size_t row = 0; !style->restyled && row < table->rows; row++) {
        const Text field = table_field(table, row, column);
        double plain = 0;
        style->restyled =
            field.length > 0 && !(field_number(field, &plain) && plain == values[row]);
    }
    return true;
}

/* Whether some plain number, such as 1.5, shows that the point marks decimals. */
static bool has_decimal_point(const Table *table, size_t column, const double *values) {
    for (size_t row = 0; row < table->rows; row++) {
        double grouped = 0;
        if (!isnan(values[row]) && !parse_styled(table_field(table, row, column), ',', &grouped)) {
            return true;
        }
    }
    return false;
}

bool table_numbers(const Table *table, size_t column, NumberStyle *style, double *values,
                   Error *error) {
    NumberStyle ordinary = {0};
    style = style != NULL ? style : &ordinary;
    style->restyled = style->ambiguous = false;
    const bool point_may_group = !table->header->stream || table->header->decimal == ',';
    bool maybe_grouped = false;
    for (size_t row = 0; row < table->rows; row++) {
        const Text field = table_field(table, row, column);
        if (field.length == 0) {
            values[row] = NAN;
        } else if (field.length == 1 && field.start[0] >= '0' && field.start[0] <= '9') {
            values[row] = field.start[0] - '0'; /* indicators and zeros are most of a table */
        } else if (digits_read(field, &values[row])) {
            continue;
        } else if (field_number(field, &values[row])) {
            const size_t before_group = field.length > GROUP ? field.length - GROUP - 1 : 0;
            maybe_grouped |= field.start[before_group] == '.';
        } else if (is_absent(field, style)) {
            values[row] = NAN;
            style->restyled = true;
        } else {
            return read_styled(table, column, style, values, error);
        }
    }
    return !(point_may_group && maybe_grouped) || has_decimal_point(table, column, values) ||
           read_styled(table, column, style, values, error);
}

double *table_number_array(const Table *table, size_t column, NumberStyle *style, Arena *arena,
                           Error *error) {
    double *const values = ARENA_ARRAY(arena, double, table->rows);
    const bool ok =
        values != NULL ? table_numbers(table, column, style, values, error) : error_memory(error);
    return ok ? values : NULL;
}
