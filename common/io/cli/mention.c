#include "io/cli/mention.h"

#include <ctype.h>

typedef enum { TOKEN_EDGE, TOKEN_NAME, TOKEN_NUMBER, TOKEN_QUOTED, TOKEN_SIGN } TokenKind;

/* Edges pad both ends of the list, so that a token's neighbours always exist. */
enum { PADDING = 4 };

typedef struct Token {
    TokenKind kind;        /* a keyword is a sign */
    Text text;             /* without its quotes */
    struct Token *within;  /* the bracket that is open around it, or NULL */
    struct Token *partner; /* of a bracket; NULL if it has none */
} Token;

static const char KEYWORDS[] = "and or not true false nil";
static const char COMPARISONS[] = "== ~= < > <= >=";
static const char ARITHMETIC[] = "+ - * / // % ^";

static bool is_among(Text text, const char *words) {
    Text rest = text_of(words);
    for (Text word; text_split(&rest, ' ', &word);) {
        if (text_equal(word, text)) {
            return true;
        }
    }
    return false;
}

static bool is_sign(const Token *token, const char *signs) {
    return token->kind == TOKEN_SIGN && is_among(token->text, signs);
}

static bool is_word(const Token *token, const char *word) {
    return token->kind == TOKEN_NAME && text_is(token->text, word);
}

static const char *read_token(const char *at, Token *token) {
    const char *end = at + 1;
    if (*at == '"' || *at == '\'') {
        while (*end != '\0' && *end != *at) {
            end += *end == '\\' && end[1] != '\0' ? 2 : 1;
        }
        *token = (Token){TOKEN_QUOTED, {at + 1, (size_t)(end - at - 1)}};
        return end + (*end != '\0');
    }
    const bool number = isdigit((unsigned char)at[*at == '.']);
    const bool word = isalpha((unsigned char)*at) || *at == '_';
    while ((number || word) &&
           (isalnum((unsigned char)*end) || *end == '_' || (number && *end == '.'))) {
        end++;
    }
    end += !number && !word && is_among((Text){at, 2}, "== ~= <= >= // ..");
    const Text text = {at, (size_t)(end - at)};
    *token = (Token){number                              ? TOKEN_NUMBER
                     : word && !is_among(text, KEYWORDS) ? TOKEN_NAME
                                                         : TOKEN_SIGN,
                     text};
    return end;
}

/* _ENV["a b"] and _ENV.a each become one name. Gives the new last token. */
static Token *fold_environment(Token *last) {
    const bool indexed = is_sign(last, "]") && last[-1].kind == TOKEN_QUOTED &&
                         is_sign(last - 2, "[") && is_word(last - 3, "_ENV");
    if (!indexed && !(is_sign(last - 1, ".") && is_word(last - 2, "_ENV"))) {
        return last;
    }
    Token *const name = last - 2 - indexed;
    name->text = last[-indexed].text;
    memset(name + 1, 0, (size_t)(last - name) * sizeof *name);
    return name;
}

static void read_tokens(const char *at, Token *first) {
    for (Token *token = first; *(at += strspn(at, " \t\r\n\f\v")) != '\0';) {
        at = read_token(at, token);
        token = fold_environment(token) + 1;
    }
    Token *open = NULL;
    for (Token *token = first; token->kind != TOKEN_EDGE; token++) {
        if (is_sign(token, ") ] }") && open != NULL) {
            open->partner = token;
            token->partner = open;
            open = open->within;
        }
        token->within = open;
        open = is_sign(token, "( [ {") ? token : open;
    }
}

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
    if (is_sign(token, "& | !")) {
        return error_usage(error, "--where is Lua: write 'and', 'or', 'not' and '~=' in place of "
                                  "&, |, ! and !=");
    }
    if (is_sign(token, ",") && token->within == NULL) {
        return error_usage(error, "--where is one expression: join its parts with 'and' or 'or', "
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
    const size_t most = strlen(expression);
    Token *const tokens = ARENA_ARRAY(arena, Token, PADDING + most + PADDING);
    *mentions = (Mentions){ARENA_ARRAY(arena, Mention, most)};
    if (arena->failed) {
        return error_memory(error);
    }
    read_tokens(expression, tokens + PADDING);
    for (const Token *token = tokens + PADDING; token->kind != TOKEN_EDGE; token++) {
        if (!check_token(token, error)) {
            return false;
        }
        if (token->kind == TOKEN_NAME && !is_sign(token - 1, ". :")) {
            mentions->mention[mentions->count++] = mention_of(token, arena);
        }
    }
    return !arena->failed || error_memory(error);
}
