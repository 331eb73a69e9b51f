/* Model formulas in R's notation: y ~ a + b*c + factor(g) + log(d):e - 1. */
#ifndef LACUNA_MODEL_FORMULA_H
#define LACUNA_MODEL_FORMULA_H

#include "base/arena.h"
#include "base/error.h"

#include <stdint.h>

enum { FORMULA_MOST_TERMS = 2000, FORMULA_MOST_ORDER = 12 };

typedef enum { VARIABLE_PLAIN, VARIABLE_FACTOR, VARIABLE_LOG, VARIABLE_LOG1P } VariableKind;

typedef struct {
    VariableKind kind;
    const char *column;
    const char *label; /* such as log(pop) */
} Variable;

/* The product of some variables, which are in the order of their first mention. */
typedef struct {
    uint16_t variable[FORMULA_MOST_ORDER];
    size_t order;
} Term;

typedef struct {
    Variable *variables; /* the first is the outcome */
    size_t variable_count;
    Term *terms; /* main effects first, then by order, as in R */
    size_t term_count;
    bool constant;
    size_t offset; /* the variable in offset(), which has no coefficient; 0 if there is none */
} Formula;

/* A fault in the text is a usage error. So is offset(), but for the second. */
bool formula_parse(const char *text, Arena *arena, Formula *formula, Error *error);
bool formula_parse_with_offset(const char *text, Arena *arena, Formula *formula, Error *error);
bool formula_has_term(const Formula *formula, const Term *term);

#endif
