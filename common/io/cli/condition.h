/* A --where expression as a tree of "and", "or" and "not" over pieces of Lua. The tree is judged in
   C, since Lua has no third value for a comparison with something missing. */
#ifndef LACUNA_IO_CLI_CONDITION_H
#define LACUNA_IO_CLI_CONDITION_H

#include "base/error.h"
#include "io/cli/token.h"

typedef enum {
    CONDITION_ANY,
    CONDITION_ALL,
    CONDITION_NOT,
    CONDITION_MISSING, /* is.na(CODE) */
    CONDITION_LUA
} ConditionKind;

/* What stands on one side of a comparison. */
typedef struct {
    size_t operand; /* its place among the columns that are named, if it is one */
    double number;  /* NAN unless it is a number */
} Side;

typedef struct Condition Condition;
struct Condition {
    ConditionKind kind;
    Condition *parts; /* the first of those that it joins or denies */
    Condition *next;  /* among the parts of another */
    Text code;
    const Token
        *comparison; /* the sign, if the code is just two tokens with a comparison between */
    bool timed;      /* both sides may be times */
    bool mixed;      /* a column has times of several units */
    Side sides[2];   /* of that, for the caller to find */
};

/* The same expression with Lua's spelling for what is R's or Stata's, and quotes around times. NULL
   if memory ran out. */
const char *condition_translate(const char *expression, Arena *arena);
/* The expression must be valid Lua, which also bounds its depth. NULL if memory ran out. */
Condition *condition_parse(const char *lua, Arena *arena);

#endif
