/* A tool: it reads its files, calls an operation, and writes the results. */
#ifndef LACUNA_IO_CLI_CLI_H
#define LACUNA_IO_CLI_CLI_H

#include "call/operation.h"
#include "io/text/writer.h"

/* The files that the command line names, besides those of options. */
typedef struct {
    const char *const *inputs; /* at least one; "-" is standard input */
    size_t input_count;
    Destination output;
} Files;

/* Reads the file of an OPTION_TABLE that is no ordinary table. It runs when all options are set,
   and may read or set those of the operation. */
typedef struct {
    const char *option;
    bool (*read)(const char *path, void *options, const Run *run, Table *table, Error *error);
} OptionReader;

typedef struct {
    const Operation *operation;
    const char *examples;        /* commands, one a line */
    const char *operands;        /* for the usage line; NULL follows the operation's `files` */
    const OptionReader *readers; /* ends with {0}; may be NULL */
    const Option *options;       /* those that only the tool has, as offsets into `own` */
    void *own;
    /* Optional, in place of the operation's `run`. Unless `opens_files`, the Run has its input and
       output open. The files of options are always open. */
    bool (*run)(const Run *run, const Files *files, void *options, Error *error);
    bool opens_files;
    bool needs_much_memory; /* it writes to all the memory that it asks for, and asks for much */
} Tool;

/* Parses, runs, prints any error and gives the exit status. */
int cli_main(const Tool *tool, int argc, char **argv);

#endif
