/* One group of rows under the default model: from its cells to a fit, and back to its gaps. */
#include "methods/spatial/fill/beside.h"
#include "methods/spatial/fill/fit_table.h"
#include "methods/spatial/fill/notes.h"
#include "methods/spatial/fill/states.h"
#include "methods/spatial/fill/unreported.h"
#include "methods/spatial/outcome/gaps.h"

#include <stdlib.h>

/* A ratio of variances, and the least that the logarithms of counts are taken to have. */
static const double SWAMPING = 25;
static const double LEAST_COUNT_VARIANCE = 0.5;

typedef struct {
    const Job *job;
    size_t index;
    Rows rows;
    Rows unit_rows; /* the first of each unit */
    Timeline line;
    GroupMap whole;
    GroupMap mainland;
    BlendInput input;
    Blend blend;
    Series series;
    Gaps gaps;
    Arena arena;
} Group;

static bool has_time(const Group *group) {
    return group->job->rules.time != NO_COLUMN;
}

static double *gather(Group *group, Rows rows, const double *by_row) {
    double *const values = by_row != NULL ? ARENA_ARRAY(&group->arena, double, rows.count) : NULL;
    for (size_t i = 0; values != NULL && i < rows.count; i++) {
        values[i] = by_row[rows.index[i]];
    }
    return values;
}

static bool find_timeline(Group *group, Error *error) {
    const Placement *const placement = &group->job->placement;
    const Rows rows = group->rows;
    uint32_t *const first = ARENA_ARRAY(&group->arena, uint32_t, rows.count + 1);
    uint32_t *const first_row = ARENA_ARRAY(&group->arena, uint32_t, rows.count);
    uint32_t *const period = ARENA_ARRAY(&group->arena, uint32_t, rows.count);
    double *const time = ARENA_ARRAY(&group->arena, double, rows.count);
    if (group->arena.failed) {
        return error_memory(error);
    }
    size_t units = 0;
    for (uint32_t i = 0; i < rows.count; i++) {
        if (i == 0 || placement->unit[rows.index[i]] != placement->unit[rows.index[i - 1]]) {
            first_row[units] = rows.index[i];
            first[units++] = i;
        }
        period[i] = placement->panel.row_period[rows.index[i]];
        time[i] = placement->panel.times[period[i]];
    }
    first[units] = (uint32_t)rows.count;
    group->line = (Timeline){units,
                             first,
                             period,
                             time,
                             placement->panel.period_count,
                             group->job->unreported == NULL,
                             group->job->usual_step,
                             group->job->reach};
    group->unit_rows = (Rows){first_row, units};
    return true;
}

/* Within a series, a hole in what every row needs is interpolated. */
static bool complete(const Group *group, double *values, size_t column, const char *what,
                     Error *error) {
    if (values == NULL) {
        return true;
    }
    if (has_time(group) && !timeline_interpolate(&group->line, values, NULL, error)) {
        return false;
    }
    for (size_t i = 0; i < group->rows.count; i++) {
        if (isnan(values[i])) {
            return table_error(&group->job->part->table, group->rows.index[i], column, error,
                               "the %s is missing; every row needs it, so fill it first", what);
        }
    }
    return true;
}

static bool read_rows(Group *group, Error *error) {
    const Job *const job = group->job;
    const Plan *const plan = job->plan;
    const Rows rows = group->rows;
    Design design;
    if (!design_build(&job->frame, rows, &group->arena, &design, error)) {
        return false;
    }
    double *const trials = gather(group, rows, job->outcome.trials);
    Outcome outcome = job->outcome;
    outcome.units = rows.count;
    outcome.value = gather(group, rows, outcome.value);
    outcome.least = gather(group, rows, outcome.least);
    outcome.most = gather(group, rows, outcome.most);
    outcome.precision = gather(group, rows, outcome.precision);
    outcome.offset = design.offset;
    outcome.trials = trials;
    group->input = (BlendInput){
        .outcome = outcome,
        .covariates = {rows.count, design.columns, design.x,
                       plan->formula.constant ? 0 : NO_CONSTANT, design.names},
        .choose_form = job->choose_form,
        .process_only = plan->options->model == CHOICE_GP,
        .observer = job->part->alone && job->placement.by.levels == 1 ? plan->run->observer : NULL};
    const size_t of_trials =
        trials != NULL ? header_find(job->part->table.header, plan->options->trials) : NO_COLUMN;
    const bool ok = (!group->arena.failed || error_memory(error)) &&
                    complete(group, design.offset,
                             job->frame.variables[plan->formula.offset].column, "offset", error) &&
                    complete(group, trials, of_trials, "number of trials", error);
    for (size_t i = 0; ok && trials != NULL && i < rows.count; i++) {
        trials[i] = fmax(rint(trials[i]), outcome.value[i]);
    }
    return ok;
}

