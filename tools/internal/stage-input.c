#include "io/cli/cli.h"
#include "io/stream/stage.h"

static const char *context;
static const char *context_output;

static const OldOption OPTIONS[] = {{"context", OPTION_STRING, &context, "FILE", "the whole panel"},
                                    {"context-output", OPTION_STRING, &context_output, "FILE",
                                     "where to write it without the stream's series"},
                                    {0}};

static bool run(const Run *settings, Error *error) {
    return (context == NULL) == (context_output == NULL)
               ? stage_input(settings, context, context_output, error)
               : error_usage(error, "--context and --context-output go together");
}

int main(int argc, char **argv) {
    static const OldTool tool = {.name = "stage-input",
                                 .summary =
                                     "Write what a user's method may see of a masked stream.",
                                 .examples = "stage-input masked.tsv.gz -o input.tsv",
                                 .options = OPTIONS,
                                 .takes = TAKES_PANEL,
                                 .run = run};
    return old_cli_main(&tool, argc, argv);
}
