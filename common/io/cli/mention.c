#include "io/cli/mention.h"

#include "io/cli/token.h"

static const char ARITHMETIC[] = "+ - * / // % ^";

static bool opens_group(const Token *token) {
    return is_sign(token, "(") && token->partner != NULL && token[-1].kind != TOKEN_NAME &&
           !is_sign(token - 1, ") ]");
}

static bool starts_operand(const Token *token) {
    return token[-1].kind == TOKEN_EDGE || is_sign(token - 1, "and or (");
}

/* Whether only the truth of these tokens counts, not their value. */
static bool is_tested(const Token *first, const Token *last) {
    for (;;) {
        const bool ends = last[1].kind == TOKEN_EDGE || is_sign(last + 1, "and or )");
        if (!ends || !starts_operand(first)) {
            return ends && is_sign(first - 1, "not");
        }
        if (first->within == NULL || is_sign(last + 1, "and")) {
            return true;
        }
        if (!opens_group(first->within)) {
            return false;
        }
        first = first->within;
        last = first->partner;
    }
}

/* The token after a name or a bracket, with its fields, indices and arguments. */
static const Token *skip_operand(const Token *token) {
    token += token->kind == TOKEN_NAME;
    while (is_sign(token, ". :") || (is_sign(token, "( [") && token->partner != NULL)) {
        token = is_sign(token, ". :") ? token + 2 : token->partner + 1;
    }
    return token;
}

static bool check_token(const Token *token, Error *error) {
    if (is_sign(token, "%") && is_word(token + 1, "in")) {
        return error_usage(error, "--where has no %%in%%; write 'host == 2 | host == 20'");
    }
    const bool stata_missing =
        is_sign(token, ".") && token[-1].kind != TOKEN_NAME && token[1].kind != TOKEN_NAME;
    if (stata_missing && (is_sign(token - 1, COMPARISONS) || is_sign(token + 1, COMPARISONS))) {
        return error_usage(error, "--where has no value '.'; write missing(x) or !missing(x)");
    }
    if (is_sign(token, ",") && token->within == NULL) {
        return error_usage(error, "--where is one expression: join its parts with & or |, "
                                  "not a comma");
    }
    if (is_sign(token, "not") && is_sign(skip_operand(token + 1), COMPARISONS)) {
        return error_usage(error, "--where is Lua, in which 'not' comes before a comparison; write "
                                  "brackets, as in 'not (micro == 1)'");
    }
    const bool constant = token->kind == TOKEN_QUOTED || token->kind == TOKEN_NUMBER;
    const bool leads_choice = is_sign(token - 1, "(") && is_sign(token + 1, "or");
    return !(constant && (leads_choice || is_tested(token, token))) ||
           error_usage(error,
                       "--where would take '%.*s' by itself for true; compare it, as in "
                       "'host == 2 or host == 20'",
                       TEXT_ARGS(token->text));
}

/* As in ({["01"] = true})[code]. */
static bool indexes_by_text(const Token *name) {
    const Token *const open = is_sign(name - 2, ")") ? name[-2].partner : NULL;
    return open != NULL && is_sign(name - 1, "[") && is_sign(name + 1, "]") &&
           is_sign(open + 1, "{") && is_sign(open + 2, "[") && open[3].kind == TOKEN_QUOTED;
}

/* What the name is compared with, or NULL. */
static const Token *other_side(const Token *name) {
    return is_sign(name + 1, COMPARISONS)   ? name + 2
           : is_sign(name - 1, COMPARISONS) ? name - 2
                                            : NULL;
}

static Use use_of(const Token *name) {
    const Token *const other = other_side(name);
    if (is_sign(name - 1, ARITHMETIC) || is_sign(name + 1, ARITHMETIC)) {
        return USE_NUMBER;
    }
    if (is_sign(name - 1, "# ..") || is_sign(name + 1, ": ..") || indexes_by_text(name) ||
        (is_sign(name - 1, "(") && is_word(name - 4, "string"))) {
        return USE_TEXT;
    }
    if (other == NULL) {
        return is_tested(name, name) ? USE_TRUTH : USE_ANY;
    }
    return other->kind == TOKEN_QUOTED    ? USE_TEXT
           : other->kind == TOKEN_NUMBER  ? USE_NUMBER
           : is_sign(other, "true false") ? USE_TRUTH
                                          : USE_ANY;
}

static Mention mention_of(const Token *name, Arena *arena) {
    const Token *const other = other_side(name);
    const bool equals = other != NULL && other->kind == TOKEN_QUOTED && !is_sign(name - 1, "..") &&
                        is_sign(other > name ? name + 1 : name - 1, "== ~=");
    return (Mention){arena_string(arena, name->text.start, name->text.length), use_of(name),
                     equals ? other->text : text_of("")};
}

bool mentions_find(const char *expression, Arena *arena, Mentions *mentions, Error *error) {
    const Token *const first = tokens_read(expression, arena);
    *mentions = (Mentions){ARENA_ARRAY(arena, Mention, strlen(expression))};
    if (arena->failed) {
        return error_memory(error);
    }
    for (const Token *token = first; token->kind != TOKEN_EDGE; token++) {
        if (!check_token(token, error)) {
            return false;
        }
        if (token->kind == TOKEN_NAME && !is_sign(token - 1, ". :")) {
            mentions->mention[mentions->count++] = mention_of(token, arena);
        }
    }
    return !arena->failed || error_memory(error);
}
