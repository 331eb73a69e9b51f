#include "call/port.h"

bool input_whole(Input *input, Table *table, Error *error) {
    bool ok = input->next(input, table, error);
    while (ok && !input->done(input)) {
        Table more = {0};
        ok = input->next(input, &more, error) && table_append(table, &more, error);
        table_free(&more);
    }
    return ok;
}

ColumnList part_columns(const Header *header, size_t *room) {
    ColumnList keys = {room, 0};
    room[0] = header_find(header, "replicate");
    keys.count += room[0] != NO_COLUMN;
    room[keys.count] = header_find(header, "draw");
    keys.count += room[keys.count] != NO_COLUMN;
    return keys;
}

static size_t run_end(const Table *table, size_t first) {
    size_t room[2];
    const ColumnList keys = part_columns(table->header, room);
    size_t end = table->rows;
    for (size_t k = 0; k < keys.count; k++) {
        size_t row = first;
        while (row < end && field_equal(table_field(table, row, keys.index[k]),
                                        table_field(table, first, keys.index[k]))) {
            row++;
        }
        end = row;
    }
    return end;
}

static bool next_in_memory(Input *input, Table *rows, Error *error) {
    MemoryInput *const memory = (MemoryInput *)input;
    const size_t first = memory->row;
    memory->row = run_end(memory->table, first);
    const size_t count = memory->row - first;
    if (count == memory->table->rows) {
        return table_view(memory->table, rows, error);
    }
    Arena arena = {0};
    uint32_t *const run = ARENA_ARRAY(&arena, uint32_t, count);
    for (size_t i = 0; run != NULL && i < count; i++) {
        run[i] = (uint32_t)(first + i);
    }
    *rows = (Table){0};
    const bool ok =
        run != NULL ? table_select(memory->table, run, count, rows, error) : error_memory(error);
    arena_free(&arena);
    return ok;
}

static bool done_in_memory(const Input *input) {
    const MemoryInput *const memory = (const MemoryInput *)input;
    return memory->row == memory->table->rows;
}

MemoryInput memory_input(const Table *table) {
    return (MemoryInput){{table->header, next_in_memory, done_in_memory}, table};
}

static bool write_to_memory(Output *output, const Table *table, Error *error) {
    Table *const gathered = &((MemoryOutput *)output)->table;
    if (gathered->header == NULL) {
        if (!table_start_named(gathered, "", error)) {
            return false;
        }
        for (size_t column = 0; column < table->columns; column++) {
            table_insert_column(gathered, column, table->header->names[column]);
        }
    }
    const bool ok = table_check(gathered, error) && table_append(gathered, table, error);
    gathered->marks.length = 0; /* their sources do not outlive the call */
    return ok;
}

MemoryOutput memory_output(void) {
    return (MemoryOutput){{write_to_memory}};
}
