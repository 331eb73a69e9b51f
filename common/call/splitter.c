#include "call/splitter.h"

#include "frame/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

bool part_label(const Table *table, size_t column, uint64_t *label, Error *error) {
    double number = 0;
    const Text field = column != NO_COLUMN ? table_field(table, 0, column) : text_of("0");
    if (!number_parse(text_trim(field), &number) || number < 0 || number >= 0x1p53 ||
        number != floor(number)) {
        return table_error(table, 0, column, error,
                           "'%.*s' is not a whole number; number the %ss from 1", TEXT_ARGS(field),
                           table->header->names[column]);
    }
    *label = (uint64_t)number;
    return true;
}

/* A draw of UINT64_MAX stands for the whole replicate. */
static bool remember(PartSplitter *splitter, const Part *part, uint64_t draw, size_t column,
                     Error *error) {
    char key[2 * NUMBER_BYTES];
    snprintf(key, sizeof key, "%" PRIu64 " %" PRIu64, part->replicate, draw);
    const size_t known = splitter->seen.entries;
    splitter->seen.distinct = true;
    column_enter(&splitter->seen, text_of(key));
    if (column_failed(&splitter->seen)) {
        return error_memory(error);
    }
    return splitter->seen.entries > known ||
           table_error(&part->table, 0, column, error,
                       "this %s came earlier too; sort the rows by replicate, then by draw",
                       part->table.header->names[column]);
}

static bool describe(PartSplitter *splitter, const Table *table, Error *error) {
    Header *const header = &splitter->header;
    *header = *table->header;
    const size_t status_of = header_find(header, STATUS_OF_COLUMN);
    const size_t level = header_find(header, LEVEL_COLUMN);
    if (status_of != NO_COLUMN) {
        const Text name = table_field(table, 0, status_of);
        header->status_of = arena_string(&splitter->arena, name.start, name.length);
    }
    if (level != NO_COLUMN && !(number_parse(table_field(table, 0, level), &header->level) &&
                                header->level > 0 && header->level < 1)) {
        return table_error(table, 0, level, error,
                           "must be the probability between lower and upper, such as 0.9");
    }
    return !splitter->arena.failed || error_memory(error);
}

bool part_splitter_next(PartSplitter *splitter, Part *part, Error *error) {
    Table *const table = &part->table;
    if (!splitter->input->next(splitter->input, table, error)) {
        return false;
    }
    if (table->rows == 0) {
        return error_set(error, "%s: is empty: it has a header but no rows", table->header->source);
    }
    const bool first = splitter->seen.entries == 0;
    const size_t replicate = header_find(table->header, "replicate");
    const size_t draw = header_find(table->header, "draw");
    if ((first && !describe(splitter, table, error)) ||
        !part_label(table, replicate, &part->replicate, error) ||
        !part_label(table, draw, &part->draw, error)) {
        return false;
    }
    table->header = &splitter->header;
    const bool begins = first || draw == NO_COLUMN || part->replicate != splitter->replicate;
    splitter->replicate = part->replicate;
    return (!begins || remember(splitter, part, UINT64_MAX, replicate, error)) &&
           (draw == NO_COLUMN || remember(splitter, part, part->draw, draw, error));
}

void part_splitter_free(PartSplitter *splitter) {
    column_free(&splitter->seen);
    arena_free(&splitter->arena);
}
