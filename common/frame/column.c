#include "frame/column.h"

#include "frame/censored.h"
#include "frame/digits.h"
#include "frame/number.h"

#include <stdlib.h>

/* A column is read an entry at a time. */
typedef struct {
    const Table *table;
    size_t index;
    const Column *column;
    NumberStyle *style;
    double *value;  /* of each entry */
    char elsewhere; /* the decimal mark of the table's other columns: 0 if unclear, or UNASKED */
    Error *error;
} Reading;

enum { UNASKED = 1 };

#define entry_error(reading, code, ...)                                                            \
    table_error((reading)->table, column_first_row((reading)->column, code), (reading)->index,     \
                (reading)->error, __VA_ARGS__)

static size_t line_of(const Reading *reading, size_t code) {
    return table_locate(reading->table, column_first_row(reading->column, code)).line;
}

static bool is_absent(Text field, const NumberStyle *style) {
    field = text_trim(field);
    return field_is_missing(field) ||
           (field.length == 1 && style->marks != NULL && strchr(style->marks, field.start[0]));
}

static bool point_is_decimal(const Reading *reading) {
    const Header *const header = reading->table->header;
    return reading->column->settled || reading->column->type == COLUMN_NUMBER ||
           (header->stream && header->decimal != ',');
}

/* The first entries that tell the two decimal marks apart; the number of entries if none does. */
typedef struct {
    size_t needs_point;
    size_t needs_comma;
    size_t ambiguous;
    bool ungrouped; /* some number of four digits or more has no separator */
    bool bare;      /* some number other than 0 has no mark at all, as 812 */
    bool padded;    /* some ambiguous one ends in a zero, as 2.930 */
    bool precise;   /* and some does not */
} Evidence;

/* A number, or else the sum of a range's finite ends, which shows its style as well. */
static bool parse_either(Reading *reading, Text field, char decimal, double *value, bool *range) {
    Censored cell;
    if (styled_parse(field, decimal, value)) {
        return true;
    }
    if (!reading->style->censored || !censored_parse(field, decimal, &cell)) {
        return false;
    }
    *value = (isfinite(cell.ends.least) ? cell.ends.least : 0) +
             (isfinite(cell.ends.most) ? cell.ends.most : 0);
    *range = reading->style->has_ranges = true;
    return true;
}

static bool refuse_text(const Reading *reading, size_t code) {
    const Text field = column_entry(reading->column, code);
    if (reading->style->censored && censored_is_word(field)) {
        return entry_error(reading, code, CENSORED_WORD_MESSAGE, TEXT_ARGS(field));
    }
    return entry_error(reading, code,
                       "'%.*s' is not a number; correct it, or leave it empty if it is missing",
                       TEXT_ARGS(field));
}

static void weigh(Text field, size_t code, size_t *first, Evidence *evidence) {
    const bool ends_in_zero = field.start[field.length - 1] == '0';
    *first = code < *first ? code : *first;
    evidence->padded |= ends_in_zero;
    evidence->precise |= !ends_in_zero;
}

/* Leaves each entry's value with a decimal point or, where that fails, with a decimal comma. */
static bool gather(Reading *reading, Evidence *evidence) {
    const size_t entries = reading->column->entries;
    *evidence = (Evidence){entries, entries, entries};
    for (size_t code = 0; code < entries; code++) {
        const Text field = column_entry(reading->column, code);
        double with_point = NAN;
        double with_comma = NAN;
        bool range = false;
        const bool point = parse_either(reading, field, '.', &with_point, &range);
        const bool comma = !(point_is_decimal(reading) && memchr(field.start, '.', field.length)) &&
                           parse_either(reading, field, ',', &with_comma, &range);
        const double value = point ? with_point : with_comma;
        reading->value[code] = range || !(point || comma) ? NAN : value;
        if (!point && !comma) {
            if (!is_absent(field, reading->style)) {
                return refuse_text(reading, code);
            }
        } else if (!comma) {
            weigh(field, code, &evidence->needs_point, evidence);
        } else if (!point) {
            weigh(field, code, &evidence->needs_comma, evidence);
        } else if (with_point != with_comma) {
            weigh(field, code, &evidence->ambiguous, evidence);
        } else if (!range) {
            evidence->ungrouped |= fabs(value) >= 1000;
            evidence->bare |= value != 0;
        }
    }
    return true;
}

