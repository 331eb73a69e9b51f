#include "model/design.h"

#include "stats/elementary.h"

enum { THREADED_CELLS = 1000000 };

static size_t row_at(Rows rows, size_t i) {
    return rows.index != NULL ? rows.index[i] : i;
}

static bool same_source(const Frame *frame, size_t a, size_t b) {
    const FrameVariable *const variables = frame->variables;
    return a == b || (variables[a].values != NULL && variables[a].values == variables[b].values);
}

bool design_depends(const Design *design, size_t column, size_t variable) {
    const Term *const term = &design->column[column].term;
    for (size_t part = 0; part < term->order; part++) {
        if (same_source(design->frame, term->variable[part], variable)) {
            return true;
        }
    }
    return false;
}

static double transform(VariableKind kind, double value) {
    if (kind == VARIABLE_LOG) {
        return math_log(value);
    }
    return kind == VARIABLE_LOG1P ? math_log1p(value) : value;
}

static double transform_slope(VariableKind kind, double value) {
    return kind == VARIABLE_LOG ? 1 / value : kind == VARIABLE_LOG1P ? 1 / (1 + value) : 1;
}

static double evaluate_cell(const Frame *frame, const DesignColumn *column, size_t row,
                            Change change) {
    double product = 1;
    double slope = 0; /* by the product rule */
    for (size_t part = 0; part < column->term.order; part++) {
        const size_t index = column->term.variable[part];
        const VariableKind kind = frame->formula->variables[index].kind;
        const FrameVariable *const variable = &frame->variables[index];
        const bool changed =
            change.kind != CHANGE_NONE && same_source(frame, index, change.variable);
        if (kind == VARIABLE_FACTOR) {
            const uint32_t level = changed ? change.level : variable->category.level[row];
            const double indicator =
                level == NO_LEVEL ? NAN : (double)(level == column->level[part]);
            slope *= indicator;
            product *= indicator;
        } else {
            const double value = transform(kind, variable->values[row]);
            slope = slope * value +
                    (changed ? product * transform_slope(kind, variable->values[row]) : 0);
            product *= value;
        }
    }
    return change.kind == CHANGE_SLOPE ? slope : product;
}

static void evaluate_column(const Frame *frame, const DesignColumn *column, Rows rows,
                            Change change, double *out) {
    const size_t first = column->term.variable[0];
    if (change.kind == CHANGE_NONE && column->term.order == 1 &&
        frame->formula->variables[first].kind == VARIABLE_PLAIN) {
        const double *const values = frame->variables[first].values;
        for (size_t i = 0; i < rows.count; i++) {
            out[i] = values[row_at(rows, i)];
        }
        return;
    }
    for (size_t i = 0; i < rows.count; i++) {
        out[i] = evaluate_cell(frame, column, row_at(rows, i), change);
    }
}

void design_evaluate(const Design *design, size_t column, Rows rows, Change change, double *out) {
    evaluate_column(design->frame, &design->column[column], rows, change, out);
}

static bool check_logarithm(const Frame *frame, size_t index, Rows rows, Error *error) {
    const Variable *const named = &frame->formula->variables[index];
    const FrameVariable *const variable = &frame->variables[index];
    if (named->kind != VARIABLE_LOG && named->kind != VARIABLE_LOG1P) {
        return true;
    }
    const double bound = named->kind == VARIABLE_LOG ? 0 : -1;
    for (size_t i = 0; i < rows.count; i++) {
        const double value = variable->values[row_at(rows, i)];
        if (value <= bound) {
            return table_error(frame->table, row_at(rows, i), variable->column, error,
                               "%s is undefined at %g; %sleave such rows out", named->label, value,
                               value == 0 ? "use log1p(), or " : "");
        }
    }
    return true;
}

/* The levels that occur in the rows. A column of numbers has the one level NO_LEVEL. */
typedef struct {
    uint32_t *level;
    size_t count;
} Levels;

static bool find_levels(const FrameVariable *variable, Rows rows, Arena *arena, Levels *levels,
                        Error *error) {
    const size_t most = variable->values != NULL ? 1 : variable->category.factor.levels;
    *levels = (Levels){ARENA_ARRAY(arena, uint32_t, most), 0};
    if (arena->failed) {
        return error_memory(error);
    }
    if (variable->values != NULL) {
        levels->level[levels->count++] = NO_LEVEL;
        return true;
    }
    for (size_t i = 0; i < rows.count; i++) {
        const uint32_t level = variable->category.level[row_at(rows, i)];
        if (level != NO_LEVEL) {
            levels->level[level] = 1;
        }
    }
    for (uint32_t level = 0; level < most; level++) {
        if (levels->level[level] != 0) {
            levels->level[levels->count++] = level;
        }
    }
    return true;
}

/* R's rule: a factor loses its first level if the term without it is in the model. With no
   constant, the first factor takes the constant's place, which `spanned` tracks. */
static bool loses_first_level(const Formula *formula, const Term *term, size_t part,
                              bool *spanned) {
    if (term->order == 1) {
        const bool loses = *spanned;
        *spanned = true;
        return loses;
    }
    Term rest = {.order = 0};
    for (size_t other = 0; other < term->order; other++) {
        if (other != part) {
            rest.variable[rest.order++] = term->variable[other];
        }
    }
    return formula_has_term(formula, &rest);
}

