/* The one function of lacuna.h that is not in the core, since it reads files. */
#include "io/cli/cli.h"
#include "lacuna.h"
#include "panel/custom.h"

#include <stdio.h>

int lacuna_imputer_main(const char *name, const char *summary, lacuna_method method, void *context,
                        int argc, char **argv) {
    char command[ERROR_NAME_BYTES];
    char example[2 * ERROR_NAME_BYTES];
    snprintf(command, sizeof command, "impute-%s", name);
    snprintf(example, sizeof example, "mask panel.tsv.gz | %s | score", command);
    const CustomImputer custom = {name, method, context};
    Operation operation = IMPUTE_CUSTOM;
    operation.name = command;
    operation.summary = summary;
    operation.defaults = &custom;
    return cli_main(&(Tool){&operation, example}, argc, argv);
}
