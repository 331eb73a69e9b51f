/* Keeps the files that one command names from overwriting each other. */
#include "io/cli/command.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

/* A file is known by its inode; one that is yet to be made, by its folder's and its own name. */
typedef struct {
    struct stat status;
    const char *name;
} Identity;

static bool identify(const char *path, Identity *identity) {
    identity->name = "";
    if (stat(path, &identity->status) == 0) {
        return S_ISREG(identity->status.st_mode);
    }
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    identity->name = strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
    return stat(dirname(folder), &identity->status) == 0;
}

static bool same_file(const char *first, const char *second) {
    Identity a;
    Identity b;
    return identify(first, &a) && identify(second, &b) && a.status.st_dev == b.status.st_dev &&
           a.status.st_ino == b.status.st_ino && strcmp(a.name, b.name) == 0;
}

static bool is_output(const Command *command, const Setting *setting) {
    return setting->option.kind == OPTION_OUTPUT || setting->target == &command->files.output.path;
}

static bool names_file(const Setting *setting) {
    const Option *const option = &setting->option;
    return setting->text != NULL &&
           (option->kind >= OPTION_TABLE ||
            (option->kind == OPTION_STRING && strcmp(option->argument, "FILE") == 0));
}

/* Standard input and output can each serve one purpose, and an output's file only its own. */
static bool clashes(const Command *command, const Setting *setting) {
    const Settings *const settings = &command->settings;
    const Files *const files = &command->files;
    const bool writes = is_output(command, setting);
    const bool standard = strcmp(setting->text, "-") == 0;
    bool taken = standard && writes && files->output.path == NULL;
    for (const Setting *other = settings->items; other < settings->items + settings->count;
         other++) {
        if (other != setting && names_file(other)) {
            taken |= standard ? is_output(command, other) == writes && strcmp(other->text, "-") == 0
                              : writes && same_file(setting->text, other->text);
        }
    }
    for (size_t i = 0; settings->operation->files != FILES_NONE && i < files->input_count; i++) {
        taken |= standard ? !writes && strcmp(files->inputs[i], "-") == 0
                          : writes && same_file(setting->text, files->inputs[i]);
    }
    return taken;
}

bool command_check_files(const Command *command, Error *error) {
    const Settings *const settings = &command->settings;
    for (const Setting *setting = settings->items; setting < settings->items + settings->count;
         setting++) {
        if (!names_file(setting) || setting->target == &command->files.output.path ||
            !clashes(command, setting)) {
            continue;
        }
        if (!is_output(command, setting)) {
            return error_usage(error, "--%s and another input cannot both be standard input",
                               setting->option.name);
        }
        return error_usage(error,
                           "--%s needs a file of its own; '%s' is an input or another output",
                           setting->option.name, setting->text);
    }
    return true;
}
