#include "methods/hier/hier.h"
#include "methods/hier/imputer.h"

typedef struct {
    const Table *context;
    size_t draws;
    double level;
    const char *bounds;
    size_t season;
    int without;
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
    {"bounds", OPTION_STRING, AT(bounds), "LOW:HIGH|none",
     "the range of the values, of which either end may be left out (default: what the data show)"},
    {"season", OPTION_COUNT, AT(season), "N",
     "the periods in a cycle, or 1 for none (default: 12 for months, 4 for quarters, 52 for "
     "weeks, 7 for days)",
     1, 366},
    /* In the order of the WITHOUT_ bits. */
    {"without", OPTION_CHOICE, AT(without),
     "nothing|history|peers|elsewhere|arrivals|damping|ceilings|network|checks|absence",
     "leave out one part of the model, to see what it is worth (default nothing)"},
    {0}};

static const HierOptions DEFAULTS = {.level = DEFAULT_LEVEL};

static bool impute(const Run *run, const void *given, Error *error) {
    const HierOptions *const options = given;
    HierImputer hier = {options->level,
                        {.season = options->season, .without = (1U << options->without) >> 1}};
    const Imputer imputer = {.name = "hier",
                             .state = &hier,
                             .context = options->context,
                             .level = options->level,
                             .draws = options->draws,
                             .fill = hier_fill,
                             .draw = hier_draw};
    const bool done = bounds_parse(options->bounds, &hier.settings.bounds, error) &&
                      impute_stream(run, &imputer, error);
    hier_prior_free(hier.prior);
    return done;
}

const Operation IMPUTE_HIER = {
    .name = "impute-hier",
    .summary =
        "Fill the gaps of each series from dynamics learned across all series, with intervals.",
    .description =
        "The model learns by hiding observed cells and predicting them from the rest of their "
        "series, and from the series that share their first or second key column. For counts by "
        "host and origin it also reads the column arrivals, if there is one. value is the median "
        "of a cell's predictive distribution, and does not depend on the seed; lower and upper "
        "are its quantiles, in draws too. All three keep to the kind of the values: counts, "
        "shares, 0 and 1, or a short scale. In UNHCR's counts it also weighs whether a pair "
        "had anybody at all. To weigh them against their hosts' totals, follow it with reconcile.",
    .options = OPTIONS,
    OPTION_DEFAULTS(DEFAULTS),
    .takes = TAKES_IMPUTER | TAKES_SEED,
    .run = impute};
