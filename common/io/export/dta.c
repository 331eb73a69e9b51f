/* Stata's format 118 (`help dta`). ReadStat's writer is not used: it stamps the file with the local
   time, and some of its versions write strLs that Stata cannot read. */
#include "io/export/binary.h"

#include "io/export/names.h"
#include "io/import/bytes.h"
#include "io/import/moment.h"

#include <math.h>
#include <stdio.h>

/* A type up to WIDEST_STRING is a string of that many bytes. */
enum {
    WIDEST_STRING = 2045,
    TYPE_LONG_STRING = 32768,
    TYPE_DOUBLE = 65526,
    TYPE_LONG = 65528,
    TYPE_INT = 65529,
    TYPE_BYTE = 65530
};
enum { NAME_FIELD = 129, FORMAT_FIELD = 57, LABEL_FIELD = 321, LABEL_CHARACTERS = 80 };
enum { LONG_STRING_HEAD = 20, LONG_STRING_TEXT = 130, SECTIONS = 14 };

typedef struct {
    const TypedTable *typed;
    const char **names;
    unsigned *types;
    size_t row_bytes;
    size_t long_string_bytes;
    Buffer out;
} Dta;

static size_t width_of(unsigned type) {
    switch (type) {
    case TYPE_BYTE:
        return 1;
    case TYPE_INT:
        return 2;
    case TYPE_LONG:
        return 4;
    default:
        return type <= WIDEST_STRING ? type : 8;
    }
}

/* Stata keeps the top of each range for its missing values. */
static unsigned number_type(const TypedColumn *column) {
    if (column->variable.type != VARIABLE_NUMBER) {
        return column->variable.type == VARIABLE_CLOCK ? TYPE_DOUBLE : TYPE_LONG;
    }
    if (column_fits(column, -127, 100)) {
        return TYPE_BYTE;
    }
    if (column_fits(column, -32767, 32740)) {
        return TYPE_INT;
    }
    return column_fits(column, -2147483647, 2147483620) ? TYPE_LONG : TYPE_DOUBLE;
}

/* Every row pays for the widest string, so one that would swell the file past our limit is long. */
static unsigned string_type(Dta *file, size_t column) {
    const size_t rows = file->typed->table->rows;
    size_t widest = 1;
    size_t stored = 0;
    for (size_t row = 0; row < rows; row++) {
        const size_t length = typed_text(file->typed, row, column).length;
        widest = length > widest ? length : widest;
        stored += length > 0 ? LONG_STRING_HEAD + length + 1 : 0;
    }
    const bool swells = rows * widest > LIMIT_TABLE_BYTES && rows * widest > 2 * stored;
    if (widest <= WIDEST_STRING && !swells) {
        return (unsigned)widest;
    }
    file->long_string_bytes += stored;
    return TYPE_LONG_STRING;
}

static bool plan(Dta *file, Arena *arena, Error *error) {
    const size_t columns = file->typed->table->columns;
    file->names = ARENA_ARRAY(arena, const char *, columns);
    file->types = ARENA_ARRAY(arena, unsigned, columns);
    for (size_t i = 0; !arena->failed && i < columns; i++) {
        const TypedColumn *const column = &file->typed->columns[i];
        file->names[i] = stata_name(column->name, arena);
        file->types[i] = column->values != NULL ? number_type(column) : string_type(file, i);
        file->row_bytes += width_of(file->types[i]);
    }
    return (!arena->failed || error_memory(error)) &&
           names_make_distinct(file->names, columns, STATA_NAME_BYTES, false, arena, error);
}

/* Zeros fill the field. */
static void add_padded(Buffer *out, Text text, size_t field) {
    if (buffer_reserve(out, field)) {
        memset(buffer_end(out), 0, field);
        memcpy(buffer_end(out), text.start, text.length < field ? text.length : field - 1);
        out->length += field;
    }
}

static void add_format(Dta *file, size_t column) {
    const ColumnTraits *const traits = &file->typed->columns[column].variable;
    const unsigned type = file->types[column];
    char text[FORMAT_FIELD];
    snprintf(text, sizeof text, "%%-%us", type > 9 && type <= WIDEST_STRING ? type : 9);
    const char *format = text;
    if (type >= TYPE_DOUBLE) {
        const bool kept = traits->format != NULL && strlen(traits->format) < FORMAT_FIELD &&
                          stata_format_type(traits->format) == traits->type;
        const char *const plain = type == TYPE_DOUBLE ? "%10.0g" : "%12.0g";
        format = traits->type == VARIABLE_NUMBER ? plain : stata_time_format(traits->type);
        format = kept ? traits->format : format;
    }
    add_padded(&file->out, text_of(format), FORMAT_FIELD);
}

