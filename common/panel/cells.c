#include "panel/cells.h"

#include "base/vector.h"
#include "frame/column.h"

bool cell_columns_find(const Header *header, const char *value, bool counts, CellColumns *columns,
                       Error *error) {
    *columns = (CellColumns){.status = header_find(header, "status"),
                             .lower = header_find(header, "lower"),
                             .upper = header_find(header, "upper"),
                             .replicate = header_find(header, "replicate"),
                             .draw = header_find(header, "draw"),
                             .counts = counts};
    if (!header_require(header, value != NULL ? value : "value", &columns->value, error)) {
        error_append(error, "%s", value != NULL ? "" : "; name it with --value");
        return false;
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

/* A stream has a handful of statuses, so their meanings are kept by length and first letter. Says
 * whether some row has none. */
VECTOR_CLONES static bool classify(const Table *whole, Cells cells) {
    enum { REMEMBERED = 64 };
    struct {
        Text status;
        uint64_t word;
        Meaning meaning;
    } known[REMEMBERED] = {0};
    bool unlabelled = false;
    const Table table = *whole;
    for (size_t row = 0; row < table.rows; row++) {
        const Text status = cells.columns.status != NO_COLUMN
                                ? table_field(&table, row, cells.columns.status)
                                : (Text){table.text.bytes, 0};
        const uint64_t word = field_word(status, 0);
        const size_t slot = (status.length * 7 + word) % REMEMBERED;
        if (known[slot].status.start == NULL || known[slot].word != word ||
            known[slot].status.length != status.length ||
            (status.length > sizeof word && !field_equal(known[slot].status, status))) {
            known[slot].status = status;
            known[slot].word = word;
            known[slot].meaning = interpret(status);
            unlabelled = unlabelled || field_is_missing(status);
        }
        const Meaning meaning = known[slot].meaning;
        const bool gap = isnan(cells.value[row]) && meaning.kind != CELL_RESIDUAL;
        cells.kind[row] = (uint8_t)(gap ? CELL_MISSING : meaning.kind);
        cells.redacted[row] = meaning.redacted;
    }
    return unlabelled;
}

bool cells_read(const Table *table, CellColumns columns, Arena *arena, Cells *cells, Error *error) {
    *cells = (Cells){.table = table,
                     .columns = columns,
                     .value = ARENA_ARRAY(arena, double, table->rows),
                     .kind = ARENA_ARRAY(arena, uint8_t, table->rows),
                     .redacted = ARENA_ARRAY(arena, bool, table->rows)};
    NumberStyle style = {.counts = columns.counts};
    if (arena->failed) {
        return error_memory(error);
    }
    if (!table_numbers(table, columns.value, &style, cells->value, error)) {
        return false;
    }
    cells->restyled = style.restyled;
    cells->unlabelled = classify(table, *cells);
    for (size_t row = 0; columns.counts && row < table->rows; row++) {
        if (cells->value[row] < 0 && cells->kind[row] != CELL_FILLED) {
            return table_error(
                table, row, columns.value, error,
                "a count cannot be negative; if these are not counts, give --counts no");
        }
    }
    return true;
}
