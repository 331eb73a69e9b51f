#include "io/import/rdata.h"

#include "io/import/choice.h"
#include "io/import/r_column.h"

#include <math.h>

static bool is_frame(RFile *file, const RObject *object) {
    return object->type == R_LIST && object->length > 0 && r_inherits(file, object, "data.frame");
}

/* A bare list of columns will do where there is no data frame. */
static bool is_named_list(RFile *file, const RObject *object) {
    return object->type == R_LIST && object->length > 0 &&
           r_attribute(file, object, "class").type == R_NIL &&
           r_attribute(file, object, "names").type == R_STRINGS;
}

static bool refuse_object(const char *name, Error *error) {
    return error_set(error, "%s: holds no data frame; save as.data.frame(x)", name);
}

typedef bool ObjectTest(RFile *file, const RObject *object);

static void offer_objects(RFile *file, const RObject *workspace, ObjectTest *test, Choice *choice,
                          Buffer *objects) {
    Text tag;
    RObject object;
    for (size_t at = workspace->elements; r_take_pair(file, &at, &tag, &object);) {
        if (test(file, &object)) {
            choice_offer(choice, tag);
            buffer_add(objects, (Text){(const char *)&object, sizeof object});
        }
    }
}

/* A workspace may hold any other objects beside the data. */
static bool choose_frame(RFile *file, const char *name, const char *wanted, RObject *root,
                         Error *error) {
    if (!file->workspace) {
        return (is_frame(file, root) || is_named_list(file, root) || refuse_object(name, error)) &&
               (wanted == NULL ||
                error_set(error, "%s: is one table, with no name; leave out --table", name));
    }
    Choice choice = {0};
    Buffer frames = {0};
    offer_objects(file, root, is_frame, &choice, &frames);
    if (choice.count == 0) {
        offer_objects(file, root, is_named_list, &choice, &frames);
    }
    size_t index = 0;
    const bool ok = (choice.count > 0 || refuse_object(name, error)) &&
                    choice_make(&choice, wanted, name, &index, error) &&
                    (!frames.failed || error_memory(error));
    if (ok) {
        *root = ((const RObject *)frames.bytes)[index];
    }
    buffer_free(&frames);
    return ok;
}

static bool has_row_labels(RFile *file, const RObject *names) {
    size_t at = names->elements;
    uint32_t flags = 0;
    for (size_t row = 0; names->type == R_STRINGS && row < names->length; row++) {
        if (text_plain_number(r_take_string(file, &at, &flags)) != row + 1) {
            return true;
        }
    }
    return false;
}

/* c(NA, -n) stands for 1:n. A bare list has as many rows as its first column. */
static size_t count_rows(RFile *file, const RObject *frame, const RObject *row_names) {
    size_t first = frame->elements;
    if (row_names->type == R_INTEGERS && row_names->length == 2 &&
        isnan(r_number(file, row_names, 0))) {
        return (size_t)fmin(fabs(r_number(file, row_names, 1)), INT32_MAX);
    }
    return row_names->type != R_NIL ? row_names->length : r_take(file, &first).length;
}

static void read_columns(const RFile *file, const RObject *vectors, Dataset *dataset) {
    enum { FIELDS_FOR_THREADS = 100000 };
    const size_t columns = dataset->table.columns;
    _Atomic size_t bytes = 0;
#pragma omp parallel for schedule(dynamic) if (columns * vectors[0].length > FIELDS_FOR_THREADS)
    for (size_t column = 0; column < columns; column++) {
        RFile own = *file;
        RReading reading = {&own, dataset};
        if (bytes <= LIMIT_TABLE_BYTES) {
            r_read_column(&reading, &vectors[column], column);
            bytes += dataset->table.column[column].text.length;
        }
        r_reading_free(&reading);
    }
}

/* Names the dataset's last columns after the frame's, and finds their vectors. */
static bool list_vectors(RReading *reading, const RObject *frame, size_t rows, RObject *vectors,
                         Error *error) {
    const Header *const header = reading->dataset->table.header;
    const size_t lead = header->columns - frame->length;
    RObject names = r_attribute(reading->file, frame, "names");
    size_t next = frame->elements;
    for (size_t i = 0; i < frame->length; i++) {
        const bool named = names.type == R_STRINGS && i < names.length;
        dataset_name(reading->dataset, lead + i,
                     named ? r_take_text(reading, &names.elements) : text_of(""));
        RObject *const vector = &vectors[lead + i];
        *vector = r_take(reading->file, &next);
        if (vector->length != rows || !(r_holds_numbers(vector) || vector->type == R_STRINGS)) {
            return error_set(error,
                             "%s, column %s: is a list, a matrix or the like, not one number or "
                             "text for each row; remove it, as with sf::st_drop_geometry(x)",
                             header->source, header->names[lead + i]);
        }
    }
    return true;
}

static bool read_frame(RReading *reading, const RObject *frame, const char *name, Error *error) {
    Dataset *const dataset = reading->dataset;
    const RObject row_names = r_attribute(reading->file, frame, "row.names");
    const size_t rows = count_rows(reading->file, frame, &row_names);
    const size_t lead = has_row_labels(reading->file, &row_names);
    if (!dataset_begin(dataset, name, rows, lead + frame->length, error)) {
        return false;
    }
    RObject *const vectors = ARENA_ARRAY(&dataset->table.arena, RObject, lead + frame->length);
    if (vectors == NULL) {
        return error_memory(error);
    }
    if (lead > 0) {
        dataset_name(dataset, 0, text_of("row_name"));
        vectors[0] = row_names;
    }
    if (!list_vectors(reading, frame, rows, vectors, error)) {
        return false;
    }
    read_columns(reading->file, vectors, dataset);
    return dataset_finish(dataset, error);
}

bool rdata_read(Text bytes, const char *name, const char *wanted, Dataset *dataset, Error *error) {
    RFile file;
    RObject frame;
    RReading reading = {&file, dataset};
    const bool whole = r_open(bytes, &file, &frame);
    const bool ok =
        (!file.references.failed || error_memory(error)) &&
        (whole || error_set(error, "%s: the R file is cut off or damaged; save it again", name)) &&
        choose_frame(&file, name, wanted, &frame, error) &&
        read_frame(&reading, &frame, name, error);
    r_reading_free(&reading);
    buffer_free(&file.references);
    return ok;
}
