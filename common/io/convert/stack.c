#include "io/convert/reshape.h"

#include "frame/factor.h"
#include "panel/cells.h"

typedef struct {
    const Table *table;
    Factor draws;
    Grouping rows;
    size_t length; /* of each draw */
    ColumnList kept;
    size_t *status_of; /* each column: the one that says which of its cells were filled */
    bool *varies;      /* of each kept column, and each row of a draw */
    Arena arena;
} Stack;

/* The column NAME, if this one is called NAME and then `ending`. */
static size_t subject_of(const Header *header, size_t column, const char *ending) {
    const Text name = text_of(header->names[column]);
    const bool ends = text_ends_with(name, ending);
    for (size_t other = 0; ends && other < header->columns; other++) {
        if (text_is((Text){name.start, name.length - strlen(ending)}, header->names[other])) {
            return other;
        }
    }
    return NO_COLUMN;
}

size_t status_subject(const Header *header, size_t column) {
    return subject_of(header, column, "_status");
}

static size_t row_of(const Stack *stack, size_t draw, size_t place) {
    return stack->rows.member[draw * stack->length + place];
}

static bool find_draws(Stack *stack, Error *error) {
    Arena *const arena = &stack->arena;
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

/* A user's own marital_status is no status of ours. */
static bool holds_statuses(const Column *column) {
    bool ours = false;
    for (size_t code = 0; code < column->entries; code++) {
        const Text entry = column_entry(column, code);
        ours |= text_is(entry, "reported") || text_starts_with(entry, "joint");
    }
    return ours;
}

static bool find_statuses(Stack *stack, const char *values, Error *error) {
    const Table *const table = stack->table;
    const Header *const header = table->header;
    const size_t note = header_find(header, STATUS_OF_COLUMN);
    const Text noted = note != NO_COLUMN ? table_field(table, 0, note) : text_of("value");
    const char *const usual = arena_string(&stack->arena, noted.start, noted.length);
    ColumnList named;
    stack->status_of = ARENA_ARRAY(&stack->arena, size_t, header->columns);
    if (stack->arena.failed) {
        return error_memory(error);
    }
    if (!header_require_list(header, values, &stack->arena, &named, error)) {
        return false;
    }
    for (size_t column = 0; column < header->columns; column++) {
        const bool value = named.count > 0 && note == NO_COLUMN
                               ? column_list_has(named, column)
                               : column == header_find(header, usual);
        stack->status_of[column] = value ? header_find(header, "status") : NO_COLUMN;
    }
    for (size_t column = 0; column < header->columns; column++) {
        const size_t subject = status_subject(header, column);
        if (subject != NO_COLUMN && holds_statuses(&table->column[column])) {
            stack->status_of[subject] = column;
        }
    }
    return true;
}

/* The draws carry the uncertainty now, so what else tells of it is left out. */
static bool is_left_out(const Stack *stack, size_t column) {
    static const char *const names[] = {"draw", "lower", "upper", STATUS_OF_COLUMN, LEVEL_COLUMN};
    static const char *const endings[] = {"_lower", "_upper", "_median"};
    const Header *const header = stack->table->header;
    bool out = strcmp(header->names[column], "median") == 0 &&
               header_find(header, "origin") != NO_COLUMN && stack->status_of[column] == NO_COLUMN;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        out |= text_equal_folded(text_of(header->names[column]), text_of(names[i]));
    }
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const size_t subject = subject_of(header, column, endings[i]);
        out |= subject != NO_COLUMN && stack->status_of[subject] != NO_COLUMN &&
               status_subject(header, stack->status_of[subject]) == subject;
    }
    return out;
}

static bool find_columns(Stack *stack, Error *error) {
    const size_t columns = stack->table->columns;
    stack->kept.index = ARENA_ARRAY(&stack->arena, size_t, columns);
    stack->varies = ARENA_ARRAY(&stack->arena, bool, stack->length *columns);
    for (size_t column = 0; !stack->arena.failed && column < columns; column++) {
        if (!is_left_out(stack, column)) {
            stack->kept.index[stack->kept.count++] = column;
        }
    }
    return !stack->arena.failed || error_memory(error);
}

