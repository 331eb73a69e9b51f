#include "methods/spatial/fill/job.h"

#include "frame/column.h"
#include "methods/spatial/fill/beside.h"
#include "methods/spatial/fill/unreported.h"

enum { LARGEST_SUPPRESSED = 50 };

static bool is_count(double value) {
    return isnan(value) || (value >= 0 && value == floor(value));
}

static bool find_range(Job *job, Error *error) {
    const Cells *const cells = &job->placement.cells;
    const Transform transform = job->plan->transform;
    job->reported = (Range){INFINITY, -INFINITY};
    for (size_t row = 0; row < cells->table->rows; row++) {
        const double value = job->outcome.value[row];
        if (!transform_allows(transform, isnan(value) ? 0 : value)) {
            return table_error(cells->table, row, cells->columns.value, error,
                               "%g is out of range: --transform %s", value,
                               transform == TRANSFORM_LOG ? "log takes no negative value"
                                                          : "logit takes fractions or percentages");
        }
        job->reported.least = value < job->reported.least ? value : job->reported.least;
        job->reported.most = value > job->reported.most ? value : job->reported.most;
    }
    /* Over all groups, since the percentages of one may all be below 1. */
    job->top = scale_top(job->reported.most);
    return true;
}

/* Only reported values are observations: one that was filled before is a hole that stays. */
static bool read_values(Job *job, Error *error) {
    const Cells *const cells = &job->placement.cells;
    const size_t rows = cells->table->rows;
    double *const value = ARENA_ARRAY(&job->part->table.arena, double, 3 * rows);
    if (value == NULL) {
        return error_memory(error);
    }
    double *const least = value + rows;
    double *const most = least + rows;
    job->outcome = (Outcome){.units = rows, .family = job->plan->family, .value = value};
    for (size_t row = 0; row < rows; row++) {
        value[row] = cells->kind[row] == CELL_REPORTED ? cells->value[row] : NAN;
        const bool censored = job_is_gap(job, row) && cells_is_censored(cells, row);
        if (censored && job->plan->named) {
            return table_error(cells->table, row, cells->columns.value, error,
                               "a lag model cannot use a range; leave out --model");
        }
        const bool ranged = censored || (job_is_gap(job, row) && cells->redacted[row]);
        const Range range = ranged ? cells_range(cells, row) : RANGE_ALL;
        least[row] = range.least;
        most[row] = range.most;
        if (ranged) {
            job->outcome.least = least;
            job->outcome.most = most;
        }
    }
    return frame_read_covariates(&job->plan->formula, cells->table, value, &job->part->table.arena,
                                 &job->frame, error);
}

/* Whole numbers, of which the small ones are suppressed. */
static bool are_small_counts(const Job *job) {
    const Cells *const cells = &job->placement.cells;
    bool suppressed = false;
    for (size_t row = 0; cells->least != NULL && row < job->outcome.units; row++) {
        if (!is_count(job->outcome.value[row])) {
            return false;
        }
        suppressed |= cells_is_censored(cells, row) && cells->most[row] >= 1 &&
                      cells->most[row] < LARGEST_SUPPRESSED && is_count(cells->most[row]);
    }
    return suppressed;
}

static void settle_family(Job *job) {
    const Plan *const plan = job->plan;
    if (plan->options->family == FAMILY_UNSTATED && plan->family == FAMILY_GAUSSIAN &&
        plan->transform != TRANSFORM_LOGIT && plan->options->precision == NULL &&
        plan->formula.offset == 0 && are_small_counts(job)) {
        job->outcome.family = FAMILY_POISSON;
    }
}

/* Each two values of a series that follow on each other. */
typedef struct {
    ValuePair *pair;
    size_t count;
} TimeSteps;

static bool list_steps(const Job *job, TimeSteps *steps, Error *error) {
    const Placement *const placement = &job->placement;
    const double *const value = job->outcome.value;
    const size_t rows =
        job->rules.time != NO_COLUMN ? placement->rows.first[placement->by.levels] : 0;
    *steps = (TimeSteps){ARENA_ARRAY(&job->part->table.arena, ValuePair, rows), 0};
    for (size_t i = 1; steps->pair != NULL && i < rows; i++) {
        const ValuePair pair = {placement->rows.member[i - 1], placement->rows.member[i]};
        const uint32_t *const series = placement->panel.unit.level;
        steps->pair[steps->count] = pair;
        steps->count += series[pair.first] == series[pair.second] &&
                        !isnan(value[pair.first] + value[pair.second]);
    }
    return steps->pair != NULL || error_memory(error);
}

