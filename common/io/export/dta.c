#include "io/export/formats.h"

#include "io/export/names.h"

#include <math.h>
#include <readstat.h>

enum {
    DTA_FORMAT = 118,
    NAME_BYTES = 32,
    LABEL_BYTES = 80,
    WIDEST_FIXED_STRING = 244 /* every row pays for the widest, so wider ones are strLs */
};

typedef struct {
    Writer *writer;
    Buffer out;
    Error *error;
    bool failed;
} Sink;

static ssize_t sink_write(const void *bytes, size_t count, void *state) {
    Sink *const sink = state;
    buffer_add(&sink->out, (Text){bytes, count});
    sink->failed = sink->failed || !writer_spill(sink->writer, &sink->out, sink->error);
    return sink->failed ? -1 : (ssize_t)count;
}

static bool is_reserved(const char *name) {
    static const char *const words[] = {"_all",  "_b",  "byte", "_coef", "_cons", "double", "float",
                                        "if",    "in",  "int",  "long",  "_n",    "_N",     "_pi",
                                        "_pred", "_rc", "_se",  "_skip", "strL",  "using",  "with"};
    bool reserved = strncmp(name, "str", 3) == 0 && name[3] >= '0' && name[3] <= '9';
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        reserved = reserved || strcmp(name, words[i]) == 0;
    }
    return reserved;
}

/* The bytes of the letter or digit that `text` starts with, or 0. Beyond ASCII these are the
   letters of Latin, Greek and Cyrillic. */
static size_t letter_length(const unsigned char *text) {
    const unsigned code =
        (text[0] & 0xE0U) == 0xC0U ? (text[0] & 0x1FU) << 6U | (text[1] & 0x3FU) : 0;
    if ((code >= 0xC0 && code < 0x250 && code != 0xD7 && code != 0xF7) ||
        (code >= 0x388 && code < 0x482)) {
        return 2;
    }
    const unsigned lower = text[0] | 0x20U;
    return (lower >= 'a' && lower <= 'z') || (text[0] >= '0' && text[0] <= '9') || text[0] == '_';
}

static const char *legal_name(const char *name, Arena *arena) {
    char legal[NAME_BYTES + 2] = "v";
    size_t length = 1;
    bool gap = false;
    for (const char *at = name; *at != '\0';) {
        const size_t letter = letter_length((const unsigned char *)at);
        if (letter > 0 && length + gap + letter > NAME_BYTES + 1) {
            break;
        }
        if (letter > 0) {
            legal[length] = '_';
            memcpy(legal + length + gap, at, letter);
            length += gap + letter;
        }
        gap = letter == 0 && length > 1;
        at += letter > 0 ? letter : 1;
    }
    const bool prefixed =
        length == 1 || (legal[1] >= '0' && legal[1] <= '9') || is_reserved(legal + 1);
    const Text whole = text_of(prefixed ? legal : legal + 1);
    const Text cut = text_cut(whole, NAME_BYTES);
    return arena_string(arena, cut.start, cut.length);
}

static size_t widest_field(const Table *table, size_t column) {
    size_t widest = 1;
    for (size_t row = 0; row < table->rows; row++) {
        const size_t length = table_field(table, row, column).length;
        widest = length > widest ? length : widest;
    }
    return widest;
}

/* Stata keeps the top of each range for its missing values. */
static readstat_type_t number_storage(const TypedColumn *column) {
    if (column->variable.type == VARIABLE_DATE) {
        return READSTAT_TYPE_INT32;
    }
    return column_fits(column, -127, 100)                 ? READSTAT_TYPE_INT8
           : column_fits(column, -32767, 32740)           ? READSTAT_TYPE_INT16
           : column_fits(column, -2147483647, 2147483620) ? READSTAT_TYPE_INT32
                                                          : READSTAT_TYPE_DOUBLE;
}

static void label_values(readstat_writer_t *file, readstat_variable_t *variable,
                         const ValueLabel *labels) {
    readstat_label_set_t *const set =
        readstat_add_label_set(file, READSTAT_TYPE_INT32, variable->name);
    for (; labels != NULL; labels = labels->next) {
        readstat_label_int32_value(set, labels->value, labels->label);
    }
    readstat_variable_set_label_set(variable, set);
}

static void add_variable(readstat_writer_t *file, const TypedTable *typed, size_t index,
                         const char *name) {
    const TypedColumn *const column = &typed->columns[index];
    const ColumnTraits *const ours = &column->variable;
    const size_t width = column->values == NULL ? widest_field(typed->table, index) : 0;
    const readstat_type_t type = width == 0                     ? number_storage(column)
                                 : width <= WIDEST_FIXED_STRING ? READSTAT_TYPE_STRING
                                                                : READSTAT_TYPE_STRING_REF;
    readstat_variable_t *const variable = readstat_add_variable(file, name, type, width);
    if (ours->label != NULL || strcmp(name, column->name) != 0) {
        const Text label =
            text_cut(text_of(ours->label != NULL ? ours->label : column->name), LABEL_BYTES);
        char copy[LABEL_BYTES + 1] = "";
        memcpy(copy, label.start, label.length);
        readstat_variable_set_label(variable, copy);
    }
    if (ours->type == VARIABLE_DATE || ours->format != NULL) {
        readstat_variable_set_format(variable, ours->type == VARIABLE_DATE ? "%td" : ours->format);
    }
    if (ours->value_labels != NULL) {
        label_values(file, variable, ours->value_labels);
    }
}

