#include "stage/stage.h"

#include "call/parts.h"
#include "panel/columns.h"
#include "panel/fill.h"
#include "panel/overlap.h"

typedef struct {
    const Table *context;
    Output *context_output;
} HidingOptions;

typedef struct {
    const Run *run;
    const HidingOptions *options;
    Arena arena;
    PanelColumns columns;
    Factor context_unit;
    bool *shadowed; /* by series of the context */
} Hiding;

static bool begin(void *state, const Header *header, Error *error) {
    Hiding *const hiding = state;
    const Table *const context = hiding->options->context;
    Arena *const arena = &hiding->arena;
    if (!panel_columns_find(header, &hiding->run->columns, arena, &hiding->columns, error)) {
        return false;
    }
    if (context == NULL) {
        return true;
    }
    PanelColumns columns;
    if (!panel_columns_find(context->header, &hiding->run->columns, arena, &columns, error) ||
        !factor_build(context, columns.unit, arena, &hiding->context_unit, error)) {
        return false;
    }
    hiding->shadowed = ARENA_ARRAY(arena, bool, hiding->context_unit.levels);
    return hiding->shadowed != NULL || error_memory(error);
}

static bool work(void *state, Part *part, Error *error) {
    Hiding *const hiding = state;
    Table *const table = &part->table;
    if (!table_view(table, &part->result, error)) {
        return false;
    }
    for (size_t column = table->columns; column-- > 0;) {
        const Text name = text_of(table->header->names[column]);
        if (text_equal_folded(name, text_of("truth")) || text_ends_with(name, "_truth")) {
            table_remove_column(&part->result, column);
        }
    }
    if (hiding->columns.cells.replicate == NO_COLUMN) {
        fill_label(&part->result, 0, "replicate", 1);
    }
    Factor unit;
    return hiding->shadowed == NULL ||
           (factor_build(table, hiding->columns.unit, &table->arena, &unit, error) &&
            overlap_mark(&unit, &hiding->context_unit, &table->arena, hiding->shadowed, error));
}

static bool write_context(void *state, Error *error) {
    Hiding *const hiding = state;
    const Table *const context = hiding->options->context;
    uint32_t *const rows = ARENA_ARRAY(&hiding->arena, uint32_t, context->rows);
    if (rows == NULL) {
        return error_memory(error);
    }
    size_t count = 0;
    for (uint32_t row = 0; row < context->rows; row++) {
        rows[count] = row;
        count += !hiding->shadowed[hiding->context_unit.level[row]];
    }
    Table rest;
    const bool ok = table_select(context, rows, count, &rest, error) &&
                    output_write(hiding->options->context_output, &rest, error);
    table_free(&rest);
    return ok;
}

static bool hide(const Run *run, const void *options, Error *error) {
    Hiding hiding = {run, options};
    const bool has_context = hiding.options->context != NULL;
    if (has_context != (hiding.options->context_output != NULL)) {
        return error_usage(error, "--context and --context-output go together");
    }
    const Steps steps = {begin, work, .end = has_context ? write_context : NULL, .serial = true};
    const bool ok = parts_filter(run, &steps, &hiding, error);
    arena_free(&hiding.arena);
    return ok;
}

static const Option OPTIONS[] = {
    {"context", OPTION_TABLE, offsetof(HidingOptions, context), "FILE", "the whole panel"},
    {"context-output", OPTION_OUTPUT, offsetof(HidingOptions, context_output), "FILE",
     "where to write it without the stream's series"},
    {0}};

const Operation STAGE_INPUT = {.name = "stage-input",
                               .summary = "Write what a user's method may see of a masked stream.",
                               .options = OPTIONS,
                               .size = sizeof(HidingOptions),
                               .takes = TAKES_PANEL,
                               .run = hide};