static bool find_domain(Job *job, TimeSteps steps, Error *error) {
    const Plan *const plan = job->plan;
    const Cells *const cells = &job->placement.cells;
    Outcome *const outcome = &job->outcome;
    settle_family(job);
    const bool counted = outcome->family != FAMILY_GAUSSIAN;
    const Observations seen = {outcome->value,
                               outcome->least,
                               outcome->most,
                               outcome->units,
                               counted || cells->columns.counts,
                               plan->bounds,
                               cells->table->header->names[cells->columns.value],
                               steps.pair,
                               steps.count};
    const size_t outside = domain_first_outside(&seen);
    if (outside < outcome->units) {
        return table_error(cells->table, outside, cells->columns.value, error,
                           DOMAIN_OUTSIDE_MESSAGE,
                           TEXT_ARGS(table_field(cells->table, outside, cells->columns.value)),
                           plan->bounds.range.least, plan->bounds.range.most);
    }
    Domain *const domain = &outcome->domain;
    *domain = domain_find(&seen);
    domain->whole |= counted;
    outcome->may_be_percent = !seen.counts && !plan->bounds.given && job->rules.time == NO_COLUMN &&
                              plan->options->totals == NULL && outcome->least == NULL &&
                              outcome->units >= LEAST_FOR_RANGE && job->reported.least >= 0 &&
                              job->reported.most <= 100;
    if (counted || plan->transform != TRANSFORM_NONE) {
        domain->range.least = fmax(domain->range.least, 0);
    }
    if (plan->transform == TRANSFORM_LOGIT) {
        domain->range.most = fmin(domain->range.most, job->top);
        outcome->scale.form.form = FORM_LOGIT;
    } else if (plan->transform == TRANSFORM_LOG) {
        outcome->scale.form.form = FORM_LOG;
    }
    return true;
}

/* Leaves `*values` NULL if there is no name. */
static bool read_column(const Job *job, const char *name, size_t *column, const double **values,
                        Error *error) {
    Table *const table = &job->part->table;
    if (name == NULL) {
        return true;
    }
    if (!header_require(table->header, name, column, error)) {
        return false;
    }
    *values = table_number_array(table, *column, NULL, &table->arena, error);
    return *values != NULL;
}

static bool read_precision(Job *job, Error *error) {
    size_t column = NO_COLUMN;
    Outcome *const outcome = &job->outcome;
    if (!read_column(job, job->plan->options->precision, &column, &outcome->precision, error)) {
        return false;
    }
    for (size_t row = 0; outcome->precision != NULL && row < outcome->units; row++) {
        if (outcome->precision[row] <= 0) {
            return table_error(&job->part->table, row, column, error,
                               "a precision must be above 0; leave it empty if it is not known");
        }
    }
    return true;
}

static bool read_counts(Job *job, Error *error) {
    const Table *const table = &job->part->table;
    Outcome *const outcome = &job->outcome;
    size_t column = NO_COLUMN;
    if (!read_column(job, job->plan->options->trials, &column, &outcome->trials, error)) {
        return false;
    }
    for (size_t row = 0; outcome->family != FAMILY_GAUSSIAN && row < outcome->units; row++) {
        const double value = outcome->value[row];
        if (value < 0) {
            return table_error(table, row, job->rules.cells.value, error,
                               "%g is no count; if it is a code, write the range that it stands "
                               "for, such as <10, or leave the cell empty",
                               value);
        }
        if (!is_count(value)) {
            return table_error(table, row, job->rules.cells.value, error,
                               "%g is no count, as --family poisson and binomial need; for a rate, "
                               "give its population as --precision, with no offset() or --trials",
                               value);
        }
        const double trials = outcome->trials != NULL ? outcome->trials[row] : NAN;
        if (!is_count(trials) || value > trials || outcome_cell(outcome, row).least > trials) {
            return table_error(table, row, column, error,
                               "the trials must be a whole number, and no fewer than the count");
        }
    }
    return true;
}

static bool read_coordinates(Job *job, Error *error) {
    Table *const table = &job->part->table;
    const Plan *const plan = job->plan;
    const double ends[] = {360, 90};
    for (size_t axis = 0; axis < job->rules.coords.count; axis++) {
        const size_t column = job->rules.coords.index[axis];
        job->coordinate[axis] = table_number_array(table, column, NULL, &table->arena, error);
        if (job->coordinate[axis] == NULL) {
            return false;
        }
        for (size_t row = 0; job->rules.degrees && row < table->rows; row++) {
            if (fabs(job->coordinate[axis][row]) > ends[axis]) {
                return table_error(
                    table, row, column, error,
                    "this is no %s in degrees; if it is projected, rename the column",
                    axis == 0 ? "longitude" : "latitude");
            }
        }
    }
    for (size_t axis = 0; plan->centroid[0] != NULL && axis < 2; axis++) {
        job->coordinate[axis] = ARENA_ARRAY(&table->arena, double, table->rows);
        for (size_t row = 0; !table->arena.failed && row < table->rows; row++) {
            const uint32_t unit = job->placement.unit[row];
            job->coordinate[axis][row] =
                unit < plan->map.weights.units ? plan->centroid[axis][unit] : NAN;
        }
    }
    return !table->arena.failed || error_memory(error);
}

/* With a time, all maps share one scale, since a map of a few short series cannot choose its own.
   On the log or logit scale they share the size of their steps, too. */
