/* Keeps the files that one command names from overwriting each other. */
#include "io/cli/options.h"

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

static const char *path_of(const Option *option) {
    return option->kind == OPTION_STRING && strcmp(option->argument, "FILE") == 0
               ? *(const char **)option->target
               : NULL;
}

bool options_check_files(const OptionSet *set, const Run *run, Error *error) {
    for (size_t i = 0; i < set->count; i++) {
        const char *const path = set->options[i].writes ? path_of(&set->options[i]) : NULL;
        if (path == NULL) {
            continue;
        }
        const bool standard = strcmp(path, "-") == 0;
        bool taken = standard && run->output.path == NULL;
        for (size_t j = 0; j < set->count; j++) {
            const char *const other = j != i ? path_of(&set->options[j]) : NULL;
            const bool written =
                set->options[j].writes || set->options[j].target == &run->output.path;
            taken = taken || (other != NULL && (standard ? written && strcmp(other, "-") == 0
                                                         : same_file(path, other)));
        }
        for (size_t j = 0; !standard && j < run->input_count; j++) {
            taken = taken || same_file(path, run->inputs[j]);
        }
        if (taken) {
            return error_usage(error,
                               "--%s needs a file of its own; '%s' is an input or another output",
                               set->options[i].name, path);
        }
    }
    return true;
}