static bool add_variables(readstat_writer_t *file, const TypedTable *typed, Error *error) {
    const size_t columns = typed->table->columns;
    Arena arena = {0};
    const char **const names = ARENA_ARRAY(&arena, const char *, columns);
    for (size_t column = 0; names != NULL && column < columns; column++) {
        names[column] = legal_name(typed->columns[column].name, &arena);
    }
    const bool ok = (!arena.failed || error_memory(error)) &&
                    names_make_distinct(names, columns, NAME_BYTES, false, &arena, error);
    for (size_t column = 0; ok && column < columns; column++) {
        add_variable(file, typed, column, names[column]);
    }
    arena_free(&arena);
    return ok;
}

/* ReadStat sizes the file from its strLs, so they are all declared before the first row. */
static void declare_long_strings(readstat_writer_t *file, const TypedTable *typed,
                                 Buffer *scratch) {
    for (size_t row = 0; row < typed->table->rows; row++) {
        for (size_t column = 0; column < typed->table->columns; column++) {
            if (file->variables[column]->type == READSTAT_TYPE_STRING_REF) {
                const Text field = typed_text(typed, row, column);
                readstat_add_string_ref(file, text_terminated(field, scratch));
            }
        }
    }
}

static readstat_error_t insert(readstat_writer_t *file, const TypedTable *typed, size_t row,
                               size_t index, int *long_strings, Buffer *scratch) {
    const readstat_variable_t *const variable = file->variables[index];
    const TypedColumn *const column = &typed->columns[index];
    if (variable->type == READSTAT_TYPE_STRING_REF) {
        readstat_string_ref_t *const string = readstat_get_string_ref(file, (*long_strings)++);
        return readstat_insert_string_ref(file, variable, string);
    }
    if (column->values == NULL) {
        const Text field = typed_text(typed, row, index);
        return readstat_insert_string_value(file, variable, text_terminated(field, scratch));
    }
    const double value = column->values[row];
    if (isnan(value)) {
        return readstat_insert_missing_value(file, variable);
    }
    const int32_t shift = column->variable.type == VARIABLE_DATE ? STATA_DAYS_BEFORE_1970 : 0;
    switch (variable->type) {
    case READSTAT_TYPE_INT8:
        return readstat_insert_int8_value(file, variable, (int8_t)value);
    case READSTAT_TYPE_INT16:
        return readstat_insert_int16_value(file, variable, (int16_t)value);
    case READSTAT_TYPE_INT32:
        return readstat_insert_int32_value(file, variable, (int32_t)value + shift);
    default:
        return readstat_insert_double_value(file, variable, value);
    }
}

static readstat_error_t write_rows(readstat_writer_t *file, const TypedTable *typed,
                                   Buffer *scratch) {
    readstat_error_t status = READSTAT_OK;
    int long_strings = 0;
    for (size_t row = 0; status == READSTAT_OK && row < typed->table->rows; row++) {
        status = readstat_begin_row(file);
        for (size_t column = 0; status == READSTAT_OK && column < typed->table->columns; column++) {
            status = insert(file, typed, row, column, &long_strings, scratch);
        }
        status = status == READSTAT_OK ? readstat_end_row(file) : status;
    }
    return status == READSTAT_OK ? readstat_end_writing(file) : status;
}

/* Stata would take such a number for a missing value. */
static bool check_range(const TypedTable *typed, Error *error) {
    const double limit = 0x1p1023;
    for (size_t index = 0; index < typed->table->columns; index++) {
        const TypedColumn *const column = &typed->columns[index];
        const bool past = column->values != NULL && fmax(column->most, -column->least) >= limit;
        for (size_t row = 0; past && row < typed->table->rows; row++) {
            if (fabs(column->values[row]) >= limit) {
                return table_error(typed->table, row, index, error,
                                   "Stata cannot hold %.*s; correct it, or make it missing",
                                   TEXT_ARGS(table_field(typed->table, row, index)));
            }
        }
    }
    return true;
}

bool write_dta(const TypedTable *typed, Writer *writer, Error *error) {
    if (!check_range(typed, error)) {
        return false;
    }
    readstat_writer_t *const file = readstat_writer_init();
    Sink sink = {writer, .error = error};
    Buffer scratch = {0};
    readstat_set_data_writer(file, sink_write);
    readstat_writer_set_file_format_version(file, DTA_FORMAT);
    /* Not the present, so that the same table gives the same bytes. */
    readstat_writer_set_file_timestamp(file, SECONDS_A_DAY);
    bool ok = add_variables(file, typed, error);
    if (ok) {
        declare_long_strings(file, typed, &scratch);
        readstat_error_t status = readstat_begin_writing_dta(file, &sink, (long)typed->table->rows);
        status = status == READSTAT_OK ? write_rows(file, typed, &scratch) : status;
        ok = !sink.failed && (!scratch.failed || error_memory(error)) &&
             (status == READSTAT_OK ||
              error_set(error, "%s: Stata can't hold this table: %s", typed->table->header->source,
                        readstat_error_message(status))) &&
             writer_drain(writer, &sink.out, error);
    }
    readstat_writer_free(file);
    buffer_free(&sink.out);
    buffer_free(&scratch);
    return ok;
}
