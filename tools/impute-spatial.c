#include "io/cli/cli.h"
#include "methods/spatial/group.h"

static SpatialOptions spatial = {.link_values = LINKS_UNSTATED,
                                 .unit = "id",
                                 .transform = TRANSFORM_NONE,
                                 .absent = ABSENT_REFUSE,
                                 .level = 0.9};

static const OldOption OPTIONS[] = {
    {"weights", OPTION_STRING, &spatial.weights, "FILE",
     "the map's neighbours, as a GAL or GWT file", .required = true},
    {"link-values", OPTION_CHOICE, &spatial.link_values, LINK_VALUES_CHOICES, LINK_VALUES_HELP},
    {"unit", OPTION_STRING, &spatial.unit, "COLS",
     "the column of the map's ids; several are joined (default: id)"},
    {"formula", OPTION_STRING, &spatial.formula, "'y ~ a + b'",
     "the column to fill, and its covariates (default: value ~ 1)"},
    {"model", OPTION_CHOICE, &spatial.model, MODEL_CHOICES,
     "see below (default: auto, the one with the least AICc)"},
    {"predict", OPTION_CHOICE, &spatial.predict, "conditional|trend",
     "from all observed rows (the default), or from the covariates alone"},
    {"noise", OPTION_CHOICE, &spatial.noise, "none|residual",
     "add nothing (the default), or a draw from N(0, sigma2) in place of an interval"},
    {"level", OPTION_NUMBER, &spatial.level, "P", "of the intervals (default: 0.9)", 0.01, 0.9999},
    {"draws", OPTION_COUNT, &spatial.draws, "M", "write M multiple imputations", 1, 10000},
    {"fit", OPTION_STRING, &spatial.fit, "FILE",
     "write the estimates, standard errors, log-likelihood and Moran's I of the residuals",
     .writes = true},
    {"transform", OPTION_CHOICE, &spatial.transform, "log|logit",
     "keep values from going below 0 (log), or keep fractions and percentages in range (logit)"},
    {"absent", OPTION_CHOICE, &spatial.absent, "fill|drop",
     "add and impute the map's units that have no row, or use the rest of the map (default: stop)"},
    {"by", OPTION_STRING, &spatial.by, "COLS", "fit each group, such as a year, by itself"},
    {0}};

static bool run(const Run *settings, Error *error) {
    return spatial_impute(settings, &spatial, error);
}

int main(int argc, char **argv) {
    static const OldTool tool = {
        .name = "impute-spatial",
        .summary = "Fill the holes in a map from neighbours and covariates, with intervals.",
        .examples =
            "impute-spatial --weights map.gal --formula 'tfr ~ anc + unmet' survey.csv -o "
            "full.tsv\n"
            "impute-spatial --weights map.gal --value literacy --transform logit --absent fill "
            "survey.csv\n"
            "impute-spatial --weights map.gal --formula 'teen ~ tfr' --after tfr full.tsv -o "
            "both.tsv\n"
            "impute-spatial --weights map.gal --formula 'y ~ x' --by year --draws 20 --fit fit.tsv "
            "panel.tsv -o draws.tsv.gz",
        .description =
            "The models are a plain regression (ols); with the neighbours' covariates (slx), their "
            "outcome (slm) or their errors (sem); and slm and sem with the neighbours' covariates "
            "too (sdm, sdem). Each is fitted by the likelihood of the observed rows on the whole "
            "map.\n\n"
            "If the draws are to be a regressor, put that regression's outcome in the formula, or "
            "its slope will be too small.",
        .options = OPTIONS,
        .takes = TAKES_STREAM | TAKES_SEED | TAKES_VALUE | TAKES_COUNTS | TAKES_AFTER,
        .run = run};
    return old_cli_main(&tool, argc, argv);
}
