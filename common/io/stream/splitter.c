#include "io/stream/splitter.h"

#include "frame/number.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>

/* With ANY_DRAW, the key stands for the whole replicate. */
#define ANY_DRAW UINT64_MAX

typedef struct {
    uint64_t replicate;
    uint64_t draw;
} PartKey;

bool splitter_open(const Run *run, Splitter *splitter, Error *error) {
    *splitter = (Splitter){.reader = reader_open(run->inputs, run->input_count, error)};
    if (splitter->reader == NULL) {
        return false;
    }
    const Header *const header = reader_header(splitter->reader);
    splitter->replicate_column = header_find(header, "replicate");
    splitter->draw_column = header_find(header, "draw");
    return true;
}

/* From the first row; 0 without such a column. */
static bool read_label(const Table *table, size_t column, uint64_t *label, Error *error) {
    *label = 0;
    if (column == NO_COLUMN) {
        return true;
    }
    const Text field = table_field(table, 0, column);
    double number = 0;
    if (!number_parse(text_trim(field), &number) || number < 0 || number >= 0x1p53 ||
        number != floor(number)) {
        return table_error(table, 0, column, error,
                           "'%.*s' is not a whole number; number the %ss from 1", TEXT_ARGS(field),
                           table->header->names[column]);
    }
    *label = (uint64_t)number;
    return true;
}

bool splitter_label(const Splitter *splitter, TextPart *part, Error *error) {
    return read_label(&part->table, splitter->replicate_column, &part->replicate, error) &&
           read_label(&part->table, splitter->draw_column, &part->draw, error);
}

static int compare_keys(const void *a, const void *b) {
    return memcmp(a, b, sizeof(PartKey));
}

static bool remember(Splitter *splitter, const Table *table, PartKey key, size_t column,
                     Error *error) {
    if (tfind(&key, &splitter->seen, compare_keys) != NULL) {
        return table_error(table, 0, column, error,
                           "this %s came earlier too; sort the rows by replicate, then by draw",
                           table->header->names[column]);
    }
    PartKey *const copy = malloc(sizeof *copy);
    if (copy != NULL) {
        *copy = key;
    }
    if (copy == NULL || tsearch(copy, &splitter->seen, compare_keys) == NULL) {
        free(copy);
        return error_memory(error);
    }
    return true;
}

bool splitter_next(Splitter *splitter, TextPart *part, Error *error) {
    size_t index[READER_MOST_KEYS];
    ColumnList keys = {index, 0};
    if (splitter->replicate_column != NO_COLUMN) {
        index[keys.count++] = splitter->replicate_column;
    }
    if (splitter->draw_column != NO_COLUMN) {
        index[keys.count++] = splitter->draw_column;
    }
    const Table *const table = &part->table;
    if (!reader_next(splitter->reader, keys, &part->table, error)) {
        return false;
    }
    if (table->rows == 0) {
        return error_set(error, "%s: is empty: it has a header but no rows", table->header->source);
    }
    if (!splitter_label(splitter, part, error)) {
        return false;
    }
    const bool has_draws = splitter->draw_column != NO_COLUMN;
    const bool begins = !splitter->started || !has_draws || part->replicate != splitter->replicate;
    splitter->started = true;
    splitter->replicate = part->replicate;
    return (!begins || remember(splitter, table, (PartKey){part->replicate, ANY_DRAW},
                                splitter->replicate_column, error)) &&
           (!has_draws || remember(splitter, table, (PartKey){part->replicate, part->draw},
                                   splitter->draw_column, error));
}

bool splitter_done(const Splitter *splitter) {
    return reader_done(splitter->reader);
}

void splitter_close(Splitter *splitter) {
    reader_close(splitter->reader);
    tdestroy(splitter->seen, free);
}
