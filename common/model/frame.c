#include "model/frame.h"

#include "frame/column.h"
#include "frame/spelling.h"

#include <math.h>

enum { BLOCK_ROWS = 256, THREADED_FIELDS = 200000 };

static bool is_capital(char byte) {
    return byte >= 'A' && byte <= 'Z';
}

static bool is_two_letter_code(Text text) {
    return text.length == 2 && is_capital(text.start[0]) && is_capital(text.start[1]);
}

static bool has_only_two_letter_codes(const Factor *factor) {
    for (size_t level = 0; level < factor->levels; level++) {
        const Text key = factor_key(factor, level, 0);
        if (key.length > 0 && !is_two_letter_code(key)) {
            return false;
        }
    }
    return factor->levels > 1;
}

static bool read_levels(const Table *table, Arena *arena, Category *category, Error *error) {
    const Factor *const factor = &category->factor;
    uint32_t *const shown = ARENA_ARRAY(arena, uint32_t, factor->levels);
    category->level = ARENA_ARRAY(arena, uint32_t, table->rows);
    if (arena->failed) {
        return error_memory(error);
    }
    const bool codes = has_only_two_letter_codes(factor);
    for (uint32_t level = 0; level < factor->levels; level++) {
        const Text key = factor_key(factor, level, 0);
        shown[level] = (codes ? key.length == 0 : field_is_missing(key)) ? NO_LEVEL : level;
    }
    for (size_t row = 0; row < table->rows; row++) {
        category->level[row] = shown[factor->level[row]];
    }
    return true;
}

bool category_read(const Table *table, size_t column, Arena *arena, Category *category,
                   Error *error) {
    return factor_build_column(table, column, arena, &category->factor, error) &&
           read_levels(table, arena, category, error);
}

/* The first level is the base, so -10 must come before 0, as in R and Stata. */
static bool read_factor(const Table *table, size_t column, Arena *arena, Category *category,
                        Error *error) {
    return factor_build_column(table, column, arena, &category->factor, error) &&
           spelling_check(&category->factor, error) &&
           factor_order_by_value(&category->factor, arena, error) &&
           read_levels(table, arena, category, error);
}

bool logical_read(const Table *table, size_t column, double *values) {
    bool any = false;
    for (size_t row = 0; row < table->rows; row++) {
        const Text field = table_field(table, row, column);
        const bool truth = text_equal_folded(field, text_of("true"));
        if (truth || text_equal_folded(field, text_of("false"))) {
            values[row] = truth;
            any = true;
        } else if (field_is_missing(field)) {
            values[row] = NAN;
        } else {
            return false;
        }
    }
    return any;
}

static bool read_numbers(const Frame *frame, size_t index, Error *error) {
    const FrameVariable *const variable = &frame->variables[index];
    if (logical_read(frame->table, variable->column, variable->values) ||
        table_numbers(frame->table, variable->column, NULL, variable->values, error)) {
        return true;
    }
    if (index > 0) {
        error_append(error, "; if the column holds categories, write factor(%s)",
                     frame->formula->variables[index].column);
    }
    return false;
}

static double *find_supplied(const char *name, const Supplied *supplied, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (text_equal_folded(text_of(name), text_of(supplied[i].name))) {
            return supplied[i].values;
        }
    }
    return NULL;
}

/* Finds the variable's column, and reads it if it is a factor. */
static bool find_variable(Frame *frame, size_t index, double *supplied, Arena *arena,
                          Error *error) {
    const Variable *const named = &frame->formula->variables[index];
    FrameVariable *const variable = &frame->variables[index];
    *variable = (FrameVariable){.column = NO_COLUMN};
    if (supplied != NULL) {
        variable->values = supplied;
        return (index > 0 && named->kind != VARIABLE_FACTOR) ||
               error_usage(error, "%s is swapped in, so it cannot be the outcome or a factor",
                           named->column);
    }
    if (!header_require(frame->table->header, named->column, &variable->column, error)) {
        if (strncmp(named->column, "i.", 2) == 0 || strncmp(named->column, "c.", 2) == 0) {
            error_append(error, "; Stata's i.g is factor(g), and c.x is x");
        }
        return false;
    }
    return named->kind != VARIABLE_FACTOR ||
           read_factor(frame->table, variable->column, arena, &variable->category, error);
}

