#include "panel/cells.h"

#include "frame/column.h"

static size_t find_prefixed(const Header *header, size_t value, const char *suffix) {
    const Text name = text_of(header->names[value]);
    for (size_t column = 0; column < header->columns; column++) {
        const Text other = text_of(header->names[column]);
        if (text_starts_with(other, name.start) &&
            text_is(text_after(other, name.length), suffix)) {
            return column;
        }
    }
    return NO_COLUMN;
}

void cell_columns_prefix(const Header *header, CellColumns *columns) {
    columns->status = find_prefixed(header, columns->value, "_status");
    columns->lower = find_prefixed(header, columns->value, "_lower");
    columns->upper = find_prefixed(header, columns->value, "_upper");
    columns->prefixed = true;
    columns->foreign = false;
}

bool cell_columns_find(const Header *header, const char *value, bool counts, CellColumns *columns,
                       Error *error) {
    *columns = (CellColumns){.status = header_find(header, "status"),
                             .lower = header_find(header, "lower"),
                             .upper = header_find(header, "upper"),
                             .replicate = header_find(header, "replicate"),
                             .draw = header_find(header, "draw"),
                             .counts = counts};
    const char *const usual = header->status_of != NULL ? header->status_of : "value";
    if (!header_require(header, value != NULL ? value : usual, &columns->value, error)) {
        error_append(error, "%s", value != NULL ? "" : "; name it with --value");
        return false;
    }
    if (find_prefixed(header, columns->value, "_status") != NO_COLUMN) {
        cell_columns_prefix(header, columns);
    } else if (header->status_of != NULL && header_find(header, usual) != columns->value) {
        columns->status = columns->lower = columns->upper = NO_COLUMN;
        columns->foreign = true;
    }
    const size_t reserved[] = {columns->status, columns->lower, columns->upper, columns->replicate,
                               columns->draw};
    for (size_t i = 0; i < COUNT_OF(reserved); i++) {
        if (reserved[i] == columns->value) {
            return error_usage(error, "%s: the column '%s' has a meaning of its own; rename it",
                               header->source, header->names[columns->value]);
        }
    }
    return true;
}

/* What a status says of a row that has a value. */
typedef struct {
    CellKind kind;
    bool redacted;
} Meaning;

static Meaning interpret(Text status) {
    Meaning meaning = {CELL_FILLED, false};
    status = text_trim(status);
    if (field_is_missing(status) || text_equal_folded(status, text_of("reported"))) {
        meaning.kind = CELL_REPORTED;
    } else if (text_equal_folded(status, text_of("residual"))) {
        meaning.kind = CELL_RESIDUAL;
    }
    for (Text part; text_split(&status, '+', &part);) {
        meaning.redacted |= text_equal_folded(part, text_of("redacted"));
    }
    return meaning;
}

bool cells_status_is_filled(Text status) {
    return interpret(status).kind == CELL_FILLED &&
           !text_equal_folded(status, text_of("missing")) &&
           !text_equal_folded(status, text_of("redacted"));
}

static bool classify(Cells *cells, Arena *arena) {
    const size_t rows = cells->table->rows;
    const bool labelled = cells->columns.status != NO_COLUMN;
    const Column status = labelled ? cells->table->column[cells->columns.status] : (Column){0};
    Meaning *const meanings = ARENA_ARRAY(arena, Meaning, status.entries + 1);
    if (meanings == NULL) {
        return false;
    }
    cells->unlabelled = !labelled;
    for (size_t code = 0; code < status.entries; code++) {
        meanings[code] = interpret(column_entry(&status, code));
        cells->unlabelled |= field_is_missing(column_entry(&status, code));
    }
    const Cells own = *cells;
    for (size_t row = 0; row < rows; row++) {
        const Meaning meaning = labelled ? meanings[column_code(&status, row)] : (Meaning){0};
        const bool gap = isnan(own.value[row]) && meaning.kind != CELL_RESIDUAL;
        own.kind[row] = (uint8_t)(gap ? CELL_MISSING : meaning.kind);
        own.redacted[row] = meaning.redacted;
    }
    return true;
}

bool cells_read(const Table *table, CellColumns columns, Arena *arena, Cells *cells, Error *error) {
    *cells = (Cells){.table = table,
                     .columns = columns,
                     .value = ARENA_ARRAY(arena, double, table->rows),
                     .kind = ARENA_ARRAY(arena, uint8_t, table->rows),
                     .redacted = ARENA_ARRAY(arena, bool, table->rows)};
    NumberStyle style = {.counts = columns.counts, .censored = true};
    if (arena->failed) {
        return error_memory(error);
    }
    if (!table_numbers(table, columns.value, &style, cells->value, error)) {
        return false;
    }
    cells->restyled = style.restyled;
    cells->least = style.has_ranges ? ARENA_ARRAY(arena, double, table->rows) : NULL;
    cells->most = style.has_ranges ? ARENA_ARRAY(arena, double, table->rows) : NULL;
    if (!classify(cells, arena) || arena->failed) {
        return error_memory(error);
    }
    if (style.has_ranges) {
        table_ranges(table, columns.value, &style, cells->value, cells->least, cells->most);
    }
    for (size_t row = 0; columns.counts && row < table->rows; row++) {
        if (cells->value[row] < 0 && cells->kind[row] != CELL_FILLED) {
            return table_error(
                table, row, columns.value, error,
                "a count cannot be negative; if these are not counts, give --counts no");
        }
    }
    return true;
}
