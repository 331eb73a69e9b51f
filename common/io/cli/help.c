/* --help, laid out so that help2man can turn it into the man page. */
#include "io/cli/command.h"

#include <stdio.h>

enum { WIDTH = 80, HELP_COLUMN = 28 };

/* Fills lines from `column` on, and starts each further line at `indent`. */
static void print_wrapped(const char *text, size_t column, size_t indent) {
    Text rest = text_of(text);
    bool first_line = true;
    for (Text line; text_split(&rest, '\n', &line); first_line = false) {
        if (!first_line) {
            printf("\n%*s", line.length > 0 ? (int)indent : 0, "");
            column = indent;
        }
        bool first_word = true;
        for (Text word; text_split(&line, ' ', &word); first_word = false) {
            if (!first_word && column + 1 + word.length > WIDTH) {
                printf("\n%*s", (int)indent, "");
                column = indent;
            } else if (!first_word) {
                column += (size_t)printf(" ");
            }
            column += (size_t)printf("%.*s", (int)word.length, word.start);
        }
    }
    printf("\n");
}

static void print_option(const Option *option) {
    int column =
        printf("  %s--%s", strcmp(option->name, "output") == 0 ? "-o, " : "", option->name);
    if (option->kind != OPTION_FLAG) {
        column += printf(option->implied != NULL ? "[=%s]" : " %s", option->argument);
    }
    if (column + 2 > HELP_COLUMN) {
        printf("\n");
        column = 0;
    }
    printf("%*s", HELP_COLUMN - column, "");
    print_wrapped(option->help, HELP_COLUMN, HELP_COLUMN);
}

void command_print_help(const Command *command) {
    const Tool *const tool = command->tool;
    const Operation *const operation = tool->operation;
    const Settings *const set = &command->settings;
    static const char *const OPERANDS[] = {
        [FILES_ANY] = "[FILE]...", [FILES_ONE] = "[FILE]", [FILES_NONE] = ""};
    const char *const operands =
        tool->operands != NULL ? tool->operands : OPERANDS[operation->files];
    printf("Usage: %s [OPTION]...%s%s\n", operation->name, operands[0] != '\0' ? " " : "",
           operands);
    print_wrapped(operation->summary, 0, 0);
    printf("\nExamples:\n");
    Text rest = text_of(tool->examples);
    for (Text line; rest.length > 0 && text_split(&rest, '\n', &line);) {
        printf("  %.*s\n", (int)line.length, line.start);
    }
    printf("\nOptions:\n");
    for (size_t i = 0; i < set->count; i++) {
        print_option(&set->items[i].option);
    }
    if (operation->description != NULL) {
        printf("\n");
        print_wrapped(operation->description, 0, 0);
    }
    printf("\nExit status is 0 on success, 1 for bad data or failed I/O, and 2 for bad usage.\n");
}