/* The decimal mark that the first entries of all columns agree on; or 0. A stream's own numbers
   say nothing of a column that it passed through, and nor do keys and times such as 2020.3. */
static char mark_elsewhere(const Table *table, ColumnList keys) {
    /* Every column may ask, so a wide table gets a smaller sample. */
    const size_t sample = 1000000 / (table->columns + 50) / table->columns + 1;
    bool point = false;
    bool comma = false;
    for (size_t index = 0; index < table->columns; index++) {
        const Column *const column = &table->column[index];
        const size_t count = column_list_has(keys, index) ? 0 : column->entries;
        for (size_t code = 0; code < count && code < sample; code++) {
            double value = 0;
            const bool with_point = styled_parse(column_entry(column, code), '.', &value);
            const bool with_comma = styled_parse(column_entry(column, code), ',', &value);
            point |= with_point && !with_comma && !table->header->stream && !column->settled;
            comma |= with_comma && !with_point;
        }
    }
    if (point == comma) {
        return 0;
    }
    return point ? '.' : ',';
}

/* With only 1,234 or 1.234 to go by. The separator suggests a decimal mark: a comma where fields
   are parted by semicolons, and between tabs whatever the other columns use. In a column of counts
   the other mark groups thousands; elsewhere, the rest of the table must bear that out. */
static bool choose_mark(Reading *reading, const Evidence *evidence) {
    NumberStyle *const style = reading->style;
    const Text field = column_entry(reading->column, evidence->ambiguous);
    const char mark = memchr(field.start, ',', field.length) != NULL ? ',' : '.';
    const char separator = reading->table->header->separator;
    if (reading->table->header->decimal != 0) {
        style->decimal = reading->table->header->decimal;
        style->restyled = true; /* so that the next reader meets 2.93, not 2.930 */
        return true;
    }
    if (reading->column->doubtful) {
        reading->elsewhere = 0; /* they were asked when it was read, and may have changed since */
    } else if (reading->elsewhere == UNASKED) {
        reading->elsewhere = mark_elsewhere(reading->table, (ColumnList){0});
    }
    const char elsewhere = reading->elsewhere;
    style->decimal = separator == ';' || (separator == '\t' && elsewhere == ',') ? ',' : '.';
    const bool borne_out = elsewhere == style->decimal;
    /* A list such as 1,2 in another column must not turn a plain TSV's 1.234 into a thousand. */
    const bool groups = style->counts || (borne_out && (mark == ',' || separator == ';'));
    /* Whoever pads decimals to 2.930 writes 812.000 too, and has some use for the third place. */
    const bool odd_zeros = evidence->padded && !evidence->ungrouped &&
                           (evidence->bare || (!evidence->precise && separator == '\t'));
    const bool doubted = reading->column->doubtful || mark == ',' || elsewhere == ',' || odd_zeros;
    style->ambiguous = mark == style->decimal ? style->counts || (doubted && !borne_out)
                                              : evidence->ungrouped || !groups;
    return !style->ambiguous ||
           entry_error(reading, evidence->ambiguous,
                       "'%.*s' is ambiguous: its %s may mark decimals or thousands; save the "
                       "column without thousands separators, or pass the file through "
                       "convert-table --decimal point|comma",
                       TEXT_ARGS(field), mark == ',' ? "comma" : "point");
}

/* Beside 94%, a plain 87 may mean either 87% or 87. A 0 is safe. */
static bool check_percents(const Reading *reading) {
    const Column *const column = reading->column;
    size_t first[2] = {column->entries, column->entries}; /* without the sign, and with it */
    for (size_t code = column->entries; code-- > 0;) {
        if (!isnan(reading->value[code]) && reading->value[code] != 0) {
            first[styled_is_percent(column_entry(column, code))] = code;
        }
    }
    if (first[1] == column->entries) {
        return true;
    }
    const Text percent = column_entry(column, first[1]);
    if (reading->style->counts) {
        return entry_error(reading, first[1], "'%.*s' is a share, not a count", TEXT_ARGS(percent));
    }
    return first[0] == column->entries ||
           entry_error(reading, first[0],
                       "'%.*s' has no percent sign, but '%.*s' in line %zu has; write the column "
                       "in one style",
                       TEXT_ARGS(column_entry(column, first[0])), TEXT_ARGS(percent),
                       line_of(reading, first[1]));
}