static const ValueLabel *value_labels(const Dta *file, size_t column) {
    const ColumnTraits *const traits = &file->typed->columns[column].variable;
    return traits->type == VARIABLE_NUMBER ? traits->value_labels : NULL;
}

static void add_type(Dta *file, size_t column) {
    buffer_add_little(&file->out, file->types[column], 2);
}

static void add_name(Dta *file, size_t column) {
    add_padded(&file->out, text_of(file->names[column]), NAME_FIELD);
}

static void add_no_order(Dta *file, size_t column) {
    buffer_add_little(&file->out, 0, column == 0 ? 4 : 2);
}

static void add_set_name(Dta *file, size_t column) {
    const char *const name = value_labels(file, column) != NULL ? file->names[column] : "";
    add_padded(&file->out, text_of(name), NAME_FIELD);
}

static void add_label(Dta *file, size_t index) {
    const TypedColumn *const column = &file->typed->columns[index];
    const char *const former = strcmp(column->name, file->names[index]) != 0 ? column->name : "";
    const char *const usual = column->usual_label != NULL ? column->usual_label : former;
    const char *const label = column->variable.label != NULL ? column->variable.label : usual;
    size_t length = 0;
    for (size_t characters = 0; label[length] != '\0'; length++) {
        characters += ((unsigned char)label[length] & 0xC0U) != 0x80U;
        if (characters > LABEL_CHARACTERS) {
            break;
        }
    }
    add_padded(&file->out, (Text){label, length}, LABEL_FIELD);
}

static void add_label_set(const ValueLabel *labels, const char *name, Buffer *out) {
    size_t count = 0;
    size_t bytes = 0;
    for (const ValueLabel *label = labels; label != NULL; label = label->next, count++) {
        bytes += strlen(label->label) + 1;
    }
    buffer_add_string(out, "<lbl>");
    buffer_add_little(out, 8 + 8 * count + bytes, 4);
    add_padded(out, text_of(name), NAME_FIELD + 3);
    buffer_add_little(out, count, 4);
    buffer_add_little(out, bytes, 4);
    size_t offset = 0;
    for (const ValueLabel *label = labels; label != NULL; label = label->next) {
        buffer_add_little(out, offset, 4);
        offset += strlen(label->label) + 1;
    }
    for (const ValueLabel *label = labels; label != NULL; label = label->next) {
        buffer_add_little(out, (uint32_t)label->value, 4);
    }
    for (const ValueLabel *label = labels; label != NULL; label = label->next) {
        buffer_add(out, (Text){label->label, strlen(label->label) + 1});
    }
    buffer_add_string(out, "</lbl>");
}

/* What follows the long strings. */
static void add_tail(const Dta *file, Buffer *tail) {
    buffer_add_string(tail, "<value_labels>");
    for (size_t column = 0; column < file->typed->table->columns; column++) {
        if (value_labels(file, column) != NULL) {
            add_label_set(value_labels(file, column), file->names[column], tail);
        }
    }
    buffer_add_string(tail, "</value_labels></stata_dta>");
}

/* What precedes the rows, with a map of where each section starts. The time stamp is fixed, so that
   the same table gives the same bytes. */
static void add_head(Dta *file, size_t tail_bytes) {
    static const struct {
        const char *tag;
        void (*add)(Dta *file, size_t column);
    } lists[] = {{"variable_types", add_type},
                 {"varnames", add_name},
                 {"sortlist", add_no_order},
                 {"formats", add_format},
                 {"value_label_names", add_set_name},
                 {"variable_labels", add_label},
                 {"characteristics", NULL}};
    const Table *const table = file->typed->table;
    Buffer *const out = &file->out;
    buffer_add_string(out,
                      "<stata_dta><header><release>118</release><byteorder>LSF</byteorder><K>");
    buffer_add_little(out, table->columns, 2);
    buffer_add_string(out, "</K><N>");
    buffer_add_little(out, table->rows, 8);
    buffer_add_string(out, "</N><label>");
    buffer_add_little(out, 0, 2);
    buffer_add_string(out, "</label><timestamp>\02102 Jan 1970 00:00</timestamp></header>");
    size_t starts[SECTIONS] = {0, out->length};
    size_t *next = starts + 2;
    buffer_add_string(out, "<map>");
    add_padded(out, text_of(""), SECTIONS * sizeof(uint64_t));
    buffer_add_string(out, "</map>");
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        *next++ = out->length;
        buffer_printf(out, "<%s>", lists[i].tag);
        for (size_t column = 0; lists[i].add != NULL && column < table->columns; column++) {
            lists[i].add(file, column);
        }
        buffer_printf(out, "</%s>", lists[i].tag);
    }
    next[0] = out->length;
    next[1] = next[0] + strlen("<data></data>") + table->rows * file->row_bytes;
    next[2] = next[1] + strlen("<strls></strls>") + file->long_string_bytes;
    next[4] = next[2] + tail_bytes;
    next[3] = next[4] - strlen("</stata_dta>");
    for (size_t i = 0; !out->failed && i < SECTIONS; i++) {
        put_little(out->bytes + starts[1] + strlen("<map>") + 8 * i, starts[i], 8);
    }
}

