/* TODO goes with the last OldTool. */
#include "io/cli/cli.h"

static const OldTool *old_tool;

static bool run_old(const Run *run, const Files *files, void *options, Error *error) {
    (void)options;
    Run old = *run;
    old.inputs = files->inputs;
    old.input_count = files->input_count;
    old.output = files->output;
    return old_tool->run(&old, error);
}

int old_cli_main(const OldTool *tool, int argc, char **argv) {
    static Option options[64];
    old_tool = tool;
    for (size_t i = 0; tool->options != NULL && tool->options[i].name != NULL; i++) {
        const OldOption *const o = &tool->options[i];
        options[i] = (Option){o->name,     o->kind,    (size_t)(uintptr_t)o->target,
                              o->argument, o->help,    o->least,
                              o->most,     o->implied, o->required};
        options[i].least = o->writes ? -1 : o->least;
    }
    const Operation operation = {tool->name, tool->summary,        tool->description,
                                 options,    .takes = tool->takes, .files = tool->files};
    return cli_main(
        &(Tool){&operation, tool->examples, tool->operands, .run = run_old, .opens_files = true},
        argc, argv);
}
