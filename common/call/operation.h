/* What lacuna can do, described once. A tool's options and help, the keys of a config, the C
   library and the R package all come from an Operation. */
#ifndef LACUNA_CALL_OPERATION_H
#define LACUNA_CALL_OPERATION_H

#include "call/run.h"

typedef struct {
    const char **items;
    size_t count;
} StringList;

/* The type of the field at the option's offset follows each kind. */
typedef enum {
    OPTION_FLAG,   /* bool */
    OPTION_STRING, /* const char *; a list in Lua or R is joined by commas */
    OPTION_LIST,   /* StringList; the option may be repeated */
    OPTION_CHOICE, /* int: the place, from 0, among the argument's "a|b|c" */
    OPTION_COUNT,  /* size_t */
    OPTION_NUMBER, /* double */
    OPTION_SHARD,  /* Shard, from K/N */
    OPTION_WHERE,  /* Where; only the tools take it, since R picks its own rows */
    /* A tool takes a file's name for each of these. The field is NULL unless it is given. */
    OPTION_TABLE, /* const Table * */
    OPTION_INPUT, /* Input *, for one that is taken by replicate and draw */
    OPTION_OUTPUT /* Output *, for a further result */
} OptionKind;

typedef struct {
    const char *name; /* without dashes */
    OptionKind kind;
    size_t offset;        /* in the operation's struct of options */
    const char *argument; /* its name in --help. COLS, TYPES and LUA may be given only once */
    const char *help;     /* states the default, if there is one */
    double least;         /* a count or number must lie within these, unless both are 0 */
    double most;
    const char *implied; /* makes the argument optional: the value of a bare --name */
    bool required;
} Option;

/* The shared options that an operation takes. */
enum {
    TAKES_PLAIN = 1,
    TAKES_SEED = 2,
    TAKES_THREADS = 4,
    TAKES_VALUE = 8,
    TAKES_KEY = 16, /* --unit, --time */
    TAKES_COUNTS = 32,
    TAKES_AFTER = 64,
    TAKES_STREAM = TAKES_PLAIN | TAKES_THREADS,
    TAKES_PANEL = TAKES_STREAM | TAKES_VALUE | TAKES_KEY | TAKES_COUNTS,
    TAKES_IMPUTER = TAKES_PANEL | TAKES_AFTER
};

typedef enum { FILES_ANY, FILES_ONE, FILES_NONE } FileRule;

typedef struct {
    const char *name;
    const char *summary;     /* one sentence */
    const char *description; /* optional paragraphs, which R's help shows too */
    const Option *options;   /* ends with {0}; may be NULL. One may replace a shared one's help */
    const void *defaults;    /* the struct of options, before any is given */
    size_t size;             /* of that struct */
    unsigned takes;
    FileRule files;
    bool (*run)(const Run *run, const void *options, Error *error);
} Operation;

#define OPTION_DEFAULTS(options) .defaults = &(options), .size = sizeof(options)

#endif
