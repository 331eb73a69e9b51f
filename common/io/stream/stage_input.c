#include "io/stream/stage.h"

#include "io/stream/driver.h"
#include "io/text/reader.h"
#include "panel/columns.h"
#include "panel/overlap.h"

typedef struct {
    const Run *run;
    const char *context_path;
    const char *context_output;
    Arena arena;
    PanelColumns columns;
    size_t truth;
    Table context;
    Factor context_unit;
    bool *shadowed; /* by series of the context */
} Hiding;

static bool read_context(Hiding *hiding, Error *error) {
    Table *const table = &hiding->context;
    PanelColumns columns;
    if (!table_read(hiding->context_path, table, error) ||
        !panel_columns_find(table->header, &hiding->run->columns, &table->arena, &columns, error) ||
        !factor_build(table, columns.unit, &table->arena, &hiding->context_unit, error)) {
        return false;
    }
    hiding->shadowed = ARENA_ARRAY(&table->arena, bool, hiding->context_unit.levels);
    return hiding->shadowed != NULL || error_memory(error);
}

static bool begin(void *state, const Header *header, Buffer *out, Error *error) {
    Hiding *const hiding = state;
    if (!panel_columns_find(header, &hiding->run->columns, &hiding->arena, &hiding->columns,
                            error)) {
        return false;
    }
    hiding->truth = header_find(header, "truth");
    if (hiding->truth != NO_COLUMN && hiding->truth != header->columns - 1) {
        return error_set(error, "%s: truth must be the last column, as mask writes it",
                         header->source);
    }
    Header shown = *header;
    shown.columns -= hiding->truth != NO_COLUMN;
    buffer_add_string(out, hiding->columns.cells.replicate == NO_COLUMN ? "replicate\t" : "");
    header_write(&shown, out);
    buffer_add_byte(out, '\n');
    return hiding->context_path == NULL || read_context(hiding, error);
}

static bool work(void *state, TextPart *part, Error *error) {
    Hiding *const hiding = state;
    const Table *const table = &part->table;
    const size_t last = table->columns - 1 - (hiding->truth != NO_COLUMN);
    for (size_t row = 0; row < table->rows; row++) {
        buffer_add_string(&part->out, hiding->columns.cells.replicate == NO_COLUMN ? "1\t" : "");
        buffer_add_field(&part->out, table_span(table, row, 0, last));
        buffer_add_byte(&part->out, '\n');
    }
    if (hiding->context_path == NULL) {
        return true;
    }
    Factor unit;
    bool ok = factor_build(table, hiding->columns.unit, &part->table.arena, &unit, error);
#pragma omp critical(stage_shadow)
    ok = ok &&
         overlap_mark(&unit, &hiding->context_unit, &part->table.arena, hiding->shadowed, error);
    return ok;
}

static bool write_context(void *state, Buffer *out, Error *error) {
    (void)out;
    const Hiding *const hiding = state;
    Buffer rows = {0};
    header_write(hiding->context.header, &rows);
    buffer_add_byte(&rows, '\n');
    for (size_t row = 0; row < hiding->context.rows; row++) {
        if (!hiding->shadowed[hiding->context_unit.level[row]]) {
            buffer_add_field(&rows, table_row(&hiding->context, row));
            buffer_add_byte(&rows, '\n');
        }
    }
    const bool ok = writer_save((Destination){.path = hiding->context_output}, &rows, error);
    buffer_free(&rows);
    return ok;
}

bool stage_input(const Run *run, const char *context, const char *context_output, Error *error) {
    const TextFilter filter = {
        .begin = begin, .work = work, .end = context != NULL ? write_context : NULL};
    Hiding hiding = {.run = run, .context_path = context, .context_output = context_output};
    const bool ok = stream_filter(run, &filter, &hiding, error);
    table_free(&hiding.context);
    arena_free(&hiding.arena);
    return ok;
}
