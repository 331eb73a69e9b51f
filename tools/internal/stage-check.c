#include "io/cli/cli.h"
#include "stage/stage.h"

int main(int argc, char **argv) {
    static const Tool tool = {
        &STAGE_CHECK, "stage-check --method mine --returned output.tsv masked.tsv.gz | score"};
    return cli_main(&tool, argc, argv);
}
