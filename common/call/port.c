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

static bool group_rows(MemoryInput *memory, Error *error) {
    Arena *const arena = &memory->arena;
    size_t *const room = ARENA_ARRAY(arena, size_t, 2);
    if (room == NULL) {
        return error_memory(error);
    }
    const Table *const table = memory->table;
    return factor_build(table, part_columns(table->header, room), arena, &memory->parts, error) &&
           grouping_build(memory->parts.level, table->rows, memory->parts.levels, arena,
                          &memory->rows, error);
}

static bool next_in_memory(Input *input, Table *rows, Error *error) {
    MemoryInput *const memory = (MemoryInput *)input;
    const Table *const table = memory->table;
    size_t room[2];
    *rows = (Table){0};
    if (table->rows == 0 || part_columns(table->header, room).count == 0) {
        memory->served = table->rows;
        return table_view(table, rows, error);
    }
    if (memory->rows.member == NULL && !group_rows(memory, error)) {
        return false;
    }
    while (memory->parts.first_row[memory->parts.level[memory->row]] != memory->row) {
        memory->row++;
    }
    const uint32_t *const first = memory->rows.first + memory->parts.level[memory->row++];
    memory->served += first[1] - first[0];
    return table_select(table, memory->rows.member + first[0], first[1] - first[0], rows, error);
}

static bool done_in_memory(const Input *input) {
    const MemoryInput *const memory = (const MemoryInput *)input;
    return memory->served == memory->table->rows;
}

static bool rewind_in_memory(Input *input, Error *error) {
    (void)error;
    MemoryInput *const memory = (MemoryInput *)input;
    memory->served = memory->row = 0;
    return true;
}

MemoryInput memory_input(const Table *table) {
    return (MemoryInput){{table->header, next_in_memory, done_in_memory, rewind_in_memory}, table};
}

static bool write_to_memory(Output *output, const Table *table, Error *error) {
    Table *const gathered = &((MemoryOutput *)output)->table;
    if (gathered->header == NULL) {
        if (!table_start_named(gathered, "", error)) {
            return false;
        }
        ((MemoryOutput *)output)->source =
            arena_printf(&gathered->arena, "%s", table->header->source);
        for (size_t column = 0; column < table->columns; column++) {
            table_insert_column(gathered, column, table->header->names[column]);
        }
    }
    const size_t marked = gathered->marks.length / sizeof(LineMark);
    const bool ok = table_check(gathered, error) && table_append(gathered, table, error);
    /* The names of the rows' sources need not outlive the call. */
    LineMark *const marks = (void *)gathered->marks.bytes;
    for (size_t i = marked; ok && i < gathered->marks.length / sizeof(LineMark); i++) {
        const bool own = strcmp(marks[i].source, ((MemoryOutput *)output)->source) == 0;
        marks[i].source = own ? ((MemoryOutput *)output)->source : "the further rows";
    }
    return ok;
}

MemoryOutput memory_output(void) {
    return (MemoryOutput){{write_to_memory}};
}
