#include "panel/impute.h"

#include "call/parts.h"
#include "panel/absent.h"
#include "panel/excess.h"
#include "panel/overlap.h"
#include "panel/status.h"

#define MEDIAN_COLUMN "median"

typedef struct {
    const Run *run;
    const Imputer *imputer;
    Table context_table; /* a view, whose arena also serves `prepare` */
    Panel context;
    /* Of the first part. */
    size_t unobserved; /* series that stay missing for want of a value */
    size_t absent;
    Excess excess;
} Imputation;

static bool find_columns(const Run *run, ColumnNames names, Table *table, PanelColumns *columns,
                         Error *error) {
    return status_set_aside(table, run->after, error) &&
           panel_columns_find(table->header, &names, &table->arena, columns, error);
}

static bool read_context(Imputation *imputation, const Header *input, Error *error) {
    Table *const table = &imputation->context_table;
    ColumnNames names = imputation->run->columns;
    /* Series in time have no use for a context without it. */
    if (names.time == NULL && header_find(input, "year") != NO_COLUMN) {
        names.time = "year";
    }
    if (names.value == NULL && imputation->run->after == NULL) {
        names.value = input->status_of;
    }
    PanelColumns columns;
    return table_view(imputation->imputer->context, table, error) &&
           find_columns(imputation->run, names, table, &columns, error) &&
           panel_build(table, &columns, &table->arena, &imputation->context, error) &&
           status_check(&imputation->context.cells, error);
}

static bool begin(void *state, const Header *input, Error *error) {
    Imputation *const imputation = state;
    const Imputer *const imputer = imputation->imputer;
    const bool has_context = imputer->context != NULL;
    return (!has_context || read_context(imputation, input, error)) &&
           (imputer->prepare == NULL ||
            imputer->prepare(imputer->state, has_context ? &imputation->context : NULL,
                             &imputation->context_table.arena, error));
}

static bool join_context(const Panel *context, ImputeJob *job, Error *error) {
    bool *const shadowed = ARENA_ARRAY(job->arena, bool, context->series_count);
    const TimeUnit unit = job->panel->time.unit;
    if (!time_units_agree(context->time.unit, unit)) {
        return error_set(error, "%s: its times are %s, but the input's are %s",
                         context->cells.table->header->source, time_unit_name(context->time.unit),
                         time_unit_name(unit));
    }
    job->context = context;
    job->shadowed = shadowed;
    return overlap_mark(&job->panel->unit, &context->unit, job->arena, shadowed, error);
}

/* Gives 0 to counts that were never observed, unless that would need an interval, and counts the
   other series that were not. */
static size_t settle_unobserved(const char *method, ImputeJob *job) {
    const Panel *const panel = job->panel;
    size_t left = 0;
    for (size_t series = 0; series < panel->series_count; series++) {
        if (panel->has_value[series]) {
            continue;
        }
        bool open = false;
        for (size_t cell = panel->first[series]; cell < panel->first[series + 1]; cell++) {
            const size_t row = panel->row[cell];
            if (job->fill.status[row] != NULL || !panel_is_gap(panel, cell)) {
                continue;
            }
            open = !panel->cells.columns.counts || job->fill.lower != NULL;
            impute_cell(job, cell, open ? NAN : 0, method);
        }
        left += open;
    }
    return left;
}

static bool fill_job(const Imputer *imputer, ImputeJob *job, size_t *unobserved, Error *error) {
    if (!imputer->fill(imputer->state, job, error)) {
        return false;
    }
    *unobserved += settle_unobserved(
        imputer->unobserved_status != NULL ? imputer->unobserved_status : imputer->name, job);
    return true;
}

/* A piece of the panel at a time, which spares the memory for all its cells. */
static bool fill_pieces(const Imputer *imputer, const ImputeJob *whole, size_t *unobserved,
                        Error *error) {
    bool ok = true;
    for (size_t next = 0; ok && next < whole->panel->cells.table->rows;) {
        Arena arena = {0};
        Panel piece;
        ImputeJob job = *whole;
        job.panel = &piece;
        job.arena = &arena;
        ok = panel_list_piece(whole->panel, &next, &arena, &piece, error) &&
             fill_job(imputer, &job, unobserved, error);
        arena_free(&arena);
    }
    return ok;
}

/* `reconcile` needs a cell's point value beside its draws. */
static bool keep_medians(const ImputeJob *job, const double **median, Error *error) {
    const Table *const table = job->panel->cells.table;
    if (panel_host_part(table->header, job->panel->unit.columns) == NO_COLUMN) {
        return true;
    }
    if (header_find(table->header, MEDIAN_COLUMN) != NO_COLUMN) {
        return job->panel->cells.columns.draw != NO_COLUMN ||
               error_usage(error, "%s: draws come with a column 'median'; rename the table's own",
                           table->header->source);
    }
    double *const copy = ARENA_ARRAY(job->arena, double, table->rows);
    *median = copy != NULL ? memcpy(copy, job->fill.value, table->rows * sizeof *copy) : NULL;
    return copy != NULL || error_memory(error);
}

