#include "io/cli/cli.h"
#include "io/stream/stage.h"

static const char *method;
static const char *returned;

static const OldOption OPTIONS[] = {
    {"method", OPTION_STRING, &method, "NAME", "the method, for messages and the status",
     .required = true},
    {"returned", OPTION_STRING, &returned, "FILE", "what it wrote", .required = true},
    {0}};

static bool run(const Run *settings, Error *error) {
    return stage_check(settings, method, returned, error);
}

int main(int argc, char **argv) {
    static const OldTool tool = {
        .name = "stage-check",
        .summary = "Check what a user's method returned, and fill the stream with it.",
        .examples = "stage-check --method mine --returned output.tsv masked.tsv.gz | score",
        .options = OPTIONS,
        .takes = TAKES_PANEL & ~(unsigned)TAKES_THREADS,
        .run = run};
    return old_cli_main(&tool, argc, argv);
}
