#include "io/cli/condition.h"

#include "base/buffer.h"

/* Drops td(...) and its kin, whose argument becomes quoted text. Gives the last token taken. */
static const Token *add_time_call(const Token *open, Buffer *out) {
    const char *const start = open->source.start + 1;
    const Text time = text_trim((Text){start, (size_t)(open->partner->source.start - start)});
    const char *const quote = time.start[0] == '"' || time.start[0] == '\'' ? "" : "\"";
    buffer_add_string(out, quote);
    buffer_add(out, time);
    buffer_add_string(out, quote);
    return open->partner;
}

static bool is_call(const Token *open) {
    return is_sign(open, "(") && open->partner != NULL;
}

static const char *lua_spelling(const Token *token) {
    static const char *const signs[][2] = {
        {"& &&", " and "}, {"| ||", " or "}, {"!=", "~="}, {"!", " not ("}};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (is_sign(token, signs[i][0])) {
            return signs[i][1];
        }
    }
    if (is_word(token, "TRUE FALSE") && text_equal(token->text, token->source)) {
        return is_word(token, "TRUE") ? "true" : "false";
    }
    return NULL;
}

static const Token *add_token(const Token *token, Buffer *out) {
    const char *const spelling = lua_spelling(token);
    const char first = token->source.start[0];
    if (is_word(token, "td tw tm tq th") && is_call(token + 1)) {
        return add_time_call(token + 1, out);
    }
    if (is_word(token, "as") && is_sign(token + 1, ".") && is_word(token + 2, "Date") &&
        is_call(token + 3)) {
        return add_time_call(token + 3, out);
    }
    if (spelling != NULL) {
        buffer_add_string(out, spelling);
    } else if (first == '`' || (token->kind == TOKEN_QUOTED && first != '"' && first != '\'')) {
        buffer_add_string(out, first == '`' ? "_ENV[\"" : "\"");
        buffer_add(out, token->text);
        buffer_add_string(out, first == '`' ? "\"]" : "\"");
    } else {
        buffer_add(out, token->source);
    }
    return token;
}

static bool ends_operand(const Token *token) {
    return token->kind == TOKEN_EDGE || is_sign(token, "and or & && | || , ) ] }");
}

/* As in R, ! reaches to the next & or |, so that !x == 1 is !(x == 1). */
const char *condition_translate(const char *expression, Arena *arena) {
    const Token *token = tokens_read(expression, arena);
    size_t *const denials = ARENA_ARRAY(arena, size_t, strlen(expression) + 1); /* by depth */
    if (arena->failed) {
        return NULL;
    }
    Buffer out = {0};
    size_t depth = 0;
    for (const char *copied = expression;; token++) {
        for (; ends_operand(token) && denials[depth] > 0; denials[depth]--) {
            buffer_add_byte(&out, ')');
        }
        if (token->kind == TOKEN_EDGE) {
            break;
        }
        denials[depth] += is_sign(token, "!");
        depth += is_sign(token, "( [ {");
        depth -= depth > 0 && is_sign(token, ") ] }");
        buffer_add(&out, (Text){copied, (size_t)(token->source.start - copied)});
        token = add_token(token, &out);
        copied = token->source.start + token->source.length;
    }
    const char *const lua = arena_string(arena, buffer_text(&out).start, out.length);
    arena->failed |= out.failed;
    buffer_free(&out);
    return arena->failed ? NULL : lua;
}

/* The tokens from `first` up to `end`. */
typedef struct {
    const Token *first;
    const Token *end;
} Span;

/* The first such word outside brackets, or the end. */
static const Token *find_word(Span span, const char *word) {
    const Token *token = span.first;
    while (token < span.end && !is_sign(token, word)) {
        token = (token->partner != NULL && token->partner > token ? token->partner : token) + 1;
    }
    return token < span.end ? token : span.end;
}

static Text source_of(Span span) {
    const Text last = span.end[-1].source;
    const char *const start = span.first->source.start;
    return span.first < span.end ? (Text){start, (size_t)(last.start + last.length - start)}
                                 : text_of("");
}

static bool brackets_rest(Span span, const Token *open) {
    return open < span.end && is_sign(open, "(") && open->partner == span.end - 1;
}

/* The bracket of is.na(...) or missing(...), if that is the whole span. */
static const Token *missing_bracket(Span span) {
    const Token *const first = span.first;
    if (is_word(first, "missing mi") && brackets_rest(span, first + 1)) {
        return first + 1;
    }
    const bool from_r = is_word(first, "is") && is_sign(first + 1, ".") && is_word(first + 2, "na");
    return from_r && brackets_rest(span, first + 3) ? first + 3 : NULL;
}

static void parse(Span span, Arena *arena, Condition *condition);

static void parse_parts(Span span, const char *joint, Arena *arena, Condition **link) {
    for (const Token *end = NULL; end != span.end; span.first = end + 1) {
        end = joint != NULL ? find_word(span, joint) : span.end;
        *link = ARENA_ARRAY(arena, Condition, 1);
        if (*link == NULL) {
            return;
        }
        parse((Span){span.first, end}, arena, *link);
        link = &(*link)->next;
    }
}

static void parse(Span span, Arena *arena, Condition *condition) {
    while (brackets_rest(span, span.first)) {
        span = (Span){span.first + 1, span.end - 1};
    }
    const Token *const missing = missing_bracket(span);
    if (find_word(span, "or") != span.end) {
        condition->kind = CONDITION_ANY;
        parse_parts(span, "or", arena, &condition->parts);
    } else if (find_word(span, "and") != span.end) {
        condition->kind = CONDITION_ALL;
        parse_parts(span, "and", arena, &condition->parts);
    } else if (span.first < span.end && is_sign(span.first, "not") &&
               find_word(span, COMPARISONS) == span.end) {
        condition->kind = CONDITION_NOT;
        parse_parts((Span){span.first + 1, span.end}, NULL, arena, &condition->parts);
    } else if (missing != NULL) {
        condition->kind = CONDITION_MISSING;
        condition->code = source_of((Span){missing + 1, span.end - 1});
    } else {
        const bool simple = span.end - span.first == 3 && is_sign(span.first + 1, COMPARISONS);
        condition->kind = CONDITION_LUA;
        condition->code = source_of(span);
        condition->comparison = simple ? span.first + 1 : NULL;
    }
}

Condition *condition_parse(const char *lua, Arena *arena) {
    const Token *const first = tokens_read(lua, arena);
    const Token *end = first;
    while (end != NULL && end->kind != TOKEN_EDGE) {
        end++;
    }
    Condition *root = NULL;
    if (first != NULL) {
        parse_parts((Span){first, end - (is_sign(end - 1, ";"))}, NULL, arena, &root);
    }
    return arena->failed ? NULL : root;
}
