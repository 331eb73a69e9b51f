#include "io/convert/reshape.h"

#include "frame/factor.h"
#include "frame/number.h"

typedef struct {
    const Table *table;
    Factor draws;
    Grouping rows;
    size_t length; /* of each draw */
    size_t value;
    size_t status;
    ColumnList kept;
    bool *varies; /* of each row of a draw and each kept column */
} Stack;

static size_t row_of(const Stack *stack, size_t draw, size_t place) {
    return stack->rows.member[draw * stack->length + place];
}

static bool find_draws(Stack *stack, Arena *arena, Error *error) {
    const Table *const table = stack->table;
    const size_t draw = header_find(table->header, "draw");
    const size_t replicate = header_find(table->header, "replicate");
    if (draw == NO_COLUMN || table->rows == 0) {
        return error_set(error, "%s: has no draws; make them with an imputer's --draws",
                         table->header->source);
    }
    for (size_t row = 0; replicate != NO_COLUMN && row < table->rows; row++) {
        if (!field_equal(table_field(table, row, replicate), table_field(table, 0, replicate))) {
            return table_error(table, row, replicate, error,
                               "a second replicate; keep one with --where 'replicate == 1'");
        }
    }
    if (!factor_build_column(table, draw, arena, &stack->draws, error) ||
        !grouping_build(stack->draws.level, table->rows, stack->draws.levels, arena, &stack->rows,
                        error)) {
        return false;
    }
    stack->length = stack->rows.first[1];
    for (size_t i = 1; i < stack->draws.levels; i++) {
        const size_t length = stack->rows.first[i + 1] - stack->rows.first[i];
        if (length != stack->length) {
            return table_error(table, stack->draws.first_row[i], draw, error,
                               "this draw has %zu rows, and the first has %zu; select rows by "
                               "their key, not by what was imputed",
                               length, stack->length);
        }
    }
    return true;
}

/* The intervals are left out: the draws carry the uncertainty now. */
static bool find_columns(Stack *stack, ColumnNames names, Arena *arena, Error *error) {
    const Header *const header = stack->table->header;
    const size_t lower = header_find(header, "lower");
    const size_t upper = header_find(header, "upper");
    stack->value = header_find(header, names.value != NULL ? names.value : "value");
    stack->status = header_find(header, "status");
    stack->kept.index = ARENA_ARRAY(arena, size_t, header->columns);
    stack->varies = ARENA_ARRAY(arena, bool, stack->length * header->columns);
    for (size_t column = 0; !arena->failed && column < header->columns; column++) {
        if (column != stack->draws.columns.index[0] && column != lower && column != upper) {
            stack->kept.index[stack->kept.count++] = column;
        }
    }
    return !arena->failed || error_memory(error);
}

/* Rows pair up by their place in the draw, so the key must agree from draw to draw. */
static bool find_key(const Stack *stack, ColumnNames names, Arena *arena, bool **in_key,
                     Error *error) {
    const Header *const header = stack->table->header;
    const char *const usual[] = {"host", "origin", "id", names.time != NULL ? names.time : "year"};
    ColumnList unit;
    *in_key = ARENA_ARRAY(arena, bool, header->columns);
    if (*in_key == NULL) {
        return error_memory(error);
    }
    if (!header_require_list(header, names.unit, arena, &unit, error)) {
        return false;
    }
    for (size_t i = 0; i < unit.count + COUNT_OF(usual); i++) {
        const size_t column =
            i < unit.count ? unit.index[i] : header_find(header, usual[i - unit.count]);
        if (column != NO_COLUMN) {
            (*in_key)[column] = true;
        }
    }
    return true;
}

static bool compare_draws(Stack *stack, const bool *in_key, Error *error) {
    const Table *const table = stack->table;
    for (size_t i = stack->length; i < table->rows; i++) {
        const size_t place = i % stack->length;
        const size_t row = stack->rows.member[i];
        const size_t first = row_of(stack, 0, place);
        for (size_t k = 0; k < stack->kept.count; k++) {
            const size_t column = stack->kept.index[k];
            if (field_equal(table_field(table, row, column), table_field(table, first, column))) {
                continue;
            }
            if (in_key[column]) {
                return table_error(table, row, column, error,
                                   "the first draw has another row here, in line %zu; sort every "
                                   "draw the same way",
                                   table_locate(table, first).line);
            }
            stack->varies[place * stack->kept.count + k] = true;
        }
    }
    return true;
}

/* The field as it was before the imputation. */
static Text original_field(const Stack *stack, size_t place, size_t kept) {
    const size_t row = row_of(stack, 0, place);
    const size_t column = stack->kept.index[kept];
    const Text status =
        stack->status != NO_COLUMN ? table_field(stack->table, row, stack->status) : text_of("");
    const bool filled =
        status.length > 0 && !text_is(status, "reported") && !text_is(status, "residual");
    if (filled && column == stack->status) {
        const bool redacted = memmem(status.start, status.length, "redacted", strlen("redacted"));
        return text_of(redacted ? "redacted" : "missing");
    }
    const bool imputed =
        (filled && column == stack->value) || stack->varies[place * stack->kept.count + kept];
    return imputed ? text_of("") : table_field(stack->table, row, column);
}

static void add_imputation(const Stack *stack, size_t imputation, Dataset *out) {
    Buffer *const text = &out->table.text;
    for (size_t place = 0; place < stack->length && dataset_fits(out); place++) {
        buffer_add_integer(text, (int64_t)imputation);
        dataset_end_field(out, 0);
        buffer_add_integer(text, (int64_t)place + 1);
        dataset_end_field(out, 1);
        for (size_t k = 0; k < stack->kept.count; k++) {
            if (imputation == 0) {
                buffer_add(text, original_field(stack, place, k));
            } else {
                const size_t row = row_of(stack, imputation - 1, place);
                buffer_add_field(text, table_field(stack->table, row, stack->kept.index[k]));
            }
            dataset_end_field(out, 2 + k);
        }
    }
}

bool reshape_stack(const Table *draws, ColumnNames names, StackStyle style, Dataset *out,
                   Error *error) {
    *out = (Dataset){0};
    Arena arena = {0};
    Stack stack = {.table = draws};
    bool *in_key = NULL;
    bool ok =
        find_draws(&stack, &arena, error) && find_columns(&stack, names, &arena, error) &&
        find_key(&stack, names, &arena, &in_key, error) && compare_draws(&stack, in_key, error) &&
        dataset_derive(out, draws->header, draws->rows + stack.length, 2 + stack.kept.count, error);
    if (ok) {
        dataset_name(out, 0, style == STACK_MICE ? ".imp" : "mi_m");
        dataset_name(out, 1, style == STACK_MICE ? ".id" : "mi_id");
        for (size_t k = 0; k < stack.kept.count; k++) {
            dataset_name(out, 2 + k, draws->header->names[stack.kept.index[k]]);
        }
        for (size_t imputation = 0; imputation <= stack.draws.levels; imputation++) {
            add_imputation(&stack, imputation, out);
        }
        ok = dataset_finish(out, error);
    }
    arena_free(&arena);
    return ok;
}
