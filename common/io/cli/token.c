#include "io/cli/token.h"

#include "frame/time.h"

#include <ctype.h>

enum { PADDING = 4 };

static bool is_among(Text text, const char *words) {
    Text rest = text_of(words);
    for (Text word; text_split(&rest, ' ', &word);) {
        if (text_equal(word, text)) {
            return true;
        }
    }
    return false;
}

bool is_sign(const Token *token, const char *signs) {
    return token->kind == TOKEN_SIGN && is_among(token->text, signs);
}

bool is_word(const Token *token, const char *words) {
    return token->kind == TOKEN_NAME && is_among(token->text, words);
}

/* R puts a name with blanks between backticks. */
static Token read_quoted(const char *at) {
    const char *end = at + 1;
    while (*end != '\0' && *end != *at) {
        end += *end == '\\' && end[1] != '\0' ? 2 : 1;
    }
    return (Token){*at == '`' ? TOKEN_NAME : TOKEN_QUOTED,
                   {at + 1, (size_t)(end - at - 1)},
                   {at, (size_t)(end - at) + (*end != '\0')}};
}

/* 2020-03-31 and 2020m3 are times even without quotes, but 2020-10 is a subtraction. */
static size_t bare_time_length(const char *at) {
    Text text = {at, 0};
    bool letter = false;
    for (; isalnum((unsigned char)at[text.length]) || at[text.length] == '-'; text.length++) {
        letter |= isalpha((unsigned char)at[text.length]) != 0;
    }
    TimeUnit unit = TIME_NUMBER;
    double time = 0;
    return time_parse(text, &unit, &time) && (letter || unit == TIME_DAY) ? text.length : 0;
}

static Token read_token(const char *at) {
    if (strchr("\"'`", *at) != NULL) {
        return read_quoted(at);
    }
    const bool number = isdigit((unsigned char)at[*at == '.']);
    const bool word = isalpha((unsigned char)*at) || *at == '_';
    Text text = {at, number ? bare_time_length(at) : 0};
    if (text.length > 0) {
        return (Token){TOKEN_QUOTED, text, text};
    }
    if (!number && !word) {
        text.length = is_among((Text){at, 2}, "== ~= != <= >= // .. && ||") ? 2 : 1;
        return (Token){TOKEN_SIGN, text, text};
    }
    while (isalnum((unsigned char)at[text.length]) || at[text.length] == '_' ||
           (number && at[text.length] == '.')) {
        text.length++;
    }
    if (number) {
        return (Token){TOKEN_NUMBER, text, text};
    }
    return (Token){is_among(text, "and or not true false nil") ? TOKEN_SIGN : TOKEN_NAME, text,
                   text};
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
    name->source.length = (size_t)(last->source.start - name->source.start) + last->source.length;
    memset(name + 1, 0, (size_t)(last - name) * sizeof *name);
    return name;
}

static const char *skip_blanks(const char *at) {
    at += strspn(at, " \t\r\n\f\v");
    while (at[0] == '-' && at[1] == '-') { /* a comment */
        at += strcspn(at, "\n");
        at += strspn(at, " \t\r\n\f\v");
    }
    return at;
}

static void pair_brackets(Token *first) {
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

Token *tokens_read(const char *expression, Arena *arena) {
    Token *const tokens = ARENA_ARRAY(arena, Token, PADDING + strlen(expression) + PADDING);
    if (tokens == NULL) {
        return NULL;
    }
    const char *at = skip_blanks(expression);
    for (Token *token = tokens + PADDING; *at != '\0'; token = fold_environment(token) + 1) {
        *token = read_token(at);
        at = skip_blanks(at + token->source.length);
    }
    pair_brackets(tokens + PADDING);
    return tokens + PADDING;
}