/* The first variable that reads the same column as numbers. */
static size_t first_reader(const Frame *frame, size_t index) {
    size_t first = 0;
    while (frame->variables[first].column != frame->variables[index].column ||
           frame->formula->variables[first].kind == VARIABLE_FACTOR) {
        first++;
    }
    return first;
}

static bool reads_numbers(const Frame *frame, size_t index) {
    return frame->variables[index].column != NO_COLUMN &&
           frame->formula->variables[index].kind != VARIABLE_FACTOR;
}

static bool read_columns(Frame *frame, Arena *arena, Error *error) {
    const size_t variables = frame->formula->variable_count;
    size_t *const readers = ARENA_ARRAY(arena, size_t, variables);
    bool *const unsettled = ARENA_ARRAY(arena, bool, variables);
    size_t count = 0;
    for (size_t i = 0; !arena->failed && i < variables; i++) {
        if (reads_numbers(frame, i) && first_reader(frame, i) == i) {
            readers[count++] = i;
        }
    }
    double *const values = ARENA_ARRAY(arena, double, (count * frame->table->rows));
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t i = 0, placed = 0; i < variables; i++) {
        if (reads_numbers(frame, i)) {
            const size_t first = first_reader(frame, i);
            frame->variables[i].values =
                first < i ? frame->variables[first].values : values + placed++ * frame->table->rows;
        }
    }
    /* A failure is met again in order, so that the message is always the same. */
#pragma omp parallel for schedule(dynamic) if (frame->table->rows * count > THREADED_FIELDS)
    for (size_t k = 0; k < count; k++) {
        Error ignored;
        unsettled[k] = !read_numbers(frame, readers[k], &ignored);
    }
    bool ok = true;
    for (size_t k = 0; ok && k < count; k++) {
        ok = !unsettled[k] || read_numbers(frame, readers[k], error);
    }
    return ok;
}

bool frame_read(const Formula *formula, const Table *table, const Supplied *supplied,
                size_t supplied_count, Arena *arena, Frame *frame, Error *error) {
    *frame = (Frame){formula, table, ARENA_ARRAY(arena, FrameVariable, formula->variable_count)};
    bool ok = !arena->failed || error_memory(error);
    for (size_t i = 0; ok && i < formula->variable_count; i++) {
        ok = find_variable(frame, i,
                           find_supplied(formula->variables[i].column, supplied, supplied_count),
                           arena, error);
    }
    return ok && read_columns(frame, arena, error);
}

bool frame_read_covariates(const Formula *formula, const Table *table, double *outcome,
                           Arena *arena, Frame *frame, Error *error) {
    *frame = (Frame){formula, table, ARENA_ARRAY(arena, FrameVariable, formula->variable_count)};
    bool ok = !arena->failed || error_memory(error);
    for (size_t i = 1; ok && i < formula->variable_count; i++) {
        ok = find_variable(frame, i, NULL, arena, error);
    }
    if (ok) {
        frame->variables[0].column = NO_COLUMN;
        frame->variables[0].values = outcome;
    }
    return ok && read_columns(frame, arena, error);
}

size_t category_drop_missing(const Category *category, bool *keep) {
    size_t dropped = 0;
    for (size_t row = 0; row < category->factor.table->rows; row++) {
        if (category->level[row] == NO_LEVEL && keep[row]) {
            keep[row] = false;
            dropped++;
        }
    }
    return dropped;
}

size_t frame_drop_missing(const Frame *frame, size_t variable, bool *keep) {
    const double *const values = frame->variables[variable].values;
    if (values == NULL) {
        return category_drop_missing(&frame->variables[variable].category, keep);
    }
    const size_t rows = frame->table->rows;
    size_t dropped = 0;
    for (size_t row = 0; row < rows; row++) {
        if (isnan(values[row]) && keep[row]) {
            keep[row] = false;
            dropped++;
        }
    }
    return dropped;
}
