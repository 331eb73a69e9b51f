#include "io/convert/reshape.h"

#include "frame/column.h"
#include "io/export/typed.h"

static bool holds(const Column *column, char byte) {
    return memchr(buffer_text(&column->text).start, byte, column->text.length) != NULL;
}

/* A stream's points are decimal, but one of version 0.1 may have let 1,5 or 94% through. */
static bool may_be_styled(const Table *table) {
    bool styled = !table->header->stream || table->header->decimal != 0;
    for (size_t index = 0; !styled && index < table->columns; index++) {
        styled = holds(&table->column[index], ',') || holds(&table->column[index], '%');
    }
    return styled;
}

/* table_settle leaves 1,234 for the next reader to refuse, but nothing may read this next. */
static bool check_commas(const Table *table, size_t index, Error *error) {
    if (!holds(&table->column[index], ',')) {
        return true;
    }
    Arena arena = {0};
    NumberStyle style = {.censored = true};
    table_number_array(table, index, &style, &arena, error);
    const bool ok = !style.ambiguous && !arena.failed;
    arena_free(&arena);
    return ok;
}

static bool has_missing_mark(const Column *column) {
    for (size_t code = 0; code < column->entries; code++) {
        const Text entry = column_entry(column, code);
        if (entry.length > 0 && field_is_missing(entry)) {
            return true;
        }
    }
    return false;
}

static bool drop_missing_marks(Table *table, size_t index, Error *error) {
    Arena arena = {0};
    TypedColumn typed;
    Column *const column = &table->column[index];
    const bool ok = column_type(table, index, NULL, &arena, &typed, error);
    if (ok && typed.values != NULL) {
        column_own(column);
        const uint32_t empty = column_enter(column, text_of(""));
        for (size_t row = 0; row < table->rows; row++) {
            if (isnan(typed.values[column_code(column, row)])) {
                column_set(column, row, empty);
            }
        }
    }
    arena_free(&arena);
    return ok;
}

bool reshape_restyle(Table *table, ColumnNames names, Error *error) {
    Error unknown; /* the steps that need the key say so */
    ColumnList kept = {0};
    const char *const unit = names.unit != NULL ? names.unit : names.time;
    const char *const key = names.unit != NULL && names.time != NULL
                                ? arena_printf(&table->arena, "%s,%s", names.unit, names.time)
                                : unit;
    if (!header_require_list(table->header, key, &table->arena, &kept, &unknown)) {
        kept.count = 0;
    }
    bool ok = !may_be_styled(table) ||
              (table_settle(table, kept, NO_COLUMN, error) && table_check_settled(table, error));
    for (size_t index = 0; ok && index < table->columns; index++) {
        const Column *const column = &table->column[index];
        if (column->type == COLUMN_UNTYPED && !column_list_has(kept, index)) {
            ok = check_commas(table, index, error) &&
                 (!has_missing_mark(column) || drop_missing_marks(table, index, error));
        }
    }
    return ok && table_check(table, error);
}
