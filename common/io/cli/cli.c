#include "io/cli/cli.h"

#include "base/pages.h"
#include "io/cli/messages.h"
#include "io/cli/options.h"

#include <errno.h>
#include <omp.h>
#include <signal.h>
#include <stdio.h>

enum { DEFAULT_SEED = 1, MOST_THREADS = 1024, EXIT_DATA = 1, EXIT_USAGE = 2 };

typedef struct {
    OptionSet set;
    Run run;
    const char *config;
    size_t seed;
    size_t threads;
    bool quiet;
    bool help;
    bool version;
} Command;

static void gather_options(const Tool *tool, Command *command) {
    ColumnNames *const columns = &command->run.columns;
    const struct {
        unsigned needs;
        Option option;
    } shared[] = {
        {TAKES_KEY,
         {"unit", OPTION_STRING, &columns->unit, "COLS",
          "the columns that name a series (default host,origin)"}},
        {TAKES_KEY,
         {"time", OPTION_STRING, &columns->time, "COL", "the column of times (default year)"}},
        {TAKES_VALUE,
         {"value", OPTION_STRING, &columns->value, "COL", "the column of values (default value)"}},
        {TAKES_COUNTS,
         {"counts", OPTION_CHOICE, &columns->counts, "yes|no",
          "whether the values are counts (default: only if the unit is host,origin)"}},
        {TAKES_AFTER,
         {"after", OPTION_STRING, &command->run.after, "COL",
          "COL was filled before: keep its status, lower and upper as COL_status and so on"}},
        {0,
         {"output", OPTION_STRING, &command->run.output.path, "FILE",
          "write here, whole or not at all; gzip if FILE ends in .gz"}},
        {TAKES_PLAIN,
         {"plain", OPTION_FLAG, &command->run.output.plain, NULL,
          "plain text on standard output, which otherwise is gzip unless it is a terminal"}},
        {0,
         {"config", OPTION_STRING, &command->config, "FILE",
          "take options from a Lua file; the command line wins"}},
        {TAKES_SEED,
         {"seed", OPTION_COUNT, &command->seed, "N", "the seed of random numbers (default 1)"}},
        {TAKES_THREADS,
         {"threads", OPTION_COUNT, &command->threads, "N",
          "how many threads (default: all cores); the output is the same for any number", 1,
          MOST_THREADS}},
        {0, {"quiet", OPTION_FLAG, &command->quiet, NULL, "print errors only"}},
        {0, {"help", OPTION_FLAG, &command->help, NULL, "show this help"}},
        {0, {"version", OPTION_FLAG, &command->version, NULL, "show the version"}},
    };
    OptionSet *const set = &command->set;
    for (const Option *option = tool->options;
         option != NULL && option->name != NULL && set->count + COUNT_OF(shared) < MOST_OPTIONS;
         option++) {
        set->options[set->count++] = *option;
    }
    for (size_t i = 0; i < COUNT_OF(shared); i++) {
        if ((tool->takes & shared[i].needs) == shared[i].needs) {
            set->options[set->count++] = shared[i].option;
        }
    }
}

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
static bool take_option(OptionSet *set, char ***words, Error *error) {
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
    size_t index = 0;
    if (!options_find(set, name, &index, error)) {
        return false;
    }
    const Option *const option = &set->options[index];
    if (value == NULL) {
        value = option->kind == OPTION_FLAG ? "yes" : option->implied;
    }
    if (value == NULL && (**words == NULL || strncmp(**words, "--", 2) == 0)) {
        return error_usage(error, "--%s needs %s", option->name, option->argument);
    }
    value = value != NULL ? value : *(*words)++;
    return (!set->given[index] || check_repeated(option, error)) &&
           options_assign(set, index, value, error);
}

static bool read_words(int argc, char **argv, Command *command, Error *error) {
    const char **const inputs = ARENA_ARRAY(&command->set.arena, const char *, (size_t)argc + 1);
    if (inputs == NULL) {
        return error_memory(error);
    }
    command->run.inputs = inputs;
    inputs[0] = "-";
    bool options_ended = false;
    for (char **words = argv + (argc > 0); *words != NULL;) {
        if (options_ended || (*words)[0] != '-' || (*words)[1] == '\0') {
            inputs[command->run.input_count++] = *words++;
        } else if (strcmp(*words, "--") == 0) {
            options_ended = true;
            words++;
        } else if (!take_option(&command->set, &words, error)) {
            return false;
        }
    }
    return true;
}

static bool check_usage(const Tool *tool, const Command *command, Error *error) {
    const size_t most = tool->files == FILES_ANY ? SIZE_MAX : tool->files == FILES_ONE;
    if (command->run.input_count > most) {
        return error_usage(error, "takes %s file, but got '%s'", most == 0 ? "no" : "one",
                           command->run.inputs[most]);
    }
    for (size_t i = 0; i < command->set.count; i++) {
        const Option *const option = &command->set.options[i];
        if (option->required && !command->set.given[i]) {
            return error_usage(error, "--%s %s is required; see --help", option->name,
                               option->argument);
        }
    }
    return true;
}

static bool execute(const Tool *tool, Command *command, Error *error) {
    if (command->help || command->version) {
        if (command->help) {
            options_print_help(&command->set, tool);
        } else {
            printf("%s (lacuna) %s\n", tool->name, LACUNA_VERSION);
        }
        return fflush(stdout) == 0 || error_set(error, "cannot write: %s", strerror(errno));
    }
    if ((command->config != NULL &&
         !options_configure(&command->set, tool->name, command->config, error)) ||
        !check_usage(tool, command, error) ||
        !options_check_files(&command->set, &command->run, error)) {
        return false;
    }
    if (command->threads > 0) {
        omp_set_num_threads((int)command->threads);
    }
    Run *const run = &command->run;
    run->input_count += run->input_count == 0;
    run->seed = command->seed;
    run->observer = command->quiet ? NULL : run->observer;
    return tool->run(run, error);
}

int cli_main(const Tool *tool, int argc, char **argv) {
    /* `| head` ends us quietly even under R or Python, which ignore SIGPIPE; a limit on file size
       is an error like a full disk. */
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
    pages_prepare_heap();
    Command command = {
        .seed = DEFAULT_SEED,
        .run = {.columns.counts = COUNTS_IF_PAIRS, .observer = messages_start(tool->name)}};
    Error error = {0};
    gather_options(tool, &command);
    const bool ok = read_words(argc, argv, &command, &error) && execute(tool, &command, &error);
    messages_end();
    if (!ok) {
        messages_print(error.message);
    }
    arena_free(&command.set.arena);
    return ok ? 0 : error.usage ? EXIT_USAGE : EXIT_DATA;
}
