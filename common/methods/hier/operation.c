#include "methods/hier/hier.h"

typedef struct {
    const Table *context;
    size_t draws;
    double level;
} HierOptions;

#define AT(field) offsetof(HierOptions, field)

static const Option OPTIONS[] = {
    {"context", OPTION_TABLE, AT(context), "FILE",
     "further series to learn from; those also in the input are not read"},
    {"draws", OPTION_COUNT, AT(draws), "M",
     "write M multiple imputations, each a whole copy of the input, instead of the medians", 1,
     100000},
    {"level", OPTION_NUMBER, AT(level), "P",
     "the probability between lower and upper (default 0.9)", 0.01, 0.999},
    {0}};

static const HierOptions DEFAULTS = {.level = DEFAULT_LEVEL};

static bool impute(const Run *run, const void *given, Error *error) {
    const HierOptions *const options = given;
    HierImputer hier = {.level = options->level,
                        .draws =
                            options->draws + (header_find(run->in->header, "draw") != NO_COLUMN)};
    const Imputer imputer = {.name = "hier",
                             .state = &hier,
                             .context = options->context,
                             .level = options->level,
                             .draws = options->draws,
                             .fill = hier_fill,
                             .draw = hier_draw};
    const bool done = impute_stream(run, &imputer, error);
    hier_free(&hier);
    return done;
}

const Operation IMPUTE_HIER = {
    .name = "impute-hier",
    .summary =
        "Fill the gaps of each series from dynamics learned across all series, with intervals.",
    .description = "The model learns by hiding observed cells and predicting them from the "
                   "rest of their series, and from the series that share their first or second "
                   "key column. value is the median of a cell's predictive distribution; lower "
                   "and upper are its quantiles, in draws too. Counts are whole and never "
                   "negative. It takes a gap to be like the cells that were observed: for "
                   "UNHCR's counts, where a gap often means nobody, follow it with reconcile.",
    .options = OPTIONS,
    OPTION_DEFAULTS(DEFAULTS),
    .takes = TAKES_IMPUTER | TAKES_SEED,
    .run = impute};