/* An offset that varies far more than the outcome is on another scale, and would swamp it. */
static bool check_offset(Group *group, Error *error) {
    const Job *const job = group->job;
    const Formula *const formula = &job->plan->formula;
    Outcome bare = group->input.outcome;
    if (bare.offset == NULL || formula->variables[formula->offset].kind != VARIABLE_PLAIN) {
        return true;
    }
    const double own = normal_of(bare.offset, bare.units).variance;
    bare.offset = NULL;
    outcome_set_form(&bare, bare.scale.form.form);
    Sites sites;
    if (!sites_create(&bare, &group->arena, &sites, error)) {
        return false;
    }
    const double least = bare.family == FAMILY_GAUSSIAN ? 0 : LEAST_COUNT_VARIANCE;
    const double outcome = fmax(normal_of(sites.value, bare.units).variance, least);
    const char *const name = formula->variables[formula->offset].column;
    return outcome == 0 || own <= SWAMPING * outcome ||
           error_set(error,
                     "offset(%s) varies far more than the values do; if it is a population, "
                     "write offset(log(%s))",
                     name, name) ||
           job_blame(job, group->index, error);
}

/* Ranges that all reach down to 0 fit the better the lower the level is, without end. */
static bool check_level(const Group *group, Error *error) {
    const Outcome *const outcome = &group->job->outcome;
    bool censored = false;
    for (size_t i = 0; i < group->rows.count; i++) {
        const uint32_t row = group->rows.index[i];
        if (!isnan(outcome->value[row]) ||
            (outcome_is_censored(outcome, row) && outcome_cell(outcome, row).least > 0)) {
            return true;
        }
        censored = censored || outcome_is_censored(outcome, row);
    }
    return !censored || outcome->family == FAMILY_GAUSSIAN || group->job->totals.count > 0 ||
           error_set(error, "every count is suppressed, so nothing tells how large they are; "
                            "give --totals, or fill them together with units that have counts") ||
           job_blame(group->job, group->index, error);
}

static bool find_places(Group *group, Error *error) {
    const Job *const job = group->job;
    const Rows rows = group->unit_rows;
    const double *const x = gather(group, rows, job->coordinate[0]);
    const double *const y = gather(group, rows, job->coordinate[1]);
    Place *const places = ARENA_ARRAY(&group->arena, Place, rows.count);
    if (group->arena.failed) {
        return error_memory(error);
    }
    for (size_t i = 0; i < rows.count; i++) {
        if (isnan(x[i] + y[i]) && job->rules.coords.count > 0) {
            return table_error(&job->part->table, rows.index[i],
                               job->rules.coords.index[!isnan(x[i])], error,
                               "the coordinate is missing; every unit needs its place");
        }
        if (isnan(x[i] + y[i])) {
            return table_error(&job->part->table, rows.index[i], job->rules.unit.index[0], error,
                               "this unit has no shape on the map; remove its row, and give "
                               "--absent drop");
        }
    }
    places_from_coordinates(x, y, rows.count, job->rules.degrees, places);
    group->input.geography.places = places;
    return true;
}

static bool find_states(Group *group, Error *error) {
    const Outcome *const outcome = &group->input.outcome;
    bool *const blank = ARENA_ARRAY(&group->arena, bool, group->unit_rows.count);
    if (blank == NULL) {
        return error_memory(error);
    }
    for (size_t unit = 0, cell = 0; unit < group->unit_rows.count; unit++) {
        blank[unit] = true;
        for (; cell < (has_time(group) ? group->line.first[unit + 1] : unit + 1); cell++) {
            blank[unit] &= isnan(outcome->value[cell]) && !outcome_is_censored(outcome, cell);
        }
    }
    return states_find(&group->job->part->table, group->unit_rows, blank, &group->arena,
                       &group->input.geography.states, error);
}

static bool find_geography(Group *group, Error *error) {
    const Job *const job = group->job;
    Geography *const geography = &group->input.geography;
    if (job->plan->options->weights != NULL &&
        !job_find_maps(job, group->unit_rows, &group->arena, &group->whole, &group->mainland,
                       &geography->mainland_units, error)) {
        return false;
    }
    geography->map = group->whole.map;
    geography->mainland = group->mainland.map;
    return (job->coordinate[0] == NULL || find_places(group, error)) &&
           (job->unreported != NULL || find_states(group, error));
}

