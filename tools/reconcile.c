#include "methods/reconcile/reconcile.h"
#include "io/cli/cli.h"

static double level = 0.9;

static const OldOption OPTIONS[] = {
    {"level", OPTION_NUMBER, &level, "P",
     "the probability between the input's lower and upper (default 0.9)", 0.01, 0.999},
    {0}};

static bool reconcile(const Run *run, Error *error) {
    return reconcile_stream(run, level, error);
}

int main(int argc, char **argv) {
    static const OldTool tool = {
        .name = "reconcile",
        .summary = "Weigh imputed counts against the totals that their hosts reported.",
        .examples =
            "impute-hier panel.tsv.gz | reconcile -o filled.tsv.gz\n"
            "impute-interp panel.tsv.gz | reconcile | aggregate --by host,year\n"
            "mask --to-residual --replicates 20 panel.tsv.gz | impute-hier | reconcile | score",
        .description =
            "In a year in which a host reported anything, its filled cells together hold no more "
            "than its residual, the people of unknown origin. A 0 that results means \"not counted "
            "by UNHCR\". A silent year has no bound, except before a pair's first report, where it "
            "takes that of the host's next reporting year.\n\n"
            "Where the residual rises as a pair goes missing, or falls as it appears, estimates "
            "move up or down to match, each by its uncertainty.\n\n"
            "A changed value is marked +reconciled. An inner gap between two counts of at least "
            "100 that are within a factor of 3 is exempt from the bound, and marked +unbounded. "
            "Reported and residual rows never change. A redacted cell is only kept in 1 to 4.",
        .options = OPTIONS,
        .takes = TAKES_STREAM | TAKES_VALUE | TAKES_KEY,
        .run = reconcile};
    return old_cli_main(&tool, argc, argv);
}
