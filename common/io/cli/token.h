/* The words and signs of a --where expression, in Lua's spelling or in R's or Stata's. */
#ifndef LACUNA_IO_CLI_TOKEN_H
#define LACUNA_IO_CLI_TOKEN_H

#include "base/arena.h"
#include "base/text.h"

typedef enum { TOKEN_EDGE, TOKEN_NAME, TOKEN_NUMBER, TOKEN_QUOTED, TOKEN_SIGN } TokenKind;

typedef struct Token {
    TokenKind kind;        /* a keyword is a sign */
    Text text;             /* without its quotes; _ENV["a b"] and _ENV.a are each one name */
    Text source;           /* as it was written */
    struct Token *within;  /* the bracket that is open around it, or NULL */
    struct Token *partner; /* of a bracket; NULL if it has none */
} Token;

#define COMPARISONS "== ~= < > <= >="

/* The first token. Four edges pad each end of the list, so that a token's neighbours always exist.
   NULL if memory ran out. */
Token *tokens_read(const char *expression, Arena *arena);

/* `signs` are parted by blanks. */
bool is_sign(const Token *token, const char *signs);
bool is_word(const Token *token, const char *words);

#endif
