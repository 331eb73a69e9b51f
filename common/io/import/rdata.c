#include "io/import/rdata.h"

#include "frame/number.h"
#include "io/import/choice.h"
#include "io/import/cursor.h"

#include <math.h>
#include <rdata/rdata.h>
#include <stdlib.h>

/* A string in the file's pool of text, where a NUL follows it. */
typedef struct {
    uint32_t start;
    uint32_t length;
} Span;

typedef struct {
    Buffer spans;
    size_t count;
} Strings;

typedef struct {
    rdata_type_t type;
    size_t length;
    bool integers;
    void *values;    /* int32_t or double */
    Strings strings; /* the values of a character vector, or the levels of a factor */
} Vector;

typedef struct {
    const char *name;
    Vector *vectors;
    size_t count;
    Strings names;
    Strings row_names;
} Frame;

/* librdata gives a factor's levels before the factor, and a vector's strings after the vector. */
typedef struct {
    Cursor cursor;        /* first, so that the file can stand for it */
    const void *integers; /* where librdata last read a vector of integers to */
    bool names_integer64; /* anywhere, since librdata does not tell a vector's class */
    Buffer frames;
    Buffer vectors; /* of all frames, in order */
    Buffer pool;
    Strings levels;
    Arena arena;
} RFile;

static Frame *last_frame(const RFile *file) {
    return (Frame *)(file->frames.bytes + file->frames.length) - 1;
}

static Vector *last_vector(const RFile *file) {
    return (Vector *)(file->vectors.bytes + file->vectors.length) - 1;
}

static Text string_at(const RFile *file, const Strings *strings, size_t index) {
    static const char NONE[SHORT_FIELD] = "";
    const Span *const spans = (const Span *)strings->spans.bytes;
    return index < strings->count
               ? (Text){file->pool.bytes + spans[index].start, spans[index].length}
               : (Text){NONE, 0};
}

/* A string that repeats the one before shares its text. */
static int add_string(RFile *file, Strings *strings, const char *text) {
    Span span = {(uint32_t)file->pool.length};
    if (strings->count > 0 && text != NULL &&
        strcmp(text, string_at(file, strings, strings->count - 1).start) == 0) {
        span = ((const Span *)strings->spans.bytes)[strings->count - 1];
    } else {
        buffer_add_cell(&file->pool, text);
        span.length = (uint32_t)file->pool.length - span.start;
        buffer_add_byte(&file->pool, '\0');
    }
    buffer_add(&strings->spans, (Text){(const char *)&span, sizeof span});
    strings->count++;
    return file->pool.failed || strings->spans.failed;
}

static int take_frame(const char *name, void *state) {
    RFile *const file = state;
    file->integers = NULL;
    const Text own = text_of(name != NULL ? name : "");
    const Frame frame = {arena_string(&file->arena, own.start, own.length)};
    buffer_add(&file->frames, (Text){(const char *)&frame, sizeof frame});
    return file->frames.failed || file->arena.failed;
}

static int take_vector(const char *name, rdata_type_t type, void *values, long length,
                       void *state) {
    RFile *const file = state;
    /* A vector with a name, or before any frame, is an object of its own. */
    if ((name != NULL || file->frames.length == 0) && take_frame(name, file) != 0) {
        return 1;
    }
    const bool integers =
        type == RDATA_TYPE_INT32 || type == RDATA_TYPE_LOGICAL || values == file->integers;
    Vector vector = {type, (size_t)length, integers, NULL, file->levels};
    file->levels = (Strings){0};
    file->integers = NULL;
    if (type != RDATA_TYPE_STRING && length > 0) {
        const size_t size = integers ? sizeof(int32_t) : sizeof(double);
        vector.values = arena_allocate(&file->arena, vector.length, size);
        if (vector.values != NULL) {
            memcpy(vector.values, values, vector.length * size);
        }
    }
    buffer_add(&file->vectors, (Text){(const char *)&vector, sizeof vector});
    last_frame(file)->count += !file->vectors.failed;
    return file->vectors.failed || file->arena.failed;
}

static int take_string(const char *text, int index, void *state) {
    (void)index;
    RFile *const file = state;
    return file->vectors.length == 0 || add_string(file, &last_vector(file)->strings, text);
}

static int take_level(const char *text, int index, void *state) {
    (void)index;
    RFile *const file = state;
    return add_string(file, &file->levels, text);
}

static int take_name(const char *text, int index, void *state) {
    (void)index;
    RFile *const file = state;
    return file->frames.length == 0 || add_string(file, &last_frame(file)->names, text);
}

