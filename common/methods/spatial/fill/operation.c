#include "methods/spatial/fill/placement.h"

#define AT(field) offsetof(SpatialOptions, field)

static const SpatialOptions DEFAULTS = {
    .family = FAMILY_UNSTATED, .transform = TRANSFORM_NONE, .absent = ABSENT_REFUSE, .level = 0.9};

static const Option OPTIONS[] = {
    {"weights", OPTION_TABLE, AT(weights), "FILE",
     "the map's neighbours: GAL, GWT, or a table with the columns from and to"},
    {"map", OPTION_TABLE, AT(map), "MAP", "a map of the units, for their places and neighbours"},
    {"coords", OPTION_STRING, AT(coords), "X,Y",
     "the columns of each unit's place; they are degrees if named as lon and lat are"},
    {"unit", OPTION_STRING, AT(unit), "COLS",
     "the column of the map's ids; several are joined (default: id)"},
    {"time", OPTION_STRING, AT(time), "COL",
     "start from each unit's own series in this column's times"},
    {"by", OPTION_STRING, AT(by), "COLS", "fit each group of rows by itself"},
    {"formula", OPTION_STRING, AT(formula), "'y ~ a + b'",
     "the column to fill, its covariates and any offset() (default: value ~ 1)"},
    {"family", OPTION_CHOICE, AT(family), "gaussian|poisson|binomial",
     "of the value (default: binomial with --trials, poisson with offset(log()), else gaussian)"},
    {"trials", OPTION_STRING, AT(trials), "COL", "the number of trials of a binomial count"},
    {"precision", OPTION_STRING, AT(precision), "COL",
     "how precise each value is: a rate's population, a sample's size, or 1 / variance"},
    {"bounds", OPTION_STRING, AT(bounds), "LOW:HIGH|none",
     "the values that are possible (default: as the data suggest)"},
    {"totals", OPTION_TABLE, AT(totals), "FILE",
     "a table of groups and of the value's total in each, which the filled cells add up to"},
    {"transform", OPTION_CHOICE, AT(transform), "log|logit",
     "the scale of the model (default: chosen from the data; none for a named lag model)"},
    {"absent", OPTION_CHOICE, AT(absent), "fill|drop",
     "add and impute the map's units that have no row, or use the rest of the map (default: stop)"},
    {"level", OPTION_NUMBER, AT(level), "P", "of the intervals (default: 0.9)", 0.01, 0.9999},
    {"draws", OPTION_COUNT, AT(draws), "M", "write M multiple imputations", 1, 10000},
    {"fit", OPTION_OUTPUT, AT(fit), "FILE", "write the estimates and their standard errors"},
    {"model", OPTION_CHOICE, AT(model), MODEL_CHOICES, "see below (default: auto)"},
    {"predict", OPTION_CHOICE, AT(predict), "conditional|trend",
     "of a lag model: from all observed rows (the default), or from the covariates alone"},
    {"noise", OPTION_CHOICE, AT(noise), "none|residual",
     "of a lag model: add nothing (the default), or a draw from N(0, sigma2) and no interval"},
    {0}};

const Operation IMPUTE_SPATIAL = {
    .name = "impute-spatial",
    .summary = "Fill the holes in a map from nearby units and covariates, with intervals.",
    .description =
        "The default, auto, averages a Gaussian process on distance with covariates that "
        "bend, a forest and a lag model, by their leave-out errors. Cells such as <10 or 1-9 are "
        "used for what they say, and filled within it. gp is the Gaussian process alone.\n\n"
        "The lag models are a plain regression (ols); with the neighbours' covariates (slx), their "
        "outcome (slm) or their errors (sem); slm and sem with the neighbours' covariates too "
        "(sdm, "
        "sdem); and whichever of these has the least AICc (aicc).\n\n"
        "If the draws are to be a regressor, put that regression's outcome in the formula, or its "
        "slope will be too small.",
    .options = OPTIONS,
    OPTION_DEFAULTS(DEFAULTS),
    .takes = TAKES_STREAM | TAKES_SEED | TAKES_VALUE | TAKES_COUNTS | TAKES_AFTER,
    .run = spatial_impute};
