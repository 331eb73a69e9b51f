#include "evaluate/score.h"
#include "io/cli/cli.h"

int main(int argc, char **argv) {
    static const Tool tool = {.operation = &SCORE,
                              .examples =
                                  "mask --replicates 500 panel.tsv.gz | impute-interp | score\n"
                                  "score --by year --label mine filled.tsv -o scores.tsv\n"
                                  "score --merge shard-1.tsv shard-2.tsv"};
    return cli_main(&tool, argc, argv);
}
