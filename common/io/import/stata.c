#include "io/import/stata.h"

#include "frame/number.h"
#include "io/import/cursor.h"

#include <readstat.h>

typedef struct {
    const char *label_set; /* its name, or NULL */
    bool clock;            /* milliseconds since 1960 */
} StataColumn;

typedef struct {
    const char *name;
    Dataset *dataset;
    StataColumn *columns;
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

static int take_size(readstat_metadata_t *metadata, void *state) {
    StataReading *const reading = state;
    const size_t columns = (size_t)metadata->var_count;
    reading->refused = !dataset_begin(reading->dataset, reading->name, (size_t)metadata->row_count,
                                      columns, reading->error);
    if (!reading->refused) {
        reading->columns = ARENA_ARRAY(&reading->dataset->table.arena, StataColumn, columns);
        reading->refused = reading->columns == NULL && !error_memory(reading->error);
    }
    return reading->refused ? READSTAT_HANDLER_ABORT : READSTAT_HANDLER_OK;
}

/* The letter of a format for times, such as the d of %td, %-td or the older %d; otherwise 0. */
static int time_unit(const char *format) {
    const char *const letters = format + strspn(format, "%-");
    return letters[0] == 't' ? letters[1] : letters[0] == 'd' ? 'd' : 0;
}

static int take_variable(int index, readstat_variable_t *theirs, const char *label_set,
                         void *state) {
    StataReading *const reading = state;
    Dataset *const dataset = reading->dataset;
    ColumnTraits *const ours = &dataset->variables[index];
    const bool text = readstat_variable_get_type_class(theirs) == READSTAT_TYPE_CLASS_STRING;
    const int unit = time_unit(theirs->format);
    const bool clock = unit == 'c' || unit == 'C';
    dataset_name(dataset, (size_t)index, theirs->name);
    ours->type = text || clock ? VARIABLE_TEXT : unit == 'd' ? VARIABLE_DATE : VARIABLE_NUMBER;
    ours->label = keep(dataset, theirs->label);
    ours->format = ours->type == VARIABLE_NUMBER ? keep(dataset, theirs->format) : NULL;
    reading->columns[index] = (StataColumn){keep(dataset, label_set), clock};
    return READSTAT_HANDLER_OK;
}

static int take_value(int row, readstat_variable_t *variable, readstat_value_t value, void *state) {
    (void)row;
    const StataReading *const reading = state;
    const size_t column = (size_t)variable->index;
    Buffer *const text = &reading->dataset->table.text;
    if (value.type == READSTAT_TYPE_STRING || value.type == READSTAT_TYPE_STRING_REF) {
        buffer_add_cell(text, value.v.string_value);
    } else if (!value.is_system_missing && !value.is_tagged_missing) {
        const double number = readstat_double_value(value);
        if (reading->columns[column].clock) {
            buffer_add_time(text, number / 1000 - (double)STATA_DAYS_BEFORE_1970 * SECONDS_A_DAY);
        } else if (reading->dataset->variables[column].type == VARIABLE_DATE) {
            buffer_add_date(text, number - STATA_DAYS_BEFORE_1970);
        } else {
            buffer_add_exact(text, number);
        }
    }
    return dataset_end_field(reading->dataset, column) ? READSTAT_HANDLER_OK
                                                       : READSTAT_HANDLER_ABORT;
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
        const char *const own = reading->columns[column].label_set;
        if (own != NULL && strcmp(own, set) == 0) {
            dataset->variables[column].value_labels = entry;
        }
    }
    reading->last_set = continues ? reading->last_set : keep(dataset, set);
    reading->last_label = entry;
    return READSTAT_HANDLER_OK;
}

static readstat_off_t seek(readstat_off_t offset, readstat_io_flags_t whence, void *cursor) {
    return cursor_seek(cursor, offset, (int)whence);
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
    readstat_set_seek_handler(parser, seek);
    readstat_set_update_handler(parser, ignore_progress);
    readstat_set_io_ctx(parser, &cursor);
    readstat_set_metadata_handler(parser, take_size);
    readstat_set_variable_handler(parser, take_variable);
    readstat_set_value_handler(parser, take_value);
    readstat_set_value_label_handler(parser, take_value_label);

    StataReading reading = {.name = name, .dataset = dataset, .error = error};
    const readstat_error_t status = readstat_parse_dta(parser, name, &reading);
    readstat_parser_free(parser);
    if (status != READSTAT_OK && status != READSTAT_ERROR_USER_ABORT) {
        return error_set(error, "%s: the Stata file is cut off or damaged (%s); save it again",
                         name, readstat_error_message(status));
    }
    return !reading.refused && dataset_finish(dataset, error);
}