static bool is_plain(Text field, double value) {
    double plain = 0;
    return field.length == 0 || (field_number(field, &plain) && plain == value);
}

static bool read_styled(Reading *reading) {
    const Column *const column = reading->column;
    NumberStyle *const style = reading->style;
    Evidence evidence;
    if (!gather(reading, &evidence) || !check_percents(reading)) {
        return false;
    }
    const bool point = evidence.needs_point < column->entries;
    const bool comma = evidence.needs_comma < column->entries;
    if (point && comma) {
        return entry_error(reading, evidence.needs_comma,
                           "'%.*s' has a decimal comma, but '%.*s' in line %zu a decimal point; "
                           "write the column in one style",
                           TEXT_ARGS(column_entry(column, evidence.needs_comma)),
                           TEXT_ARGS(column_entry(column, evidence.needs_point)),
                           line_of(reading, evidence.needs_point));
    }
    style->decimal = comma ? ',' : '.';
    if (!point && !comma && evidence.ambiguous < column->entries &&
        !choose_mark(reading, &evidence)) {
        return false;
    }
    for (size_t code = 0; code < column->entries; code++) {
        const Text field = column_entry(column, code);
        if (style->decimal == ',' && !isnan(reading->value[code])) {
            styled_parse(field, ',', &reading->value[code]);
        }
        style->restyled |= !is_plain(field, reading->value[code]);
    }
    return true;
}

/* Whether the column has a number such as 1.234, and none such as 1.5 to show what its point is. */
static bool point_may_group(const Reading *reading) {
    const Column *const column = reading->column;
    if (point_is_decimal(reading) || column->entries == 0 ||
        memchr(column->text.bytes, '.', column->text.length) == NULL) {
        return false;
    }
    for (size_t code = 0; code < column->entries; code++) {
        const Text field = column_entry(column, code);
        double value = 0;
        if (field_number(field, &value) && !styled_parse(field, ',', &value)) {
            return false;
        }
    }
    return true;
}

static bool read_entries(Reading *reading) {
    NumberStyle *const style = reading->style;
    style->restyled = style->ambiguous = style->has_ranges = false;
    style->decimal = '.';
    for (size_t code = 0; code < reading->column->entries; code++) {
        const Text field = column_entry(reading->column, code);
        double *const value = &reading->value[code];
        if (digits_read(field, value) || field_number(field, value)) {
            continue;
        }
        if (!is_absent(field, style)) {
            return read_styled(reading);
        }
        *value = NAN;
        style->restyled |= field.length > 0;
    }
    return !point_may_group(reading) || read_styled(reading);
}

static Reading start_reading(const Table *table, size_t column, NumberStyle *style, Error *error) {
    const Column *const own = &table->column[column];
    return (Reading){table,   column, own, style, malloc((own->entries + 1) * sizeof(double)),
                     UNASKED, error};
}

bool table_numbers(const Table *table, size_t column, NumberStyle *style, double *values,
                   Error *error) {
    NumberStyle ordinary = {0};
    Reading reading = start_reading(table, column, style != NULL ? style : &ordinary, error);
    const bool ok = reading.value != NULL ? read_entries(&reading) : error_memory(error);
    const Column own = *reading.column;
    for (size_t row = 0; ok && row < own.rows; row++) {
        values[row] = reading.value[column_code(&own, row)];
    }
    free(reading.value);
    return ok;
}

double *table_number_array(const Table *table, size_t column, NumberStyle *style, Arena *arena,
                           Error *error) {
    double *const values = ARENA_ARRAY(arena, double, table->rows);
    const bool ok =
        values != NULL ? table_numbers(table, column, style, values, error) : error_memory(error);
    return ok ? values : NULL;
}

void table_ranges(const Table *table, size_t column, const NumberStyle *style, const double *values,
                  double *least, double *most) {
    bool whole = true;
    for (size_t row = 0; row < table->rows; row++) {
        whole = whole && (isnan(values[row]) || values[row] == floor(values[row]));
    }
    for (size_t row = 0; row < table->rows; row++) {
        Censored cell;
        const bool censored = isnan(values[row]) && censored_parse(table_field(table, row, column),
                                                                   style->decimal, &cell);
        const Range range = censored ? censored_range(cell, whole) : RANGE_ALL;
        least[row] = range.least;
        most[row] = range.most;
    }
}

