/* The two baselines: zeros, and straight lines. */
#include "methods/interp/interp.h"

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

static bool run_zero(const Run *run, const void *options, Error *error) {
    (void)options;
    const Imputer imputer = {.name = "zero", .separate = true, .fill = fill_zeros};
    return impute_stream(run, &imputer, error);
}

const Operation IMPUTE_ZERO = {
    .name = "impute-zero",
    .summary = "Fill every gap with 0: the common practice, and the baseline to beat.",
    .description = "A redacted cell becomes 1, the least that it can hold. Unless the values are "
                   "counts, a series with no observed value stays missing.",
    .takes = TAKES_IMPUTER,
    .run = run_zero};

#define AT(field) offsetof(InterpOptions, field)

static const InterpOptions DEFAULTS = {.ends = ENDS_CARRY};

static const Option OPTIONS[] = {
    {"ends", OPTION_CHOICE, AT(ends), "carry|zero|leave",
     "before the first and after the last observed value: repeat it (the default), write 0, or "
     "leave the gap"},
    {"max-gap", OPTION_COUNT, AT(max_gap), "N",
     "leave runs of more than N missing periods unfilled, at the ends too", 1, 1e9},
    {"log", OPTION_FLAG, AT(log), NULL, "draw the line through ln(1 + value)"},
    {0}};

static bool run_interp(const Run *run, const void *options, Error *error) {
    InterpOptions own = *(const InterpOptions *)options;
    const Imputer imputer = {.name = "interp",
                             .state = &own,
                             .separate = true,
                             .check_totals = true,
                             .fill = interp_fill};
    return impute_stream(run, &imputer, error);
}

const Operation IMPUTE_INTERP = {
    .name = "impute-interp",
    .summary = "Fill gaps along a straight line in time between observed values.",
    .description = "A series with no observed value becomes 0 if the values are counts, and "
                   "otherwise stays missing.",
    .options = OPTIONS,
    OPTION_DEFAULTS(DEFAULTS),
    .takes = TAKES_IMPUTER,
    .run = run_interp};
