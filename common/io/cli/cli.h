/* A tool is its option table and one function. The table drives parsing, --help and Lua keys. */
#ifndef LACUNA_IO_CLI_CLI_H
#define LACUNA_IO_CLI_CLI_H

#include "call/run.h"

typedef struct {
    const char **items;
    size_t count;
} StringList;

/* The type that `target` points to follows each kind. A target keeps its value unless the option
   is given, so its initial value is the default. */
typedef enum {
    OPTION_FLAG,   /* bool */
    OPTION_STRING, /* const char *; a Lua list is joined by commas */
    OPTION_LIST,   /* StringList; the option may be repeated */
    OPTION_CHOICE, /* int: the place, from 0, among the argument's "a|b|c" */
    OPTION_COUNT,  /* size_t */
    OPTION_NUMBER, /* double */
    OPTION_SHARD   /* Shard, from K/N */
} OptionKind;

typedef struct {
    const char *name; /* without dashes */
    OptionKind kind;
    void *target;
    const char *argument; /* its name in --help */
    const char *help;     /* states the default, if there is one */
    double least;         /* a count or number must lie within these, unless both are 0 */
    double most;
    const char *implied; /* makes the argument optional: the value of a bare --name */
    bool required;
    bool writes; /* a string that names a further output, which may be no other file of the command
                  */
} Option;

/* The shared options that a tool takes, besides --output, --config, --quiet, --help, --version. */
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
    const char *operands;    /* for the usage line; NULL follows `files` */
    const char *examples;    /* commands, one a line */
    const char *description; /* optional: paragraphs after the options, wrapped for the reader */
    const Option *options;   /* ends with {0}; may be NULL */
    unsigned takes;
    FileRule files;
    bool (*run)(const Run *run, Error *error);
} Tool;

/* Parses, runs, prints any error and gives the exit status. */
int cli_main(const Tool *tool, int argc, char **argv);

#define OldOption Option
#define OldTool Tool
#define old_cli_main cli_main

#endif
