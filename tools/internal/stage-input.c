#include "io/cli/cli.h"
#include "stage/stage.h"

int main(int argc, char **argv) {
    static const Tool tool = {&STAGE_INPUT, "stage-input masked.tsv.gz -o input.tsv"};
    return cli_main(&tool, argc, argv);
}
