#include "io/import/stata.h"

#ifdef HAVE_READSTAT

#include "io/import/moment.h"

#include <math.h>
#include <readstat.h>
#include <stdlib.h>

/* Bytes in memory, as the file that ReadStat expects. */
typedef struct {
    Text bytes;
    size_t at;
} Cursor;

static int cursor_open(const char *path, void *cursor) {
    (void)path;
    ((Cursor *)cursor)->at = 0;
    return 0;
}

static int cursor_close(void *cursor) {
    (void)cursor;
    return 0;
}

static ssize_t cursor_read(void *out, size_t count, void *opaque) {
    Cursor *const cursor = opaque;
    const size_t left = cursor->bytes.length - cursor->at;
    const size_t taken = count < left ? count : left;
    if (taken > 0) {
        memcpy(out, cursor->bytes.start + cursor->at, taken);
    }
    cursor->at += taken;
    return (ssize_t)taken;
}

static readstat_off_t cursor_seek(readstat_off_t offset, readstat_io_flags_t whence, void *opaque) {
    Cursor *const cursor = opaque;
    const readstat_off_t length = (readstat_off_t)cursor->bytes.length;
    const readstat_off_t here = whence == READSTAT_SEEK_CUR ? (readstat_off_t)cursor->at : 0;
    const readstat_off_t from = whence == READSTAT_SEEK_END ? length : here;
    if (offset < -from || offset > length - from) {
        return -1;
    }
    cursor->at = (size_t)(from + offset);
    return from + offset;
}

typedef struct {
    const char *name;
    Dataset *dataset;
    const char **label_sets; /* the name of each column's, or NULL */
    ValueCache *caches;      /* of each column */
    size_t file_bytes;
    size_t text_bytes;
    ValueLabel *last_label; /* of the set being read */
    const char *last_set;
    Error *error;
    bool refused; /* by us, and `error` says why */
} StataReading;

static const char *keep(Dataset *dataset, const char *text) {
    const size_t length = text != NULL ? strlen(text) : 0;
    const bool usable = length > 0 && text_valid_length((Text){text, length}) == length;
    return usable ? arena_string(&dataset->table.arena, text, length) : NULL;
}

static bool refuse_damaged(const StataReading *reading, readstat_error_t status) {
    return error_set(reading->error, "%s: the Stata file is cut off or damaged (%s); save it again",
                     reading->name, readstat_error_message(status));
}

static int take_size(readstat_metadata_t *metadata, void *state) {
    StataReading *const reading = state;
    const size_t columns = (size_t)metadata->var_count;
    const size_t rows = (size_t)metadata->row_count;
    reading->refused =
        !dataset_begin(reading->dataset, reading->name, rows, columns, reading->error) ||
        (rows * columns > reading->file_bytes && !refuse_damaged(reading, READSTAT_ERROR_READ));
    for (size_t column = 0; !reading->refused && column < columns; column++) {
        column_add(&reading->dataset->table.column[column], 0, rows);
    }
    if (!reading->refused) {
        reading->label_sets = ARENA_ARRAY(&reading->dataset->table.arena, const char *, columns);
        reading->caches = calloc(columns + 1, sizeof *reading->caches);
        reading->refused = (reading->label_sets == NULL || reading->caches == NULL) &&
                           !error_memory(reading->error);
    }
    return reading->refused ? READSTAT_HANDLER_ABORT : READSTAT_HANDLER_OK;
}

static int take_variable(int index, readstat_variable_t *theirs, const char *label_set,
                         void *state) {
    StataReading *const reading = state;
    Dataset *const dataset = reading->dataset;
    ColumnTraits *const ours = &dataset->variables[index];
    const bool text = readstat_variable_get_type_class(theirs) == READSTAT_TYPE_CLASS_STRING;
    dataset_name(dataset, (size_t)index, text_of(theirs->name));
    ours->type = text ? VARIABLE_TEXT : stata_format_type(theirs->format);
    ours->label = keep(dataset, theirs->label);
    ours->format = text ? NULL : keep(dataset, theirs->format);
    reading->label_sets[index] = keep(dataset, label_set);
    return READSTAT_HANDLER_OK;
}

