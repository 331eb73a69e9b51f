/* A tool's own and shared options as one list, and setting them from text. */
#ifndef LACUNA_IO_CLI_OPTIONS_H
#define LACUNA_IO_CLI_OPTIONS_H

#include "base/arena.h"
#include "io/cli/cli.h"

enum { MOST_OPTIONS = 64 };

typedef struct {
    Option options[MOST_OPTIONS];
    bool given[MOST_OPTIONS];
    size_t count;
    Arena arena; /* holds lists, and text from the config */
} OptionSet;

/* A dash and an underscore are the same. An unknown name is an error that suggests the nearest. */
bool options_find(const OptionSet *set, Text name, size_t *index, Error *error);
/* `value` must outlive the run. */
bool options_assign(OptionSet *set, size_t index, const char *value, Error *error);
/* Sets, from the tool's section of a Lua file, the options that are not given yet. */
bool options_configure(OptionSet *set, const char *tool, const char *path, Error *error);
/* Refuses a further output that would overwrite the main one, an input, or another. */
bool options_check_files(const OptionSet *set, const Run *run, Error *error);
void options_print_help(const OptionSet *set, const Tool *tool);

#endif
