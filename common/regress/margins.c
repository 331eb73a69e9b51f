#include "regress/margins.h"

#include "regress/fit/ambiguity.h"
#include "stats/blas.h"
#include "stats/dense.h"

#include <math.h>

enum { BLOCK_ROWS = 512 };

static bool is_factor(const Formula *formula, size_t variable) {
    return formula->variables[variable].kind == VARIABLE_FACTOR;
}

static bool is_in_a_term(const Formula *formula, size_t variable) {
    for (size_t i = 0; i < formula->term_count; i++) {
        for (size_t part = 0; part < formula->terms[i].order; part++) {
            if (formula->terms[i].variable[part] == variable) {
                return true;
            }
        }
    }
    return false;
}

static bool is_spelled_so(const Formula *formula, Text name) {
    bool found = false;
    for (size_t i = 1; i < formula->variable_count; i++) {
        found |= text_is(name, formula->variables[i].column);
    }
    return found;
}

/* An exact match wins, since x and X may be two columns. */
static bool choose_column(const Formula *formula, Text name, bool *chosen, Error *error) {
    bool (*const equal)(Text, Text) = is_spelled_so(formula, name) ? text_equal : text_equal_folded;
    size_t first = 0;
    for (size_t i = 1; i < formula->variable_count; i++) {
        if (!equal(name, text_of(formula->variables[i].column)) || !is_in_a_term(formula, i)) {
            continue;
        }
        first = first > 0 ? first : i;
        if (is_factor(formula, i) != is_factor(formula, first)) {
            return error_usage(error,
                               "--margins: %.*s is both a factor and a number in the formula",
                               TEXT_ARGS(name));
        }
    }
    chosen[first] = first > 0;
    return first > 0 || error_usage(error,
                                    "--margins takes columns that the formula's terms use, such as "
                                    "x for log(x) or a:x; '%.*s' is not one",
                                    TEXT_ARGS(name));
}

bool margins_choose(const Formula *formula, const char *names, bool *chosen, Error *error) {
    bool ok = true;
    if (strcmp(names, "all") == 0) {
        for (size_t i = 1; ok && i < formula->variable_count; i++) {
            ok = !is_in_a_term(formula, i) ||
                 choose_column(formula, text_of(formula->variables[i].column), chosen, error);
        }
        return ok;
    }
    Text rest = text_of(names);
    for (Text name; ok && text_split(&rest, ',', &name);) {
        ok = choose_column(formula, text_trim(name), chosen, error);
    }
    return ok;
}

/* A mean over the rows, and its gradient with respect to the coefficients. */
typedef struct {
    double value;
    double *gradient;
} Mean;

typedef struct {
    const Doubt *doubt;
    Rows rows;
    const Regression *fit;
    const Ambiguity *ambiguity;
    const Observer *observer;
    size_t *affected; /* the columns that the change touches */
    size_t affected_count;
    double *changed; /* those columns after the change, for a block of rows */
} Margin;

typedef struct {
    size_t first;
    size_t count;
    double weight;
} Block;

/* Sets what the change does to the affected columns, and gives what it does to X b. For a slope
   that is a derivative; for a level, a difference. */
static void apply_change(const Margin *margin, Change change, Block block, double *effect) {
    const Design *const design = margin->doubt->design;
    const Rows rows = {margin->rows.index + block.first, block.count};
    const size_t count = block.count;
    memset(effect, 0, block.count * sizeof *effect);
    for (size_t k = 0; k < margin->affected_count; k++) {
        const size_t j = margin->affected[k];
        double *const column = margin->changed + k * block.count;
        design_evaluate(design, j, rows, change, column);
        if (change.kind == CHANGE_LEVEL) {
            dense_add_scaled(design->x + j * design->rows + block.first, count, -1, column);
        }
        dense_add_scaled(column, count, margin->fit->coefficient[j], effect);
    }
}

/* With D the change in x: a slope is F'(x b) D b, with the gradient F'' (D b) x + F' D; a level
   gives F((x + D) b), with the gradient F' x + F' D. */
static void add_block(const Margin *margin, Change change, Block block, Mean *mean) {
    const Design *const design = margin->doubt->design;
    const Matrix x = {design->x, design->rows, design->columns};
    const size_t count = block.count;
    double index[BLOCK_ROWS];
    double effect[BLOCK_ROWS];
    double value[BLOCK_ROWS];
    double slope[BLOCK_ROWS];
    double along_x[BLOCK_ROWS];
    linear_predictor(x, margin->fit->coefficient, block.first, block.count, index);
    apply_change(margin, change, block, effect);
    const bool level = change.kind == CHANGE_LEVEL;
    dense_add_scaled(effect, count, level, index);
    margin->fit->link->predict(index, block.count, value, slope, along_x);
    for (size_t i = 0; i < block.count; i++) {
        mean->value += block.weight * (level ? value[i] : slope[i] * effect[i]);
        along_x[i] = level ? slope[i] : along_x[i] * effect[i];
    }
    blas_gemv('T', count, x.columns, block.weight, x.cell + block.first, x.rows, along_x, 1,
              mean->gradient);
    for (size_t k = 0; k < margin->affected_count; k++) {
        mean->gradient[margin->affected[k]] +=
            block.weight * dense_dot(margin->changed + k * block.count, slope, count);
    }
}