static int take_row_name(const char *text, int index, void *state) {
    (void)index;
    RFile *const file = state;
    return file->frames.length == 0 || add_string(file, &last_frame(file)->row_names, text);
}

/* librdata doesn't tell whether a date is stored as a double or, like data.table's, as an integer.
   The two words before a vector's elements do: the first ends in the type, the second
   counts them. */
static ssize_t read_noting_integers(void *out, size_t count, void *state) {
    enum { INTEGER_VECTOR = 13 };
    RFile *const file = state;
    uint32_t before[2];
    if (file->cursor.at >= sizeof before) {
        memcpy(before, file->cursor.bytes.start + file->cursor.at - sizeof before, sizeof before);
        if ((be32toh(before[0]) & 0xFFU) == INTEGER_VECTOR &&
            be32toh(before[1]) * sizeof(int32_t) == count) {
            file->integers = out;
        }
    }
    return cursor_read(out, count, &file->cursor);
}

static rdata_off_t seek(rdata_off_t offset, rdata_io_flags_t whence, void *cursor) {
    return cursor_seek(cursor, offset, (int)whence);
}

static bool parse(Text bytes, const char *name, RFile *file, Error *error) {
    rdata_parser_t *const parser = rdata_parser_init();
    if (parser == NULL) {
        return error_memory(error);
    }
    file->cursor.bytes = bytes;
    const Text class = text_of("integer64");
    file->names_integer64 = memmem(bytes.start, bytes.length, class.start, class.length) != NULL;
    free(parser->io->io_ctx); /* librdata would leak its own */
    parser->io->io_ctx = NULL;
    rdata_set_open_handler(parser, cursor_open);
    rdata_set_close_handler(parser, cursor_close);
    rdata_set_read_handler(parser, read_noting_integers);
    rdata_set_seek_handler(parser, seek);
    rdata_set_io_ctx(parser, file);
    rdata_set_table_handler(parser, take_frame);
    rdata_set_column_handler(parser, take_vector);
    rdata_set_text_value_handler(parser, take_string);
    rdata_set_value_label_handler(parser, take_level);
    rdata_set_column_name_handler(parser, take_name);
    rdata_set_row_name_handler(parser, take_row_name);
    const rdata_error_t status = rdata_parse(parser, name, file);
    rdata_parser_free(parser);
    if (status == RDATA_ERROR_READ || status == RDATA_ERROR_SEEK) {
        return error_set(error, "%s: the R file is cut off or damaged; save it again", name);
    }
    return status == RDATA_OK ||
           error_set(error,
                     "%s: this R data can't be read (%s); save one data frame, with no list "
                     "columns, by saveRDS(x, file, version = 2), which spells out compact columns",
                     name, rdata_error_message(status));
}

static VariableType variable_type(const Vector *vector) {
    if (vector->type == RDATA_TYPE_STRING || vector->type == RDATA_TYPE_TIMESTAMP ||
        vector->strings.count > 0) {
        return VARIABLE_TEXT;
    }
    return vector->type == RDATA_TYPE_DATE ? VARIABLE_DATE : VARIABLE_NUMBER;
}

static double number_at(const Vector *vector, size_t row) {
    if (!vector->integers) {
        return ((const double *)vector->values)[row];
    }
    const int32_t value = ((const int32_t *)vector->values)[row];
    return value == INT32_MIN ? NAN : (double)value;
}

static void add_element(const RFile *file, const Vector *vector, size_t row, Buffer *text) {
    if (vector->type == RDATA_TYPE_STRING) {
        buffer_add_field(text, string_at(file, &vector->strings, row));
    } else if (vector->type == RDATA_TYPE_DATE) {
        buffer_add_date(text, number_at(vector, row));
    } else if (vector->type == RDATA_TYPE_TIMESTAMP) {
        buffer_add_time(text, number_at(vector, row));
    } else if (vector->integers && vector->strings.count > 0) {
        const size_t level = (size_t)((const int32_t *)vector->values)[row] - 1;
        buffer_add_field(text, string_at(file, &vector->strings, level));
    } else if (vector->integers && ((const int32_t *)vector->values)[row] != INT32_MIN) {
        buffer_add_integer(text, ((const int32_t *)vector->values)[row]);
    } else {
        buffer_add_exact(text, number_at(vector, row));
    }
}

/* bit64 hides its integers in the bits of doubles, where they look like subnormal numbers or NaNs.
 */