/* Adds a DesignColumn for each combination of levels, the first factor's changing fastest. */
static bool expand_term(const Formula *formula, const Term *term, const Levels *present,
                        bool *spanned, Buffer *columns, Error *error) {
    Levels used[FORMULA_MOST_ORDER];
    size_t count = 1;
    for (size_t part = 0; part < term->order; part++) {
        const Variable *const named = &formula->variables[term->variable[part]];
        used[part] = present[term->variable[part]];
        if (named->kind == VARIABLE_FACTOR && loses_first_level(formula, term, part, spanned) &&
            used[part].count > 1) {
            used[part] = (Levels){used[part].level + 1, used[part].count - 1};
        }
        count *= used[part].count;
        if (count + columns->length / sizeof(DesignColumn) > DESIGN_MOST_COLUMNS) {
            return error_set(error, "with %s the model has more than %d columns; use fewer levels",
                             named->label, DESIGN_MOST_COLUMNS);
        }
    }
    for (size_t combination = 0; combination < count; combination++) {
        DesignColumn column = {.term = *term};
        size_t rest = combination;
        for (size_t part = 0; part < term->order; part++) {
            column.level[part] = used[part].level[rest % used[part].count];
            rest /= used[part].count;
        }
        buffer_add(columns, (Text){(const char *)&column, sizeof column});
    }
    return !columns->failed || error_memory(error);
}

static bool list_columns(const Frame *frame, Rows rows, Arena *arena, Buffer *columns,
                         Error *error) {
    const Formula *const formula = frame->formula;
    Levels *const present = ARENA_ARRAY(arena, Levels, formula->variable_count);
    bool ok = !arena->failed || error_memory(error);
    for (size_t i = 0; ok && i < formula->variable_count; i++) {
        ok = check_logarithm(frame, i, rows, error) &&
             find_levels(&frame->variables[i], rows, arena, &present[i], error);
    }
    bool spanned = formula->constant;
    ok = ok && (!spanned || expand_term(formula, &(Term){0}, present, &spanned, columns, error));
    for (size_t i = 0; ok && i < formula->term_count; i++) {
        ok = expand_term(formula, &formula->terms[i], present, &spanned, columns, error);
    }
    return ok;
}

static const char *name_column(const Frame *frame, const DesignColumn *column, Arena *arena) {
    if (column->term.order == 0) {
        return "_cons";
    }
    Buffer name = {0};
    for (size_t part = 0; part < column->term.order; part++) {
        const size_t index = column->term.variable[part];
        buffer_printf(&name, "%s%s", part > 0 ? ":" : "", frame->formula->variables[index].label);
        if (column->level[part] != NO_LEVEL) {
            buffer_add(&name, factor_key(&frame->variables[index].category.factor,
                                         column->level[part], 0));
        }
    }
    const char *const copy = arena_string(arena, buffer_text(&name).start, name.length);
    arena->failed |= name.failed;
    buffer_free(&name);
    return copy;
}

static bool fill_design(const Buffer *columns, Rows rows, Arena *arena, Design *design,
                        Error *error) {
    const size_t count = design->columns = columns->length / sizeof(DesignColumn);
    if (count * rows.count > DESIGN_MOST_CELLS) {
        return error_set(error, "%zu rows by %zu columns pass the limit of %d cells in a model",
                         rows.count, count, DESIGN_MOST_CELLS);
    }
    design->column = ARENA_ARRAY(arena, DesignColumn, count);
    design->names = ARENA_ARRAY(arena, const char *, count);
    design->x = ARENA_ARRAY(arena, double, (count * rows.count));
    design->y = ARENA_ARRAY(arena, double, rows.count);
    if (arena->failed) {
        return error_memory(error);
    }
    memcpy(design->column, buffer_text(columns).start, columns->length);
    for (size_t j = 0; j < count; j++) {
        design->names[j] = name_column(design->frame, &design->column[j], arena);
    }
#pragma omp parallel for if (count * rows.count > THREADED_CELLS)
    for (size_t j = 0; j < count; j++) {
        design_evaluate(design, j, rows, (Change){0}, design->x + j * rows.count);
    }
    evaluate_column(design->frame, &(DesignColumn){.term.order = 1}, rows, (Change){0}, design->y);
    const uint16_t offset = (uint16_t)design->frame->formula->offset;
    design->offset = offset > 0 ? ARENA_ARRAY(arena, double, rows.count) : NULL;
    if (design->offset != NULL) {
        evaluate_column(design->frame, &(DesignColumn){.term = {{offset}, 1}}, rows, (Change){0},
                        design->offset);
    }
    return !arena->failed || error_memory(error);
}

bool design_build(const Frame *frame, Rows rows, Arena *arena, Design *design, Error *error) {
    *design = (Design){.frame = frame, .rows = rows.count};
    Buffer columns = {0};
    const bool ok = list_columns(frame, rows, arena, &columns, error) &&
                    fill_design(&columns, rows, arena, design, error);
    buffer_free(&columns);
    return ok;
}