static int take_value(int row, readstat_variable_t *variable, readstat_value_t value, void *state) {
    StataReading *const reading = state;
    const size_t index = (size_t)variable->index;
    Column *const column = &reading->dataset->table.column[index];
    const VariableType type = reading->dataset->variables[index].type;
    if (type == VARIABLE_TEXT) {
        const size_t before = column->text.length;
        const char *const text = value.v.string_value != NULL ? value.v.string_value : "";
        column_set(column, (size_t)row, column_enter_cell(column, text_of(text)));
        /* Many rows may refer to one long string. */
        reading->text_bytes += column->text.length - before;
        return reading->text_bytes <= LIMIT_TABLE_BYTES ? READSTAT_HANDLER_OK
                                                        : READSTAT_HANDLER_ABORT;
    }
    const bool missing = value.is_system_missing || value.is_tagged_missing;
    const double number = missing ? NAN : readstat_double_value(value);
    const double ours = type == VARIABLE_NUMBER ? number : moment_from_stata(type, number);
    column_set(column, (size_t)row,
               column_enter_cached(column, &reading->caches[index], type, ours));
    return READSTAT_HANDLER_OK;
}

/* Labels come a set at a time. Columns that share a set share its list. */
static int take_value_label(const char *set, readstat_value_t value, const char *label,
                            void *state) {
    StataReading *const reading = state;
    Dataset *const dataset = reading->dataset;
    ValueLabel *const entry = ARENA_ARRAY(&dataset->table.arena, ValueLabel, 1);
    const char *const text = keep(dataset, label);
    if (entry == NULL || text == NULL || value.is_system_missing || value.is_tagged_missing) {
        return READSTAT_HANDLER_OK;
    }
    *entry = (ValueLabel){readstat_int32_value(value), text};
    const bool continues = reading->last_set != NULL && strcmp(reading->last_set, set) == 0;
    if (continues) {
        reading->last_label->next = entry;
    }
    for (size_t column = 0; !continues && column < dataset->table.columns; column++) {
        const char *const own = reading->label_sets[column];
        if (own != NULL && strcmp(own, set) == 0) {
            dataset->variables[column].value_labels = entry;
        }
    }
    reading->last_set = continues ? reading->last_set : keep(dataset, set);
    reading->last_label = entry;
    return READSTAT_HANDLER_OK;
}

static readstat_error_t ignore_progress(long size, readstat_progress_handler handler, void *state,
                                        void *cursor) {
    (void)size, (void)handler, (void)state, (void)cursor;
    return READSTAT_OK;
}

bool stata_read(Text bytes, const char *name, Dataset *dataset, Error *error) {
    readstat_parser_t *const parser = readstat_parser_init();
    if (parser == NULL) {
        return error_memory(error);
    }
    Cursor cursor = {bytes, 0};
    readstat_set_open_handler(parser, cursor_open);
    readstat_set_close_handler(parser, cursor_close);
    readstat_set_read_handler(parser, cursor_read);
    readstat_set_seek_handler(parser, cursor_seek);
    readstat_set_update_handler(parser, ignore_progress);
    readstat_set_io_ctx(parser, &cursor);
    readstat_set_metadata_handler(parser, take_size);
    readstat_set_variable_handler(parser, take_variable);
    readstat_set_value_handler(parser, take_value);
    readstat_set_value_label_handler(parser, take_value_label);

    StataReading reading = {
        .name = name, .dataset = dataset, .file_bytes = bytes.length, .error = error};
    const readstat_error_t status = readstat_parse_dta(parser, name, &reading);
    readstat_parser_free(parser);
    free(reading.caches);
    if (status != READSTAT_OK && status != READSTAT_ERROR_USER_ABORT) {
        return refuse_damaged(&reading, status);
    }
    return !reading.refused && dataset_finish(dataset, error);
}

#else

bool stata_read(Text bytes, const char *name, Dataset *dataset, Error *error) {
    (void)bytes, (void)dataset;
    return error_set(error,
                     "%s: a Stata file needs ReadStat, which this build of lacuna lacks; install "
                     "it and run make again",
                     name);
}

#endif
