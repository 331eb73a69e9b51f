/* The grammar, by recursive descent:
     formula = variable "~" sum
     sum     = ["-"] summand {("+" | "-") summand}
     summand = product | "0" | "1" | "offset(" variable ")"
     product = crossing {"*" crossing}
     crossing = atom {":" atom}
     atom    = variable | "(" sum ")"
     variable = name | function "(" name ")"                                        */
#include "model/formula.h"

#include "base/buffer.h"

enum { MOST_DEPTH = 32, MOST_BYTES = 100000, MOST_COMPARISONS = 50000000 };

typedef struct {
    const char *at;
    size_t depth;
    size_t comparisons; /* bounds the work of expanding products */
    Formula *formula;
    Arena *arena;
    Error *error;
} Parser;

/* A set of terms is a Buffer of them, in the order of their first mention. */
static Term *set_terms(const Buffer *set) {
    return (Term *)(void *)set->bytes;
}

static size_t set_count(const Buffer *set) {
    return set->length / sizeof(Term);
}

static size_t find_term(const Term *terms, size_t count, const Term *term) {
    size_t at = 0;
    while (at < count &&
           (terms[at].order != term->order ||
            memcmp(terms[at].variable, term->variable, term->order * sizeof(uint16_t)) != 0)) {
        at++;
    }
    return at;
}

bool formula_has_term(const Formula *formula, const Term *term) {
    return find_term(formula->terms, formula->term_count, term) < formula->term_count;
}

static bool set_add(Parser *parser, Buffer *set, const Term *term) {
    const size_t count = set_count(set);
    parser->comparisons += count;
    const bool known = find_term(set_terms(set), count, term) < count;
    if ((!known && count == FORMULA_MOST_TERMS) || parser->comparisons > MOST_COMPARISONS) {
        return error_usage(parser->error, "it expands to more than %d terms", FORMULA_MOST_TERMS);
    }
    if (!known) {
        buffer_add(set, (Text){(const char *)term, sizeof *term});
    }
    return !set->failed || error_memory(parser->error);
}

static bool set_unite(Parser *parser, Buffer *set, const Buffer *other) {
    for (size_t i = 0; i < set_count(other); i++) {
        if (!set_add(parser, set, &set_terms(other)[i])) {
            return false;
        }
    }
    return true;
}

static void set_subtract(Buffer *set, const Buffer *other) {
    size_t kept = 0;
    for (size_t i = 0; i < set_count(set); i++) {
        if (find_term(set_terms(other), set_count(other), &set_terms(set)[i]) == set_count(other)) {
            set_terms(set)[kept++] = set_terms(set)[i];
        }
    }
    set->length = kept * sizeof(Term);
}

/* A column of numbers times itself is its square, as in Stata; a factor times itself is itself. */
static bool term_multiply(Parser *parser, Term *term, uint16_t variable) {
    size_t at = 0;
    while (at < term->order && term->variable[at] < variable) {
        at++;
    }
    if (at < term->order && term->variable[at] == variable &&
        parser->formula->variables[variable].kind == VARIABLE_FACTOR) {
        return true;
    }
    if (term->order == FORMULA_MOST_ORDER) {
        return error_usage(parser->error, "a term multiplies more than %d variables",
                           FORMULA_MOST_ORDER);
    }
    memmove(term->variable + at + 1, term->variable + at, (term->order++ - at) * sizeof(uint16_t));
    term->variable[at] = variable;
    return true;
}

static bool set_cross(Parser *parser, const Buffer *left, const Buffer *right, Buffer *out) {
    for (size_t i = 0; i < set_count(left); i++) {
        for (size_t j = 0; j < set_count(right); j++) {
            Term term = set_terms(left)[i];
            const Term *const other = &set_terms(right)[j];
            for (size_t k = 0; k < other->order; k++) {
                if (!term_multiply(parser, &term, other->variable[k])) {
                    return false;
                }
            }
            if (!set_add(parser, out, &term)) {
                return false;
            }
        }
    }
    return true;
}

static char peek(Parser *parser) {
    while (*parser->at == ' ' || (*parser->at >= '\t' && *parser->at <= '\r')) {
        parser->at++;
    }
    return *parser->at;
}

static bool accept(Parser *parser, char symbol) {
    const bool found = peek(parser) == symbol;
    parser->at += found;
    return found;
}

