/* A stage in C, and a whole tool: each gap takes the mean of its series' reported values.
     cc examples/impute-mean.c $(pkg-config --cflags --libs lacuna) -o impute-mean
     make all METHOD_mean=./impute-mean */
#include "io/cli/cli.h"
#include "panel/impute.h"

static bool fill_means(void *state, ImputeJob *job, Error *error) {
    (void)state;
    (void)error;
    const Panel *const panel = job->panel;
    for (size_t series = 0; series < panel->series_count; series++) {
        double sum = 0;
        double count = 0;
        for (size_t cell = panel->first[series]; cell < panel->first[series + 1]; cell++) {
            if (!isnan(panel->observed[cell])) {
                sum += panel->observed[cell];
                count++;
            }
        }
        for (size_t cell = panel->first[series]; cell < panel->first[series + 1]; cell++) {
            impute_cell(job, cell, count > 0 ? sum / count : NAN, "mean");
        }
    }
    return true;
}

static bool run(const Run *settings, const void *options, Error *error) {
    (void)options;
    return impute_stream(settings, &(Imputer){.name = "mean", .fill = fill_means}, error);
}

int main(int argc, char **argv) {
    static const Operation mean = {"impute-mean", "Fill each gap with the mean of its series.",
                                   .takes = TAKES_PANEL, .run = run};
    return cli_main(&(Tool){&mean, "mask panel.tsv.gz | impute-mean | score"}, argc, argv);
}