/* The gaps of each total in turn, and then those of none. */
static bool list_gaps(Group *group, const Forecasts *forecasts, Error *error) {
    const Job *const job = group->job;
    const GapTotals *const totals = &job->totals;
    uint32_t *const total = ARENA_ARRAY(&group->arena, uint32_t, group->rows.count);
    KnownSum *const sums = ARENA_ARRAY(&group->arena, KnownSum, totals->count);
    if (group->arena.failed) {
        return error_memory(error);
    }
    for (size_t i = 0; i < group->rows.count; i++) {
        const uint32_t row = group->rows.index[i];
        const bool summed = totals->count > 0 && totals->of_row[row] != NO_LEVEL;
        const bool due = job_is_gap(job, row) && !isnan(forecasts->cavity[i].mean);
        total[i] = summed ? totals->of_row[row] : (uint32_t)totals->count;
        total[i] = due ? total[i] : NO_LEVEL;
    }
    Grouping by_total;
    if (!grouping_build(total, group->rows.count, totals->count + 1, &group->arena, &by_total,
                        error)) {
        return false;
    }
    size_t used = 0;
    for (size_t k = 0; k < totals->count; k++) {
        sums[used] = (KnownSum){by_total.first[k], by_total.first[k + 1], totals->rest[k]};
        used += sums[used].end > sums[used].first;
    }
    group->gaps = (Gaps){forecasts, by_total.first[totals->count + 1], by_total.member, sums, used};
    return gaps_prepare(&group->gaps, &group->arena, error);
}

/* `drawn` is by gap, or NULL. */
static bool fill_covariates(const Group *group, size_t draw, const double *drawn, Error *error) {
    if (!beside_has_holes(group->job, group->rows)) {
        return true;
    }
    const Gaps *const gaps = &group->gaps;
    Beside beside = {group->job,
                     group->index,
                     group->input.geography,
                     has_time(group) ? &group->line : NULL,
                     *gaps->forecasts->outcome,
                     draw};
    double *const values = malloc(group->rows.count * sizeof *values);
    if (values == NULL) {
        return error_memory(error);
    }
    beside.outcome.value = memcpy(values, beside.outcome.value, group->rows.count * sizeof *values);
    for (size_t gap = 0; drawn != NULL && gap < gaps->count; gap++) {
        values[gaps->unit[gap]] = drawn[gap];
    }
    const bool ok = beside_fill(&beside, error);
    free(values);
    return ok;
}

static bool fill_gaps(Group *group, GroupResult *result, Error *error) {
    const Job *const job = group->job;
    const Gaps *const gaps = &group->gaps;
    double *const values = ARENA_ARRAY(&group->arena, double, gaps->count);
    Range *const intervals = ARENA_ARRAY(&group->arena, Range, gaps->count);
    bool ok = !group->arena.failed || error_memory(error);
    unreported_fill(job, group->index, result);
    for (size_t draw = 0; ok && draw < job->draws; draw++) {
        Random random = job_random(job, group->index, draw, job_column_key(job));
        ok = gaps_draw(gaps, &random, values, error) && fill_covariates(group, draw, values, error);
        for (size_t gap = 0; ok && gap < gaps->count; gap++) {
            const uint32_t row = group->rows.index[gaps->unit[gap]];
            result->draws[draw * result->gaps + job->slot[row]] = values[gap];
        }
    }
    if (job->draws > 0) {
        return ok;
    }
    ok = ok && gaps_summarise(gaps, job->plan->options->level, values, intervals, error);
    for (size_t gap = 0; ok && gap < gaps->count; gap++) {
        const uint32_t row = group->rows.index[gaps->unit[gap]];
        job->fill.status[row] = "spatial";
        job->fill.value[row] = values[gap];
        job->fill.lower[row] = intervals[gap].least;
        job->fill.upper[row] = intervals[gap].most;
    }
    return ok && fill_covariates(group, 0, NULL, error);
}

static bool fit_series(Group *group, GroupResult *result, Error *error) {
    if (!series_fit(&group->input, &group->line, &group->series, error)) {
        return job_blame(group->job, group->index, error);
    }
    notes_tell_scale(&group->series.input.outcome, &result->told);
    if (group->job->plan->options->fit != NULL) {
        fit_table_add_series(&group->series, &result->fit);
    }
    return list_gaps(group, &group->series.forecasts, error);
}

static bool fit_blend(Group *group, GroupResult *result, Error *error) {
    Blend *const blend = &group->blend;
    if (!blend_fit(&group->input, blend, error)) {
        return job_blame(group->job, group->index, error);
    }
    if (group->job->part->index == 0) {
        notes_tell_blend(blend, &result->told);
    }
    return (group->job->plan->options->fit == NULL ||
            fit_table_add_blend(blend, &result->fit, error)) &&
           list_gaps(group, &blend->forecasts, error);
}

bool group_fill_default(const Job *job, size_t index, GroupResult *result, Error *error) {
    const Rows rows = job_rows(job, index);
    Group group = {.job = job, .index = index, .rows = rows, .unit_rows = rows};
    const bool ok = (!has_time(&group) || find_timeline(&group, error)) &&
                    check_level(&group, error) && read_rows(&group, error) &&
                    check_offset(&group, error) && find_geography(&group, error) &&
                    (has_time(&group) ? fit_series : fit_blend)(&group, result, error) &&
                    fill_gaps(&group, result, error);
    series_free(&group.series);
    blend_free(&group.blend);
    prepared_free(group.whole.own);
    prepared_free(group.mainland.own);
    arena_free(&group.arena);
    return ok;
}
