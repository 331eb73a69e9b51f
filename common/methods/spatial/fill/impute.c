#include "methods/spatial/fill/beside.h"
#include "methods/spatial/fill/fit_table.h"
#include "methods/spatial/fill/notes.h"
#include "panel/status.h"

#include <stdlib.h>

typedef struct {
    Plan plan;
    SpatialNotes notes;
} Imputation;

/* One of several maps through time may have no value at all. Its gaps then stay. */
static bool is_left_empty(const Job *job, Rows rows) {
    bool empty = job->rules.time != NO_COLUMN && job->placement.by.levels > 1 &&
                 job->unreported == NULL && job->totals.count == 0;
    for (size_t i = 0; empty && i < rows.count; i++) {
        empty = isnan(job->outcome.value[rows.index[i]]) &&
                !outcome_is_censored(&job->outcome, rows.index[i]);
    }
    return empty;
}

static bool impute_group(const Job *job, size_t group, GroupResult *result, Error *error) {
    const Rows rows = job_rows(job, group);
    for (size_t i = 0; i < rows.count; i++) {
        job->slot[rows.index[i]] = (uint32_t)result->gaps;
        result->gaps += job_is_gap(job, rows.index[i]);
    }
    const bool reports = job->plan->options->fit != NULL;
    if (rows.count == 0 || (result->gaps == 0 && !reports && !beside_has_holes(job, rows))) {
        return true;
    }
    if (is_left_empty(job, rows)) {
        return true;
    }
    result->fitted = true;
    result->draws = calloc(result->gaps * job->draws + 1, sizeof *result->draws);
    return (result->draws != NULL || error_memory(error)) &&
           (!reports || table_start_named(&result->fit, FIT_COLUMNS, error)) &&
           (job->plan->named ? group_fill_named : group_fill_default)(job, group, result, error);
}

/* Reports the first group's failure, whichever thread meets it and when. */
static bool impute_groups(const Job *job, GroupResult *results, Error *error) {
    const size_t groups = job->placement.by.levels;
    const bool spread = groups > 1 && job->part->alone;
    const Observer *const observer = spread ? job->plan->run->observer : NULL;
    _Atomic size_t failed = groups;
    _Atomic size_t done = 0;
#pragma omp parallel for schedule(dynamic) if (spread)
    for (size_t group = 0; group < groups; group++) {
        Error own;
        if (group < failed &&
            !(impute_group(job, group, &results[group], &own) &&
              (observer_progress(observer, "groups", ++done, groups) || error_cancelled(&own)))) {
#pragma omp critical(spatial_impute)
            if (group < failed) {
                failed = group;
                *error = own;
            }
        }
    }
    return failed == groups;
}

static void take_draw(const Job *job, const GroupResult *results, size_t draw) {
    for (size_t row = 0; row < job->part->table.rows; row++) {
        const GroupResult *const result = &results[job->placement.by.level[row]];
        if (job_is_gap(job, row) && result->fitted) {
            job->fill.status[row] = "spatial";
            job->fill.value[row] = result->draws[draw * result->gaps + job->slot[row]];
        }
    }
}

static bool write_draws(const Job *job, const GroupResult *results, const Table *filled,
                        Error *error) {
    bool ok = table_check(filled, error);
    for (size_t draw = 0; ok && draw < job->draws; draw++) {
        Table out;
        ok = table_view(filled, &out, error);
        if (ok) {
            take_draw(job, results, draw);
            fill_values(&job->placement.cells, &job->fill, &out);
            beside_take_draw(job, draw, &out);
            fill_label(&out, out.columns, "draw", draw + 1);
        }
        ok = ok && part_write(job->part, &out, error);
        table_free(&out);
    }
    return ok;
}

/* Once a part has written rows itself, it is its turn at --fit too. */
static bool write_results(const Job *job, const GroupResult *results, Error *error) {
    Output *const fit = job->plan->options->fit;
    const bool adds_draws = job->draws > 0 && job->rules.cells.draw == NO_COLUMN;
    if (job->draws > 0) {
        take_draw(job, results, 0);
    }
    Table own = {0};
    Table *const filled = adds_draws || fit != NULL ? &own : &job->part->result;
    bool ok = table_view(&job->part->table, filled, error) &&
              fill_apply(&job->placement.cells, &job->fill, filled, error) &&
              beside_apply(job, filled, error);
    if (ok && filled == &own) {
        ok = adds_draws ? write_draws(job, results, filled, error)
                        : part_write(job->part, filled, error);
    }
    table_free(&own);
    return ok && (fit == NULL || fit_table_write(job, results, fit, error));
}

/* Each draw of a stream is filled with one draw, lest a guess pass for known. */
static bool count_draws(Job *job, Error *error) {
    const size_t asked = job->plan->options->draws;
    job->draws = job->rules.cells.draw != NO_COLUMN ? 1 : asked;
    return asked == 0 || job->rules.cells.draw != NO_COLUMN ||
           status_check_unfilled(&job->part->table, error);
}

static bool work(void *state, Part *part, Error *error) {
    Imputation *const imputation = state;
    Table *const table = &part->table;
    Job job = {.plan = &imputation->plan, .part = part};
    if (!status_set_aside(table, job.plan->run->after, error) ||
        !placement_rules_find(job.plan, table, &job.rules, error) ||
        !placement_build(&job.rules, table, &job.placement, error) ||
        !status_check(&job.placement.cells, error) || !count_draws(&job, error) ||
        !job_read(&job, error)) {
        return false;
    }
    GroupResult *const results = ARENA_ARRAY(&table->arena, GroupResult, job.placement.by.levels);
    if (results == NULL) {
        return error_memory(error);
    }
    const bool ok = impute_groups(&job, results, error) && write_results(&job, results, error);
    if (ok) {
#pragma omp critical(spatial_impute)
        notes_add(&imputation->notes, &job, results);
    }
    for (size_t group = 0; group < job.placement.by.levels; group++) {
        free(results[group].draws);
        buffer_free(&results[group].omitted);
        buffer_free(&results[group].told);
        table_free(&results[group].fit);
    }
    return ok;
}

bool spatial_impute(const Run *run, const void *options, Error *error) {
    static const Steps steps = {.work = work};
    Imputation imputation = {0};
    const bool ok = plan_make(run, options, &imputation.plan, error) &&
                    parts_filter(run, &steps, &imputation, error);
    if (ok) {
        notes_report(&imputation.notes, &imputation.plan);
    }
    buffer_free(&imputation.notes.omitted);
    buffer_free(&imputation.notes.told);
    plan_free(&imputation.plan);
    return ok;
}