static bool expected(Parser *parser, const char *what) {
    if (peek(parser) == '\0') {
        return error_usage(parser->error, "expected %s at its end", what);
    }
    return error_usage(parser->error, "expected %s at '%.*s'%s", what,
                       TEXT_ARGS(text_of(parser->at)),
                       *parser->at == '^'   ? "; a square is x:x"
                       : *parser->at == '#' ? "; Stata's a#b is a:b, and a##b is a*b"
                                            : "");
}

static bool is_name_byte(char byte) {
    const bool letter = (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
    return letter || (byte >= '0' && byte <= '9') || byte == '_' || byte == '.' ||
           (unsigned char)byte > 127;
}

static bool parse_name(Parser *parser, Text *name) {
    const bool quoted = accept(parser, '`');
    const char *end = parser->at;
    while (quoted ? *end != '`' && (unsigned char)*end >= ' ' : is_name_byte(*end)) {
        end++;
    }
    *name = (Text){parser->at, (size_t)(end - parser->at)};
    if (name->length == 0) {
        return expected(parser, "a column's name");
    }
    parser->at = end;
    return !quoted || accept(parser, '`') || expected(parser, "a closing `");
}

static const char *const FUNCTIONS[] = {"", "factor", "log", "log1p"};

static bool intern_variable(Parser *parser, VariableKind kind, Text name, uint16_t *index) {
    Formula *const formula = parser->formula;
    for (*index = 0; *index < formula->variable_count; ++*index) {
        const Variable *const known = &formula->variables[*index];
        if (known->kind == kind && text_is(name, known->column)) {
            return *index > 0 ||
                   error_usage(parser->error, "%s is on both sides of ~", known->label);
        }
    }
    if (*index > FORMULA_MOST_TERMS) {
        return error_usage(parser->error, "it has more than %d variables", FORMULA_MOST_TERMS);
    }
    Buffer label = {0};
    buffer_printf(&label, kind == VARIABLE_PLAIN ? "%s%.*s" : "%s(%.*s)", FUNCTIONS[kind],
                  (int)name.length, name.start);
    formula->variables[formula->variable_count++] =
        (Variable){kind, arena_string(parser->arena, name.start, name.length),
                   arena_string(parser->arena, buffer_text(&label).start, label.length)};
    const bool failed = label.failed || parser->arena->failed;
    buffer_free(&label);
    return !failed || error_memory(parser->error);
}

static bool parse_variable(Parser *parser, uint16_t *index) {
    Text name;
    if (!parse_name(parser, &name)) {
        return false;
    }
    if (!accept(parser, '(')) {
        return intern_variable(parser, VARIABLE_PLAIN, name, index);
    }
    for (VariableKind kind = VARIABLE_FACTOR; kind <= VARIABLE_LOG1P; kind++) {
        if (text_is(name, FUNCTIONS[kind])) {
            return parse_name(parser, &name) && (accept(parser, ')') || expected(parser, ")")) &&
                   intern_variable(parser, kind, name, index);
        }
    }
    return error_usage(parser->error,
                       "there is no function %.*s(); use factor(), log() or log1p(), and x:x for "
                       "a square",
                       TEXT_ARGS(name));
}

static bool parse_sum(Parser *parser, Buffer *set);

static bool parse_atom(Parser *parser, Buffer *set) {
    if (!accept(parser, '(')) {
        Term term = {.order = 1};
        return parse_variable(parser, term.variable) && set_add(parser, set, &term);
    }
    if (++parser->depth > MOST_DEPTH) {
        return error_usage(parser->error, "brackets are nested more than %d deep", MOST_DEPTH);
    }
    const bool ok = parse_sum(parser, set) && (accept(parser, ')') || expected(parser, ")"));
    parser->depth--;
    return ok;
}

/* Operands joined by ':' give their products; joined by '*', themselves as well. */
static bool parse_chain(Parser *parser, char symbol, Buffer *set) {
    const bool crossing = symbol == ':';
    bool ok = crossing ? parse_atom(parser, set) : parse_chain(parser, ':', set);
    while (ok && accept(parser, symbol)) {
        Buffer right = {0};
        Buffer products = {0};
        ok = (crossing ? parse_atom(parser, &right) : parse_chain(parser, ':', &right)) &&
             set_cross(parser, set, &right, &products);
        if (crossing) {
            set->length = 0;
        }
        ok =
            ok && (crossing || set_unite(parser, set, &right)) && set_unite(parser, set, &products);
        buffer_free(&right);
        buffer_free(&products);
    }
    return ok;
}

static bool accept_offset(Parser *parser) {
    static const char word[] = "offset";
    const char *const start = parser->at;
    if (strncmp(start, word, sizeof word - 1) == 0) {
        parser->at += sizeof word - 1;
        if (accept(parser, '(')) {
            return true;
        }
    }
    parser->at = start;
    return false;
}

static bool parse_offset(Parser *parser, bool added) {
    Formula *const formula = parser->formula;
    if (!added || parser->depth > 0 || formula->offset > 0) {
        return error_usage(parser->error, "it may add one offset(), outside any brackets");
    }
    uint16_t variable = 0;
    if (!parse_variable(parser, &variable) || !(accept(parser, ')') || expected(parser, ")"))) {
        return false;
    }
    formula->offset = variable;
    return formula->variables[variable].kind != VARIABLE_FACTOR ||
           error_usage(parser->error, "an offset must be a number, not a factor()");
}

static bool parse_summand(Parser *parser, bool added, Buffer *set) {
    const char first = peek(parser);
    if ((first == '0' || first == '1') && !is_name_byte(parser->at[1])) {
        parser->at++;
        parser->formula->constant = (first == '1') == added;
        return parser->depth == 0 ||
               error_usage(parser->error, "the constant, %c, cannot stand in brackets", first);
    }
    if (accept_offset(parser)) {
        return parse_offset(parser, added);
    }
    Buffer terms = {0};
    const bool ok = parse_chain(parser, '*', &terms) && (!added || set_unite(parser, set, &terms));
    if (!added) {
        set_subtract(set, &terms);
    }
    buffer_free(&terms);
    return ok;
}

static bool parse_sum(Parser *parser, Buffer *set) {
    bool ok = parse_summand(parser, !accept(parser, '-'), set);
    while (ok && (peek(parser) == '+' || peek(parser) == '-')) {
        ok = parse_summand(parser, *parser->at++ == '+', set);
    }
    return ok;
}

static bool store_terms(Parser *parser, const Buffer *set) {
    Formula *const formula = parser->formula;
    if (set_count(set) == 0 && !formula->constant) {
        return error_usage(parser->error, "nothing is left to the right of ~");
    }
    formula->terms = ARENA_ARRAY(parser->arena, Term, set_count(set));
    if (parser->arena->failed) {
        return error_memory(parser->error);
    }
    for (size_t order = 1; order <= FORMULA_MOST_ORDER; order++) {
        for (size_t i = 0; i < set_count(set); i++) {
            if (set_terms(set)[i].order == order) {
                formula->terms[formula->term_count++] = set_terms(set)[i];
            }
        }
    }
    return true;
}

static bool parse_formula(Parser *parser, Buffer *set) {
    uint16_t outcome = 0;
    if (!parse_variable(parser, &outcome)) {
        return false;
    }
    if (parser->formula->variables[outcome].kind == VARIABLE_FACTOR) {
        return error_usage(parser->error, "the outcome must be a number, not a factor()");
    }
    return (accept(parser, '~') || expected(parser, "~, as in 'y ~ a + b',")) &&
           parse_sum(parser, set) && (peek(parser) == '\0' || expected(parser, "+, -, * or :")) &&
           store_terms(parser, set);
}

bool formula_parse_with_offset(const char *text, Arena *arena, Formula *formula, Error *error) {
    const size_t length = strlen(text);
    if (length > MOST_BYTES) {
        return error_usage(error, "the formula is longer than %d bytes", MOST_BYTES);
    }
    *formula =
        (Formula){.variables = ARENA_ARRAY(arena, Variable, length / 2 + 1), .constant = true};
    if (arena->failed) {
        return error_memory(error);
    }
    Parser parser = {.at = text, .formula = formula, .arena = arena, .error = error};
    Buffer set = {0};
    const bool ok = parse_formula(&parser, &set);
    buffer_free(&set);
    if (!ok) {
        error_prefix(error, "the formula");
    }
    return ok;
}

bool formula_parse(const char *text, Arena *arena, Formula *formula, Error *error) {
    return formula_parse_with_offset(text, arena, formula, error) &&
           (formula->offset == 0 ||
            error_usage(error, "the formula: this model takes no offset(); add %s as a term",
                        formula->variables[formula->offset].label));
}