static char *put_number(char *out, unsigned type, double value) {
    const bool missing = isnan(value);
    switch (type) {
    case TYPE_BYTE:
        return put_little(out, missing ? 101 : (uint64_t)(int64_t)value, 1);
    case TYPE_INT:
        return put_little(out, missing ? 32741 : (uint64_t)(int64_t)value, 2);
    case TYPE_LONG:
        return put_little(out, missing ? 2147483621 : (uint64_t)(int64_t)value, 4);
    default:
        return put_little(out, bits_of_double(missing ? 0x1p1023 : value), 8);
    }
}

/* A long string is known by its column and row, from 1; an empty one by zeros. */
static char *put_field(const Dta *file, size_t row, size_t index, char *out) {
    const TypedColumn *const column = &file->typed->columns[index];
    const unsigned type = file->types[index];
    if (column->values != NULL) {
        const VariableType own = column->variable.type;
        const double value = typed_value(file->typed, row, index);
        return put_number(out, type, own == VARIABLE_NUMBER ? value : moment_to_stata(own, value));
    }
    const Text text = typed_text(file->typed, row, index);
    if (type == TYPE_LONG_STRING) {
        return put_little(out, text.length > 0 ? (uint64_t)(row + 1) << 16U | (index + 1) : 0, 8);
    }
    memset(out, 0, type);
    memcpy(out, text.start, text.length);
    return out + type;
}

static bool write_rows(Dta *file, Writer *writer, Error *error) {
    const Table *const table = file->typed->table;
    bool ok = true;
    buffer_add_string(&file->out, "<data>");
    for (size_t row = 0; ok && row < table->rows && buffer_reserve(&file->out, file->row_bytes);
         row++) {
        char *out = buffer_end(&file->out);
        for (size_t column = 0; column < table->columns; column++) {
            out = put_field(file, row, column, out);
        }
        buffer_end_at(&file->out, out);
        ok = writer_spill(writer, &file->out, error);
    }
    buffer_add_string(&file->out, "</data>");
    return ok;
}

static void add_long_string(Text text, size_t row, size_t column, Buffer *out) {
    if (text.length > 0) {
        buffer_add_string(out, "GSO");
        buffer_add_little(out, column + 1, 4);
        buffer_add_little(out, row + 1, 8);
        buffer_add_little(out, LONG_STRING_TEXT, 1);
        buffer_add_little(out, text.length + 1, 4);
        add_padded(out, text, text.length + 1);
    }
}

static bool write_long_strings(Dta *file, Writer *writer, Error *error) {
    const Table *const table = file->typed->table;
    bool ok = true;
    buffer_add_string(&file->out, "<strls>");
    for (size_t row = 0; ok && file->long_string_bytes > 0 && row < table->rows; row++) {
        for (size_t column = 0; column < table->columns; column++) {
            if (file->types[column] == TYPE_LONG_STRING) {
                add_long_string(typed_text(file->typed, row, column), row, column, &file->out);
            }
        }
        ok = writer_spill(writer, &file->out, error);
    }
    buffer_add_string(&file->out, "</strls>");
    return ok;
}

/* Stata would take such a number for a missing value. */
static bool check_range(const TypedTable *typed, Error *error) {
    const double limit = 0x1p1023;
    for (size_t index = 0; index < typed->table->columns; index++) {
        const TypedColumn *const column = &typed->columns[index];
        const bool past = column->values != NULL && fmax(column->most, -column->least) >= limit;
        for (size_t row = 0; past && row < typed->table->rows; row++) {
            if (fabs(typed_value(typed, row, index)) >= limit) {
                return table_error(typed->table, row, index, error,
                                   "Stata cannot hold %.*s; correct it, or make it missing",
                                   TEXT_ARGS(table_field(typed->table, row, index)));
            }
        }
    }
    return true;
}

bool write_dta(const TypedTable *typed, Writer *writer, Error *error) {
    Dta file = {typed};
    Arena arena = {0};
    Buffer tail = {0};
    bool ok = check_range(typed, error) && plan(&file, &arena, error);
    if (ok) {
        add_tail(&file, &tail);
        add_head(&file, tail.length);
        ok = write_rows(&file, writer, error) && write_long_strings(&file, writer, error) &&
             writer_drain(writer, &file.out, error) && writer_drain(writer, &tail, error);
    }
    buffer_free(&file.out);
    buffer_free(&tail);
    arena_free(&arena);
    return ok;
}