/* Rows pair up by their place in the draw, so the key must agree from draw to draw. */
static bool find_key(Stack *stack, ColumnNames names, bool **in_key, Error *error) {
    Arena *const arena = &stack->arena;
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
            stack->varies[k * stack->length + place] = true;
        }
    }
    return true;
}

static bool is_status(const Stack *stack, size_t column) {
    const Header *const header = stack->table->header;
    const size_t subject = status_subject(header, column);
    return column == header_find(header, "status") ||
           (subject != NO_COLUMN && stack->status_of[subject] == column);
}

/* Where nothing says what `status` is about, it is the one column that differs between draws. */
static void infer_subject(Stack *stack) {
    const size_t status = header_find(stack->table->header, "status");
    size_t subject = NO_COLUMN;
    size_t candidates = 0;
    for (size_t k = 0; status != NO_COLUMN && k < stack->kept.count; k++) {
        const size_t column = stack->kept.index[k];
        if (stack->status_of[column] == status) {
            return;
        }
        if (stack->status_of[column] == NO_COLUMN && !is_status(stack, column) &&
            memchr(stack->varies + k * stack->length, true, stack->length) != NULL) {
            subject = column;
            candidates++;
        }
    }
    if (candidates == 1) {
        stack->status_of[subject] = status;
    }
}

static Text status_before(Text status) {
    Text rest = status;
    for (Text part; text_split(&rest, '+', &part);) {
        if (text_is(part, "redacted")) {
            return part;
        }
    }
    return text_of("missing");
}

/* Puts back what the first rows of the column held before the imputation. */
static void restore_gaps(const Stack *stack, size_t kept, Column *out) {
    const size_t column = stack->kept.index[kept];
    const bool own = is_status(stack, column);
    const size_t statuses = own ? column : stack->status_of[column];
    for (size_t place = 0; place < stack->length; place++) {
        const Text status = statuses != NO_COLUMN
                                ? table_field(stack->table, row_of(stack, 0, place), statuses)
                                : text_of("");
        const bool filled = status.length > 0 && cells_status_is_filled(status);
        if (filled || stack->varies[kept * stack->length + place]) {
            column_set(out, place,
                       column_enter(out, own && filled ? status_before(status) : text_of("")));
        }
    }
}

static void add_imputations(const Stack *stack, Table *out) {
    Column *const imputation = &out->column[0];
    Column *const id = &out->column[1];
    imputation->type = id->type = COLUMN_NUMBER;
    for (size_t m = 0; m <= stack->draws.levels; m++) {
        column_add(imputation, column_enter_number(imputation, (double)m), stack->length);
        for (size_t place = 0; place < stack->length && !column_failed(id); place++) {
            column_add(id,
                       m == 0 ? column_enter_number(id, (double)place + 1) : column_code(id, place),
                       1);
        }
    }
    for (size_t k = 0; k < stack->kept.count; k++) {
        const Column *const from = &stack->table->column[stack->kept.index[k]];
        column_add_rows(&out->column[2 + k], from, stack->rows.member, stack->length);
        column_add_rows(&out->column[2 + k], from, stack->rows.member, stack->table->rows);
        restore_gaps(stack, k, &out->column[2 + k]);
    }
    out->rows = stack->length + stack->table->rows;
}

bool reshape_stack(const Table *draws, ColumnNames names, StackStyle style, Dataset *out,
                   Error *error) {
    *out = (Dataset){0};
    Stack stack = {.table = draws};
    bool *in_key = NULL;
    const bool ok =
        find_draws(&stack, error) && find_statuses(&stack, names.value, error) &&
        find_columns(&stack, error) && find_key(&stack, names, &in_key, error) &&
        compare_draws(&stack, in_key, error) &&
        dataset_derive(out, draws->header, draws->rows + stack.length, 2 + stack.kept.count, error);
    if (ok) {
        dataset_name(out, 0, text_of(style == STACK_MICE ? ".imp" : "mi_m"));
        dataset_name(out, 1, text_of(style == STACK_MICE ? ".id" : "mi_id"));
        for (size_t k = 0; k < stack.kept.count; k++) {
            dataset_name(out, 2 + k, text_of(draws->header->names[stack.kept.index[k]]));
        }
        infer_subject(&stack);
        add_imputations(&stack, &out->table);
    }
    arena_free(&stack.arena);
    return ok && table_check(&out->table, error);
}