static void add_rows(const Margin *margin, Change change, Block all, Mean *mean) {
    for (size_t done = 0; done < all.count; done += BLOCK_ROWS) {
        const size_t count = all.count - done < BLOCK_ROWS ? all.count - done : BLOCK_ROWS;
        add_block(margin, change, (Block){all.first + done, count, all.weight}, mean);
    }
}

static void average(const Margin *margin, Change change, Mean *mean) {
    const Uncertainty *const uncertainty = &margin->doubt->uncertainty;
    const size_t known = margin->rows.count - uncertainty->rows;
    const double weight = 1 / (double)margin->rows.count;
    mean->value = 0;
    memset(mean->gradient, 0, margin->fit->columns * sizeof(double));
    add_rows(margin, change, (Block){0, known, weight}, mean);
    for (size_t draw = 0; draw < uncertainty->draws; draw++) {
        doubt_show(margin->doubt, draw);
        add_rows(margin, change,
                 (Block){known, uncertainty->rows, weight / (double)uncertainty->draws}, mean);
    }
    doubt_restore(margin->doubt);
}

static void add_effect(const Margin *margin, const char *name, Mean effect,
                       const Covariance *covariance, Results *results) {
    if (ambiguity_spares(margin->ambiguity, effect.gradient)) {
        results_add(results, RESULT_AME, name, effect.value,
                    covariance_along(covariance, effect.gradient));
        return;
    }
    observer_note(margin->observer,
                  "the effect of %s cannot be estimated: it depends on which column is omitted",
                  name);
    results_add_omitted(results, RESULT_AME, name);
}

static void add_levels(const Margin *margin, size_t variable, const Covariance *covariance,
                       Arena *arena, Results *results) {
    const Frame *const frame = margin->doubt->design->frame;
    const Category *const category = &frame->variables[variable].category;
    const size_t columns = margin->fit->columns;
    Mean base = {.value = NAN, .gradient = ARENA_ARRAY(arena, double, columns)};
    Mean mean = {.gradient = ARENA_ARRAY(arena, double, columns)};
    bool *const present = ARENA_ARRAY(arena, bool, category->factor.levels);
    for (size_t i = 0; !arena->failed && i < margin->rows.count; i++) {
        present[category->level[margin->rows.index[i]]] = true;
    }
    for (uint32_t level = 0; !arena->failed && level < category->factor.levels; level++) {
        if (!present[level]) {
            continue;
        }
        const bool first = isnan(base.value);
        average(margin, (Change){CHANGE_LEVEL, variable, level}, first ? &base : &mean);
        if (first) {
            continue;
        }
        dense_add_scaled(base.gradient, columns, -1, mean.gradient);
        Buffer name = {0};
        buffer_add_string(&name, frame->formula->variables[variable].label);
        buffer_add(&name, factor_key(&category->factor, level, 0));
        buffer_add_byte(&name, '\0');
        arena->failed |= name.failed;
        mean.value -= base.value;
        add_effect(margin, name.failed ? "" : name.bytes, mean, covariance, results);
        buffer_free(&name);
    }
}

static void add_margin(Margin *margin, size_t variable, const Covariance *covariance, Arena *arena,
                       Results *results) {
    const Design *const design = margin->doubt->design;
    margin->affected_count = 0;
    for (size_t j = 0; j < design->columns; j++) {
        if (design_depends(design, j, variable)) {
            margin->affected[margin->affected_count++] = j;
        }
    }
    margin->changed = ARENA_ARRAY(arena, double, (margin->affected_count * BLOCK_ROWS));
    Mean mean = {.gradient = ARENA_ARRAY(arena, double, design->columns)};
    if (is_factor(design->frame->formula, variable)) {
        add_levels(margin, variable, covariance, arena, results);
    } else if (!arena->failed) {
        average(margin, (Change){CHANGE_SLOPE, variable}, &mean);
        add_effect(margin, design->frame->formula->variables[variable].column, mean, covariance,
                   results);
    }
}

bool margins_add(const Doubt *doubt, Rows rows, const bool *chosen, const Covariance *covariance,
                 const Observer *observer, Results *results, Error *error) {
    const Design *const design = doubt->design;
    const size_t variables = design->frame->formula->variable_count;
    if (memchr(chosen, true, variables) == NULL) {
        return true;
    }
    Arena arena = {0};
    Ambiguity ambiguity;
    Margin margin = {doubt,      rows,     covariance->fit,
                     &ambiguity, observer, ARENA_ARRAY(&arena, size_t, design->columns)};
    bool ok = ambiguity_find((Matrix){design->x, design->rows, design->columns},
                             &covariance->fit->qr, &arena, &ambiguity, error);
    for (size_t i = 0; ok && !arena.failed && i < variables; i++) {
        if (chosen[i]) {
            add_margin(&margin, i, covariance, &arena, results);
        }
    }
    ok = ok && (!arena.failed || error_memory(error));
    arena_free(&arena);
    return ok;
}
