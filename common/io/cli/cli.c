#include "io/cli/cli.h"

#include "base/threads.h"
#include "io/cli/command.h"
#include "io/cli/messages.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { EXIT_DATA = 1, EXIT_USAGE = 2 };

#define AT(field) offsetof(Command, field)

static const Option OUTPUT[] = {
    {"output", OPTION_STRING, AT(files.output.path), "FILE",
     "write here, whole or not at all; the name's ending picks the format, and .gz packs it"},
    {0}};
static const Option PLAIN[] = {
    {"plain", OPTION_FLAG, AT(files.output.plain), NULL,
     "plain text on standard output, which otherwise is gzip unless it is a terminal"},
    {0}};
static const Option GENERAL[] = {{"config", OPTION_STRING, AT(config), "FILE",
                                  "take options from a Lua file; the command line wins"},
                                 {"quiet", OPTION_FLAG, AT(quiet), NULL, "print errors only"},
                                 {"help", OPTION_FLAG, AT(help), NULL, "show this help"},
                                 {"version", OPTION_FLAG, AT(version), NULL, "show the version"},
                                 {0}};

/* A later option overrides an earlier one. But a second list or condition is meant to add to the
   first, and must not replace it unseen. */
static bool check_repeated(const Option *option, Error *error) {
    const Text argument = text_of(option->argument != NULL ? option->argument : "");
    const bool list = text_is(argument, "COLS") || text_is(argument, "TYPES");
    return (!list && !text_is(argument, "LUA")) ||
           error_usage(error, "--%s is given twice; give it once, joined by %s", option->name,
                       list ? "commas" : "'and'");
}

/* Takes --name, --name=VALUE, --name VALUE, -o VALUE, -oVALUE or -h from the front of `words`. */
static bool take_option(Settings *settings, char ***words, Error *error) {
    const char *const word = *(*words)++;
    Text name = {0};
    const char *value = NULL;
    if (word[1] == '-') {
        Text rest = text_of(word + 2);
        text_split(&rest, '=', &name);
        value = rest.start;
    } else if (strcmp(word, "-h") == 0) {
        name = text_of("help");
    } else if (word[1] == 'o') {
        name = text_of("output");
        value = word[2] != '\0' ? word + 2 : NULL;
    } else {
        return error_usage(error, "unknown option '%s'; long options start with two dashes", word);
    }
    Setting *const setting = settings_find(settings, name, error);
    if (setting == NULL) {
        return false;
    }
    const Option *const option = &setting->option;
    if (value == NULL) {
        value = option->kind == OPTION_FLAG ? "yes" : option->implied;
    }
    if (value == NULL && (**words == NULL || strncmp(**words, "--", 2) == 0)) {
        return error_usage(error, "--%s needs %s", option->name, option->argument);
    }
    value = value != NULL ? value : *(*words)++;
    return (setting->text == NULL || check_repeated(option, error)) &&
           settings_assign(settings, setting, text_of(value), error);
}

static bool read_words(int argc, char **argv, Command *command, Error *error) {
    const char **const inputs =
        ARENA_ARRAY(&command->settings.arena, const char *, (size_t)argc + 1);
    if (inputs == NULL) {
        return error_memory(error);
    }
    command->files.inputs = inputs;
    inputs[0] = "-";
    bool options_ended = false;
    for (char **words = argv + (argc > 0); *words != NULL;) {
        if (options_ended || (*words)[0] != '-' || (*words)[1] == '\0') {
            inputs[command->files.input_count++] = *words++;
        } else if (strcmp(*words, "--") == 0) {
            options_ended = true;
            words++;
        } else if (!take_option(&command->settings, &words, error)) {
            return false;
        }
    }
    return true;
}

static bool count_inputs(Command *command, Error *error) {
    const FileRule rule = command->settings.operation->files;
    const size_t most = rule == FILES_ANY ? SIZE_MAX : rule == FILES_ONE;
    if (command->files.input_count > most) {
        return error_usage(error, "takes %s file, but got '%s'", most == 0 ? "no" : "one",
                           command->files.inputs[most]);
    }
    command->files.input_count += command->files.input_count == 0;
    return true;
}

static bool execute(Command *command, const Observer *observer, Error *error) {
    Settings *const settings = &command->settings;
    if (command->help || command->version) {
        if (command->help) {
            command_print_help(command);
        } else {
            printf("%s (lacuna) %s\n", settings->operation->name, LACUNA_VERSION);
        }
        return fflush(stdout) == 0 || error_set(error, "cannot write: %s", strerror(errno));
    }
    if ((command->config != NULL && !command_configure(command, error)) ||
        !count_inputs(command, error) || !settings_finish(settings, error) ||
        !command_check_files(command, error)) {
        return false;
    }
    if (settings->threads > 0) {
        threads_limit(settings->threads);
    }
    settings->run.observer = command->quiet ? NULL : observer;
    return command_run(command, error);
}

/* Fresh pages take a third of a filter's time. Once glibc has seen a block of this size freed, it
   serves the next from memory that it keeps, for which Linux may be asked to use large pages. */
static void prepare_memory(const Tool *tool) {
    enum { BLOCK_BYTES = 31 << 20, PAGE = 4096 };
    char *volatile block = malloc(BLOCK_BYTES);
    free(block);
#ifdef MADV_HUGEPAGE
    /* It keeps up to twice that size. Large pages are used whole, which a filter cannot afford. */
    char *blocks[2] = {NULL, NULL};
    const size_t bytes = BLOCK_BYTES - (1U << 20U);
    for (size_t i = 0; i < (tool->needs_much_memory ? COUNT_OF(blocks) : 1); i++) {
        if ((blocks[i] = malloc(bytes)) != NULL) {
            madvise(blocks[i] - (uintptr_t)blocks[i] % PAGE, bytes + PAGE, MADV_HUGEPAGE);
        }
    }
    free(blocks[1]);
    free(blocks[0]);
#else
    (void)tool;
#endif
}

int cli_main(const Tool *tool, int argc, char **argv) {
    /* `| head` ends us quietly even under R or Python, which ignore SIGPIPE; a limit on file size
       is an error like a full disk. */
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
    prepare_memory(tool);
    const Observer *const observer = messages_start(tool->operation->name);
    Command command = {tool};
    Settings *const settings = &command.settings;
    Error error = {0};
    bool ok = settings_start(settings, tool->operation, &error);
    settings_add(settings, tool->options, tool->own);
    settings_add(settings, OUTPUT, &command);
    settings_add(settings, (tool->operation->takes & TAKES_PLAIN) != 0 ? PLAIN : NULL, &command);
    settings_add(settings, GENERAL, &command);
    ok = ok && read_words(argc, argv, &command, &error) && execute(&command, observer, &error);
    messages_end();
    if (!ok) {
        messages_print(error.message);
    }
    arena_free(&settings->arena);
    if (ok) {
        return 0;
    }
    return error.usage ? EXIT_USAGE : EXIT_DATA;
}