static bool holds_integer64(const RFile *file, const Vector *vector) {
    bool hidden = file->names_integer64 && vector->type == RDATA_TYPE_REAL && !vector->integers &&
                  vector->length > 0;
    for (size_t row = 0; hidden && row < vector->length; row++) {
        hidden = !isnormal(((const double *)vector->values)[row]);
    }
    return hidden;
}

static bool refuse_object(const char *name, Error *error) {
    return error_set(error,
                     "%s: holds no data frame of plain columns; save as.data.frame(x), with "
                     "no matrix or list in it",
                     name);
}

static bool is_frame(const Frame *frame) {
    return frame->count > 0 && frame->names.count == frame->count;
}

/* A workspace may hold any other objects beside the data. */
static bool choose_frame(const RFile *file, const char *name, const char *wanted, Frame *chosen,
                         Error *error) {
    const Frame *const frames = (const Frame *)file->frames.bytes;
    Choice choice = {0};
    for (size_t i = 0; i < file->frames.length / sizeof(Frame); i++) {
        if (is_frame(&frames[i])) {
            choice_offer(&choice, frames[i].name);
        }
    }
    size_t index = 0;
    if (choice.count == 0 ? !refuse_object(name, error)
                          : !choice_make(&choice, wanted, name, &index, error)) {
        return false;
    }
    Vector *vectors = (Vector *)file->vectors.bytes;
    const Frame *frame = frames;
    for (; !is_frame(frame) || index-- > 0; frame++) {
        vectors += frame->count;
    }
    *chosen = *frame;
    chosen->vectors = vectors;
    return true;
}

static bool check_frame(const RFile *file, const Frame *frame, const char *name, Error *error) {
    bool rectangular = true;
    for (size_t i = 0; rectangular && i < frame->count; i++) {
        rectangular = frame->vectors[i].length == frame->vectors[0].length;
        if (holds_integer64(file, &frame->vectors[i])) {
            return error_set(error, "%s, column %s: convert integer64 with as.numeric() first",
                             name, string_at(file, &frame->names, i).start);
        }
    }
    return rectangular || refuse_object(name, error);
}

static bool has_row_labels(const RFile *file, const Frame *frame) {
    for (size_t row = 0; row < frame->row_names.count; row++) {
        double number = 0;
        if (!number_parse(string_at(file, &frame->row_names, row), &number) ||
            number != (double)row + 1) {
            return true;
        }
    }
    return false;
}

static bool build(const RFile *file, const Frame *frame, const char *name, Dataset *dataset,
                  Error *error) {
    const size_t rows = frame->vectors[0].length;
    const size_t lead = has_row_labels(file, frame);
    const Vector row_labels = {RDATA_TYPE_STRING, rows, .strings = frame->row_names};
    if (!dataset_begin(dataset, name, rows, lead + frame->count, error)) {
        return false;
    }
    for (size_t i = 0; i < lead + frame->count; i++) {
        dataset_name(dataset, i,
                     i < lead ? "row_name" : string_at(file, &frame->names, i - lead).start);
        dataset->variables[i].type =
            i < lead ? VARIABLE_TEXT : variable_type(&frame->vectors[i - lead]);
    }
    bool fits = true;
    for (size_t row = 0; fits && row < rows; row++) {
        for (size_t i = 0; fits && i < lead + frame->count; i++) {
            const Vector *const vector = i < lead ? &row_labels : &frame->vectors[i - lead];
            add_element(file, vector, row, &dataset->table.text);
            fits = dataset_end_field(dataset, i);
        }
    }
    return dataset_finish(dataset, error);
}

static void file_free(RFile *file) {
    for (; file->frames.length > 0; file->frames.length -= sizeof(Frame)) {
        buffer_free(&last_frame(file)->names.spans);
        buffer_free(&last_frame(file)->row_names.spans);
    }
    for (; file->vectors.length > 0; file->vectors.length -= sizeof(Vector)) {
        buffer_free(&last_vector(file)->strings.spans);
    }
    buffer_free(&file->frames);
    buffer_free(&file->vectors);
    buffer_free(&file->pool);
    buffer_free(&file->levels.spans);
    arena_free(&file->arena);
}

bool rdata_read(Buffer *bytes, const char *name, const char *wanted, Dataset *dataset,
                Error *error) {
    RFile file = {0};
    Frame frame = {0};
    const bool parsed = parse(buffer_text(bytes), name, &file, error);
    buffer_free(bytes);
    const bool ok = parsed && choose_frame(&file, name, wanted, &frame, error) &&
                    check_frame(&file, &frame, name, error) &&
                    build(&file, &frame, name, dataset, error);

    file_free(&file);
    return ok;
}