static bool write_draws(const Imputer *imputer, ImputeJob *job, Part *part, Error *error) {
    const Cells *const cells = &job->panel->cells;
    const bool has_draws = cells->columns.draw != NO_COLUMN;
    const double *median = NULL;
    bool ok = keep_medians(job, &median, error);
    /* The draws differ in their values alone. */
    Table shared = {0};
    ok = ok && table_view(&part->table, &shared, error) &&
         fill_apply(cells, &job->fill, &shared, error);
    if (ok && median != NULL) {
        fill_column(&job->fill, median, MEDIAN_COLUMN, &shared);
    }
    for (uint64_t draw = 1; ok && draw <= job->draws; draw++) {
        Table out = {0};
        ok = imputer->draw(imputer->state, job, has_draws ? part->draw : draw, error) &&
             table_check(&shared, error) && table_view(&shared, &out, error);
        if (ok) {
            fill_values(cells, &job->fill, &out);
        }
        if (ok && !has_draws) {
            fill_label(&out, out.columns, "draw", draw);
        }
        ok =
            ok && part_write(part, &out, error) &&
            (observer_progress(job->observer, "draws", draw, job->draws) || error_cancelled(error));
        table_free(&out);
    }
    table_free(&shared);
    return ok;
}

/* In a stream of draws, a method that has none would put one guess into all of them. */
static bool check_no_guess(const Imputer *imputer, const ImputeJob *job, Error *error) {
    const Cells *const cells = &job->panel->cells;
    for (size_t row = 0; cells->columns.draw != NO_COLUMN && row < cells->table->rows; row++) {
        if (job->fill.status[row] != NULL) {
            return table_error(cells->table, row, cells->columns.value, error,
                               "%s would put one guess into every draw, as if it were known; fill "
                               "this gap with a method that makes draws",
                               imputer->name);
        }
    }
    return true;
}

static bool start_job(const Imputation *imputation, Part *part, Panel *panel, ImputeJob *job,
                      size_t *absent, Error *error) {
    const Run *const run = imputation->run;
    const Imputer *const imputer = imputation->imputer;
    Table *const table = &part->table;
    PanelColumns columns;
    *job = (ImputeJob){.panel = panel,
                       .seed = run->seed,
                       .replicate = part->replicate,
                       .draw = part->draw,
                       .arena = &table->arena,
                       .observer = part->alone ? run->observer : NULL,
                       .notes = part->index == 0 ? run->observer : NULL};
    if (!find_columns(run, run->columns, table, &columns, error) ||
        !panel_read_completed(table, &columns, (ColumnList){0}, panel, absent, error) ||
        !status_check(&panel->cells, error) ||
        !fill_create(table->rows, imputer->level > 0, job->arena, &job->fill, error)) {
        return false;
    }
    job->fill.level = imputer->level;
    if (imputer->separate) {
        job->fill.value = panel->cells.value; /* such a method reads `observed` only */
    }
    if (columns.cells.draw != NO_COLUMN) {
        job->draws = imputer->draw != NULL;
        return true;
    }
    job->draws = imputer->draws;
    return job->draws == 0 || status_check_unfilled(table, error);
}

static bool work(void *state, Part *part, Error *error) {
    Imputation *const imputation = state;
    const Imputer *const imputer = imputation->imputer;
    Panel panel;
    ImputeJob job;
    size_t absent = 0;
    size_t unobserved = 0;
    if (!start_job(imputation, part, &panel, &job, &absent, error)) {
        return false;
    }
    const bool filled = imputer->separate ? fill_pieces(imputer, &job, &unobserved, error)
                                          : panel_list_cells(&panel, job.arena, error) &&
                                                (imputer->context == NULL ||
                                                 join_context(&imputation->context, &job, error)) &&
                                                fill_job(imputer, &job, &unobserved, error);
    if (!filled) {
        return false;
    }
    if (job.notes != NULL) {
        imputation->absent = absent;
        imputation->unobserved = unobserved;
        if (imputer->check_totals &&
            !excess_measure(&panel, &job.fill, &imputation->excess, error)) {
            return false;
        }
    }
    if (job.draws > 0) {
        return write_draws(imputer, &job, part, error);
    }
    return check_no_guess(imputer, &job, error) &&
           fill_apply(&panel.cells, &job.fill, &part->table, error) &&
           table_view(&part->table, &part->result, error);
}

static void report(const Imputation *imputation) {
    const Observer *const observer = imputation->run->observer;
    if (imputation->unobserved > 0) {
        observer_note(observer, "%zu series with no observed value stay%s missing",
                      imputation->unobserved, imputation->unobserved == 1 ? "s" : "");
    }
    if (imputation->absent > 0) {
        observer_note(observer, "added %zu row%s for periods that a series skips",
                      imputation->absent, plural_ending(imputation->absent));
    }
    if (imputation->excess.beyond >= 1) {
        observer_note(observer,
                      "added %.0f person-years, %.0f of them beyond what their hosts reported in "
                      "total; pipe through reconcile to bound them",
                      imputation->excess.added, imputation->excess.beyond);
    }
}

bool impute_stream(const Run *run, const Imputer *imputer, Error *error) {
    static const Steps steps = {.begin = begin, .work = work};
    Imputation imputation = {.run = run, .imputer = imputer};
    const bool ok = parts_filter(run, &steps, &imputation, error);
    if (ok) {
        report(&imputation);
    }
    table_free(&imputation.context_table);
    return ok;
}
