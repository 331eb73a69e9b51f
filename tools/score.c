#include "evaluate/score.h"
#include "io/cli/cli.h"

static ScoreOptions score = {.level = 0.9};
static bool merge;

static const OldOption OPTIONS[] = {
    {"by", OPTION_STRING, &score.by, "COLS", "score each group of these columns by itself"},
    {"label", OPTION_STRING, &score.label, "NAME", "add a first column, method, that holds NAME"},
    {"level", OPTION_NUMBER, &score.level, "P",
     "the level of the intervals, for interval_score (default 0.9)", 0.01, 0.9999},
    {"per-replicate", OPTION_FLAG, &score.per_replicate, NULL,
     "write each replicate's metrics, at full precision"},
    {"merge", OPTION_FLAG, &merge, NULL,
     "sum up files of --per-replicate rows, and refuse a missing or doubled shard"},
    {"replicates", OPTION_COUNT, &score.replicates, "N",
     "with --merge, how many replicates there must be", 1, 1e9},
    {0}};

static bool run(const Run *settings, Error *error) {
    if (merge && (score.per_replicate || score.by != NULL)) {
        return error_usage(
            error, "--merge keeps the groups of its input; leave out --per-replicate and --by");
    }
    if (!merge && score.replicates > 0) {
        return error_usage(error, "--replicates goes with --merge");
    }
    if (score.label != NULL &&
        (score.label[0] == '\0' || strpbrk(score.label, "\t\r\n\"") != NULL)) {
        return error_usage(error, "--label needs a name without tabs, line ends or quotes");
    }
    return (merge ? score_merge : score_stream)(settings, &score, error);
}

int main(int argc, char **argv) {
    static const OldTool tool = {
        .name = "score",
        .summary = "Compare imputed values with the truth that mask hid.",
        .examples = "mask --replicates 500 panel.tsv.gz | impute-interp | score\n"
                    "score --by year --label mine filled.tsv -o scores.tsv\n"
                    "score --merge shard-1.tsv shard-2.tsv",
        .description =
            "Each metric is worked out on the masked cells of each replicate, and then averaged "
            "over the replicates in which it is defined: rmse, median_ae, mean_ae, pearson, "
            "log_rmse (of ln(1 + value)), bias and, given lower and upper, coverage and "
            "interval_score. Draws are scored by their mean. An unfilled masked cell is an error.",
        .options = OPTIONS,
        .takes = TAKES_STREAM | TAKES_VALUE,
        .run = run};
    return old_cli_main(&tool, argc, argv);
}
