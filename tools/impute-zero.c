#include "io/cli/cli.h"
#include "panel/impute.h"

static bool fill_zeros(void *state, ImputeJob *job, Error *error) {
    (void)state;
    (void)error;
    const Panel *const panel = job->panel;
    for (size_t series = 0; series < panel->series_count; series++) {
        for (size_t cell = panel->first[series];
             panel->has_value[series] && cell < panel->first[series + 1]; cell++) {
            impute_cell(job, cell, 0, "zero");
        }
    }

    return true;
}

static bool run(const Run *settings, Error *error) {
    return impute_stream(settings, &(Imputer){.name = "zero", .fill = fill_zeros}, error);
}

int main(int argc, char **argv) {
    static const OldTool tool = {
        .name = "impute-zero",
        .summary = "Fill every gap with 0: the common practice, and the baseline to beat.",
        .examples = "impute-zero panel.tsv.gz -o zero.tsv.gz\n"
                    "mask --replicates 500 panel.tsv.gz | impute-zero | score",
        .description = "A redacted cell becomes 1, the least that it can hold. Unless the values "
                       "are counts, a series with no observed value stays missing.",
        .takes = TAKES_IMPUTER,
        .run = run};
    return old_cli_main(&tool, argc, argv);
}