static void choose_scale(Job *job, TimeSteps steps) {
    const Plan *const plan = job->plan;
    const Placement *const placement = &job->placement;
    Outcome *const outcome = &job->outcome;
    job->choose_form = outcome->family == FAMILY_GAUSSIAN && plan->transform == TRANSFORM_NONE &&
                       plan->formula.offset == 0;
    if (job->rules.time == NO_COLUMN || outcome->family != FAMILY_GAUSSIAN) {
        return;
    }
    const ValuePair *const pairs = steps.pair;
    const size_t count = steps.count;
    const Transformation scale =
        job->choose_form
            ? transformation_choose(&outcome->domain, outcome->value, outcome->units, pairs, count)
            : transformation_of(outcome->scale.form.form, &outcome->domain, outcome->value,
                                outcome->units);
    outcome->scale.form = scale;
    const Panel *const panel = &placement->panel;
    for (const ValuePair *pair = pairs; scale.form >= FORM_LOG && pair < pairs + count; pair++) {
        const double step = transformation_apply(&scale, outcome->value[pair->second]) -
                            transformation_apply(&scale, outcome->value[pair->first]);
        const double time = panel->times[panel->row_period[pair->second]] -
                            panel->times[panel->row_period[pair->first]];
        job->usual_step += step * step / time / (double)count;
    }
}

/* A lone map has only its own pairs to go by, and what covariates or an offset explain is no part
   of a gap's error. */
static bool measure_reach(Job *job, Error *error) {
    const Placement *const placement = &job->placement;
    if (!(job->usual_step > 0) || placement->by.levels < 2 ||
        job->plan->formula.variable_count > 1) {
        return true;
    }
    const Listing listing = {placement->rows.first[placement->by.levels], placement->rows.member,
                             placement->panel.unit.level};
    job->reach = reach_measure(&job->outcome, listing, &job->part->table.arena, error);
    return job->reach != NULL;
}

static bool read_for_default(Job *job, Error *error) {
    TimeSteps steps;
    if (!read_counts(job, error) || !list_steps(job, &steps, error) ||
        !find_domain(job, steps, error) || !read_precision(job, error) ||
        !read_coordinates(job, error)) {
        return false;
    }
    choose_scale(job, steps);
    return measure_reach(job, error) && beside_read(job, error) && unreported_read(job, error) &&
           (job->plan->options->totals == NULL || job_read_totals(job, error));
}

bool job_read(Job *job, Error *error) {
    Table *const table = &job->part->table;
    job->slot = ARENA_ARRAY(&table->arena, uint32_t, table->rows);
    if (!fill_create(table->rows, plan_has_intervals(job->plan, job->draws), &table->arena,
                     &job->fill, error) ||
        !read_values(job, error) || !find_range(job, error)) {
        return false;
    }
    job->fill.level = job->fill.lower != NULL ? job->plan->options->level : 0;
    return job->plan->named || read_for_default(job, error);
}

Random job_random(const Job *job, size_t group, size_t draw, uint64_t series) {
    const bool own_draws = job->draws > 0 && job->rules.cells.draw == NO_COLUMN;
    return random_start(job->plan->run->seed, "impute-spatial", job->part->replicate,
                        own_draws ? draw + 1 : job->part->draw,
                        factor_hash(&job->placement.by, group) ^ series);
}

bool job_blame(const Job *job, size_t group, Error *error) {
    placement_blame(&job->placement, group, error);
    if (job->rules.cells.replicate != NO_COLUMN) {
        error_prefix(error, "replicate %llu", (unsigned long long)job->part->replicate);
    }
    error_prefix(error, "%s", job->part->table.header->source);
    return false;
}

static bool find_map(const Job *job, Arena *arena, GroupMap *found, Error *error) {
    uint32_t *const units = ARENA_ARRAY(arena, uint32_t, found->rows.count);
    if (units == NULL) {
        return error_memory(error);
    }
    for (size_t i = 0; i < found->rows.count; i++) {
        units[i] = job->placement.unit[found->rows.index[i]];
    }
    return atlas_find(&job->plan->atlas, units, found->rows.count, &found->map, &found->own, error);
}

bool job_find_maps(const Job *job, Rows rows, Arena *arena, GroupMap *whole, GroupMap *mainland,
                   const uint32_t **places, Error *error) {
    whole->rows = rows;
    if (!find_map(job, arena, whole, error) || mainland == NULL) {
        return whole->map != NULL;
    }
    uint32_t *const linked = ARENA_ARRAY(arena, uint32_t, 2 * rows.count);
    if (linked == NULL) {
        return error_memory(error);
    }
    size_t count = 0;
    for (uint32_t i = 0; i < rows.count; i++) {
        linked[count] = rows.index[i];
        linked[rows.count + count] = i;
        count += !weights_is_island(&whole->map->weights, i) ||
                 !weights_is_island(&whole->map->transpose, i);
    }
    *places = linked + rows.count;
    *mainland = (GroupMap){{linked, count}, count == rows.count ? whole->map : NULL};
    return count == 0 || count == rows.count || find_map(job, arena, mainland, error);
}