/* A range keeps its words, and its numbers lose their grouping and get a point. */
static uint32_t enter_range(Column *plain, Text field, char decimal) {
    Buffer text = {0};
    for (const char *at = field.start; at < field.start + field.length; at++) {
        if (*at == decimal || (*at != '.' && *at != ',')) {
            buffer_add_byte(&text, (char)(*at == decimal ? '.' : *at));
        }
    }
    plain->text.failed |= text.failed;
    const uint32_t code = column_enter(plain, buffer_text(&text));
    buffer_free(&text);
    return code;
}

static uint32_t enter_plain(const Reading *reading, size_t code, Column *plain) {
    const Text field = column_entry(reading->column, code);
    const double value = reading->value[code];
    if (text_is(field, "NA") || (reading->table->header->decimal == 0 && is_plain(field, value))) {
        return column_enter(plain, field);
    }
    if (isnan(value) && !field_is_missing(field)) {
        return enter_range(plain, field, reading->style->decimal);
    }
    return column_enter_exact(plain, value);
}

static void rewrite(const Reading *reading, Column *column) {
    Column plain = {0};
    uint32_t *const codes = calloc(column->entries + 1, sizeof *codes);
    plain.codes.failed = codes == NULL;
    for (size_t code = 0; codes != NULL && code < column->entries; code++) {
        codes[code] = enter_plain(reading, code, &plain);
    }
    for (size_t row = 0; codes != NULL && row < column->rows; row++) {
        column_push(&plain, codes[column_code(column, row)]);
    }
    free(codes);
    column_free(column);
    *column = plain;
}

/* Whether all its bytes could be those of plain numbers, which is quick to see. */
static bool looks_plain(const Column *column) {
    const Text text = {column->text.bytes, column->text.length};
    unsigned char odd = 0;
    for (size_t i = 0; i < text.length; i++) {
        const char byte = text.start[i];
        const int before_digit = (unsigned char)(text.start[i + 1] - '0') < 10;
        const int kinds = ((unsigned char)(byte - '0') < 10) + (byte == '.') * before_digit +
                          (byte == '\t') + (byte == '-') + (byte == 'e') + (byte == 'N') +
                          (byte == 'A');
        odd |= (unsigned char)(kinds ^ 1);
    }
    return odd == 0;
}

static bool has_number(const Reading *reading) {
    for (size_t code = 0; code < reading->column->entries; code++) {
        if (!isnan(reading->value[code])) {
            return true;
        }
    }
    return false;
}

bool table_settle(Table *table, ColumnList kept, size_t counts, Error *error) {
    char elsewhere = UNASKED;
    for (size_t index = 0; index < table->columns; index++) {
        Column *const column = &table->column[index];
        NumberStyle style = {.counts = index == counts, .censored = true};
        Reading reading = {table, index, column, &style};
        if (column->type != COLUMN_UNTYPED || column_list_has(kept, index) ||
            (looks_plain(column) && !point_may_group(&reading))) {
            continue;
        }
        Error not_numbers;
        reading = start_reading(table, index, &style, &not_numbers);
        if (reading.value == NULL) {
            return error_memory(error);
        }
        /* The other columns are asked while they still show their style. */
        elsewhere = reading.elsewhere =
            (char)(elsewhere == UNASKED ? mark_elsewhere(table, kept) : elsewhere);
        const bool numbers = read_entries(&reading);
        if (numbers && style.restyled && has_number(&reading)) {
            rewrite(&reading, column);
        }
        column->settled = numbers;
        column->doubtful = style.ambiguous;
        free(reading.value);
    }
    return table_check(table, error);
}

bool table_check_settled(const Table *table, Error *error) {
    for (size_t index = 0; index < table->columns; index++) {
        const Column *const column = &table->column[index];
        for (size_t row = 0; column->doubtful && row < table->rows; row++) {
            const Text field = table_field(table, row, index);
            if (memchr(field.start, '.', field.length) != NULL && !field_is_missing(field)) {
                return table_error(table, row, index, error,
                                   "'%.*s' is ambiguous: its point may mark decimals or thousands; "
                                   "save the column without thousands separators, or pass the "
                                   "file through convert-table --decimal point|comma",
                                   TEXT_ARGS(field));
            }
        }
    }
    return true;
}
