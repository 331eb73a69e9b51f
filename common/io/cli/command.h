/* One command line, as the parts of cli/ share it. */
#ifndef LACUNA_IO_CLI_COMMAND_H
#define LACUNA_IO_CLI_COMMAND_H

#include "call/settings.h"
#include "io/cli/cli.h"

typedef struct {
    const Tool *tool;
    Settings settings;
    Files files;
    const char *config;
    bool quiet;
    bool help;
    bool version;
} Command;

/* Sets, from the tool's section of the Lua file, the options that are not given yet. */
bool command_configure(Command *command, Error *error);
/* Refuses a further output that would overwrite the main one, an input, or another. */
bool command_check_files(const Command *command, Error *error);
/* Opens the files, runs, and puts all outputs in place or none. */
bool command_run(Command *command, Error *error);
void command_print_help(const Command *command);

#endif
